// A query and its filters, answered as ranked pages.
import { splitTerm } from "./chinese.js";
import { matchTerm } from "./match.js";
import { lengthOf, termsOf, wordsOf } from "./tokens.js";

export const FILTERS = ["kind", "developer", "since", "until"];
const MOST_PARTIAL = 10;
// BM25's usual constants.
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

export function isFiltered(filters) {
  return FILTERS.some((name) => filters[name]);
}

/**
 * `hits` has the pages with every term, then the best of the others, which are `isPartial`.
 * `unfiltered` counts what the query alone finds. With no query, the newest pages come first.
 */
export async function find(shards, { q, ...filters }) {
  const pages = shards.flatMap((shard) => shard.pages);
  const typed = termsOf(q);
  const { ranked, ...about } = typed.length ? await rank(shards, pages, typed, q) : listed(pages);
  const anyones = ranked.filter(({ page }) => passes(page, { ...filters, developer: "" }));
  return {
    ...about,
    hits: bestOf(anyones.filter(({ page }) => passes(page, filters))),
    unfiltered: typed.length > 0 ? bestOf(ranked).length : 0,
    kinds: distinct(pages.map((page) => page.kind)),
    developers: distinct(anyones.map(({ page }) => page.developer)),
  };
}

function listed(pages) {
  const newest = [...pages].reverse().sort((a, b) => (a.date < b.date) - (a.date > b.date));
  const ranked = newest.map((page) => ({ page, missing: [], isPartial: false }));
  return { terms: [], absent: [], ranked };
}

/** Each term with the pages that hold it. One that none holds may be split into several. */
async function lookUp(shards, typed) {
  const holders = async (term) => {
    const found = await Promise.all(shards.map((shard) => matchTerm(shard, term)));
    return { term, pages: new Map(found.flatMap((hits) => [...hits])) };
  };
  const orPieces = async (term) => {
    const whole = await holders(term);
    if (whole.pages.size > 0) return whole;
    const pieces = await splitTerm(term, async (piece) => (await holders(piece)).pages.size);
    return pieces.length > 0 ? Promise.all(pieces.map(holders)) : whole;
  };
  return (await Promise.all(typed.map(orPieces))).flat();
}

async function rank(shards, pages, typed, query) {
  const matches = await lookUp(shards, typed);
  const terms = matches.map((match) => match.term);
  const absent = matches.filter((match) => match.pages.size === 0).map((match) => match.term);
  const wasSplit = terms.some((term) => !typed.includes(term));
  const queryLength = lengthOf(wordsOf(query));
  const prose = pages.filter((page) => page.kind !== "file");
  const usualLength = prose.reduce((sum, page) => sum + page.length, 0) / prose.length;
  const ranked = [];
  for (const page of new Set(matches.flatMap((match) => [...match.pages.keys()]))) {
    const held = matches.filter((match) => match.pages.has(page));
    const missing = matches.filter((match) => !held.includes(match)).map((match) => match.term);
    if (missing.some((term) => term.isQuoted || term.isNeeded)) continue;
    // One word is a partial match only for a pair of words that both occur somewhere.
    if (held.length === 1 && (missing.length > 1 || absent.length > 0)) continue;
    const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * page.length) / usualLength);
    let score = 0;
    for (const match of held) {
      const { count } = match.pages.get(page);
      score += (Math.log1p(pages.length / match.pages.size) * count) / (count + damping);
    }
    const inTitle = missing.length === 0 && held.every((match) => match.pages.get(page).inTitle);
    const title = inTitle ? 1 + Number(page.titleLength <= queryLength) : 0;
    const isPartial = wasSplit || missing.length > 0;
    if (isPartial && page.kind === "file") continue;
    ranked.push({ page, missing, isPartial, tier: tierOf(page, held), title, score });
  }
  ranked.sort(
    (a, b) =>
      a.isPartial - b.isPartial ||
      a.tier - b.tier ||
      a.page.demoted - b.page.demoted ||
      (a.missing.length > 0) - (b.missing.length > 0) ||
      b.title - a.title ||
      a.page.captured - b.page.captured ||
      b.score - a.score,
  );
  return { terms, absent, ranked };
}

/**
 * A file leads if the query is its name, or more of its path. One that merely holds the words comes
 * last, or `test` would find nothing but files. Its title is its name, and its text its path.
 */
function tierOf(page, [{ term, pages }, ...others]) {
  if (page.kind !== "file") return 0;
  // A term leaves out the mark that opens `.gitignore` or `__init__.py`.
  const holdsName = lengthOf(term.words) + 1 >= page.titleLength;
  return others.length === 0 && holdsName && pages.get(page).endsText ? -1 : 1;
}

function bestOf(ranked) {
  return ranked.slice(0, ranked.filter((hit) => !hit.isPartial).length + MOST_PARTIAL);
}

function passes(page, { kind, developer, since, until }) {
  return (
    (!kind || page.kind === kind) &&
    (!developer || page.developer === developer) &&
    (!since || page.date >= since) &&
    (!until || (page.date !== "" && page.date <= until))
  );
}

function distinct(values) {
  return [...new Set(values)].filter(Boolean).sort((a, b) => a.localeCompare(b));
}
