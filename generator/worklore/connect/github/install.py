"""Writes GitHub Actions workflows from the templates in `workflows/`, and removes them.

Each file's first line holds a checksum of the rest, which tells a file that is still Worklore's
own, from whatever version, from one that the user has edited.
"""

import hashlib
import json
import re
from collections.abc import Collection
from pathlib import Path
from typing import Literal, NamedTuple

import jinja2

from worklore.connect.git_url import checked_git_url, installed_git_url
from worklore.diagnostics import WorkloreError
from worklore.repo.files import write_file
from worklore.repo.git.questions import default_branch
from worklore.repo.root import Root

ALWAYS = ("check", "links")
WORKFLOWS = (*ALWAYS, "pages", "maintainer")

_FOLDER = ".github/workflows"
_HEADER = "# Written by `worklore connect github`, which leaves it alone once edited. Checksum: "
_WRITTEN_URL = re.compile(r'^ +WORKLORE_GIT_URL: "(.+)"$', re.MULTILINE)
_BRANCH_WILDCARD = re.compile(r"[*?+\[\]!\\]")

Action = Literal["created", "updated", "unchanged", "removed", "kept"]


class Outcome(NamedTuple):
    """The result of connecting or disconnecting, for one workflow file."""

    workflow: str
    action: Action

    @property
    def path(self) -> str:
        return _path(self.workflow)


def choose_git_url(root: Root, given: str | None) -> str | None:
    """Where the workflows install Worklore from. None leaves it to a repository variable."""
    if given is not None:
        return checked_git_url(given)
    written = (_WRITTEN_URL.search(_own_text(root.repository, name) or "") for name in WORKFLOWS)
    return installed_git_url() or next((match[1] for match in written if match), None)


def write_workflows(root: Root, git_url: str | None, add: Collection[str] = ()) -> list[Outcome]:
    """Writes the checks and the workflows in `add`, and updates any others written before."""
    repository = _repository(root)
    if not root.path.is_dir():
        raise WorkloreError("This repository has no workspace to check. Run `worklore init` first.")
    names = [n for n in WORKFLOWS if n in ALWAYS or n in add or _exists(repository, n)]
    values = {"root": root.relative(root.path), "git_url": git_url}
    if "pages" in names:
        values["branch_pattern"] = _BRANCH_WILDCARD.sub(r"\\\g<0>", published_branch(root))
    # All are rendered first, so that a refused value leaves every file as it was.
    templates = _templates()
    texts = {n: templates.get_template(f"worklore-{n}.yml.jinja").render(values) for n in names}
    return [Outcome(name, _write(repository, name, text)) for name, text in texts.items()]


def published_branch(root: Root) -> str:
    if branch := default_branch(root.repository):
        return branch
    raise WorkloreError(
        "git does not know which branch is the default one, which is the one to publish. "
        "Run `git remote set-head origin --auto`, then try again."
    )


def remove_workflows(root: Root, names: Collection[str] = WORKFLOWS) -> list[Outcome]:
    repository = _repository(root)
    outcomes = []
    for name in names:
        if _own_text(repository, name) is not None:
            (repository / _path(name)).unlink()
            outcomes.append(Outcome(name, "removed"))
        elif _exists(repository, name):
            outcomes.append(Outcome(name, "kept"))
    return outcomes


def _repository(root: Root) -> Path:
    if not (root.repository / ".git").exists():
        raise WorkloreError(
            f"{root.repository} is not a git repository. Run this in a clone of your repository."
        )
    if not root.holds(root.repository / _FOLDER):
        raise WorkloreError(f"{_FOLDER} links out of the repository. Make it an ordinary folder.")
    return root.repository


def _path(name: str) -> str:
    return f"{_FOLDER}/worklore-{name}.yml"


def _exists(repository: Path, name: str) -> bool:
    return (repository / _path(name)).exists()


def _write(repository: Path, name: str, text: str) -> Action:
    existed, current = _exists(repository, name), _own_text(repository, name)
    if existed and current is None:
        return "kept"
    if current == text.rstrip():
        return "unchanged"
    write_file(repository / _path(name), f"{_header(text)}\n{text}")
    return "updated" if existed else "created"


def _header(text: str) -> str:
    return _HEADER + hashlib.sha256(text.rstrip().encode()).hexdigest()[:12]


def _own_text(repository: Path, name: str) -> str | None:
    """What follows the header, if the workflow exists and nobody has edited it."""
    try:
        header, _, text = (repository / _path(name)).read_text("utf-8-sig").partition("\n")
    except (FileNotFoundError, UnicodeDecodeError):
        return None
    return text.rstrip() if header == _header(text) else None


def _quoted(value: str) -> str:
    """A YAML string. Templates pass it to a shell only as an environment variable."""
    if "${{" in value or not value.isprintable():
        raise WorkloreError(
            f"{value!r} cannot be written into a workflow, because it holds `${{{{` or a control "
            "character. Rename the folder or branch."
        )
    return json.dumps(value, ensure_ascii=False)


def _templates() -> jinja2.Environment:
    # Jinja's usual braces belong to GitHub's expressions here.
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "workflows"),
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters["quoted"] = _quoted
    return templates
