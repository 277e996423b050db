/* Shows the view that the address names, and asks for a token when the daemon wants one. */

import { Refusal, get, hasToken, setToken } from "./api.js";
import { button, box, field, form, h, heading, note } from "./dom.js";
import { fleetView } from "./fleets.js";
import { sentence } from "./format.js";
import { jobView } from "./jobs.js";
import { planView } from "./plans.js";
import { policyView } from "./policies.js";
import { replayView, runView } from "./replay.js";
import { startView } from "./start.js";
import { Visit } from "./visit.js";

/** @type {Map<string, [view: import("./visit.js").View, section: string]>} */
const VIEWS = new Map([
  ["", [startView, ""]],
  ["fleets", [fleetView, "fleets"]],
  ["runs", [runView, "fleets"]],
  ["replays", [replayView, "fleets"]],
  ["plans", [planView, "plans"]],
  ["policies", [policyView, "policies"]],
  ["jobs", [jobView, "jobs"]],
]);

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {Visit | undefined} */
let current;
let health = ""; // what the daemon says is wrong with it

/** @param {unknown} error */
const wantsToken = (error) =>
  error instanceof Refusal && (error.status === 401 || (error.status === 403 && hasToken()));

/** @param {Error[]} errors */
function showTrouble(errors) {
  const refusal = errors.find(wantsToken);
  if (refusal) return askForToken(refusal);
  const text = errors.length ? `${sentence(errors[0].message)} What is shown may be out of date.` : health;
  if (find("#trouble").textContent !== text) find("#trouble").textContent = text;
  document.body.classList.toggle("stale", errors.length > 0);
}

function beginVisit() {
  if (current) current.end();
  current = new Visit(find("main"), showTrouble);
  find("#sign-out").hidden = !hasToken();
  showTrouble([]);
  return current;
}

/** @param {Error} refusal */
function askForToken(refusal) {
  const cause = hasToken() && h("p", { className: "outcome bad" }, sentence(refusal.message));
  const token = h("input", {
    type: "password", name: "token", required: true, autocomplete: "off",
    pattern: "\\s*[!-~]+\\s*", title: "The token alone",
  });
  async function signIn() {
    setToken(token.value.trim());
    await route();
  }
  setToken(null);
  beginVisit().show(box("card alone", heading("Sign in"),
    note("This daemon wants a token: a reader's to look, or an admin's to change things too. This makes one:"),
    h("pre", {}, "sudo motiond token create NAME --role reader"),
    form("Sign in", signIn, field("Token", token), cause)));
  token.focus();
}

async function route() {
  const visit = beginVisit();
  const [address, query] = location.hash.slice(2).split("?");
  const [kind, name = ""] = address.split("/");
  const [view, section] = VIEWS.get(kind) || [];
  for (const tab of document.querySelectorAll("header nav a")) {
    tab.ariaCurrent = tab.getAttribute("href") === `#/${section}` ? "page" : null;
  }
  try {
    if (!view) throw new Error("the page has nothing at this address");
    await view(visit, decodeURIComponent(name), new URLSearchParams(query));
  } catch (caught) {
    const error = /** @type {Error} */ (caught);
    if (visit.over) return;
    if (wantsToken(error)) return askForToken(error);
    visit.show(box("card alone", heading("This cannot be shown"), h("p", {}, sentence(error.message)),
      box("row", button("Try again", route))));
  }
  visit.every(2000, visit.task(async () => {
    const { version, cause } = await get("healthz");
    find("#version").textContent = version;
    health = cause ? `History is not being kept: ${cause}.` : "";
  }));
}

find("#sign-out").onclick = () => {
  setToken(null);
  route();
};
addEventListener("hashchange", route);
route();
