// The part of a document's text that best shows a query's terms, with the terms marked.
import { element } from "../dom.js";
import { bestPlace, locate } from "./locating.js";

const EXCERPT_WIDTH = 200;
const WIDE = /[\u2e80-\ud7af\uff00-\uffef]/g;

function marked(text, places, from, to) {
  const nodes = [];
  let at = from;
  for (const { start, end } of places) {
    if (end <= at || start >= to) continue;
    const begin = Math.max(start, at);
    nodes.push(text.slice(at, begin), element("mark", {}, text.slice(begin, end)));
    at = end;
  }
  return [...nodes, text.slice(at, to)];
}

/** Moves a cut forward to a nearby space, or at least out of the middle of a character. */
function tidyCut(text, at, reach) {
  if (at <= 0 || at >= text.length) return Math.max(0, Math.min(at, text.length));
  const space = text.slice(at, at + reach).indexOf(" ");
  return space >= 0 ? at + space : at + Number(/[\udc00-\udfff]/.test(text[at]));
}

export function highlight(text, terms) {
  return marked(text, locate(text, terms), 0, text.length);
}

export function excerpt(source, terms) {
  // A citation that was left out leaves a space before the full stop.
  const text = source.replace(/\s+/g, " ").replace(/ (?=[.,;](?: |$)|[。，；])/g, "").trim();
  const places = locate(text, terms);
  const focus = bestPlace(places, EXCERPT_WIDTH / 2)?.start ?? 0;
  // A Chinese character is as wide as two letters, and the match must show on a phone.
  const nearby = text.slice(Math.max(0, focus - 40), focus + 60);
  const width = Math.round(EXCERPT_WIDTH / (1 + (nearby.match(WIDE)?.length ?? 0) / 100));
  const lead = Math.round(width / 5);
  const from = tidyCut(text, focus - lead, lead / 2);
  const to = tidyCut(text, from + width, lead / 2);
  return [from > 0 ? "…" : "", ...marked(text, places, from, to), to < text.length ? " …" : ""];
}
