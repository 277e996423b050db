"""The report: a Markdown table for each part."""

from dataclasses import dataclass


@dataclass
class Ratio:
    value: float
    words: str  # what it is a ratio to
    least: float | None = None
    most: float | None = None

    def verdict(self) -> str:
        if self.least is not None:
            return f"≥ {self.least:g}: {'met' if self.value >= self.least else 'MISSED'}"
        if self.most is not None:
            return f"≤ {self.most:g}: {'met' if self.value <= self.most else 'MISSED'}"
        return ""


def seconds(value: float) -> str:
    scale, unit = (1e6, "µs") if value < 1e-3 else (1e3, "ms") if value < 1 else (1, "s")
    return f"{value * scale:.{1 if value * scale >= 10 else 2}f} {unit}"


def print_row(*cells: str) -> None:
    widths = (50, 12, 12, 7, 40, 14)
    print("|", " | ".join(cell.ljust(width) for cell, width in zip(cells, widths)), "|", flush=True)


def heading(title: str) -> None:
    print(f"\n### {title}\n")
    print_row("Work", "Through", "Figure", "Peak MB", "Ratio", "Goal")
    print("|---" * 6 + "|")


def report(
    work: str, through: str, figure: float | str, megabytes: float = 0, ratio: Ratio | None = None
) -> None:
    """A figure that is a number is in seconds."""
    print_row(
        work,
        through,
        figure if isinstance(figure, str) else seconds(figure),
        f"{megabytes:.0f}" if megabytes else "",
        f"{ratio.value:.{4 if 0.99 < ratio.value < 1.01 else 2}f}× {ratio.words}" if ratio else "",
        ratio.verdict() if ratio else "",
    )
