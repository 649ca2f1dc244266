// The documents that hold one term. Pagefind finds each word; their positions make the phrase.
import { TAIL_END, WORD_END } from "./tokens.js";

// One or two letters may begin a word only while that needs no more index files than this.
const MOST_CHUNKS_FOR_SHORT_PREFIX = 24;

/** id → {score, inTitle} */
export async function matchTerm(bundle, term) {
  const { words, isQuoted } = term;
  const lookups = words.map((word, index) =>
    bundle.lookUp(index === words.length - 1 ? lastToken(bundle, term) : word.key + WORD_END),
  );
  if (words.length === 1) return lookups[0];
  const mayBeTail = words[0].spaced && !words[0].isShort && !isQuoted;
  const tailLookup = mayBeTail ? bundle.lookUp(words[0].key + TAIL_END) : new Map();
  const [tails, ...found] = await Promise.all([tailLookup, ...lookups]);
  const offsets = words.map((word) => word.offset);
  const matches = new Map();
  for (const id of found[1].keys()) {
    const [first, ...rest] = found.map((hits) => hits.get(id));
    if (rest.includes(undefined)) continue;
    const count = first ? occurrences([first, ...rest], offsets) : 0;
    if (count > 0) matches.set(id, combine([first, ...rest], count));
    else if (startsInTail(tails.get(id), rest, offsets)) {
      matches.set(id, combine([tails.get(id), ...rest], 1));
    }
  }
  return matches;
}

/** The last word may be unfinished, so it is usually looked up as a prefix. */
function lastToken(bundle, { words, isQuoted }) {
  const { key, spaced, isShort } = words.at(-1);
  const isTooBroad =
    isShort &&
    (words.length === 1 || bundle.chunksWithin(key).length > MOST_CHUNKS_FOR_SHORT_PREFIX);
  return isQuoted || !spaced || isTooBroad ? key + WORD_END : key;
}

function occurrences(hits, offsets) {
  const sets = hits.map((hit) => new Set(hit.positions));
  const startsPhrase = (at) => sets.every((set, n) => set.has(at + offsets[n] - offsets[0]));
  return hits[0].positions.filter(startsPhrase).length;
}

/** A tail is indexed away from its word, with only the next word after it. */
function startsInTail(tail, rest, offsets) {
  if (!tail) return false;
  return occurrences([tail, rest[0]], offsets) > 0 && occurrences(rest, offsets.slice(1)) > 0;
}

function combine(hits, count) {
  return {
    score: hits.reduce((sum, hit) => sum + hit.score, 0) * (1 + Math.log(count) / 4),
    inTitle: hits.every((hit) => hit.inTitle),
  };
}
