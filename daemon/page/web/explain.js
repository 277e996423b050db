/* A decision in words. */

import { metres } from "./format.js";

/**
 * As GET /v1/decisions gives it.
 * @typedef {object} Decision
 * @property {number} id
 * @property {number} received
 * @property {string} fleet
 * @property {string} robot
 * @property {number} [run]
 * @property {number} x
 * @property {number} y
 * @property {number} [tracking_error]
 * @property {string} behavior
 * @property {number} command_vx
 * @property {number} command_vy
 * @property {number} [command_turn_rate]
 * @property {string} status
 * @property {string} [reason]
 * @property {string} [blocking_robot]
 * @property {boolean} shielded
 * @property {number} [clearance]
 * @property {string} [nearest]
 * @property {string} [nearest_robot]
 * @property {string} policy
 * @property {number} version
 */

/** @type {Record<string, string>} */
const THINGS = { wall: "a wall", obstacle: "an obstacle", moving_obstacle: "a moving obstacle", robot: "a robot" };

/** @type {Record<string, string>} */
const REASONS = {
  stale: "Told to stop: its state was too old to act on.",
  out_of_order: "Told to stop: its state was dated before its last one.",
  policy_nan: "Told to stop: the policy's scores held a NaN.",
};

/** @type {Record<string, string>} */
const DOINGS = {
  "track": "Following its route",
  "avoid>track": "Keeping its distance",
  "circle_left": "Circling to the left",
  "circle_right": "Circling to the right",
  "pass_left": "Following its route, to the left of anything in the way",
  "pass_right": "Following its route, to the right of anything in the way",
  "slow": "The policy chose to slow down",
  "stop": "The policy chose to stop",
};

export const SILENCE = "It sent no state, so its last command ran out and it had to stop.";

/**
 * @param {string | undefined} kind
 * @param {string | undefined} robot
 */
const thing = (kind = "", robot) => (robot ? `robot ${robot}` : THINGS[kind] || "something");

/** @param {Partial<Decision>} decision */
export function explain(decision) {
  const { status, reason = "", behavior = "", clearance } = decision;
  const nearest = thing(decision.nearest, decision.nearest_robot);
  const blocker = thing(reason, decision.blocking_robot);
  const near = clearance === undefined ? "" : ` The nearest is ${nearest}, ${metres(clearance)} away.`;
  const shield = decision.shielded ? " The shield changed the command." : "";
  if (status === "idle") return "It has no task.";
  if (status === "arrived") return "It has arrived at its goal.";
  if (status === "stopped") return REASONS[reason] || "Told to stop.";
  if (status !== "blocked") return `${DOINGS[behavior] || `Behaviour ${behavior}`}.${near}${shield}`;
  return near && blocker === nearest
    ? `Blocked by ${blocker}, ${metres(clearance)} away.${shield}`
    : `Blocked by ${blocker}.${near}${shield}`;
}
