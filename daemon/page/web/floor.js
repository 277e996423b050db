/* A floor that can be moved and zoomed. Walls and trails are fetched only when the view changes. */

import { getPlot } from "./api.js";
import { box, button, h } from "./dom.js";
import { axesOf, plotSize } from "./plot.js";

const LEAST_VIEW = 1; // m
const MOST_VIEW = 1e9;

export class Floor {
  /**
   * @param {import("./visit.js").Visit} visit
   * @param {string} title
   * @param {string} target
   * @param {() => import("./api.js").Query} query
   * @param {(robot: string) => void} onRobot
   */
  constructor(visit, title, target, query, onRobot) {
    /** @type {number[] | undefined} Left, bottom, right and top; undefined until it is fitted. */
    this.view = undefined;
    this.moved = false; // by the user
    this.needsMap = true;
    this.plot = h("div", {
      className: "plot floor-plot",
      tabIndex: 0,
      ariaLabel: "The floor. Arrows move it, plus and minus zoom, and zero fits it.",
      onkeydown: (event) => this.onKey(event),
      onpointerdown: (event) => this.onPress(event, onRobot),
    });
    this.plot.setAttribute("role", "group");
    this.redraw = visit.task(() => this.draw(target, query()));
    visit.onWidth(this.plot, () => this.look(this.moved ? this.view : undefined));
    this.element = h("section", { className: "card" },
      box("row", h("h2", {}, title),
        button("+", () => this.move(0, 0, 0.5), "Zoom in"),
        button("−", () => this.move(0, 0, 2), "Zoom out"),
        button("Fit", () => this.look(undefined))),
      this.plot);
  }

  /**
   * @param {string} target
   * @param {import("./api.js").Query} query
   */
  async draw(target, query) {
    const oldMap = this.plot.querySelector(".map");
    const map = this.needsMap || !oldMap;
    this.needsMap = false;
    const figure = await getPlot(target, {
      ...query,
      map,
      view: this.view && this.view.join(),
      width: plotSize(this.plot.clientWidth),
      height: plotSize(innerHeight - 330),
    }).catch((error) => {
      this.needsMap = true;
      throw error;
    });
    const chart = /** @type {Element} */ (figure.querySelector(".floor"));
    if (!map && oldMap) /** @type {Element} */ (chart.querySelector(".map")).replaceWith(oldMap);
    this.plot.replaceChildren(figure);
    if (map && !this.needsMap && !this.view) {
      const { left, bottom, right, top } = axesOf(chart);
      this.view = [left, bottom, right, top];
    }
  }

  /** @param {number[] | undefined} view */
  look(view) {
    this.view = view;
    this.moved = view !== undefined;
    this.needsMap = true;
    return this.redraw();
  }

  /** Fetches the map again, and takes in robots that left the view, unless the user chose that. */
  renew() {
    const lost = !this.moved && !this.plot.querySelector("[data-unseen='0']");
    if (lost) this.view = undefined;
    this.needsMap = true;
    return this.redraw();
  }

  /**
   * @param {number} across In widths of the view.
   * @param {number} up In its heights.
   * @param {number} scale
   */
  move(across, up, scale) {
    if (!this.view) return;
    const [left, bottom, right, top] = this.view;
    const [width, height] = [right - left, top - bottom];
    const [x, y] = [left + (0.5 + across) * width, bottom + (0.5 + up) * height];
    const half = Math.min(Math.max(scale, LEAST_VIEW / Math.min(width, height)), MOST_VIEW / width) / 2;
    this.look([x - half * width, y - half * height, x + half * width, y + half * height]);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    /** @type {Record<string, [number, number, number]>} */
    const moves = {
      "ArrowLeft": [-0.2, 0, 1], "ArrowRight": [0.2, 0, 1], "ArrowUp": [0, 0.2, 1], "ArrowDown": [0, -0.2, 1],
      "+": [0, 0, 0.5], "=": [0, 0, 0.5], "-": [0, 0, 2],
    };
    if (event.ctrlKey || event.metaKey || event.altKey || !(moves[event.key] || event.key === "0")) return;
    event.preventDefault();
    if (event.key === "0") this.look(undefined);
    else this.move(...moves[event.key]);
  }

  /**
   * A press on a robot chooses it, and one elsewhere starts a drag.
   * @param {PointerEvent} press
   * @param {(robot: string) => void} onRobot
   */
  onPress(press, onRobot) {
    const robot = /** @type {Element} */ (press.target).closest("[data-robot]");
    const chart = this.plot.querySelector(".floor");
    if (press.button !== 0 || !chart) return;
    if (robot) return onRobot(String(robot.getAttribute("data-robot")));
    const { width, height } = axesOf(chart);
    let last = press;
    this.plot.setPointerCapture(press.pointerId);
    this.plot.onpointermove = (event) => {
      if (!this.plot.hasPointerCapture(event.pointerId)) return;
      this.move((last.clientX - event.clientX) / width, (event.clientY - last.clientY) / height, 1);
      last = event;
    };
  }
}
