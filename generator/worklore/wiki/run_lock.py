"""One run at a time for each workspace. The system frees a lock when its process dies."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from worklore.diagnostics import WorkloreError
from worklore.repo.root import Root
from worklore.wiki.landing import recover, why_unwritable
from worklore.wiki.outcome import Outcome

NO_WORKSPACE = "There is no workspace here. Run `worklore init`."


class BusyError(WorkloreError):
    """Another process holds the lock."""

    def __init__(self) -> None:
        super().__init__("Another run is maintaining this wiki. Try again when it has finished.")


@contextmanager
def sole_run(root: Root, *, wait: bool = False) -> Iterator[None]:
    """Raises BusyError. With `wait`, one run may queue, and will read all that a second would."""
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


def as_sole_run(root: Root, work: Callable[[], Outcome], *, wait: bool = False) -> Outcome:
    """What `work` gives, or why it could not begin."""
    if not root.path.is_dir():
        return Outcome("skipped", error=NO_WORKSPACE)
    if reason := why_unwritable(root):
        return Outcome("failed", error=reason)
    try:
        with sole_run(root, wait=wait):
            return work()
    except BusyError as error:
        return Outcome("skipped", error=str(error))
