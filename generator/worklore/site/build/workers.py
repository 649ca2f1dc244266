"""Spreads work over the machine's cores, where a process can be forked safely.

A forked worker inherits the jobs and all that they use, so only their results are pickled.
The parent takes jobs too, which saves a copy of its memory and the pickling of its share.
"""

import gc
import itertools
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue
from typing import Any, TypeVar

from worklore.diagnostics import WorkloreError
from worklore.progress import progress

T = TypeVar("T")

_MAX_PROCESSES = 8
_WORTH_FORKING = 8
_KILLED = "A build process was killed. Free some memory and try again."

# Each job's number and its result.
_Results = Iterator[tuple[int, Any]]


def run_jobs(jobs: Sequence[Callable[[], T]], label: str) -> list[T]:
    """The results, in order."""
    with _started(jobs, _cores_for(len(jobs)) - 1) as results:
        return _in_order(results, jobs, label)


@contextmanager
def aside(
    jobs: Sequence[Callable[[], Any]], label: str, size: int
) -> Iterator[Callable[[], list[Any]]]:
    """Runs `jobs` on half of the cores during the block, which gets a way to finish them.

    `size` is how many jobs the block itself has. With few, nothing runs before it is asked for.
    """
    with _started(jobs, _cores_for(size) // 2) as results:
        yield lambda: _in_order(results, jobs, label)


def _in_order(results: _Results, jobs: Sequence[object], label: str) -> list[Any]:
    by_number = dict(next(results) for _ in progress(jobs, label))
    return [by_number[number] for number in range(len(jobs))]


def _cores_for(job_count: int) -> int:
    if sys.platform != "linux" or job_count < _WORTH_FORKING or threading.active_count() > 1:
        return 1
    return min(_MAX_PROCESSES, len(os.sched_getaffinity(0)))


@contextmanager
def _started(jobs: Sequence[Callable[[], Any]], workers: int) -> Iterator[_Results]:
    """The workers start at once. This process joins them when it asks for a result."""
    numbers = _shared_count() if workers else itertools.count()
    results = ((n, jobs[n]()) for n in itertools.takewhile(lambda n: n < len(jobs), numbers))
    with ExitStack() as stack:
        pipes = [stack.enter_context(_worker(results)) for _ in range(workers)]
        yield _gathered(results, pipes)


def _shared_count() -> Iterator[int]:
    """Gives each number to only one of the processes that are forked afterwards."""
    counter = multiprocessing.get_context("fork").Value("q", -1)

    def take() -> int:
        with counter.get_lock():
            counter.value += 1
            return int(counter.value)

    return iter(take, None)


@contextmanager
def _worker(results: _Results) -> Iterator[Connection]:
    # Collecting would write to every inherited object, and so copy all the memory shared.
    gc.freeze()
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_work, args=(results, sender, os.getpid()))
    process.start()
    sender.close()
    try:
        yield receiver
    finally:
        process.terminate()
        process.join()
        receiver.close()


def _work(results: _Results, sender: Connection, parent: int) -> None:
    """Sends each result, then None, or the error that stopped it."""
    _follow_parent(parent)
    # A thread waits at the pipe, since the parent reads it only between its own jobs.
    outbox: SimpleQueue[bytes] = SimpleQueue()

    def send() -> None:
        while message := outbox.get():
            sender.send_bytes(message)

    sending = threading.Thread(target=send, daemon=True)
    sending.start()
    try:
        for result in itertools.chain(results, [None]):
            outbox.put(pickle.dumps(result))
    except Exception as error:
        outbox.put(pickle.dumps(error))
    outbox.put(b"")
    sending.join()


def _gathered(own: _Results, pipes: list[Connection]) -> _Results:
    for result in own:
        yield result
        yield from _received(pipes, timeout=0)
    yield from _received(pipes, timeout=None)


def _received(pipes: list[Connection], timeout: float | None) -> _Results:
    while pipes and (ready := wait(pipes, timeout)):
        for pipe in [each for each in pipes if each in ready]:
            try:
                message = pipe.recv()
            except (EOFError, OSError):
                raise WorkloreError(_KILLED) from None
            if isinstance(message, Exception):
                raise message
            if message is None:
                pipes.remove(pipe)
            else:
                yield message


def _follow_parent(parent: int) -> None:
    """Leaves Ctrl-C to the parent, and ends this worker if the parent is killed."""

    def check(*_: object) -> None:
        if os.getppid() != parent:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that Pagefind is ended too.
    signal.signal(signal.SIGALRM, check)
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
