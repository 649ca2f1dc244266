"""Reads commits in bulk. This is the one place that parses `git log`.

Text is as git gives it: mask it before showing it.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from worklore.model.commit import FEWEST_DIGITS, Change, GitCommit
from worklore.model.ids import COMMIT_HASH, digest, normal
from worklore.repo.git.process import ask_git

# By path: the lines that a commit adds and removes, each after its `+` or `-`.
Patch = dict[str, list[str]]

# Spelt out, so that no setting of the user's changes what is printed.
_SETTINGS = ("-c", "log.diffMerges=separate", "-c", "diff.relative=false", "-c", "log.follow=false")
_LOG = (
    *_SETTINGS,
    "log",
    "--no-walk=unsorted",
    "--stdin",
    "--root",
    "--no-show-signature",
    "--no-color",
)
_DIFF = ("-m", "--first-parent", "--no-ext-diff", "--no-textconv")
_FIELDS = "--format=%x01%H%x00%P%x00%aN%x00%aI%x00%ct%x00%B"
# A partial clone lacks the text that finds an edited rename, and may lack the trees too.
_DETAIL = (("--name-status", "-M"), ("--name-status", "-M100%"), ("--no-patch",))
_BATCH = 1_000
# git reads its folders of objects again for each hash that it lacks, as it does after a squash.
_WORTH_LISTING_OBJECTS = 1_000
_FILE_HEADER = re.compile(r"^diff --git .*\n(?:(?!--- |diff --git ).*\n)*", re.MULTILINE)


def resolve_hashes(folder: Path, hashes: Iterable[str]) -> dict[str, str]:
    """The full hash of each commit that this clone holds, keyed by the hash as given."""
    asked = [hash_ for hash_ in dict.fromkeys(hashes) if COMMIT_HASH.fullmatch(hash_)]
    if len(asked) > _WORTH_LISTING_OBJECTS:
        asked = _held(folder, asked)
    answers = asked and ask_git(folder, "cat-file", "--batch-check", stdin=_lines(asked))
    return {
        hash_: answer.split()[0]
        for hash_, answer in zip(asked, (answers or "").split("\n"), strict=False)
        if answer.split()[1:2] == ["commit"]
    }


def _held(folder: Path, hashes: list[str]) -> list[str]:
    """Those that some object's name starts with."""
    listing = "--batch-all-objects", "--unordered", "--batch-check=%(objectname)", "--buffer"
    names = ask_git(folder, "cat-file", *listing) or ""
    starts = {hash_[:FEWEST_DIGITS].lower() for hash_ in hashes}
    held = starts.intersection(name[:FEWEST_DIGITS] for name in names.split())
    return [h for h in hashes if len(h) < FEWEST_DIGITS or h[:FEWEST_DIGITS].lower() in held]


def read_commits(folder: Path, hashes: Sequence[str]) -> list[GitCommit]:
    """The commits with these full hashes, in as much detail as the clone has."""
    return list(stream_commits(folder, hashes))


def stream_commits(folder: Path, hashes: Sequence[str]) -> Iterator[GitCommit]:
    if len(hashes) <= _BATCH:
        yield from _without_cut_off(folder, _parse(_log(folder, hashes)))
        return
    from concurrent.futures import ThreadPoolExecutor  # Slow to import.

    # git works on the next batches while the caller goes through this one.
    batches = [hashes[start : start + _BATCH] for start in range(0, len(hashes), _BATCH)]
    with ThreadPoolExecutor(2) as pool:
        for log in pool.map(partial(_log, folder), batches):
            yield from _without_cut_off(folder, _parse(log))


def _log(folder: Path, hashes: Sequence[str]) -> str:
    for detail in _DETAIL if hashes else ():
        diff = () if "--no-patch" in detail else _DIFF
        arguments = (*_LOG, *diff, *detail, "-z", "--encoding=UTF-8", _FIELDS)
        if log := ask_git(folder, *arguments, stdin=_lines(hashes)):
            return log
    return ""


def commit_facts(folder: Path, hashes: Iterable[str]) -> dict[str, GitCommit]:
    """What git knows of each hash that it can resolve, keyed by the hash as given."""
    full = resolve_hashes(folder, hashes)
    commits = {commit.hash: commit for commit in read_commits(folder, [*{*full.values()}])}
    return {given: commits[hash_] for given, hash_ in full.items() if hash_ in commits}


def hashes_after(
    folder: Path, bases: Iterable[str], most: int = -1, *, merges: bool = True
) -> list[str]:
    """HEAD's commits that none of `bases` has, newest first. A missing base is passed over."""
    limits = [f"--max-count={most}", *["--no-merges"] * (not merges), "--ignore-missing"]
    beyond = (f"^{base}" for base in bases)
    return (ask_git(folder, "rev-list", *limits, "HEAD", *beyond, "--") or "").split()


def commits_after(
    folder: Path, bases: Iterable[str], most: int = -1, *, merges: bool = True
) -> list[GitCommit]:
    return read_commits(folder, hashes_after(folder, bases, most, merges=merges))


def hashes_first_holding(folder: Path, blobs: Collection[str], limit: str) -> list[str]:
    """For each blob, the first of HEAD's commits within git's `limit` to have it. Oldest first."""
    if not blobs:
        return []
    wanted = (f"--find-object={blob}" for blob in blobs)
    form = ("--format=%H", "--raw", "--no-abbrev", "--no-renames", "--no-show-signature")
    listing = ask_git(folder, "log", "--reverse", *form, *wanted, "HEAD", limit, "--")
    first: dict[str, str] = {}
    commit = ""
    for words in filter(None, map(str.split, (listing or "").splitlines())):
        # A change is `:MODE MODE OLD NEW STATUS PATH`, below its commit's hash.
        if len(words) == 1:
            commit = words[0]
        elif words[3] in blobs:
            first.setdefault(words[3], commit)
    return [*dict.fromkeys(first.values())]


def read_patches(
    folder: Path, hashes: Sequence[str], under: Sequence[str] = ()
) -> dict[str, Patch]:
    """What each commit changes, below the paths `under` if any. Empty if the clone lacks it."""
    options = ("--patch", "--unified=0", "-M", "--no-prefix", "--full-history", "--format=%x00%H")
    arguments = (*_LOG, *_DIFF, *options, "--", *under)
    log = ask_git(folder, *arguments, stdin=_lines(hashes)) if hashes else None
    _, *pieces = re.split(r"^\0([0-9a-f]{40,64})$", log or "", flags=re.MULTILINE)
    return {hash_: _patch(text) for hash_, text in zip(pieces[::2], pieces[1::2], strict=True)}


def patch_ids(folder: Path, hashes: Sequence[str]) -> dict[str, str | None]:
    """Each is the same wherever that change is applied, as long as it needs no editing."""
    return {hash_: _patch_id(patch) for hash_, patch in read_patches(folder, hashes).items()}


def _patch_id(patch: Patch) -> str | None:
    lines = [f"{path}\0{''.join(line.split())}" for path in sorted(patch) for line in patch[path]]
    return digest(*lines) if lines else None


def _lines(hashes: Iterable[str]) -> str:
    return "".join([f"{hash_}\n" for hash_ in hashes])


def _parse(log: str) -> Iterator[GitCommit]:
    """Goes by position: a message or a path may hold any character but NUL."""
    fields = log.split("\0")
    at, end = 0, len(fields) - 1
    while at < end:
        hash_, parents, author, authored_at, committed, message = fields[at : at + 6]
        at += 6
        subject, _, body = message.strip().replace("\r\n", "\n").partition("\n")
        changes = []
        while at < end and not fields[at].startswith("\x01"):
            status = fields[at].lstrip("\n")[0]
            old_path = normal(fields[at + 1]) if status == "R" else ""
            at += 3 if old_path else 2
            changes.append(Change(status, normal(fields[at - 1]), old_path))
        facts = hash_[1:], tuple(parents.split()), author, _stamp(authored_at), int(committed or 0)
        yield GitCommit(*facts, subject.strip(), body.lstrip("\n"), tuple(changes))


def _stamp(time: str) -> str:
    """Versions of git spell UTC differently, and a record's stamp must match in any clone."""
    return time.replace("Z", "+00:00") if time[:1].isdigit() else ""


def _without_cut_off(folder: Path, found: Iterable[GitCommit]) -> list[GitCommit]:
    """A shallow clone's oldest commits seem to add every file, which is not what they did."""
    commits = list(found)
    if all(commit.parents for commit in commits):
        return commits
    is_shallow = ask_git(folder, "rev-parse", "--is-shallow-repository") == "true"
    return [c._replace(changes=()) if is_shallow and not c.parents else c for c in commits]


def _patch(text: str) -> Patch:
    patch = {}
    for file in _FILE_HEADER.split(text + "\n")[1:]:
        if file:
            before, after, *lines = file.split("\n")
            path = (before if after == "+++ /dev/null" else after)[4:].rstrip("\t")
            patch[normal(path)] = [line for line in lines if line.startswith(("+", "-"))]
    return patch
