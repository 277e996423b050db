/* Plans, and why each takes as long as it does. */

import { get, getAll, path } from "./api.js";
import { badge, box, card, chooser, facts, field, form, h, heading, link, note } from "./dom.js";
import { amount, clock, percent, sentence } from "./format.js";
import { plot } from "./plot.js";
import { firstPlan } from "./start.js";
import { Listing, Table } from "./table.js";

/**
 * @typedef {object} Listed
 * @property {string} id
 * @property {number} revision
 * @property {string} [arm]
 * @property {string} [load]
 * @property {string} solver
 * @property {number} created
 * @property {number} duration
 */

/** @typedef {{limit: string, joint?: string, peak?: number, seconds: number, share_of_duration: number}} Total */
/** @typedef {{revision: number, slowed_by?: string, totals: Total[], phase_plane: {speed: number[]}}} Explanation */
/** @typedef {{id: number, revision: number, received: number, job?: number, state?: string, result?: any}} Log */

const MOST_NAMED = 3;
const AT_ITS_LIMIT = 0.95;

/** @param {Total} total */
function nameOf({ limit, joint }) {
  if (limit === "ruled_out") return "the speeds that feedback ruled out after an overload";
  return `the ${limit.replace(/_/g, " ")} limit${joint === undefined ? "" : ` of ${joint}`}`;
}

/**
 * @param {Explanation} explanation
 * @param {{note?: string, solver: string}} plan
 */
function whySoSlow({ totals, slowed_by: slowedBy, phase_plane: plane }, plan) {
  if (!totals.length) return "It does not move.";
  const causes = totals.filter((total, i) => i === 0 || total.share_of_duration >= 0.1).slice(0, MOST_NAMED)
    .map((total, i) => `${nameOf(total)} for ${percent(total.share_of_duration)}${i ? "" : " of the time"}`)
    .reduce((text, cause, i, all) => `${text}${i + 1 < all.length ? "," : " and"} by ${cause}`);
  if (slowedBy === "duration") return `The request set its duration. It is nearest to ${nameOf(totals[0])}.`;
  if (slowedBy === "probe") return `${plan.note} At full speed it would be held back by ${causes}.`;
  const { peak = 1 } = totals[0];
  const slack = peak < AT_ITS_LIMIT ? ` It uses at most ${percent(peak)} of the first.` : "";
  const solver = plan.solver === "sarsa" ? " The solver reach may find a faster motion than sarsa did." : "";
  const rests = plane.speed.slice(1, -1).filter((speed) => speed === 0).length;
  const corners = rests ? ` It comes to rest at ${rests === 1 ? "one corner" : `${rests} corners`} of its path.` : "";
  return `It is held back by ${causes}.${slack}${corners}${solver}`;
}

/** @returns {Table<Total>} */
const totalTable = () => new Table([
  ["Limit", (total) => total.limit.replace(/_/g, " ")],
  ["Joint", (total) => total.joint, "prose"],
  ["Binds for", (total) => amount(total.seconds, 3, "s"), "number"],
  ["Of the time", (total) => percent(total.share_of_duration), "number"],
  ["Peak", (total) => percent(total.peak), "number"],
], (/** @type {Total} */ total) => `${total.limit} ${total.joint}`, note());

/** @param {Log} log */
function lessonOf({ result, revision }) {
  if (!result) return "";
  const overload = result.overloaded_samples ? `${result.overloaded_samples} samples were over a limit. ` : "";
  const change = result.changed ? `The ${result.changed} had changed. ` : "";
  const next = result.revision === revision ? "The plan stayed as it was." : `Then came revision ${result.revision}.`;
  const end = result.withdrawn ? `Withdrawn: ${result.withdrawn}.` : next;
  return `${overload}${change}${end}`;
}

/**
 * @param {string} id
 * @returns {Table<Log>}
 */
const logTable = (id) => new Table([
  ["Log", (log) => (log.job ? link(`#/jobs/${log.job}`, log.id) : String(log.id))],
  ["Of", (log) => link(path`#/plans/${id}?revision=${log.revision}`, `revision ${log.revision}`)],
  ["Received", (log) => clock(log.received)],
  ["State", (log) => log.state && badge(log.state)],
  ["Peak torque", (log) => log.result && log.result.peak && percent(Math.max(...log.result.peak)), "number"],
  ["Result", lessonOf, "prose"],
], (/** @type {Log} */ log) => log.id, note());

/**
 * The revision is always named, since asking for the newest may plan anew.
 * @param {import("./visit.js").Visit} visit
 * @param {string} id
 * @param {number} wanted A revision, or 0 for the newest.
 */
async function showPlan(visit, id, wanted) {
  const target = path`v1/plans/${id}`;
  /** @type {[Explanation, Log[]]} */
  const [newest, logs] = await Promise.all([get(`${target}/explanation`), getAll(`${target}/feedback`, "feedback")]);
  const revision = wanted || newest.revision;
  /** @type {Explanation} */
  const explanation = revision === newest.revision ? newest : await get(`${target}/explanation`, { revision });
  const plan = await get(target, { revision, samples: false });
  const part = (/** @type {string} */ name) => plot(visit, `${target}/plot.svg`, { revision, part: name }).element;
  const [lastLog] = logs.filter((log) => log.state === "done").slice(-1);
  const withdrawn = lastLog && lastLog.result.withdrawn;
  const measuredElsewhere = lastLog && !logs.some((log) => log.revision === revision);
  const revisions = Array.from({ length: newest.revision }, (_, i) => String(newest.revision - i));
  visit.show(
    heading(`Plan ${id}`, plan.probe && badge("probe"), withdrawn && badge("withdrawn"), newest.revision > 1 &&
      chooser("Revision", revisions.map((one) => [one, one]), String(revision),
        (one) => (location.hash = path`#/plans/${id}?revision=${one}`)),
    box("grows"), facts({
      "Duration": amount(plan.duration, 3, "s"),
      "Arm": plan.arm,
      "Load": plan.load !== "default" && plan.load,
      "Solver": plan.solver,
      "Logs learned from": amount(plan.learned_from, 0),
    })),
    withdrawn && h("p", { className: "answer bad" }, sentence(`no revision may be run: ${withdrawn}`)),
    h("p", { className: "answer warn", id: "answer" }, whySoSlow(explanation, plan)),
    explanation.totals.length > 0 && box("halves",
      card("Which limit binds when", part("bindings"),
        h("details", {}, h("summary", {}, "As a table"), totalTable().show(explanation.totals).element)),
      card("The phase plane", part("phase_plane"))),
    explanation.totals.length > 0 && card("Joints against their limits",
      measuredElsewhere && note("This revision has no log. The newest measured torque is on ",
        link(path`#/plans/${id}?revision=${lastLog.revision}`, `revision ${lastLog.revision}`), "."),
      part("joints")),
    logs.length > 0 && card("Torque logs", logTable(id).show(logs.reverse().slice(0, 200)).element));
}

/** @type {import("./visit.js").View} */
export async function planView(visit, id, query) {
  if (id) return showPlan(visit, id, Number(query.get("revision")));
  /** @type {Listing<Listed>} */
  const plans = new Listing(visit, "v1/plans", { order: "newest" }, new Table([
    ["Plan", (plan) => link(path`#/plans/${plan.id}`, plan.id)],
    ["Planned", (plan) => clock(plan.created)],
    ["Duration", (plan) => amount(plan.duration, 3, "s"), "number"],
    ["Revision", (plan) => String(plan.revision), "number"],
    ["Solver", (plan) => plan.solver],
    ["Arm", (plan) => (plan.load && plan.load !== "default" ? `${plan.arm}, with ${plan.load}` : plan.arm), "prose"],
  ], (/** @type {Listed} */ plan) => plan.id, firstPlan()));
  const wanted = h("input", { name: "plan", required: true, autocomplete: "off", placeholder: "9f2c41d07be35a68" });
  async function open() {
    location.hash = path`#/plans/${wanted.value.trim()}`;
  }
  visit.show(heading("Plans"), box("with-side", card("", plans.element),
    card("Why is a move so slow?", form("Show me", open, note("Choose its plan, or give the id from its reply."),
      field("Plan", wanted)))));
  visit.every(2000, plans.refresh);
}
