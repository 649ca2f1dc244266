"""The `worklore.toml` that `init` writes, so that a repository has answers on its first day."""

import glob
import json
import re
from collections import Counter
from typing import NamedTuple

from worklore.diagnostics import plural
from worklore.repo.files import create_file
from worklore.repo.git.questions import kept_paths
from worklore.repo.root import FOLDERS, SETTINGS_NAME, Root
from worklore.repo.scan import Scan, is_includable
from worklore.workspace.formats.decision_records import DECISION_FOLDER

_README = re.compile(r"readme(?:[._-][\w-]+)?\.\w+", re.IGNORECASE)
_DOCS = ("docs", "doc", "documentation", "文档")
_NOT_OURS = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third[-_]party|(?:\w+[-_])?(?:tests?|fixtures?|examples?)"
    r"|testdata|templates?|\.(?!adrs?/)[^/]+)/",
    re.IGNORECASE,
)
_NAMED = 5


class FirstSettings(NamedTuple):
    """Whether `worklore.toml` was written, and what to tell the user about it."""

    written: bool
    advice: list[str]


def write_first_settings(root: Root) -> FirstSettings:
    """Call it before anything else is created. A workspace in use publishes nothing new."""
    file = root.path / SETTINGS_NAME
    if file.exists():
        return FirstSettings(False, [])
    found = _documents(root)
    include = f"include = {json.dumps([*map(glob.escape, found)], ensure_ascii=False)}"
    if (root.path / "wiki" / "pages").exists():
        hint = f"To search and cite your own documents, put this in {root.relative(file)}:"
        return FirstSettings(False, [f"{hint}\n  [sources]\n  {include}"] if found else [])
    sections, advice = [], []
    if found:
        sections.append(f"[sources]\n# Searched, citable and published.\n{include}\n")
        more = f" and {len(found) - _NAMED:,} more" if len(found) > _NAMED else ""
        advice.append(
            f"Included {plural(found.total(), 'document')} from {', '.join([*found][:_NAMED])}"
            f"{more}. They will be on the site; `sources.exclude` takes any out."
        )
    if not any((root.path / name).exists() for name in FOLDERS):
        sections.append("[publish]\n# Commits that no record lists.\nhistory = true\n")
        advice.append("Commit messages will be on the site too, unless `publish.history` is false.")
    return FirstSettings(bool(sections) and create_file(file, "\n".join(sections)), advice)


def _documents(root: Root) -> Counter[str]:
    """The README, docs and decision records: each file or folder, with its number of documents."""
    if root.path == root.repository:
        return Counter()
    paths = kept_paths(root.repository) or Scan(root, ["README*", *_DOCS, "adr"]).included
    found: Counter[str] = Counter()
    for path in sorted(paths, key=lambda path: ("/" in path, path)):
        is_text = is_includable(path) and path.isprintable()
        if is_text and not path.startswith(root.prefix) and (place := _place_of(path)):
            found[place] += 1
    return found


def _place_of(path: str) -> str | None:
    *folders, name = path.split("/")
    if not folders:
        return name if _README.fullmatch(name) else None
    if folders[0].lower() in _DOCS:
        return folders[0]
    for depth, folder in enumerate(folders, 1):
        if DECISION_FOLDER.fullmatch(folder):
            place = "/".join(folders[:depth])
            return None if _NOT_OURS.search(f"{place}/") else place
    return None
