"""Gives a generated workspace a vector for each passage, in seconds and not in hours.

    python tests/benchmarks/stand_in_vectors.py ROOT

A sample is really embedded, which gives the rate of indexing. The other passages get copies of the
sample's vectors: a question's time and memory depend on how many there are, not on what they say.
"""

import random
import sys
import time
from functools import partial
from itertools import cycle

from worklore import find_root
from worklore.recall.index.cache import ask
from worklore.recall.meaning.conversion import convert_model
from worklore.recall.meaning.encoder import Encoder
from worklore.recall.meaning.indexing import backlog, embed
from worklore.recall.meaning.setup import DEFAULT_MODEL, ready_model
from worklore.recall.meaning.vectors import add_vectors, stored_digests

SAMPLE = 512
BATCH = 64


def main() -> None:
    root = find_root(sys.argv[1])
    model = ready_model(root, DEFAULT_MODEL) or convert_model(root, DEFAULT_MODEL)
    total, waiting = ask(root, partial(backlog, done=stored_digests(model)))
    if not waiting:
        return
    random.Random(0).shuffle(waiting)
    sample, rest, times = waiting[:SAMPLE], waiting[SAMPLE:], []
    embed(model, sample, lambda *_: times.append(time.perf_counter()))
    rate = len(sample) / (times[-1] - times[0])
    print(f"{total:,} passages, embedded at {rate:.0f} a second", file=sys.stderr)
    copies = cycle(Encoder(model).passages([text for _, text in sample[:BATCH]]))
    for start in range(0, len(rest), BATCH):
        digests = [digest for digest, _ in rest[start : start + BATCH]]
        add_vectors(model, digests, [next(copies) for _ in digests])


if __name__ == "__main__":
    main()
