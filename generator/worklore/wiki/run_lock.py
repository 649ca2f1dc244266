"""One run at a time for each workspace. The system frees a lock when its process dies."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from worklore.diagnostics import WorkloreError
from worklore.repo.root import Root
from worklore.wiki.landing import recover


class BusyError(WorkloreError):
    def __init__(self) -> None:
        super().__init__("Another run is maintaining this wiki. Try again when it has finished.")


@contextmanager
def sole_run(root: Root, *, wait: bool = False) -> Iterator[None]:
    """With `wait`, one run may queue. It has yet to read the workspace, so it stands for all."""
    cache = root.make_cache()
    with ExitStack() as held:
        try:
            if wait:
                with FileLock(cache / "queue.lock", timeout=0):
                    held.enter_context(FileLock(cache / "run.lock"))
            else:
                held.enter_context(FileLock(cache / "run.lock", timeout=0))
        except Timeout:
            raise BusyError from None
        recover(root)
        yield
