"""A commit, and what tells routine ones from those that explain something."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from worklore.model.ids import normal

ID_DIGITS = 12
FEWEST_DIGITS = 7
# Work goes on in these for ever, so their names say nothing about one task or one merge.
SHARED_BRANCHES = frozenset({"main", "master", "develop", "dev", "trunk"})

Routine = Literal["merge", "bot", "bookkeeping", "formatting"]
Gap = Literal["absent", "shallow", "partial"]

_ADDRESS = re.compile(
    r"(?P<open> ?<)?(?<![\w.+\[\]%-])[\w.+\[\]%-]{1,100}+@"
    r"(?(open)[^\s<>]{1,200}>|(?:[A-Za-z\d-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![A-Za-z\d]))",
    re.ASCII,
)
_MERGE = re.compile(
    r"Merge (?:(?P<request>pull request #\d+ from [^/\s]+/)|(?:remote-tracking )?branch ')?"
    r"(?:origin/|upstream/)?(?P<branch>[^\s']+)(?P<pulled>' of )?"
)
_BOT = re.compile(r"\[bot\]|[ _-]bot$|^(?:bot$|dependabot|renovate|github[ -]actions)", re.I)
_RELEASE = re.compile(
    r"(?:\w+(?:\(\w+\))?: )?(?:release |publish |bump (?:version )?to )?v?\d+\.\d\S*", re.I
)
_FORMATTING = re.compile(
    r"(?:style|fmt|format)(?:\([^)]*\))?[:：]|(?:\w+(?:\([^)]*\))?[:：] ?)?(?:"
    r"re-?format\b|(?:fix |apply )?(?:code )?(?:formatting|whitespace|indentation)$"
    r"|format(?: the| all)?(?: code| files| sources?)?(?:$| with )"
    r"|(?:run|apply) (?:the )?(?:formatter|prettier|black|gofmt|rustfmt|\w+[ -](?:fmt|format))\b"
    r"|(?:代码)?格式化(?:代码)?$)",
    re.I,
)


class Change(NamedTuple):
    """One file in a commit. `status` is git's letter, and `old_path` is set for a rename."""

    status: str
    path: str
    old_path: str = ""


class GitCommit(NamedTuple):
    """What git knows of a commit. A merge's changes are those against its first parent."""

    hash: str
    parents: tuple[str, ...]
    author: str
    authored_at: str
    committed: int
    subject: str
    body: str
    changes: tuple[Change, ...]

    @property
    def id(self) -> str:
        return commit_id(self.hash)

    @property
    def short(self) -> str:
        return self.hash[:FEWEST_DIGITS]

    @property
    def message(self) -> str:
        return f"{self.subject}\n\n{self.body}".rstrip()

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def only_catches_up(self) -> bool:
        """Whether it is a pull, or merges a shared branch, and so brings other people's work."""
        said = _MERGE.match(self.subject) if self.is_merge else None
        if said is None or said["request"]:
            return False
        return bool(said["pulled"]) or said["branch"] in SHARED_BRANCHES

    @property
    def merged_branch(self) -> str | None:
        """The branch that a merge's subject names as merged, unless everyone works on it."""
        said = _MERGE.match(self.subject) if self.is_merge else None
        if said is None or said["pulled"] or said["branch"] in SHARED_BRANCHES:
            return None
        return said["branch"]

    @property
    def paths(self) -> list[str]:
        """Both names of a renamed file."""
        return [path for _, *names in self.changes for path in names if path]

    def routine(self, root_prefix: str) -> Routine | None:
        """Why this commit explains little, if it does. `root_prefix` is where ROOT is."""
        if self.is_merge:
            return "merge"
        if _BOT.search(self.author):
            return "bot"
        if _RELEASE.fullmatch(self.subject) or (self.changes and not self.has_code(root_prefix)):
            return "bookkeeping"
        return "formatting" if _FORMATTING.match(self.subject) else None

    def has_code(self, root_prefix: str) -> bool:
        """Whether it changes anything outside ROOT."""
        return any(not change.path.startswith(root_prefix or "\0") for change in self.changes)


def commit_id(hash_: str) -> str:
    return f"commit:{hash_[:ID_DIGITS]}"


@lru_cache(maxsize=100_000)
def inside_path(path: str) -> str:
    """A path that someone wrote, as git would write it. Empty if it leads out of the repository."""
    if re.match(r"[/\\~]|[A-Za-z]:|\.\.[/\\]", path):
        return ""
    steps = normal(path).replace("\\", "/").split("/")
    return "/".join(step for step in steps if step not in ("", "."))


def without_addresses(text: str) -> str:
    """`Ana <ana@example.org>` becomes `Ana`."""
    return _ADDRESS.sub(lambda m: "" if m["open"] else "[e-mail]", text) if "@" in text else text
