/* Calls to the daemon. Paths are relative, so that a proxy may serve the page under a prefix. */

const TOKEN = "motiond.token";
const PATIENCE = 60000; // ms
const HEALTH_PATIENCE = 4000; // so that the floor of a daemon that hangs does not pass for live

/** @typedef {Record<string, string | number | boolean | undefined>} Query */

export class Refusal extends Error {
  /**
   * @param {number} status 0 if no answer came
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

/** @param {string | null} token It is kept until the tab is closed. */
export function setToken(token) {
  if (token === null) sessionStorage.removeItem(TOKEN);
  else sessionStorage.setItem(TOKEN, token);
}

/**
 * A tag for a template: each value becomes one segment of a path.
 * @param {TemplateStringsArray} texts
 * @param {(string | number)[]} values
 */
export const path = (texts, ...values) => String.raw(texts, ...values.map(encodeURIComponent));

/**
 * XMLHttpRequest parses a plot by itself. With fetch, the page would need a way to turn text into
 * markup, which its Content-Security-Policy forbids.
 * @param {string} method
 * @param {string} target
 * @param {Query} query What is undefined or empty is left out.
 * @param {string | Blob} [body]
 * @returns {Promise<XMLHttpRequest>}
 */
function send(method, target, query, body) {
  const pairs = Object.entries(query).flatMap(([key, value]) =>
    value === undefined || value === "" ? [] : [`${key}=${encodeURIComponent(value)}`]);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, pairs.length ? `${target}?${pairs.join("&")}` : target);
    request.timeout = body instanceof Blob ? 0 : target === "healthz" ? HEALTH_PATIENCE : PATIENCE;
    if (hasToken()) request.setRequestHeader("Authorization", `Bearer ${sessionStorage.getItem(TOKEN)}`);
    request.onloadend = () => {
      if (request.status >= 200 && request.status < 300) return resolve(request);
      const detail = request.getResponseHeader("Content-Type") === "application/problem+json"
        ? JSON.parse(request.responseText).detail
        : request.status ? `the server answered ${request.status}` : "the daemon does not answer";
      reject(new Refusal(request.status, detail));
    };
    request.send(body);
  });
}

/**
 * @param {string} method
 * @param {string} target
 * @param {object} [body] A file goes as it is, and anything else as JSON.
 * @param {Query} [query]
 * @returns {Promise<any>}
 */
export async function call(method, target, body, query = {}) {
  const reply = await send(method, target, query, body instanceof Blob ? body : JSON.stringify(body));
  return reply.responseText ? JSON.parse(reply.responseText) : undefined;
}

/**
 * @param {string} target
 * @param {Query} [query]
 */
export const get = (target, query) => call("GET", target, undefined, query);

/**
 * Every member of a collection.
 * @param {string} target
 * @param {string} collection
 * @returns {Promise<any[]>}
 */
export async function getAll(target, collection) {
  const members = [];
  let after;
  do {
    /** @type {any} */
    const page = await get(target, { after, limit: 1000 });
    members.push(...page[collection]);
    after = page.next;
  } while (after !== undefined);
  return members;
}

/**
 * @param {string} target
 * @param {Query} query
 */
export async function getPlot(target, query) {
  const plot = (await send("GET", target, query)).responseXML;
  if (!plot) throw new Error("the plot is not SVG");
  return plot.documentElement;
}
