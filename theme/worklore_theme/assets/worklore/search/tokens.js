// A query as tokens. worklore/site/search/tokens.py does the same to pages, and explains the code.
import { isStopWord } from "./english.js";
import { fold, UNSPACED } from "./folding.js";

const LONGEST_WORD = 64;
const SHORTEST_PART = 3;

export const SPACED_LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}])`;
const WORD = new RegExp(`([^\\p{L}\\p{N}]*)(?:(${SPACED_LETTER}+)|([\\p{L}\\p{N}]))`, "gu");
// Chinese punctuation separates terms, as does a plain comma next to Chinese.
const SEPARATOR = new RegExp(`[\\s"“”，、；。？！：]+|(?<=[${UNSPACED}]),|,(?=[${UNSPACED}])`, "u");
export const ASKING =
  /为什么|為什麼|为何|怎么样?|怎麼樣?|怎样|如何|什么|什麼|哪[些个里]?|是否|[有是]?几[位个天次种]|多[少长久]|[吗嗎呢]/g;
const LANGUAGES = { "c++": "cpp", "c#": "csharp", "f#": "fsharp" };

export function tokenOf(word) {
  const code = (letter) => `qx${letter.codePointAt(0).toString(16).padStart(5, "0")}`;
  const kept = [...word].slice(0, LONGEST_WORD).join("");
  return kept.replace(/[^a-pr-z0-9]/gu, (letter) => (letter === "q" ? "qq" : code(letter)));
}

export function wordOf(token) {
  return token.replace(/q(?:q|x(.{5}))/g, (_, code) =>
    code ? String.fromCodePoint(parseInt(code, 16)) : "q",
  );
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
    return { text: word, token: tokenOf(word), offset, afterPunctuation, isShort, spaced: !unspaced };
  });
}

/** How many positions the words take up. */
export function lengthOf(words) {
  return words.at(-1).offset + 1;
}

export function termOf(text, isQuoted = false) {
  return { text, words: wordsOf(text), isQuoted };
}

/** Each "quoted phrase", and each run between spaces. Stop words count only if that is all. */
export function termsOf(query) {
  const terms = query
    .split(/["“]([^"“”]*)["”]/)
    .flatMap((text, n) => (n % 2 ? termOf(text, true) : text.split(SEPARATOR).map(plainTerm)))
    .filter((term) => term.words.length > 0);
  const telling = terms.filter(({ text, isQuoted }) => isQuoted || !saysLittle(text));
  return telling.length > 0 ? telling : terms;
}

function saysLittle(text) {
  return isStopWord(fold(text).replace(/['?!.,;:]/g, "")) || text.replace(ASKING, "") === "";
}

function plainTerm(text) {
  return termOf(text.replace(/(?<=\p{L})(?:['’]s)?[?!.,;:]*$/u, ""));
}
