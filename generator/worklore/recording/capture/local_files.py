"""The files that hooks keep on this machine, and when each hook last ran or failed."""

from pathlib import Path

from worklore.repo.checkouts import shared_folder
from worklore.repo.root import Root

# Reported like a hook's event: writing the record, which outlasts the hook that started it.
CAPTURE = "capture"


def hooks_folder(root: Root) -> Path:
    """In git's own folder, which worktrees share and `git clean` leaves alone."""
    has_git = (root.repository / ".git").exists()
    return (shared_folder(root.repository) if has_git else root.cache) / "worklore"


def make_folder(root: Root, name: str) -> Path:
    folder = hooks_folder(root) / name
    if folder.is_relative_to(root.cache):
        root.make_cache()
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def file_name(*ids: str) -> str:
    name = "-".join(ids)[:150]
    return "".join(c if c == "-" or (c.isascii() and c.isalnum()) else "_" for c in name)


def note_run(root: Root, agent: str, event: str, error: str = "") -> None:
    """Hooks show the user no error, so this is how `doctor` learns of them."""
    name = f"{file_name(agent, event)}.{'failed' if error else 'ran'}"
    (make_folder(root, "runs") / name).write_text(error or "\n", "utf-8", "replace")


def last_runs(root: Root, agent: str, event: str) -> list[tuple[float, str]]:
    """The time and error of its last good run and of its last failure, the later one first."""
    files = (hooks_folder(root) / "runs").glob(f"{file_name(agent, event)}.*")
    runs = ((f.stat().st_mtime, f.read_text("utf-8", "replace").strip()) for f in files)
    return sorted(runs, reverse=True)
