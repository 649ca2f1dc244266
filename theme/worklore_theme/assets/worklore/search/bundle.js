// The published index, which worklore/site/search/bundle.py writes and describes.
import { fetchOk, siteUrl } from "../site.js";

const FOLDER = siteUrl("pagefind/");
const REMEMBERED_LOOKUPS = 40;

class Bundle {
  #files = new Map();
  #lookups = new Map();
  #waiting = new Set();
  #worker;
  #closed;

  constructor(version) {
    this.version = version;
  }

  async open() {
    this.manifest = await this.#read("manifest.bin");
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onerror = () => this.close(new Error("The search worker did not start."));
    await this.lookUp(""); // starts Pagefind while the reader is still typing
    return this;
  }

  close(reason) {
    this.#worker?.terminate();
    this.#closed = reason;
    for (const reject of this.#waiting) reject(reason);
  }

  get isClosed() {
    return this.#closed !== undefined;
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
    const { shards } = this.manifest;
    if (this.#closed) throw this.#closed;
    if (shards === 0) return new Map();
    const chunkStarts = prefix ? this.chunksWithin(prefix) : [];
    const { port1, port2 } = new MessageChannel();
    this.#worker.postMessage({ folder: FOLDER, shards, prefix, chunkStarts }, [port2]);
    return new Promise((resolve, reject) => {
      this.#waiting.add(reject);
      port1.onmessage = ({ data }) => {
        this.#waiting.delete(reject);
        port1.close();
        if (data.hits) resolve(data.hits);
        else reject(new Error(data.error));
      };
    });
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
  if (opened?.bundle.version !== version || opened.bundle.isClosed) {
    opened?.bundle.close(new Error("The index was replaced."));
    const bundle = new Bundle(version);
    opened = { bundle, ready: bundle.open() };
    opened.ready.catch((error) => bundle.close(error));
  }
  return opened.ready;
}
