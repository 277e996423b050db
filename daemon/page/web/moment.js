/* From a robot and a time of day to a decision in history. */

import { get } from "./api.js";
import { clock } from "./format.js";

/** A time that people name stands for this many seconds from it. */
export const MINUTE = 60;

const MOST_STRETCHES = 50; // of the log; the daemon looks through one for each call

/**
 * @param {import("./api.js").Query} query
 * @returns {Promise<import("./explain.js").Decision | undefined>}
 */
export async function findDecision(query) {
  let after;
  for (let i = 0; i < MOST_STRETCHES; i++) {
    /** @type {any} */
    const page = await get("v1/decisions", { ...query, after, limit: 1 });
    if (page.decisions.length || page.next === undefined) return page.decisions[0];
    after = page.next;
  }
  return undefined;
}

/**
 * The address of a replay: of trouble in that minute, or of any decision in it, or of the last before.
 * @param {string} fleet
 * @param {string} robot
 * @param {number} time Unix seconds.
 */
export async function findMoment(fleet, robot, time) {
  const minute = { fleet, robot, since: time, until: time + MINUTE };
  const decision = await findDecision({ ...minute, status: "blocked" }) ||
    await findDecision({ ...minute, status: "stopped" }) ||
    await findDecision(minute) ||
    await findDecision({ fleet, robot, until: time, order: "newest" });
  if (!decision) throw new Error(`history has no decision for ${robot} in or near the minute from ${clock(time)}`);
  return `#/replays/${decision.id}?near=${time}`;
}
