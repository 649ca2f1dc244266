// The published index, whose shards worklore/site/search/shard.py writes and describes.
import { fetchOk, siteUrl } from "../site.js";
import { postingsOf, sums } from "./postings.js";

const FOLDER = siteUrl("pagefind/");

/** The last place in `sorted` whose value is not above `value`, or 0. */
function placeOf(sorted, value) {
  let [low, high] = [0, sorted.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (sorted[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

class Shard {
  #files = new Map();

  constructor(name) {
    this.name = name;
  }

  async open() {
    this.head = await this.#read("head.bin");
    const { kinds, developers, dates, lengths, titleLengths, demoted } = this.head;
    const captured = new Set(this.head.captured);
    this.starts = sums([0, ...lengths.slice(0, -1)]);
    this.pages ??= lengths.map((length, number) => ({
      shard: this,
      number,
      start: this.starts[number],
      length,
      titleLength: titleLengths[number],
      kind: kinds.values[kinds.chosen[number]],
      developer: developers.values[developers.chosen[number]],
      date: dates.values[dates.chosen[number]],
      demoted: demoted.includes(number),
      captured: captured.has(number),
    }));
    return this;
  }

  pageAt(position) {
    return this.pages[placeOf(this.starts, position)];
  }

  async positions(token) {
    return (await this.#chunk(placeOf(this.head.chunkStarts, token))).get(token) ?? [];
  }

  /** The numbers of the index files that may hold a token that starts with `prefix`. */
  chunksFor(prefix) {
    const [first, last] = [prefix, `${prefix}~`].map((end) => placeOf(this.head.chunkStarts, end));
    return Array.from({ length: last - first + 1 }, (_, n) => first + n);
  }

  /** [token, positions] for each token that starts with `prefix`. */
  async startingWith(prefix) {
    const chunks = await Promise.all(this.chunksFor(prefix).map((number) => this.#chunk(number)));
    return chunks.flatMap((chunk) => [...chunk].filter(([token]) => token.startsWith(prefix)));
  }

  /** [word, pages] for each word that holds `part` after its first letter. See word_parts.py. */
  async holding(part) {
    const codes = [...part].map((letter) => letter.codePointAt(0));
    const sizes = this.head.partSizes;
    const [smallest] = codes
      .slice(2)
      .map((third, n) => ((codes[n] * 1009 + codes[n + 1]) * 1009 + third) % sizes.length)
      .sort((a, b) => sizes[a] - sizes[b]);
    return Object.entries(await this.#read(`parts/${smallest}.bin`))
      .filter(([word]) => word.includes(part, 1))
      .map(([word, steps]) => [word, sums(steps).map((number) => this.pages[number])]);
  }

  async document({ number, start }) {
    const file = Math.floor(start / this.head.positionsPerTextFile);
    const [url, title, text] = (await this.#read(`text/${file}.bin`))[number];
    return { url, title, text };
  }

  #chunk(number) {
    return this.#read(`words/${number}.pf_index`, (body) => body.arrayBuffer().then(postingsOf));
  }

  #read(path, parse = (body) => body.json()) {
    if (!this.#files.has(path)) {
      const content = fetchOk(`${FOLDER}${this.name}/${path}`).then(({ body }) =>
        parse(new Response(body.pipeThrough(new DecompressionStream("gzip")))),
      );
      content.catch(() => this.#files.delete(path));
      this.#files.set(path, content);
    }
    return this.#files.get(path);
  }
}

let known = new Map();

/** The shards as they are now. A tab may stay open while the site is published again. */
export async function currentShards() {
  const names = await (await fetchOk(`${FOLDER}version.json`, { cache: "no-store" })).json();
  known = new Map(names.map((name) => [name, known.get(name) ?? new Shard(name)]));
  return Promise.all([...known.values()].map((shard) => shard.open()));
}
