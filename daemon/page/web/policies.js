/* Policies and their versions: uploading, training, activating and rolling back. */

import { call, get, getAll, path } from "./api.js";
import { Outcome, badge, box, button, card, chooser, field, form, h, heading, link, note } from "./dom.js";
import { amount, clock } from "./format.js";
import { plot } from "./plot.js";
import { Table } from "./table.js";

/**
 * @typedef {object} Version
 * @property {number} version
 * @property {boolean} active
 * @property {number} created
 * @property {number} inputs
 * @property {number} outputs
 * @property {number} bytes
 * @property {string} [observation]
 * @property {number} [training]
 * @property {number} [score]
 */

/** @typedef {{name: string, version?: number}} Policy */

/** @type {Map<string, string>} */
const BUILT_IN = new Map([
  ["default", "A trained network that chooses among the warehouse's behaviours."],
  ["rule", "A rule that chooses among the warehouse's behaviours."],
  ["fsa", "Avoids while inside the safe distance, and otherwise moves."],
  ["lookahead", "Avoids if one period of moving would end inside the safe distance."],
]);

/** @param {string} value */
const nameInput = (value) => h("input", {
  name: "policy", value, required: true, autocomplete: "off", pattern: "[A-Za-z0-9._\\-]{1,64}",
  title: "Up to 64 letters, digits, dots, underscores and hyphens",
});

/**
 * @param {string} policy
 * @param {() => Promise<void>} refresh
 */
function uploadForm(policy, refresh) {
  const name = nameInput(policy);
  const file = h("input", { type: "file", name: "file", accept: ".onnx", required: true });
  const behaviors = h("input", { name: "behaviors", placeholder: "move>avoid,avoid>move" });
  const observation = h("select", { name: "observation" },
    ...["", "warehouse", "position", "client"].map((value) => h("option", { value }, value || "from the file")));
  async function upload() {
    const stored = await call("POST", path`v1/policies/${name.value}/versions`, (file.files || [])[0],
      { behaviors: behaviors.value.replace(/\s/g, ""), observation: observation.value });
    if (stored.name === policy) await refresh();
    else location.hash = path`#/policies/${stored.name}`;
    return `Stored as version ${stored.version}${stored.active ? ", and active" : ". It waits to be activated"}.`;
  }
  return card("Upload a version", form("Upload", upload, field("Policy", name), field("ONNX file", file),
    h("details", {}, h("summary", {}, "Labels, if the file has none"),
      box("stack", field("A behaviour for each output", behaviors), field("Observation", observation)))));
}

/** @param {string} policy */
function trainingForm(policy) {
  const name = nameInput(policy);
  const preset = h("select", { name: "preset" }, h("option", {}, "warehouse"), h("option", {}, "classic"));
  const seed = h("input", { type: "number", name: "seed", min: "0", value: "1", required: true });
  async function train() {
    const job = await call("POST", "v1/trainings",
      { policy: name.value, preset: preset.value, seed: seed.valueAsNumber });
    location.hash = `#/jobs/${job.id}`;
  }
  return card("Train a version", form("Train", train, field("Policy", name),
    box("pair", field("Preset", preset), field("Seed", seed)),
    note("It becomes active if it scores no worse than the active one.")));
}

/**
 * @param {{name: string, policy: string}[]} fleets
 * @param {string} policy
 */
const usersOf = (fleets, policy) => fleets.filter((fleet) => fleet.policy === policy).map((fleet) => fleet.name);

/** @param {string[]} fleets */
const fleetLinks = (fleets) =>
  h("span", {}, ...fleets.flatMap((name, i) => [i > 0 && ", ", link(path`#/fleets/${name}`, name)]));

/**
 * @param {import("./visit.js").Visit} visit
 * @param {any[]} fleets
 */
async function showAll(visit, fleets) {
  /** @type {Table<Policy>} */
  const table = new Table([
    ["Policy", (policy) => link(path`#/policies/${policy.name}`, policy.name)],
    ["Active version", (policy) => (policy.version ? badge("active", `v${policy.version}`) : badge("built in"))],
    ["Fleets that use it", (policy) => fleetLinks(usersOf(fleets, policy.name)), "prose"],
  ], (/** @type {Policy} */ policy) => policy.name, note());
  const refresh = visit.task(async () =>
    table.show([...await getAll("v1/policies", "policies"), ...[...BUILT_IN.keys()].map((name) => ({ name }))]));
  visit.show(heading("Policies"),
    box("with-side", card("", note("A policy chooses each robot's behaviour."), table.element),
      box("stack", uploadForm("", refresh), trainingForm(""))));
  visit.every(3000, refresh);
}

/**
 * The curve of the newest trained version, and a way to the others'.
 * @param {import("./visit.js").Visit} visit
 * @param {Version[]} trained
 */
function curves(visit, trained) {
  const holder = box("");
  const show = (/** @type {string} */ job) =>
    holder.replaceChildren(plot(visit, `v1/trainings/${job}/curve.svg`).element);
  show(String(trained[0].training));
  return card("", box("row", h("h2", {}, "Learning curve"),
    chooser("Of", trained.map((one) => [String(one.training), `version ${one.version}`]), "", show)), holder);
}

/**
 * @param {import("./visit.js").Visit} visit
 * @param {string} name
 * @param {string[]} users
 */
async function showVersions(visit, name, users) {
  const target = path`v1/policies/${name}`;
  const [outcome, curveHolder] = [new Outcome(), box("")];
  let active = (await get(target)).version;
  let newest = 0;
  /** @param {Version} one */
  function activator({ version }) {
    const verb = version < active ? "Roll back" : "Activate";
    return version !== active && button(verb, () => outcome.of(async () => {
      const warning = `The robots of ${users.join(", ")} will follow version ${version} at once.`;
      if (users.length && !confirm(warning)) return "";
      await call("PUT", `${target}/active`, { version });
      await refresh();
      table.scroller.focus();
      return `Version ${version} is active.`;
    }), `${verb}: version ${version}`);
  }
  /** @type {Table<Version>} */
  const table = new Table([
    ["Version", (one) => `v${one.version}`],
    ["State", (one) => (one.active ? badge("active") : activator(one))],
    ["Created", (one) => clock(one.created)],
    ["From", (one) => (one.training ? link(`#/jobs/${one.training}`, `training ${one.training}`) : "an upload")],
    ["Score", (one) => amount(one.score, 2), "number"],
    ["Observation", (one) => one.observation || "none: it cannot drive"],
    ["Inputs → outputs", (one) => `${one.inputs} → ${one.outputs}`, "number"],
    ["Size", (one) => amount(one.bytes / 1024, 1, "KiB"), "number"],
  ], (/** @type {Version} */ one) => one.version, note());
  const refresh = visit.task(async () => {
    /** @type {Version[]} */
    const versions = (await getAll(`${target}/versions`, "versions")).reverse();
    const trained = versions.filter((one) => one.training);
    active = Math.max(...versions.map((one) => (one.active ? one.version : 0)));
    table.show(versions);
    if (trained.length && trained[0].version !== newest) {
      newest = trained[0].version;
      curveHolder.replaceChildren(curves(visit, trained));
    }
  });
  table.scroller.tabIndex = -1;
  visit.show(heading(`Policy ${name}`, users.length ? note("Used by ", fleetLinks(users)) : note("No fleet uses it")),
    box("with-side", box("stack", card("Versions", table.element, outcome.element), curveHolder),
      box("stack", uploadForm(name, refresh), trainingForm(name))));
  visit.every(3000, refresh);
}

/** @type {import("./visit.js").View} */
export async function policyView(visit, name) {
  const fleets = await getAll("v1/fleets", "fleets");
  const users = usersOf(fleets, name);
  if (!name) return showAll(visit, fleets);
  if (!BUILT_IN.has(name)) return showVersions(visit, name, users);
  visit.show(heading(`Policy ${name}`, badge("built in")),
    card("", h("p", {}, BUILT_IN.get(name)), users.length > 0 && note("Used by ", fleetLinks(users))));
}
