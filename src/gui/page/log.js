// The raw protocol, as it passes.

import { byId, html } from "./dom.js";

const KEPT_LINES = 400;
const SHOWN_LETTERS = 400;
const pane = byId("log");

/** @type {[string, string, string][]} */
let entries = [];
let isDue = false;

export function drawLog() {
  isDue = false;
  if (pane.hidden) return;
  const isAtEnd = pane.scrollHeight - pane.scrollTop - pane.clientHeight < 40;
  const row = (/** @type {string[]} */ [name, mark, line]) =>
    html("div", { class: mark === ">" ? "sent" : "heard" }, html("span", {}, `${name} ${mark} `), line);
  pane.replaceChildren(...entries.map(row));
  if (isAtEnd) pane.scrollTop = pane.scrollHeight;
}

/**
 * @param {string} name The connection's.
 * @param {">" | "<"} mark
 * @param {string[]} lines
 */
export function log(name, mark, lines) {
  for (const line of lines) {
    entries.push([name, mark, line.length > SHOWN_LETTERS ? `${line.slice(0, SHOWN_LETTERS)}…` : line]);
  }
  entries = entries.slice(-KEPT_LINES);
  if (!isDue) requestAnimationFrame(drawLog);
  isDue = true;
}
