/* How to begin, for a daemon that has nothing to show yet. */

import { get, hasToken } from "./api.js";
import { badge, box, card, h, heading, link, note, update } from "./dom.js";

/**
 * @param {string} target
 * @param {string} body
 */
function curl(target, body) {
  const token = hasToken() ? " -H \"Authorization: Bearer $TOKEN\"" : "";
  return h("pre", {}, `curl${token} ${new URL(target, location.href)} \\\n  -d '${body}'`);
}

/** @param {string} fleet */
export const firstDecision = (fleet) => box("stack",
  note("A robot posts its state once a period, and gets its next velocity."),
  curl(`v1/fleets/${fleet}/decisions`,
    `{"robot": "trial", "time": 0, "position": [0, 0], "heading": 0,
       "goal": [5, 2]}`),
  note("The others avoid it until ", h("code", {}, `DELETE /v1/fleets/${fleet}/robots/trial`), "."));

export const firstPlan = () => box("stack",
  note("Send a joint path and its limits, and get the fastest motion along it."),
  curl("v1/plans", `{"joint_names": ["shoulder", "elbow"], "samples": false,
       "limits": {"velocity": [1, 2], "acceleration": [3, 4]},
       "path": {"waypoints": [[0, 0], [1, 1.5], [2, 0.5]], "fit": "spline"}}`));

/** The address of the newest fleet at work and of a plan, where there are any. */
async function findWork() {
  const [{ decisions }, { plans }] = await Promise.all([
    get("v1/decisions", { order: "newest", limit: 1 }), get("v1/plans", { limit: 1 })]);
  return { fleet: decisions.length > 0 && "#/fleets", plan: plans.length > 0 && "#/plans" };
}

/** @type {import("./visit.js").View} */
export async function startView(visit) {
  const found = await findWork();
  const address = found.fleet || found.plan;
  if (address) return visit.forward(address);
  const [fleet, plan] = [box("row"), box("row")];
  visit.show(
    heading("Nothing has moved yet"),
    note("The daemon is running. Paste either command into a shell, and its result shows up here."),
    box("halves",
      card("Steer a robot", firstDecision("default"), fleet),
      card("Time an arm's path", firstPlan(), plan)),
    card("Then", h("p", {},
      "Describe your floor and your robots with ", h("code", {}, "PUT /v1/fleets/NAME"),
      ", and your arm with ", h("code", {}, "PUT /v1/arms/NAME"), ". ",
      link("#/policies", "Train or upload a policy"), " if the built-in one does not suit them. ",
      h("code", {}, "GET /v1/openapi.json"), " describes every call.")));
  visit.every(1000, visit.task(async () => {
    const work = await findWork();
    update(fleet, badge(work.fleet ? "done" : "waiting"), work.fleet && link(work.fleet, "See the floor"));
    update(plan, badge(work.plan ? "done" : "waiting"), work.plan && link(work.plan, "See the plan"));
  }));
}
