// A query as tokens. worklore/site/search/tokens.py does the same to pages, and explains the code.
import { fold, UNSPACED } from "./folding.js";

export const WORD_END = "q0";
export const TAIL_END = "q1";
const TITLE_JOINT = "q2";
const LONGEST_WORD = 64;
const SHORTEST_PART = 3;

export const SPACED_LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}])`;
const WORD = new RegExp(`([^\\p{L}\\p{N}]*)(?:(${SPACED_LETTER}+)|([\\p{L}\\p{N}]))`, "gu");
const LANGUAGES = { "c++": "cpp", "c#": "csharp", "f#": "fsharp" };

function escape(word) {
  const code = (letter) => `qx${letter.codePointAt(0).toString(16).padStart(5, "0")}`;
  const kept = [...word].slice(0, LONGEST_WORD).join("");
  return kept.replace(/[^a-pr-z0-9]/gu, (letter) => (letter === "q" ? "qq" : code(letter)));
}

/** Each word with its `offset` in positions, where a run of punctuation takes up one. */
export function wordsOf(text) {
  const named = /(?<![a-z0-9])(?:c\+\+|[cf]#)(?![a-z])/g;
  const folded = fold(text).replace(named, (name) => LANGUAGES[name]);
  let offset = -1;
  return [...folded.matchAll(WORD)].map(([, gap, spaced, unspaced], index) => {
    const afterPunctuation = index > 0 && /\S/.test(gap);
    offset += afterPunctuation ? 2 : 1;
    const word = spaced ?? unspaced;
    const isShort = spaced !== undefined && word.length < SHORTEST_PART;
    const key = escape(word);
    return { text: word, key, offset, afterPunctuation, isShort, spaced: !unspaced };
  });
}

/** What must all be found: each "quoted phrase", and each run between spaces. */
export function termsOf(query) {
  const terms = [...query.matchAll(/["“]([^"“”]*)["”]|[^\s"“”]+/g)].map(([all, quoted]) => ({
    text: quoted ?? all,
    words: wordsOf(quoted ?? all),
    isQuoted: quoted !== undefined,
  }));
  return terms.filter((term) => term.words.length > 0);
}

export function wholeTitleToken(terms) {
  const keys = terms.flatMap((term) => term.words.map((word) => word.key));
  return keys.join(TITLE_JOINT) + TITLE_JOINT + TITLE_JOINT;
}
