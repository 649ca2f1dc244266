// The pages of one shard that hold one term. The index finds words; their positions make phrases.
import { formStarts, stem } from "./english.js";
import { lengthOf, tokenOf, wordOf } from "./tokens.js";

// What an occurrence counts for, where the word itself counts 1.
const OTHER_FORM = 0.8;
const LONGER_WORD = 0.4;
const INSIDE_A_WORD = 0.25;
const IN_TITLE = 4;
const SHORTEST_HASH = 7;
// One or two letters may begin a word only while that needs no more index files than this.
const MOST_CHUNKS_FOR_SHORT_PREFIX = 8;
// The positions that part a page's text from the next page.
const BREAK = 2;

/** page → {count, inTitle, endsText} */
export async function matchTerm(shard, { words, isQuoted }) {
  const hits = new Map();
  const length = lengthOf(words);
  const add = (page, count, inTitle, endsText = false) => {
    const hit = hits.get(page) ?? hits.set(page, { count: 0, inTitle, endsText }).get(page);
    hit.count += inTitle ? count * IN_TITLE : count;
    hit.inTitle ||= inTitle;
    hit.endsText ||= endsText;
  };
  const addPositions = (positions, count) => {
    for (const position of positions) {
      const page = shard.pageAt(position);
      const isLast = position + length + BREAK === page.start + page.length;
      add(page, count, position < page.start + page.titleLength, isLast && count === 1);
    }
  };
  const [first] = words;
  if (words.length > 1) addPositions(await phrase(shard, words, isQuoted), 1);
  else if (isQuoted || !isOpen(first)) addPositions(await shard.positions(first.token), 1);
  else {
    const [similar, holders] = await Promise.all([near(shard, first), shard.holding(first.text)]);
    for (const [word, positions] of similar) {
      const count = likeness(first.text, word);
      if (count > 0) addPositions(positions, count);
    }
    for (const [, pages] of holders) for (const page of pages) add(page, INSIDE_A_WORD, false);
  }
  return hits;
}

/** How well a page's `word` answers for the `typed` one, from 0 to 1. */
export function likeness(typed, word) {
  if (word === typed) return 1;
  if (isHash(typed) && word.length >= SHORTEST_HASH && typed.startsWith(word)) return 1;
  if (stem(word) === stem(typed)) return OTHER_FORM;
  return word.startsWith(typed) ? LONGER_WORD : 0;
}

function isHash(word) {
  return word.length > SHORTEST_HASH && /^[0-9a-f]+$/.test(word) && /[a-f]/.test(word);
}

/** Whether a word also matches longer ones. */
function isOpen({ spaced, isShort }) {
  return spaced && !isShort;
}

/** word → positions, for each word that may be like this one. */
async function near(shard, { text }) {
  const starts = isHash(text) ? [text.slice(0, SHORTEST_HASH)] : [text, ...formStarts(text)];
  const found = await Promise.all(starts.map((start) => shard.startingWith(tokenOf(start))));
  return new Map(found.flat().map(([token, positions]) => [wordOf(token), positions]));
}

/** Where the words stand side by side. Unquoted, they may begin and end in the middle of a word. */
async function phrase(shard, words, isQuoted) {
  const [first, ...rest] = words;
  const last = rest.at(-1);
  const mayGoOn =
    !isQuoted &&
    last.spaced &&
    (!last.isShort || shard.chunksFor(last.token).length <= MOST_CHUNKS_FOR_SHORT_PREFIX);
  const lookUp = async (word) =>
    word === last && mayGoOn
      ? (await shard.startingWith(word.token)).flatMap(([, positions]) => positions)
      : shard.positions(word.token);
  const [firsts, ...others] = await Promise.all(words.map(lookUp));
  let starts = others[0].map((position) => position - rest[0].offset);
  for (const [n, positions] of others.entries()) {
    const there = new Set(positions);
    starts = starts.filter((start) => there.has(start + rest[n].offset));
  }
  const opening = new Set(firsts);
  const unexplained = starts.filter((start) => !opening.has(start));
  if (!isQuoted && isOpen(first) && unexplained.length > 0) {
    for (const position of await endingWith(shard, first.text, unexplained)) opening.add(position);
  }
  return starts.filter((start) => opening.has(start));
}

/** The positions of longer words that end in `tail`, if they occur on the pages of `places`. */
async function endingWith(shard, tail, places) {
  const wanted = new Set(places.map((position) => shard.pageAt(position)));
  const longer = (await shard.holding(tail)).filter(
    ([word, pages]) => word.endsWith(tail) && pages.some((page) => wanted.has(page)),
  );
  return (await Promise.all(longer.map(([word]) => shard.positions(tokenOf(word))))).flat();
}
