/* A fleet: its floor and its robots now, its runs, and the way to a moment of its history. */

import { get, getAll, path } from "./api.js";
import { badge, box, card, chooser, facts, field, form, h, heading, link, note, update } from "./dom.js";
import { explain } from "./explain.js";
import { Floor } from "./floor.js";
import { amount, clock, duration, localTime, metres, zone } from "./format.js";
import { findMoment } from "./moment.js";
import { firstDecision } from "./start.js";
import { Listing, Table } from "./table.js";

/**
 * @typedef {object} Robot
 * @property {string} robot
 * @property {[number, number]} velocity
 * @property {number} seen
 * @property {boolean} silent
 * @property {string} [status]
 * @property {string} [behavior]
 * @property {string} [reason]
 * @property {boolean} [shielded]
 * @property {{kind: string, robot?: string}} [blocked_by]
 * @property {number} [run]
 * @property {number} [delay]
 */

/**
 * @typedef {object} Run
 * @property {number} id
 * @property {string} robot
 * @property {number} started
 * @property {number} [ended]
 * @property {string} outcome
 * @property {number} [delay]
 * @property {number} [least_clearance]
 * @property {number} [switches]
 * @property {number} [shield_interventions]
 * @property {string} [policy]
 * @property {number} [version]
 */

const MOST_LISTED = 200;
const STATES = ["blocked", "stopped", "silent", "moving", "arrived", "idle"]; // the urgent first

/** @param {Robot} robot */
const stateOf = (robot) => (robot.silent || !robot.status ? "silent" : robot.status);

/** @param {Robot} robot */
function describe(robot) {
  const blocker = robot.blocked_by;
  const words = explain(blocker ? { ...robot, reason: blocker.kind, blocking_robot: blocker.robot } : robot);
  if (stateOf(robot) !== "silent") return words;
  return `No state since ${clock(robot.seen)}. It is still an obstacle.`;
}

/** @param {Run} run */
export const runFacts = (run) => ({
  "Started": clock(run.started),
  "Delay": duration(run.delay),
  "Least clearance": metres(run.least_clearance),
  "Switches": amount(run.switches, 0),
  "Shielded": amount(run.shield_interventions, 0),
  "Policy": run.policy ? `${run.policy} v${run.version}` : "",
});

/**
 * @param {string} fleet
 * @param {(robot: string) => void} choose
 * @returns {Table<Robot>}
 */
const robotTable = (fleet, choose) => new Table([
  ["Robot", (robot) => h("button", { className: "link", onclick: () => choose(robot.robot) }, robot.robot)],
  ["Status", (robot) => badge(stateOf(robot))],
  ["Now", describe, "prose"],
  ["Speed", (robot) => !robot.silent && amount(Math.hypot(...robot.velocity), 2, "m/s"), "number"],
  ["Delay", (robot) => duration(robot.delay), "number"],
  ["Replay", (robot) => robot.run !== undefined && link(`#/runs/${robot.run}`, `run ${robot.run}`)],
], (/** @type {Robot} */ robot) => robot.robot, firstDecision(fleet));

/** @returns {Table<Run>} */
const runTable = () => new Table([
  ["Replay", (run) => link(`#/runs/${run.id}`, `run ${run.id}`)],
  ["Robot", (run) => run.robot],
  ["Outcome", (run) => badge(run.outcome)],
  ["Started", (run) => runFacts(run).Started],
  ["Delay", (run) => runFacts(run).Delay, "number"],
  ["Least clearance", (run) => runFacts(run)["Least clearance"], "number"],
  ["Switches", (run) => runFacts(run).Switches, "number"],
  ["Shielded", (run) => runFacts(run).Shielded, "number"],
  ["Policy", (run) => runFacts(run).Policy],
], (/** @type {Run} */ run) => run.id, note("No runs. One starts when a robot is given a route or a goal."));

/**
 * @param {string} fleet
 * @param {HTMLInputElement} robot
 * @param {HTMLDataListElement} names
 */
function finder(fleet, robot, names) {
  const now = localTime(Date.now() / 1000);
  const date = h("input", { type: "date", name: "date", required: true, value: now.slice(0, 10) });
  const time = h("input", {
    name: "time", required: true, value: now.slice(11, 16), placeholder: "14:03", size: 8,
    pattern: "([01]?\\d|2[0-3]):[0-5]\\d(:[0-5]\\d)?", title: "14:03, or 14:03:20",
  });
  async function find() {
    const padded = time.value.replace(/^\d:/, "0$&");
    location.hash = await findMoment(fleet, robot.value, Date.parse(`${date.value}T${padded}`) / 1000);
  }
  robot.setAttribute("list", names.id);
  return card("Why did a robot stop?", form("Show me", find,
    field("Robot", robot), names, box("pair", field(`Time (${zone()})`, time), field("Date", date))));
}

/** @param {any} fleet Its document. */
const settings = (fleet) => card("Settings", facts({
  "Policy": link(path`#/policies/${fleet.policy}`, fleet.policy),
  "Shield": fleet.shield ? "on" : badge("failed", "off"),
  "Drive": fleet.robot.drive,
  "Radius": metres(fleet.robot.radius),
  "Safe distance": metres(fleet.safe_distance),
  "Top speed": amount(fleet.robot.max_speed, 1, "m/s"),
}));

/**
 * @param {import("./visit.js").Visit} visit
 * @param {string[]} names
 */
async function forwardToBusiest(visit, names) {
  const { decisions } = await get("v1/decisions", { order: "newest", limit: 1 });
  const name = decisions.length && names.includes(decisions[0].fleet) ? decisions[0].fleet : names[0];
  if (name) return visit.forward(path`#/fleets/${name}`);
  visit.show(heading("Fleets"), note("There is none. ", h("code", {}, "PUT /v1/fleets/NAME"), " creates one."));
}

/** @type {import("./visit.js").View} */
export async function fleetView(visit, name) {
  const fleets = (await getAll("v1/fleets", "fleets")).map((fleet) => fleet.name);
  if (!name) return forwardToBusiest(visit, fleets);
  const target = path`v1/fleets/${name}`;
  const fleet = await get(target);

  /** @type {HTMLInputElement} */
  const chosen = h("input", {
    name: "robot", required: true, autocomplete: "off", oninput: () => choose(chosen.value),
  });
  const names = h("datalist", { id: "robot-names" });
  const floor = new Floor(visit, "The floor now", `${target}/floor.svg`, () => ({ robot: chosen.value }), choose);
  const robots = robotTable(name, choose);
  const runs = new Listing(visit, "v1/runs", { fleet: name, order: "newest" }, runTable());
  const [counts, surplus, runsTitle] = [box("row"), note(), h("h2", {}, "Runs")];

  const refreshRobots = visit.task(async () => {
    /** @type {Robot[]} */
    const all = await getAll(`${target}/robots`, "robots");
    const groups = STATES.map((state) => all.filter((robot) => stateOf(robot) === state));
    const ranked = [...all.filter((robot) => robot.robot === chosen.value), ...groups.flat()];
    const listed = new Set(ranked.slice(0, MOST_LISTED));
    update(counts, ...groups.map((group, i) => group.length > 0 && badge(STATES[i], `${group.length} ${STATES[i]}`)));
    update(names, ...all.slice(0, 1000).map((robot) => h("option", { value: robot.robot })));
    robots.show(all.filter((robot) => listed.has(robot)));
    surplus.hidden = listed.size === all.length;
    surplus.textContent = `These are the ${listed.size} most urgent of ${all.length}. Type a name above for another.`;
  });

  /** @param {string} robot */
  function choose(robot) {
    chosen.value = robot;
    runsTitle.textContent = robot ? `Runs of ${robot}` : "Runs";
    runs.narrow({ robot });
  }

  visit.show(
    heading(`Fleet ${name}`, counts, box("grows"), fleets.length > 1 &&
      chooser("Fleet", fleets.map((other) => [other, other]), name,
        (other) => (location.hash = path`#/fleets/${other}`))),
    box("with-side", floor.element, box("stack", finder(name, chosen, names), settings(fleet))),
    card("Robots", robots.element, surplus),
    card("", runsTitle, runs.element));
  visit.every(100, floor.redraw);
  visit.every(3000, () => floor.renew());
  visit.every(700, refreshRobots);
  visit.every(2000, runs.refresh);
}
