/* Trainings, torque logs and long plans, under way and ended. */

import { call, get, path } from "./api.js";
import { Outcome, badge, box, button, card, facts, h, heading, link, note, update } from "./dom.js";
import { amount, clock, duration, percent, sentence } from "./format.js";
import { plot } from "./plot.js";
import { Listing, Table } from "./table.js";

/**
 * @typedef {object} Job
 * @property {number} id
 * @property {string} kind
 * @property {string} state
 * @property {number} progress
 * @property {number} created
 * @property {number} [ended]
 * @property {any} [result]
 * @property {string} [cause]
 */

/** @param {Job} job */
const isUnderWay = (job) => job.state === "queued" || job.state === "running";

/** @param {Job} job */
const progressOf = (job) => isUnderWay(job) &&
  h("span", {}, h("progress", { value: job.progress, ariaLabel: `Job ${job.id}` }), ` ${percent(job.progress)}`);

/** @param {Job} job */
const timeOf = (job) => job.ended !== undefined && duration(job.ended - job.created);

/** @param {Job} job */
function summary({ kind, result, cause }) {
  if (!result) return cause && sentence(cause);
  if (kind === "training") {
    return h("span", {}, link(path`#/policies/${result.policy}`, `${result.policy} v${result.version}`),
      ` scores ${amount(result.score, 2)}. `, result.activated ? "Activated." : `Not activated: ${result.reason}.`);
  }
  const plan = result.plan || result.id;
  const before = result.duration_before === undefined ? "" : `, and took ${amount(result.duration_before, 3, "s")}`;
  if (!plan) return result.arm && `Arm ${result.arm} learned from log ${result.log}.`;
  return h("span", {}, link(path`#/plans/${plan}`, `Plan ${plan}`),
    result.withdrawn ? ` is withdrawn: ${result.withdrawn}.` : ` takes ${amount(result.duration, 3, "s")}${before}.`);
}

/**
 * The same call deletes a job that has ended, so the job is looked at once more.
 * @param {Job} job
 * @param {Outcome} outcome
 * @param {() => Promise<void>} refresh
 */
const cancelButton = (job, outcome, refresh) => isUnderWay(job) && button("Cancel", () => outcome.of(async () => {
  if (!isUnderWay(await get(`v1/jobs/${job.id}`))) return `Job ${job.id} has ended already.`;
  await call("DELETE", `v1/jobs/${job.id}`);
  await refresh();
  return `Job ${job.id} is cancelled.`;
}), `Cancel job ${job.id}`);

/**
 * @param {import("./visit.js").Visit} visit
 * @param {string} id
 */
async function showJob(visit, id) {
  /** @type {Job} */
  let job = await get(path`v1/jobs/${id}`);
  const training = job.kind === "training" && await get(`v1/trainings/${job.id}`);
  const curve = training && plot(visit, `v1/trainings/${job.id}/curve.svg`);
  const [state, outcome, result] = [box("row"), new Outcome(), h("pre")];
  const [numbers, words] = [box(""), h("p")];
  /** @type {() => Promise<void>} */
  const refresh = visit.task(async () => {
    const former = job;
    if (isUnderWay(job)) job = await get(`v1/jobs/${job.id}`);
    update(state, badge(job.state), box("", progressOf(job)), box("", cancelButton(job, outcome, refresh)));
    update(numbers, facts({ Kind: job.kind, Policy: training.policy, Created: clock(job.created), Took: timeOf(job) }));
    update(words, summary(job));
    update(result, JSON.stringify({ ...training && { recipe: training.recipe }, ...job }, null, 2));
    if (curve && (job.progress !== former.progress || job.state !== former.state)) await curve.redraw();
  });
  visit.show(heading(`Job ${job.id}`, state), card("", numbers, words, outcome.element),
    curve && card("Learning curve", curve.element),
    card("", h("details", {}, h("summary", {}, "The job's document"), result)));
  visit.every(500, refresh);
}

/** @type {import("./visit.js").View} */
export async function jobView(visit, id) {
  if (id) return showJob(visit, id);
  const outcome = new Outcome();
  /** @type {Listing<Job>} */
  const jobs = new Listing(visit, "v1/jobs", { order: "newest" }, new Table([
    ["Job", (job) => link(`#/jobs/${job.id}`, `${job.kind} ${job.id}`)],
    ["State", (job) => badge(job.state)],
    ["Created", (job) => clock(job.created)],
    ["Took", timeOf, "number"],
    ["Progress or result", (job) => progressOf(job) || summary(job), "prose"],
    ["Action", (job) => cancelButton(job, outcome, jobs.refresh)],
  ], (/** @type {Job} */ job) => job.id,
  note("No jobs. A ", link("#/policies", "training"), ", a torque log or a long plan becomes one.")));
  visit.show(heading("Jobs"), card("", outcome.element, jobs.element));
  visit.every(700, jobs.refresh);
}
