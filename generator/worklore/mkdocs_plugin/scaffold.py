"""The files that make a plain `mkdocs serve` work in a user's repository."""

import json
import os
from pathlib import Path

import yaml

from worklore.diagnostics import InvalidFileError, WorkloreError
from worklore.store.files import create_file, ignore_in, read_text
from worklore.store.root import ROOT_NAMES, Root
from worklore.store.settings import read_settings

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")


def create_site_files(root: Root) -> tuple[list[Path], str | None]:
    """The files written, and advice if there is any."""
    top = root.path.parent if root.path.name in ROOT_NAMES else root.repository
    written, advice = [], None
    if not any((top / name).exists() for name in CONFIG_NAMES):
        # MkDocs needs a docs folder. The repository's own `docs/` is not published unasked.
        keep = root.path / "docs" / ".gitkeep"
        place = Path(os.path.relpath(root.path, top)).as_posix()
        text = config_text(root, f"{place}/docs", None if place in ROOT_NAMES else place)
        files = {keep: "", top / CONFIG_NAMES[0]: text}
        written += [path for path, content in files.items() if create_file(path, content)]
    elif own_config(root) is None:
        advice = "Your mkdocs.yml is as it was. To join the sites, add `- worklore` to `plugins:`."
    if ignore_in(top / ".gitignore", "/site/"):
        written.append(top / ".gitignore")
    return written, advice


def config_text(root: Root, docs_dir: str, root_option: str | None = None) -> str:
    try:
        title = read_settings(root).title
    except InvalidFileError:
        title = None  # A build reports it, with every other problem.
    options = f":\n      root: {_quoted(root_option)}" if root_option else ""
    return (
        f"site_name: {_quoted(title or root.path.parent.name or 'Worklore')}\n"
        f"docs_dir: {_quoted(docs_dir)}\n"
        f"theme:\n  name: worklore\nplugins:\n  - worklore{options}\n"
    )


def own_config(root: Root) -> Path | None:
    """The repository's mkdocs.yml, if it lists the plugin."""
    files = (top / name for top in (root.path.parent, root.repository) for name in CONFIG_NAMES)
    return next((file for file in files if file.is_file() and _lists_plugin(file)), None)


def _lists_plugin(file: Path) -> bool:
    text = read_text(file, str(file))
    if "worklore" not in text:
        return False
    try:
        # This loader takes any tag as text, so nothing in the file is run.
        config = yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise WorkloreError(
            f"{file}:{mark.line + 1 if mark else 1}: This is not valid YAML: "
            f"{getattr(error, 'problem', error)}. Correct it, then try again."
        ) from None
    plugins = (config.get("plugins") or []) if isinstance(config, dict) else []
    return any("worklore" in (each if isinstance(each, dict) else [each]) for each in plugins)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
