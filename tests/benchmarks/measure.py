"""Time whole processes, and watch the memory of everything they start."""

import contextlib
import os
import shutil
import statistics
import subprocess
import sysconfig
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import psutil

MEMORY_KIND = "PSS" if psutil.LINUX else "RSS"
UNWANTED_VARIABLES = ("WORKLORE_ROOT", "PYTHONDONTWRITEBYTECODE")
ENVIRONMENT = {key: value for key, value in os.environ.items() if key not in UNWANTED_VARIABLES}


class BenchmarkError(Exception):
    """A tool failed, or finished without doing the work that was being timed."""


def program(name: str) -> str:
    """The program installed beside this Python, or else the one on PATH."""
    found = shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name)
    if not found:
        raise BenchmarkError(f"{name} is not installed. Run `pip install -e . --group bench`.")
    return found


def settle() -> None:
    """Writes and deletions from the run before would otherwise go on during this one."""
    if hasattr(os, "sync"):
        os.sync()


def start(command: Sequence, folder: Path, output, stdin=subprocess.DEVNULL) -> subprocess.Popen:
    # Output goes to a real file: GNU grep stops at its first match when it writes to /dev/null.
    return subprocess.Popen(
        command, cwd=folder, env=ENVIRONMENT, stdin=stdin, stdout=output, stderr=output
    )


def failure(what: str, output) -> BenchmarkError:
    output.seek(0)
    return BenchmarkError(f"{what}:\n{output.read().decode(errors='replace')[-2000:]}")


def process_tree(pid: int) -> list[psutil.Process]:
    try:
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


def tree_memory(pid: int) -> int:
    """PSS shares a page among the processes that map it, so a fork is not counted twice."""
    total = 0
    for process in process_tree(pid):
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().pss if psutil.LINUX else process.memory_info().rss
    return total


class Results:
    """Measurements by name.

    Reading a process's memory map slows it down. So the first round, which also warms the system's
    file cache, measures only memory, and the later rounds measure only time.
    """

    def __init__(self) -> None:
        self.timing = False
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.peak: dict[str, int] = {}
        self.pages: dict[str, int] = {}
        self.largest_page: tuple[int, str] | None = None
        self.rebuild_differences: set[str] = set()

    def median(self, name: str) -> float | None:
        return statistics.median(self.seconds[name]) if self.seconds.get(name) else None

    def add(self, name: str, seconds: float) -> None:
        if self.timing:
            self.seconds[name].append(seconds)

    def run(self, name: str, command: Sequence, folder: Path, stdin=subprocess.DEVNULL) -> float:
        with tempfile.TemporaryFile() as output:
            settle()
            began = time.perf_counter()
            with start(command, folder, output, stdin) as process, self.watching(name, process.pid):
                process.wait()
            seconds = time.perf_counter() - began
            if process.returncode:
                raise failure(f"`{name}` exited with {process.returncode}", output)
        self.add(name, seconds)
        return seconds

    @contextlib.contextmanager
    def watching(self, name: str, pid: int) -> Iterator[None]:
        if self.timing:
            yield
            return
        done = threading.Event()

        def sample() -> None:
            while not done.wait(0.01):
                self.peak[name] = max(self.peak.get(name, 0), tree_memory(pid))

        sampler = threading.Thread(target=sample)
        sampler.start()
        try:
            yield
        finally:
            done.set()
            sampler.join()


def run_untimed(command: Sequence, folder: Path) -> None:
    with tempfile.TemporaryFile() as output:
        if start(command, folder, output).wait():
            raise failure(f"`{' '.join(map(str, command))}` failed", output)
