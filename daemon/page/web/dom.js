/* The page's building blocks. Text only ever enters the document as text nodes. */

import { sentence } from "./format.js";

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {"good" | "bad" | "warn" | "busy" | ""} Tone */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {string} className
 * @param {Child[]} children
 */
export const box = (className, ...children) => h("div", { className }, ...children);

/** @param {Child[]} children */
export const note = (...children) => h("p", { className: "muted" }, ...children);

/**
 * @param {string} href
 * @param {string | number} text
 */
export const link = (href, text) => h("a", { href }, String(text));

/**
 * @param {string} title
 * @param {Child[]} children
 */
export const card = (title, ...children) =>
  h("section", { className: "card" }, title && h("h2", {}, title), ...children);

/**
 * @param {string} title
 * @param {Child[]} beside
 */
export const heading = (title, ...beside) => box("row", h("h1", { tabIndex: -1 }, title), ...beside);

/** @type {Record<string, Tone>} */
const TONES = {
  moving: "busy", running: "busy", arrived: "good", done: "good", active: "good",
  blocked: "bad", stopped: "bad", failed: "bad", withdrawn: "bad", silent: "warn", probe: "warn",
};

/**
 * @param {string} state
 * @param {string} [text]
 */
export const badge = (state, text = state) =>
  h("span", { className: `badge ${TONES[state] || ""}` }, text);

/** @param {Record<string, Child>} entries Those with no value are left out. */
export const facts = (entries) => h("dl", { className: "facts" },
  ...Object.entries(entries).map(([term, value]) =>
    value && h("div", {}, h("dt", {}, term), h("dd", {}, value))));

/**
 * @param {string} text
 * @param {HTMLElement} control
 */
export const field = (text, control) => h("label", {}, text, control);

/**
 * @param {string} text
 * @param {[value: string, text: string][]} choices
 * @param {string} value
 * @param {(value: string) => void} onChoice
 */
export function chooser(text, choices, value, onChoice) {
  /** @type {HTMLSelectElement} */
  const select = h("select", { onchange: () => onChoice(select.value) },
    ...choices.map((choice) => h("option", { value: choice[0], selected: choice[0] === value }, choice[1])));
  return h("label", { className: "inline" }, text, select);
}

/**
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {string} [ariaLabel]
 */
export const button = (text, onclick, ariaLabel = text) =>
  h("button", { type: "button", onclick, ariaLabel }, text);

/**
 * Leaves equal contents alone, and so keeps the focus and the selection.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function update(parent, ...children) {
  const fresh = [...h("div", {}, ...children).childNodes];
  const old = [...parent.childNodes];
  if (fresh.length !== old.length) parent.replaceChildren(...fresh);
  else old.forEach((node, i) => node.isEqualNode(fresh[i]) || node.replaceWith(fresh[i]));
}

/** A line that tells how what the user asked for went. */
export class Outcome {
  constructor() {
    this.element = h("p", { className: "outcome" });
    this.element.setAttribute("role", "status");
  }

  /** @param {() => Promise<string | void>} action It may return what to say. */
  async of(action) {
    try {
      this.element.textContent = await action() || "";
      this.element.className = "outcome good";
    } catch (error) {
      this.element.textContent = sentence(/** @type {Error} */ (error).message);
      this.element.className = "outcome bad";
    }
  }
}

/**
 * @param {string} verb
 * @param {() => Promise<string | void>} action
 * @param {Child[]} fields
 */
export function form(verb, action, ...fields) {
  const outcome = new Outcome();
  const submit = h("button", { className: "primary" }, verb);
  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (submit.ariaBusy === "true") return;
    submit.ariaBusy = "true";
    await outcome.of(action);
    submit.setAttribute("aria-busy", "false");
  }
  return h("form", { onsubmit }, ...fields, box("row", submit), outcome.element);
}
