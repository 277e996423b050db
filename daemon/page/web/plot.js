/* Shows the plots that the daemon draws, at the width that there is room for. */

import { getPlot } from "./api.js";
import { box } from "./dom.js";

/** @param {number} pixels */
export const plotSize = (pixels) => Math.round(Math.min(Math.max(pixels, 200), 8000));

/**
 * A chart's box in its figure, and the values at its edges.
 * @param {Element} chart
 */
export function axesOf(chart) {
  const numbers = (/** @type {string} */ name) => String(chart.getAttribute(name)).split(" ").map(Number);
  const [left, right] = numbers("data-x");
  const [bottom, top] = numbers("data-y");
  const [x, y, width, height] = ["x", "y", "width", "height"].flatMap(numbers);
  return { left, right, bottom, top, x, y, width, height };
}

/**
 * @param {import("./visit.js").Visit} visit
 * @param {string} target
 * @param {import("./api.js").Query} [query]
 * @param {() => void} [onDrawn]
 */
export function plot(visit, target, query = {}, onDrawn = () => {}) {
  const element = box("plot");
  const redraw = visit.task(async () => {
    element.replaceChildren(await getPlot(target, { ...query, width: plotSize(element.clientWidth) }));
    onDrawn();
  });
  visit.onWidth(element, redraw);
  return { element, redraw };
}
