// Splits Chinese that no page holds in one piece. The site's own text serves as the dictionary.
import { ASKING, termOf } from "./tokens.js";

const PARTICLE = /[的了是在吧]/;
const PHRASE = /..的../u;
const SHORTEST_SENTENCE = 8;

/**
 * The likeliest words of `term`, or none. `countPages` tells how many pages hold a term.
 * A question, or a phrase with 的, may lose characters on the way. Anything shorter must be made
 * up of words wholly, or a word that the site lacks would be answered with a part of it.
 */
export async function splitTerm(term, countPages) {
  const characters = term.words.filter((word) => !word.spaced).length;
  if (term.isQuoted || characters === 0) return [];
  const asked = term.text.replace(ASKING, "的");
  const isSentence = asked !== term.text || PHRASE.test(asked) || characters >= SHORTEST_SENTENCE;
  const { words } = termOf(asked);
  // For each number of words from the start, the split whose pieces the most pages hold.
  const best = [{ score: 0, pieces: [] }];
  for (const [n, word] of words.entries()) {
    const isPair = n > 0 && !word.spaced && !words[n - 1].spaced;
    const piece = termOf(isPair ? words[n - 1].text + word.text : word.text);
    const mayBeWord = word.spaced || (isPair && !PARTICLE.test(piece.text));
    const pages = mayBeWord ? await countPages(piece) : 0;
    const before = best[isPair ? n - 1 : n];
    const score = before.score + Math.log1p(pages);
    const isBetter = pages > 0 && score > best[n].score;
    best.push(isBetter ? { score, pieces: [...before.pieces, piece] } : best[n]);
  }
  const { pieces } = best.at(-1);
  const isWhole = pieces.flatMap((piece) => piece.words).length === words.length;
  return isSentence || isWhole ? pieces.map((piece) => ({ ...piece, isNeeded: !isSentence })) : [];
}
