/* Plans. */

import { card, heading } from "./dom.js";
import { amount, clock } from "./format.js";
import { firstPlan } from "./start.js";
import { Listing, Table } from "./table.js";

/** @typedef {{id: string, revision: number, arm?: string, solver: string, created: number, duration: number}} Listed */

/** @type {import("./visit.js").View} */
export async function planView(visit) {
  /** @type {Listing<Listed>} */
  const plans = new Listing(visit, "v1/plans", {}, new Table([
    ["Plan", (plan) => plan.id],
    ["Arm", (plan) => plan.arm],
    ["Planned", (plan) => clock(plan.created)],
    ["Revision", (plan) => String(plan.revision), "number"],
    ["Duration", (plan) => amount(plan.duration, 3, "s"), "number"],
    ["Solver", (plan) => plan.solver],
  ], (/** @type {Listed} */ plan) => plan.id, firstPlan()));
  visit.show(heading("Plans"), card("", plans.element));
  visit.every(2000, plans.refresh);
}
