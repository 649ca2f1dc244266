"""Spreads work over the machine's cores, where a process can be forked safely."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from worklore.diagnostics import WorkloreError
from worklore.progress import progress

T = TypeVar("T")

_MAX_WORKERS = 8
_WORTH_FORKING = 8
_KILLED = "A build process was killed. Free some memory and try again."

# A forked worker inherits the jobs and all that they use, so only their results are pickled.
_jobs: Sequence[Callable[[], Any]] = ()


def run_jobs(jobs: Sequence[Callable[[], T]], label: str) -> list[T]:
    """The results, in order."""
    results = _forked(jobs) if _workers(len(jobs)) > 1 else (job() for job in jobs)
    return [result for result, _ in zip(results, progress(jobs, label), strict=True)]


@contextmanager
def aside(jobs: Sequence[Callable[[], Any]], size: int) -> Iterator[Callable[[], list[Any]]]:
    """Runs `jobs` on half of the cores during the block, which gets a way to wait for the results.

    `size` is how many jobs the block itself has. With few, `jobs` run when they are waited for.
    """
    count = _workers(size) // 2
    if not count:
        yield lambda: [job() for job in jobs]
        return
    gc.freeze()
    with ExitStack() as stack:
        shares = [stack.enter_context(_started(jobs[n::count])) for n in range(count)]
        yield lambda: [_receive(shares[n % count]) for n in range(len(jobs))]


@contextmanager
def _started(jobs: Sequence[Callable[[], Any]]) -> Iterator[Callable[[], Any]]:
    """A process, and not a pool, whose threads would keep this one from forking again."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def work(parent: int) -> None:
        _follow_parent(parent)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # So that Pagefind is ended too.
        try:
            results = [job() for job in jobs]
        except Exception as error:
            results = [error]
        for result in results:
            sender.send(result)

    process = context.Process(target=work, args=(os.getpid(),))
    process.start()
    sender.close()
    try:
        yield receiver.recv
    finally:
        process.terminate()
        process.join()
        receiver.close()


def _receive(receive: Callable[[], Any]) -> Any:
    try:
        result = receive()
    except EOFError:
        raise WorkloreError(_KILLED) from None
    if isinstance(result, Exception):
        raise result
    return result


def _workers(job_count: int) -> int:
    if sys.platform != "linux" or job_count < _WORTH_FORKING or threading.active_count() > 1:
        return 1
    return min(_MAX_WORKERS, len(os.sched_getaffinity(0)))


def _forked(jobs: Sequence[Callable[[], T]]) -> Iterator[T]:
    global _jobs
    _jobs = jobs
    # Collecting would write to every inherited object, and so copy all the memory shared.
    gc.freeze()
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(_workers(len(jobs)), context, _follow_parent, (os.getpid(),))
    try:
        yield from pool.map(_run, range(len(jobs)))
    except BrokenProcessPool:
        raise WorkloreError(_KILLED) from None
    finally:
        pool.shutdown(cancel_futures=True)
        _jobs = ()


def _run(index: int) -> Any:
    return _jobs[index]()


def _follow_parent(parent: int) -> None:
    """Leaves Ctrl-C to the parent, and ends this worker if the parent is killed."""

    def check(*_: object) -> None:
        if os.getppid() != parent:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGALRM, check)
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
