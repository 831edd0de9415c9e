// The last roll, with its dice. The report marks it up as it would for a terminal.

import { find, make } from "./dom.js";

const output = find("trace", HTMLOutputElement);

// eslint-disable-next-line no-control-regex -- a script's own control characters arrive as escapes
const painted = /\x1b\[(\d+)m(.*?)\x1b\[0?m|[^\x1b]+/g;

/** @param {string} text */
export function showTrace(text) {
  const line = new DocumentFragment();
  for (const [whole, style, inner = ""] of text.matchAll(painted)) line.append(style ? restyle(style, inner) : whole);
  output.replaceChildren(line);
}

/**
 * @param {string} style the terminal's code: bold for a result, dim for a die that
 *   does not count, and a colour for one that exploded
 * @param {string} text
 */
function restyle(style, text) {
  if (style === "1") return make("b", {}, text);
  if (style === "2") return make("s", {}, text.replace(/^~(.*)~$/, "$1"));
  return make("em", {}, text);
}
