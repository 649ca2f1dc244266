// Finds a query's terms in a document's own text, and marks them.
import { element } from "../dom.js";
import { foldInPlace } from "./folding.js";
import { SPACED_LETTER } from "./tokens.js";

const EXCERPT_WIDTH = 200;
const MOST_MATCHES = 200;
const WIDE = /[\u2e80-\ud7af\uff00-\uffef]/g;

function patternOf({ text, words, isQuoted }) {
  const gap = (word) => (word.afterPunctuation ? "[^\\p{L}\\p{N}]+" : "\\s*");
  const tokens = words.map((word, index) => (index ? gap(word) : "") + word.text).join("");
  const typed = foldInPlace(text.trim()).replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const isWhole = isQuoted || (words.length === 1 && words[0].isShort);
  const before = isWhole && words[0].spaced ? `(?<!${SPACED_LETTER})` : "";
  const after = isWhole && words.at(-1).spaced ? `(?!${SPACED_LETTER})` : "";
  const asTyped = /^[\p{L}\p{N}]/u.test(text) ? before + typed : typed;
  return new RegExp(`(?:${asTyped}|${before}${tokens})${after}`, "gu");
}

function locate(text, terms) {
  const folded = foldInPlace(text);
  const places = [];
  for (const term of terms) {
    let left = MOST_MATCHES;
    for (const match of folded.matchAll(patternOf(term))) {
      places.push({ start: match.index, end: match.index + match[0].length, term });
      if (--left === 0) break;
    }
  }
  return places.sort((a, b) => a.start - b.start);
}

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

/** The first match that has the most different terms soon after it. */
function bestPlace(places, reach) {
  let best = { start: 0, variety: 0 };
  for (const { start } of places) {
    const near = places.filter((place) => place.start >= start && place.start < start + reach);
    const variety = new Set(near.map((place) => place.term)).size;
    if (variety > best.variety) best = { start, variety };
  }
  return best.start;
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
  const focus = bestPlace(places, EXCERPT_WIDTH / 2);
  // A Chinese character is as wide as two letters, and the match must show on a phone.
  const nearby = text.slice(Math.max(0, focus - 40), focus + 60);
  const width = Math.round(EXCERPT_WIDTH / (1 + (nearby.match(WIDE)?.length ?? 0) / 100));
  const lead = Math.round(width / 5);
  const from = tidyCut(text, focus - lead, lead / 2);
  const to = tidyCut(text, from + width, lead / 2);
  return [from > 0 ? "…" : "", ...marked(text, places, from, to), to < text.length ? " …" : ""];
}
