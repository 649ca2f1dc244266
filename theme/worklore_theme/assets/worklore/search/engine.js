// A query and its filters, answered as ranked ids.
import { matchTerm } from "./match.js";
import { wholeTitleToken } from "./tokens.js";

export const FILTERS = ["kind", "developer", "since", "until"];

export function isFiltered(filters) {
  return FILTERS.some((name) => filters[name]);
}

/** `unfiltered` counts what the terms alone find. With no terms, the newest come first. */
export async function find(bundle, terms, filters) {
  const [ranked, allowed] = await Promise.all([
    terms.length > 0 ? rank(bundle, terms) : null,
    isFiltered(filters) ? filter(bundle, filters) : null,
  ]);
  if (!ranked) return { ids: [...(allowed ?? [])], unfiltered: 0 };
  const ids = allowed ? ranked.filter((id) => allowed.has(id)) : ranked;
  return { ids, unfiltered: ranked.length };
}

async function rank(bundle, terms) {
  const [wholeTitles, ...matches] = await Promise.all([
    bundle.lookUp(wholeTitleToken(terms)),
    ...terms.map((term) => matchTerm(bundle, term)),
  ]);
  const demoted = new Set(bundle.manifest.demoted);
  const rows = [];
  for (const id of matches[0].keys()) {
    const hits = matches.map((match) => match.get(id));
    if (hits.includes(undefined)) continue;
    rows.push({
      id,
      demoted: demoted.has(id),
      title: wholeTitles.has(id) ? 2 : Number(hits.every((hit) => hit.inTitle)),
      score: hits.reduce((sum, hit) => sum + hit.score, 0),
    });
  }
  rows.sort((a, b) => a.demoted - b.demoted || b.title - a.title || b.score - a.score);
  return rows.map((row) => row.id);
}

async function filter(bundle, { kind, developer, since, until }) {
  const passing = (await bundle.facets()).filter(
    (facet) =>
      (!kind || facet.kind === kind) &&
      (!developer || facet.developer === developer) &&
      (!since || facet.date >= since) &&
      (!until || (facet.date !== "" && facet.date <= until)),
  );
  passing.sort((a, b) => (a.date < b.date) - (a.date > b.date));
  return new Set(passing.map((facet) => facet.id));
}
