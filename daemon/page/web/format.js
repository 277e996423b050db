/* Values as text. One that is undefined gives an empty text. */

/**
 * @param {number | undefined} value
 * @param {number} decimals
 * @param {string} [unit]
 */
export const amount = (value, decimals, unit = "") =>
  typeof value === "number" ? `${value.toFixed(decimals)}${unit && "\u00a0"}${unit}` : "";

/** @param {number | undefined} value */
export const metres = (value) => amount(value, 2, "m");

/** @param {number | undefined} share */
export const percent = (share) =>
  typeof share !== "number" ? "" : share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;

/** @param {number | undefined} seconds */
export function duration(seconds) {
  if (seconds === undefined || seconds < 120) return amount(seconds, 1, "s");
  return seconds < 7200 ? amount(seconds / 60, 0, "min") : amount(seconds / 3600, 1, "h");
}

/**
 * "2027-01-04T14:03:00" in the browser's zone, which is how an input of that type holds it.
 * @param {number} unix
 */
export function localTime(unix) {
  const offset = new Date(1000 * unix).getTimezoneOffset();
  return new Date(1000 * (unix - 60 * offset)).toISOString().slice(0, 19);
}

/**
 * With its date, unless that is today's.
 * @param {number | undefined} unix
 */
export function clock(unix) {
  if (unix === undefined) return "";
  const [date, time] = localTime(unix).split("T");
  return localTime(Date.now() / 1000).startsWith(date) ? time : `${date} ${time}`;
}

export const zone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @param {string} text One of the daemon's, which has no capital and no full stop. */
export const sentence = (text) => `${text.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1))}.`;
