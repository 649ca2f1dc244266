"""Cleans up after a run even if it is killed: Claude would otherwise work, and bill, to the end.

The run sends the ids of Claude's processes down a pipe, which closes however the run ends.
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

import psutil

from worklore.maintainer.detach import detach


class WatchedFolder:
    """A temporary folder. Neither it nor a child process at work in it outlives this process."""

    def __enter__(self) -> Self:
        # Not under the repository: Claude refuses to write below a `.claude` or `.git` folder.
        self.path = Path(tempfile.mkdtemp(prefix="worklore-")).resolve()
        self._watchdog = detach(
            __name__,
            str(self.path),
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.kill_workers()
        self._watchdog.kill()
        self._watchdog.communicate()
        shutil.rmtree(self.path, ignore_errors=True)

    def watch_workers(self) -> None:
        if self._watchdog.stdin:
            with suppress(OSError):
                self._watchdog.stdin.write(b"".join(b"%d\n" % w.pid for w in self._workers()))

    def kill_workers(self) -> None:
        _kill(self._workers())

    def _workers(self) -> list[psutil.Process]:
        workers = []
        for child in psutil.Process().children():
            with suppress(psutil.Error):
                if Path(child.cwd()) == self.path:
                    workers.append(child)
        return workers


def _kill(workers: Iterable[psutil.Process]) -> None:
    for worker in workers:
        with suppress(psutil.Error):
            for process in (worker, *worker.children(recursive=True)):
                with suppress(psutil.Error):
                    process.kill()


def _watch(folder: str) -> None:
    workers = []
    for line in sys.stdin:
        with suppress(psutil.Error):
            workers.append(psutil.Process(int(line)))  # It notices if the id is reused.
    _kill(workers)
    psutil.wait_procs(workers, timeout=1)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _watch(sys.argv[1])
