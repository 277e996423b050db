/* The controls that move through a list of moments. */

import { h } from "./dom.js";
import { amount } from "./format.js";

export class Player {
  /**
   * @param {import("./visit.js").Visit} visit
   * @param {number[]} times Seconds, which never fall.
   * @param {number} index
   * @param {() => void} onMove
   */
  constructor(visit, times, index, onMove) {
    this.visit = visit;
    this.times = times;
    this.index = index;
    this.onMove = onMove;
    this.speed = 1;
    this.time = times[index]; // between two moments while it plays
    this.frame = 0; // the request for the next, while it plays
    this.readout = h("span", { className: "muted readout" });
    this.button = h("button", { className: "primary", onclick: () => this.toggle() }, "Play");
    /** @type {HTMLInputElement} */
    this.slider = h("input", {
      type: "range", className: "grows", max: String(times.length - 1), ariaLabel: "Moment",
      oninput: () => this.seek(this.slider.valueAsNumber),
      onkeydown: (event) => {
        if (event.key !== " ") return;
        event.preventDefault();
        this.toggle();
      },
    });
    this.showIndex();
  }

  seconds() {
    return this.times[this.index];
  }

  showIndex() {
    this.slider.value = String(this.index);
    this.slider.ariaValueText = this.readout.textContent =
      `${amount(this.seconds(), 2)} of ${amount(this.times[this.times.length - 1], 2, "s")}`;
  }

  /**
   * @param {number} index
   * @param {number} [time]
   */
  seek(index, time = this.times[index]) {
    this.time = time;
    if (index === this.index) return;
    this.index = index;
    this.showIndex();
    this.onMove();
  }

  /** @param {number} time */
  seekTime(time) {
    const later = this.times.findIndex((other) => other > time);
    this.seek(later < 0 ? this.times.length - 1 : Math.max(later - 1, 0), Math.max(time, 0));
  }

  toggle() {
    const atEnd = () => this.index === this.times.length - 1;
    let last = performance.now();
    const advance = () => {
      const now = performance.now();
      this.seekTime(this.time + this.speed * Math.min((now - last) / 1000, 0.25));
      last = now;
      if (atEnd() || this.visit.over) this.toggle();
      else this.frame = requestAnimationFrame(advance);
    };
    if (!this.frame && atEnd()) this.seek(0);
    cancelAnimationFrame(this.frame);
    this.frame = this.frame ? 0 : requestAnimationFrame(advance);
    this.button.textContent = this.frame ? "Pause" : "Play";
  }
}
