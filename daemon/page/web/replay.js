/* One robot's history, played back: where it was, what it was told, and why. */

import { get, path } from "./api.js";
import { badge, box, button, card, chooser, facts, h, heading, link, note, update } from "./dom.js";
import { SILENCE, explain } from "./explain.js";
import { runFacts } from "./fleets.js";
import { Floor } from "./floor.js";
import { amount, clock, duration, metres } from "./format.js";
import { MINUTE, findDecision } from "./moment.js";
import { Player } from "./player.js";
import { axesOf, plot } from "./plot.js";
import { Table } from "./table.js";

/** @typedef {import("./explain.js").Decision} Decision */
/** @typedef {{received: number, seconds: number, duration: number, silent: boolean, decision: Decision}} Stop */

/**
 * @typedef {object} Replay
 * @property {string} fleet
 * @property {string} robot
 * @property {number} [run]
 * @property {number[]} decisions
 * @property {number[]} seconds
 * @property {Stop[]} stops
 * @property {boolean} more_stops
 * @property {boolean} cut_before
 * @property {boolean} cut_after
 */

/** @param {Stop} stop */
const causeOf = (stop) => (stop.silent ? SILENCE : explain(stop.decision));

/** @param {Decision} decision */
const decisionFacts = (decision) => facts({
  "Status": badge(decision.status),
  "Behaviour": decision.behavior,
  "Command": amount(Math.hypot(decision.command_vx, decision.command_vy), 2, "m/s"),
  "Turn rate": amount(decision.command_turn_rate, 2, "rad/s"),
  "Clearance": metres(decision.clearance) || "nothing near",
  "Tracking error": metres(decision.tracking_error),
  "Position": `${amount(decision.x, 2)}, ${amount(decision.y, 2)}`,
  "Decision": link(`#/replays/${decision.id}`, decision.id),
});

/**
 * The daemon's plot, with a cursor that the pointer can drag.
 * @param {import("./visit.js").Visit} visit
 * @param {string} target
 * @param {Player} player
 */
function timeline(visit, target, player) {
  const cursor = document.createElementNS("http://www.w3.org/2000/svg", "path");
  const { element } = plot(visit, `${target}/timeline.svg`, {}, moveCursor);
  const charts = () => [...element.querySelectorAll("[data-x]")].map(axesOf);
  function moveCursor() {
    cursor.setAttribute("d", charts().map(({ x, y, width, height, right }) =>
      `M${x + width * player.seconds() / right} ${y}v${height}`).join(""));
    if (element.firstElementChild) element.firstElementChild.append(cursor);
  }
  /** @param {PointerEvent} event */
  function seek(event) {
    const [axes] = charts();
    if (!axes || event.buttons !== 1) return;
    player.seekTime(axes.right * (event.clientX - element.getBoundingClientRect().left - axes.x) / axes.width);
  }
  cursor.classList.add("cursor");
  element.classList.add("timeline");
  element.onpointerdown = element.onpointermove = seek;
  return { element, moveCursor };
}

/**
 * What to say to one who asked about that minute, and the decision to show.
 * @param {Replay} replay
 * @param {Decision} found
 * @param {number} time
 */
function answerFor(replay, found, time) {
  if (found.received < time) {
    const text = `${replay.robot} sent no state in the minute from ${clock(time)}. ` +
      `Its last before that came at ${clock(found.received)}, and a robot must stop when its command runs out.`;
    return { text, id: found.id };
  }
  const stops = replay.stops.filter((stop) => stop.received <= time + MINUTE && stop.received + stop.duration >= time);
  const troubles = stops.filter((stop) => stop.silent || !["arrived", "idle"].includes(stop.decision.status));
  const [stop] = (troubles.length ? troubles : stops).sort((a, b) => b.duration - a.duration);
  if (!stop) return { text: `This replay has no stop in the minute from ${clock(time)}.`, id: found.id };
  const length = stop.duration > 0 ? ` for ${duration(stop.duration)}` : "";
  const others = stops.length > 1 ? " Its other stops in that minute are listed below." : "";
  const text = `${replay.robot} stopped at ${clock(stop.received)}${length}. ${causeOf(stop)}${others}`;
  return { text, id: stop.decision.id };
}

/**
 * @param {Replay} replay
 * @param {(id: number) => void} seek
 */
function stopList(replay, seek) {
  /** @type {Table<Stop>} */
  const table = new Table([
    ["At", (stop) => h("button", { className: "link", onclick: () => seek(stop.decision.id) }, clock(stop.received))],
    ["For", (stop) => stop.duration > 0 && duration(stop.duration), "number"],
    ["Why", causeOf, "prose"],
    ["Second", (stop) => amount(stop.seconds, 1), "number"],
    ["Status", (stop) => badge(stop.silent ? "silent" : stop.decision.status.replace("moving", "waiting"))],
  ], (/** @type {Stop} */ stop) => `${stop.decision.id} ${stop.silent}`, note("It never stood still."));
  return card("Stops", table.show(replay.stops).element,
    replay.more_stops && note(`These are only the first ${replay.stops.length}.`));
}

/**
 * @param {Replay} replay
 * @param {Player} player
 * @param {1 | -1} direction
 */
function seekStop(replay, player, direction) {
  const now = replay.decisions[player.index];
  const ahead = replay.stops.map((stop) => stop.decision.id).filter((id) => (id - now) * direction > 0);
  if (ahead.length) player.seek(replay.decisions.indexOf(ahead[direction > 0 ? 0 : ahead.length - 1]));
}

/** @type {import("./visit.js").View} */
export async function replayView(visit, id, query) {
  const target = path`v1/replays/${id}`;
  /** @type {[Replay, Decision]} */
  const [replay, found] = await Promise.all([get(target), get(path`v1/decisions/${id}`)]);
  const run = replay.run && await get(`v1/runs/${replay.run}`);
  const answer = query.has("near") ? answerFor(replay, found, Number(query.get("near"))) : { text: "", id: found.id };
  const [words, details] = [h("p", { className: "answer" }), box("")];
  const current = () => replay.decisions[player.index];

  const tell = visit.task(async () => {
    /** @type {Decision} */
    const decision = await get(`v1/decisions/${current()}`);
    words.className = `answer ${["blocked", "stopped"].includes(decision.status) ? "bad" : ""}`;
    update(words, h("strong", {}, clock(decision.received)), " ", explain(decision));
    update(details, decisionFacts(decision));
  });
  const player = new Player(visit, replay.seconds, replay.decisions.indexOf(answer.id), () => {
    chart.moveCursor();
    floor.redraw();
    tell();
  });
  const chart = timeline(visit, target, player);
  /** @param {string} robot */
  const follow = (robot) => visit.task(async () => {
    const { received } = await get(`v1/decisions/${current()}`);
    const other = await findDecision({ fleet: replay.fleet, robot, until: received, order: "newest" });
    if (other && robot !== replay.robot && !visit.over) location.hash = `#/replays/${other.id}`;
  })();
  const floor = new Floor(visit, "The floor then", `${target}/floor.svg`, () => ({ at: current() }), follow);
  floor.element.append(details);

  visit.show(
    heading(run ? `${replay.robot}, run ${run.id}` : `${replay.robot}, with no run`, run && badge(run.outcome),
      link(path`#/fleets/${replay.fleet}`, `Fleet ${replay.fleet}`), box("grows"), run && facts(runFacts(run))),
    answer.text && h("p", { className: "answer warn", id: "answer" }, answer.text),
    card("",
      box("row", player.button, player.slider, player.readout,
        chooser("Speed", [["0.25", "¼×"], ["1", "1×"], ["4", "4×"], ["16", "16×"]], "1",
          (speed) => (player.speed = Number(speed))),
        button("Previous stop", () => seekStop(replay, player, -1)),
        button("Next stop", () => seekStop(replay, player, 1)),
        replay.cut_before && link(`#/replays/${replay.decisions[0]}`, "Earlier"),
        replay.cut_after && link(`#/replays/${replay.decisions.slice(-1)[0]}`, "Later")),
      words),
    box("halves", floor.element, card("", chart.element)),
    stopList(replay, (stop) => {
      player.seek(replay.decisions.indexOf(stop));
      player.slider.focus();
    }));
  await tell();
}

/** @type {import("./visit.js").View} */
export async function runView(visit, id) {
  await get(path`v1/runs/${id}`);
  const first = await findDecision({ run: id });
  if (!first) throw new Error(`history has no decision of run ${id}: they have expired, or are not written yet`);
  visit.forward(`#/replays/${first.id}`);
}
