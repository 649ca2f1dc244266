// Runs Pagefind off the main thread. Its own worker would do too, but is a second copy of its code.
let opening;

async function open(folder, shards) {
  const { createInstance } = await import(`${folder}pagefind.js`);
  const pagefind = createInstance({ basePath: folder, ranking: { metaWeights: { title: 1 } } });
  await pagefind.preload(""); // rejects if Pagefind cannot start, where merging would hang
  const others = Array.from({ length: shards - 1 }, (_, n) => `${folder}shard-${n + 1}/`);
  await Promise.all(others.map((shard) => pagefind.mergeIndex(shard)));
  return pagefind;
}

async function lookUp({ folder, shards, prefix, chunkStarts }) {
  const pagefind = await (opening ??= open(folder, shards));
  await pagefind.preload([prefix, ...chunkStarts].join(" "));
  const { results } = await pagefind.search(prefix);
  return new Map(
    results.map(({ id, score, words, matchedMetaFields }) => [
      id,
      { score, positions: words, inTitle: matchedMetaFields !== undefined },
    ]),
  );
}

self.onmessage = ({ data, ports: [reply] }) =>
  lookUp(data).then(
    (hits) => reply.postMessage({ hits }),
    (error) => reply.postMessage({ error: String(error) }),
  );
