"""When each hook last ran or failed. Hooks say nothing to the user, so `doctor` reads this."""

from typing import NamedTuple

from worklore.recording.capture.log import file_name, hooks_folder, make_folder
from worklore.repo.root import Root

# Writing the record, which goes on after the hook that started it.
CAPTURE = "capture"


class LastRun(NamedTuple):
    """`error` is empty for a run that went well."""

    time: float
    error: str


def note_run(root: Root, agent: str, event: str, error: str = "") -> None:
    name = f"{file_name(agent, event)}.{'failed' if error else 'ran'}"
    (make_folder(root, "runs") / name).write_text(error or "\n", "utf-8", "replace")


def last_runs(root: Root, agent: str, event: str) -> list[LastRun]:
    """Its last good run and its last failure, as far as there were any, the later one first."""
    files = (hooks_folder(root) / "runs").glob(f"{file_name(agent, event)}.*")
    runs = (LastRun(f.stat().st_mtime, f.read_text("utf-8", "replace").strip()) for f in files)
    return sorted(runs, reverse=True)
