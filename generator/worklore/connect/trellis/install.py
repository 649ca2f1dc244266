"""Puts forwarding scripts in place of two of Trellis's, and keeps the originals beside them."""

import re
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Literal, NamedTuple

from worklore.connect.git_url import checked_git_url, installed_git_url
from worklore.connect.trellis.skips import with_skips, without_skips
from worklore.diagnostics import WorkloreError
from worklore.repo.files import read_text, write_file
from worklore.repo.root import Root
from worklore.workspace.trellis.config import CONFIG_NAME
from worklore.workspace.trellis.connection import SCRIPTS, is_forwarder, original_of

_WRITER = SCRIPTS[0]
_INSTALL_FROM = re.compile(r'^INSTALL_FROM = "(.*)"', re.MULTILINE)


class Change(NamedTuple):
    """What connecting did to one of Trellis's files.

    `kept` is a copy of an original that `--remove` could not put back.
    """

    action: Literal["saved", "wrote", "restored", "deleted", "kept"]
    path: str


def choose_git_url(root: Root, given: str | None) -> str | None:
    """Where a teammate is told to install Worklore from. A URL that is there already stays."""
    if given is not None:
        return checked_git_url(given)
    writer = root.path / "scripts" / _WRITER
    text = read_text(writer, root.relative(writer)) if is_forwarder(writer) else ""
    earlier = _INSTALL_FROM.search(text)
    return (earlier and earlier[1]) or installed_git_url()


def connect(root: Root, git_url: str | None) -> list[Change]:
    """Each original is saved before it is replaced, so stopping halfway loses nothing."""
    scripts = [script for script in _scripts(root) if script.is_file()]
    if not scripts or scripts[0].name != _WRITER:
        raise WorkloreError(
            f"There is no {root.prefix}scripts/{_WRITER} to connect. Run `trellis init` first, "
            "or call `worklore record` directly."
        )
    config = _own_file(root, root.path / CONFIG_NAME)
    before = _config_text(root, config)
    paths = [f"{root.path.name}/scripts/{script.name}" for script in scripts]
    after = with_skips(before, paths, root.relative(config))
    changes = []
    if after != before:
        write_file(config, after)
        changes.append(Change("wrote", root.relative(config)))
    for script in scripts:
        if not is_forwarder(script):
            write_file(original_of(script), script.read_bytes())
            shutil.copymode(script, original_of(script))
            changes.append(Change("saved", root.relative(original_of(script))))
        text = _forwarder(script.name, git_url)
        if script.read_bytes().replace(b"\r\n", b"\n") != text.encode():
            write_file(script, text)
            changes.append(Change("wrote", root.relative(script)))
    return changes


def disconnect(root: Root) -> list[Change]:
    scripts = _scripts(root)
    config = _own_file(root, root.path / CONFIG_NAME)
    before = _config_text(root, config)
    for script in scripts:
        if is_forwarder(script) and not original_of(script).is_file():
            raise WorkloreError(
                f"{root.relative(original_of(script))} is missing, so Trellis's script cannot be "
                "put back. Restore that file from git, and run this again."
            )
    changes = [_restore(root, script) for script in scripts if original_of(script).is_file()]
    if before is not None and (after := without_skips(before)) != before:
        if after is None:
            config.unlink()
        else:
            write_file(config, after)
        changes.append(Change("deleted" if after is None else "restored", root.relative(config)))
    return changes


def _restore(root: Root, script: Path) -> Change:
    original = original_of(script)
    was_replaced = script.exists() and not is_forwarder(script)
    if was_replaced and script.read_bytes() != original.read_bytes():
        return Change("kept", root.relative(original))
    original.replace(script)
    return Change("restored", root.relative(script))


def _scripts(root: Root) -> list[Path]:
    return [_own_file(root, root.path / "scripts" / name) for name in SCRIPTS]


def _own_file(root: Root, file: Path) -> Path:
    if file.is_symlink() or not root.holds(file):
        raise WorkloreError(
            f"{root.relative(file)} is, or lies under, a link that other projects may share. "
            "Replace the link with a copy, and run this again."
        )
    return file


def _forwarder(name: str, git_url: str | None) -> str:
    text = (files(__package__) / "scripts" / name).read_text("utf-8")
    return _INSTALL_FROM.sub(lambda _: f'INSTALL_FROM = "{git_url or ""}"', text)


def _config_text(root: Root, config: Path) -> str | None:
    """With its BOM and line ends, which `--remove` must give back."""
    if not config.exists():
        return None
    read_text(config, root.relative(config))  # Names the line, if the file is not UTF-8.
    return config.read_bytes().decode()
