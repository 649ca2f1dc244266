"""A check's results as text, as GitHub's workflow commands, and as a job summary."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from worklore.checks.review import ReviewedClaim
from worklore.checks.since.changes import Changes
from worklore.diagnostics import Diagnostic, tally
from worklore.model.masking import mask
from worklore.model.text import shorten

# GitHub drops a summary of over 1 MiB.
_SUMMARY_LINES = 100
_SUMMARY_WIDTH = 400
_CLAIM_WIDTH = 200
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_FLAWS = {
    "unknown-source": "`{}` is gone",
    "quote-not-found": "the quote is not in `{}`",
    "superseded-source": "`{}` was superseded",
    "rejected-source": "`{}` was rejected",
}


class _Section(NamedTuple):
    title: str
    sign: str
    entries: list[str]

    @property
    def heading(self) -> str:
        return f"{self.title}: {len(self.entries):,}"


def one_line(text: str) -> str:
    """Masked, and with nothing that a terminal would obey."""
    return _CONTROL.sub(" ", mask(text))


def tally_line(diagnostics: Sequence[Diagnostic], *, notes_shown: bool) -> str:
    hidden = not notes_shown and any(each.severity == "note" for each in diagnostics)
    return tally(diagnostics) + (". List the notes with `worklore check --notes`." * hidden)


def changes_text(changes: Changes) -> Iterator[str]:
    yield one_line(f"Since {changes.ref} (merge base {changes.base[:7]})")
    for section in _sections(changes):
        yield f"  {section.heading}"
        yield from (f"    {section.sign} {one_line(entry)}" for entry in section.entries)


def annotation(diagnostic: Diagnostic) -> str:
    def message(text: str) -> str:
        return one_line(text).replace("%", "%25")

    path = message(diagnostic.path).replace(":", "%3A").replace(",", "%2C")
    place = f"file={path},line={diagnostic.line},title={diagnostic.code}"
    return f"::{_LEVELS[diagnostic.severity]} {place}::{message(diagnostic.message)}"


def inert(line: str) -> str:
    """A runner obeys `##[command]` wherever it stands in a line of the log."""
    return line.replace("##[", "## [")


def job_summary(shown: Sequence[Diagnostic], totals: str, changes: Changes | None) -> str:
    blocks = ["## Worklore check", totals, _fenced("text", "", list(map(str, shown)))]
    if changes:
        blocks.append(f"### Since {changes.base[:7]}")
        for section in _sections(changes):
            blocks += [f"**{section.heading}**", _fenced("diff", section.sign, section.entries)]
    return "\n" + "\n\n".join(filter(None, blocks)) + "\n"


def _fenced(language: str, sign: str, entries: list[str]) -> str:
    """Inside a fence, users' text is never a link, an image, a mention or HTML."""
    lines = [
        f"{sign} {shorten(one_line(entry), _SUMMARY_WIDTH)}".lstrip()
        for entry in entries[:_SUMMARY_LINES]
    ]
    if len(entries) > _SUMMARY_LINES:
        lines.append(f"… and {len(entries) - _SUMMARY_LINES:,} more, listed in the log")
    text = "\n".join(lines)
    fence = "`" * (1 + max(map(len, re.findall("`+", f"`` {text}"))))
    return f"{fence}{language}\n{text}\n{fence}" if lines else ""


def _sections(changes: Changes) -> Iterator[_Section]:
    diff = changes.knowledge
    sessions = [f"{s.id} {_brief(s.title)} ({s.developer})" for s in diff.sessions]
    yield _Section("Sessions added", "+", sessions)
    yield _Section("Claims added", "+", list(map(_claim, diff.added)))
    yield _Section("Claims dropped", "-", list(map(_claim, diff.dropped)))
    yield _Section("Claims made stale", "!", [f"{_claim(c)} ({_why(c)})" for c in diff.stale])
    if diff.reworded:
        now = [f'{_claim(c)} (`{id_}` now says "{_brief(said)}")' for c, id_, said in diff.reworded]
        yield _Section("Claims whose quoted sentence changed", "?", now)
    if diff.unverified:
        title = "Claims with no quote whose source changed"
        yield _Section(title, "?", list(map(_claim, diff.unverified)))
    if changes.related:
        yield _Section("Worth knowing about the changed files", "*", [*map(_hit, changes.related)])
    if changes.withdrawn:
        yield _Section("Records withdrawn by a revert", "-", [e.path for e in changes.withdrawn])
    if changes.allowed:
        edits = [f"{edit.path} ({edit.how})" for edit in changes.allowed]
        yield _Section("Records changed with permission", "!", edits)


def _hit(hit: Mapping[str, Any]) -> str:
    said = " — ".join(dict.fromkeys(filter(None, (_brief(hit["title"]), hit["snippet"]))))
    return f"{hit['id']} ({hit['reason']}): {said}"


def _claim(claim: ReviewedClaim) -> str:
    return f"{claim.page.path}:{claim.line}: {_brief(claim.text)}"


def _brief(text: str) -> str:
    """Masks first: half of a secret is no longer recognised as one."""
    return shorten(mask(text), _CLAIM_WIDTH)


def _why(claim: ReviewedClaim) -> str:
    reasons = (_FLAWS[s.flaw].format(s.reference.source_id) for s in claim.supports if s.flaw)
    return "; ".join(dict.fromkeys(reasons))
