"""When each hook last ran or failed. Hooks say nothing to the user, so `doctor` reads this."""

from worklore.recording.capture.log import file_name, hooks_folder, make_folder
from worklore.repo.root import Root

# Writing the record, which goes on after the hook that started it.
CAPTURE = "capture"


def note_run(root: Root, agent: str, event: str, error: str = "") -> None:
    name = f"{file_name(agent, event)}.{'failed' if error else 'ran'}"
    (make_folder(root, "runs") / name).write_text(error or "\n", "utf-8", "replace")


def last_runs(root: Root, agent: str, event: str) -> list[tuple[float, str]]:
    """The time and error of its last good run and of its last failure, the later one first."""
    files = (hooks_folder(root) / "runs").glob(f"{file_name(agent, event)}.*")
    runs = ((f.stat().st_mtime, f.read_text("utf-8", "replace").strip()) for f in files)
    return sorted(runs, reverse=True)
