// The published index, which worklore/site/search/bundle.py writes and describes.
import { fetchOk, siteUrl } from "../site.js";

const FOLDER = siteUrl("pagefind/");
const REMEMBERED_LOOKUPS = 40;

class Bundle {
  #files = new Map();
  #lookups = new Map();

  constructor(version) {
    this.version = version;
  }

  async open() {
    this.manifest = await this.#read("manifest.bin");
    if (this.manifest.shards === 0) return this;
    const { createInstance } = await import(`${FOLDER}pagefind.js`);
    this.pagefind = createInstance({ basePath: FOLDER, ranking: { metaWeights: { title: 1 } } });
    await this.pagefind.preload(""); // rejects if Pagefind cannot start, where merging would hang
    const others = Array.from({ length: this.manifest.shards - 1 }, (_, index) => index + 1);
    await Promise.all(others.map((n) => this.pagefind.mergeIndex(`${FOLDER}shard-${n}/`)));
    return this;
  }

  /** The index files that begin inside a prefix's range. Pagefind alone would not load them. */
  chunksWithin(prefix) {
    return this.manifest.chunkStarts.filter((start) => start.startsWith(prefix));
  }

  /** The documents with a token that starts with `prefix`: id → {score, positions, inTitle}. */
  async lookUp(prefix) {
    const hits = this.#lookups.get(prefix) ?? (await this.#ask(prefix));
    this.#lookups.delete(prefix);
    if (hits.size > 0) this.#lookups.set(prefix, hits);
    if (this.#lookups.size > REMEMBERED_LOOKUPS) {
      this.#lookups.delete(this.#lookups.keys().next().value);
    }
    return hits;
  }

  async #ask(prefix) {
    if (!this.pagefind) return new Map();
    await this.pagefind.preload([prefix, ...this.chunksWithin(prefix)].join(" "));
    const { results } = await this.pagefind.search(prefix);
    return new Map(
      results.map(({ id, score, words, matchedMetaFields }) => [
        id,
        { score, positions: words, inTitle: matchedMetaFields !== undefined },
      ]),
    );
  }

  async document(id) {
    const [shard, digest] = id.split("_");
    const number = parseInt(digest.slice(0, 7), 16) % this.manifest.textFiles;
    return (await this.#read(`text/${shard}-${number}.bin`))[id];
  }

  async facets() {
    const { id: ids, kind, developer, date } = await this.#read("facets.bin");
    return ids.map((id, n) => ({ id, kind: kind[n], developer: developer[n], date: date[n] }));
  }

  #read(name) {
    if (!this.#files.has(name)) {
      const content = fetchOk(`${FOLDER}${name}?v=${this.version}`).then(({ body }) =>
        new Response(body.pipeThrough(new DecompressionStream("gzip"))).json(),
      );
      content.catch(() => this.#files.delete(name));
      this.#files.set(name, content);
    }
    return this.#files.get(name);
  }
}

let opened = null;

/**
 * The index as it is now. The server is asked each time, because Pagefind takes a missing file
 * for an empty one: a tab left open across a deployment, or offline, would find nothing.
 */
export async function currentBundle() {
  const version = await (await fetchOk(`${FOLDER}version.json`, { cache: "no-store" })).json();
  if (opened?.version !== version) {
    const attempt = { version, bundle: new Bundle(version).open() };
    attempt.bundle.catch(() => (attempt.version = null));
    opened = attempt;
  }
  return opened.bundle;
}
