// Finds a query's terms in a text as it was written.
import { foldInPlace } from "./folding.js";
import { likeness } from "./match.js";
import { SPACED_LETTER } from "./tokens.js";

const MOST_MATCHES = 200;
const WORD = new RegExp(`${SPACED_LETTER}+`, "gu");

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

/** Whole words that stand for the term: `skipped` for `skipping`, or a shorter hash. */
function otherForms({ words, isQuoted }, wordsOfText) {
  const [{ text, spaced, isShort }] = words;
  if (isQuoted || words.length > 1 || !spaced || isShort) return [];
  return wordsOfText.filter(([word]) => word[0] === text[0] && likeness(text, word) > 0.5);
}

/** {start, end, term} for each match, in order and without overlaps. */
export function locate(text, terms) {
  const folded = foldInPlace(text);
  const wordsOfText = [...folded.matchAll(WORD)];
  const places = terms.flatMap((term) =>
    [[...folded.matchAll(patternOf(term))], otherForms(term, wordsOfText)]
      .flatMap((matches) => matches.slice(0, MOST_MATCHES))
      .map((match) => ({ start: match.index, end: match.index + match[0].length, term })),
  );
  places.sort((a, b) => a.start - b.start || b.end - a.end);
  const apart = [];
  for (const place of places) {
    const start = Math.max(place.start, apart.at(-1)?.end ?? 0);
    if (start < place.end) apart.push({ ...place, start });
  }
  return apart;
}

/** The first match that has the most different terms soon after it. */
export function bestPlace(places, reach) {
  let best = { variety: 0 };
  for (const place of places) {
    const near = places.filter(({ start }) => start >= place.start && start < place.start + reach);
    const variety = new Set(near.map(({ term }) => term)).size;
    if (variety > best.variety) best = { place, variety };
  }
  return best.place;
}
