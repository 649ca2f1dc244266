"""The files that make a plain `mkdocs serve` work in a user's repository."""

import json
import os
from pathlib import Path

import yaml

from worklore.diagnostics import InvalidFileError, WorkloreError
from worklore.mkdocs_plugin.previous_site import is_replaceable
from worklore.repo.files import create_file, ignore_in, read_text
from worklore.repo.root import ROOT_NAMES, Root
from worklore.workspace.settings import read_settings

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")
_MAX_INHERITS = 10
_JOIN = (
    "Your mkdocs.yml is as it was. To join the sites, add `worklore` to its `plugins`. "
    "If it has none, write `plugins: [search, worklore]`, which keeps its search."
)


def create_site_files(root: Root) -> tuple[list[Path], str | None]:
    """The files written, and advice if there is any."""
    top = _project_folder(root)
    if top is None:
        return [], None
    place = Path(os.path.relpath(root.path, top)).as_posix()
    files, config = {}, own_config(root)
    site_is_free = is_replaceable(top / "site")
    if not any((top / name).exists() for name in CONFIG_NAMES):
        text = config_text(root, f"{place}/docs", None if place in ROOT_NAMES else place)
        site_dir = "" if site_is_free else f"site_dir: {_quoted(f'{place}/.cache/site')}\n"
        files[top / CONFIG_NAMES[0]] = text + site_dir
    # MkDocs needs a docs folder. The repository's own `docs/` is not published unasked.
    if files or (config and f"{place}/docs" in read_text(config, str(config))):
        files[root.path / "docs" / ".gitkeep"] = ""
    written = [path for path, content in files.items() if create_file(path, content)]
    if site_is_free and ignore_in(top / ".gitignore", "/site/"):
        written.append(top / ".gitignore")
    return written, None if files or config else _JOIN


def _project_folder(root: Root) -> Path | None:
    """None for a workspace that stands alone, whose parent may be anybody's folder."""
    if root.path.name in ROOT_NAMES:
        return root.path.parent
    return root.repository if (root.repository / ".git").exists() else None


def config_text(root: Root, docs_dir: str, root_option: str | None = None) -> str:
    try:
        title = read_settings(root).title
    except InvalidFileError:
        title = None  # A build reports it, with every other problem.
    options = f":\n      root: {_quoted(root_option)}" if root_option else ""
    return (
        f"site_name: {_quoted(title or (_project_folder(root) or root.path).name or 'Worklore')}\n"
        f"docs_dir: {_quoted(docs_dir)}\n"
        f"theme:\n  name: worklore\nplugins:\n  - worklore{options}\n"
    )


def own_config(root: Root) -> Path | None:
    """The repository's mkdocs.yml, if it lists the plugin."""
    files = (top / name for top in (root.path.parent, root.repository) for name in CONFIG_NAMES)
    return next((file for file in files if file.is_file() and _lists_plugin(file)), None)


def _lists_plugin(file: Path, depth: int = 0) -> bool:
    text = read_text(file, str(file))
    if "worklore" not in text and "INHERIT" not in text:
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
    config = config if isinstance(config, dict) else {}
    plugins = config.get("plugins") or []
    if any("worklore" in (each if isinstance(each, dict) else [each]) for each in plugins):
        return True
    # A list of plugins replaces the inherited one; a mapping adds to it.
    parent = file.parent / str(config.get("INHERIT", ""))
    inherits = not (plugins and isinstance(plugins, list)) and parent.is_file()
    return inherits and depth < _MAX_INHERITS and _lists_plugin(parent, depth + 1)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
