"""Notices when Trellis, in updating itself, has undone what `worklore connect` set up."""

from pathlib import Path

from worklore.diagnostics import Diagnostic, problem
from worklore.repo.root import Root
from worklore.workspace.trellis.config import CONFIG_NAME

SCRIPTS = ("add_session.py", "get_context.py")

_MARK = b"# Written by `worklore connect trellis`"


def original_of(script: Path) -> Path:
    """Where Trellis's own script is kept while a forwarder stands in its place."""
    return script.with_stem(f"{script.stem}_trellis")


def is_forwarder(script: Path) -> bool:
    return _MARK in _bytes(script)


def connection_problems(root: Root) -> list[Diagnostic]:
    if not (root.path / "scripts").is_dir():
        return []
    found = []

    def report(file: Path, what: str, remedy: str) -> None:
        found.append(problem("trellis-disconnected", root.relative(file), 1, what, remedy))

    remedy = "Run `worklore connect trellis`."
    config = root.path / CONFIG_NAME
    for script in (root.path / "scripts" / name for name in SCRIPTS):
        if not is_forwarder(script) and original_of(script).is_file():
            what = "Trellis has put its own script back, which does not use Worklore."
            report(script, what, remedy)
        elif is_forwarder(script) and f"scripts/{script.name}".encode() not in _bytes(config):
            what = f"`update.skip` has lost `{script.name}`, so `trellis update` will replace it."
            report(config, what, remedy)
    claude = root.repository / ".claude"
    if (claude / "skills/worklore").is_dir() and b"worklore " not in _bytes(
        claude / "settings.json"
    ):
        what = "Worklore's hooks are gone from this file, which `trellis update -f` rewrites."
        remedy = "Run `worklore connect claude`."
        report(claude / "settings.json", what, remedy)
    return found


def _bytes(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""
