"""The wiki's loop for any author: hand out a batch, then judge and land the answer."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from worklore.diagnostics import Diagnostic, WorkloreError, plural
from worklore.model.masking import mask
from worklore.model.run import RunSource
from worklore.model.sources import Source
from worklore.repo.files import write_file
from worklore.repo.root import Root
from worklore.wiki.backlog import Backlog, named_sources
from worklore.wiki.brief import batch_brief, instructions, rejection, tidy_brief
from worklore.wiki.gate.judge import judge
from worklore.wiki.outcome import Outcome, diff
from worklore.wiki.proposal_format import Proposal, proposed_draft, read_proposal
from worklore.wiki.run_lock import as_sole_run
from worklore.wiki.run_records import as_read, land_run
from worklore.wiki.source_states import forget_failures, note_failure
from worklore.wiki.staging import Draft
from worklore.workspace.reader import read_workspace
from worklore.workspace.settings import read_settings
from worklore.workspace.workspace import Workspace

# In the cache: each source as it was when `wiki backlog` showed it.
_HANDED_OUT = "handed-out.json"


def wiki_backlog(
    root: Root, source_ids: Sequence[str] = (), *, tidy: bool = False
) -> dict[str, Any]:
    """The next batch, as `{source_ids, brief, read_in_part, remaining}`.

    With `tidy` there are no sources, and the brief is for merging and condensing pages.
    """
    read_settings(root)  # Raises if they are broken, where the workspace would take the defaults.
    workspace = read_workspace(root)
    if tidy:
        if source_ids:
            raise WorkloreError("Tidying reads no sources. Ask for one or the other.")
        brief = f"{instructions('tidy', 'proposal')}\n{tidy_brief(workspace)}"
        return {"source_ids": [], "brief": brief, "read_in_part": [], "remaining": 0}
    backlog = Backlog(workspace, source_ids)
    batch = backlog.next_batch()
    remaining = len(backlog.waiting) - len(batch)
    brief = "The wiki has absorbed every source. There is nothing to propose."
    if batch:
        shown = {excerpt.source.id: as_read(excerpt) for excerpt in batch}
        _save_handed_out(root, _handed_out(root) | shown)
        after = f"{plural(remaining, 'source')} will be left after this batch."
        brief = f"{instructions('maintain', 'proposal')}\n{batch_brief(workspace, batch)} {after}"
    return {
        "source_ids": [excerpt.source.id for excerpt in batch],
        "brief": brief,
        "read_in_part": [excerpt.source.id for excerpt in batch if excerpt.partial],
        "remaining": remaining,
    }


def wiki_propose(
    root: Root, proposal: Mapping[str, Any], *, dry_run: bool = False
) -> dict[str, Any]:
    """Judges `{source_ids, pages: [{slug, base, text}]}`, and lands all of it or none.

    A proposal with no sources is judged as tidying. A refusal is a result with `findings`, and
    only a proposal of the wrong shape raises WorkloreError.
    """
    parsed = read_proposal(proposal)
    findings: list[Diagnostic] = []
    try:
        read_settings(root)  # Raises if they are broken.
        outcome = as_sole_run(root, lambda: _decide(root, parsed, findings, dry_run=dry_run))
    except WorkloreError as error:
        outcome = Outcome("failed", error=mask(str(error)))
    return asdict(outcome) | {"findings": [each._asdict() for each in findings]}


def describe_proposal(result: Mapping[str, Any]) -> str:
    """What `wiki_propose` gives, for reading."""
    outcome = Outcome(**{key: value for key, value in result.items() if key != "findings"})
    if result["findings"]:
        remedy = "Mend every finding, and propose it all again before you ask for another batch."
        return f"{outcome.error}\nNothing landed. {remedy}"
    if outcome.error:
        return f"{outcome.status}: {outcome.error}"
    facts = {
        "Run": outcome.runs,
        "Pages": outcome.pages_changed,
        "Read only in part": outcome.read_in_part,
    }
    lines = [f"{outcome.diff or ''}{outcome.summary()}."]
    lines += [f"{label}: {', '.join(values)}" for label, values in facts.items() if values]
    return "\n".join([*lines, f"{plural(outcome.remaining, 'source')} left in the backlog."])


def _decide(
    root: Root, proposal: Proposal, findings: list[Diagnostic], *, dry_run: bool
) -> Outcome:
    """Adds the gate's objections to `findings`."""
    workspace = read_workspace(root)
    sources = named_sources(workspace, proposal.source_ids)
    outcome = Outcome(source_ids=[source.id for source in sources])
    outcome.remaining = len(set(Backlog(workspace).waiting) - set(sources))
    draft, read = proposed_draft(workspace, proposal), _as_handed_out(workspace, sources)
    # With a page left out, the gate would report links to it and claims that moved there.
    findings += draft.problems or judge(workspace, draft)
    if findings:
        outcome.error = rejection(findings)
    elif dry_run:
        outcome.diff, outcome.stopped_by = diff(draft.changes), "dry-run"
    elif sources or draft.changes:
        _land(workspace, draft, read, proposal.model, outcome)
    if outcome.error:
        outcome.failed_source_ids = outcome.source_ids
    else:
        outcome.pages_changed = [change.slug for change in draft.changes]
        outcome.read_in_part = [source.id for source in read if source.partial]
    if outcome.runs:
        forget_failures(workspace, sources)
        _save_handed_out(root, {k: v for k, v in _handed_out(root).items() if v not in read})
    elif outcome.error and sources and not dry_run:
        # Someone else's edit is no reason to hand these sources out one at a time.
        suspect = any(each.code != "stale-base" for each in findings)
        note_failure(workspace, sources, outcome.error, suspect=suspect)
    return outcome.concluded()


def _land(
    workspace: Workspace, draft: Draft, read: list[RunSource], model: str | None, outcome: Outcome
) -> None:
    facts = {"operation": draft.operation, "trigger": "proposal"}
    try:
        outcome.runs = [land_run(workspace, draft.changes, sources=read, model=model, **facts).id]
    except WorkloreError as error:
        outcome.error = str(error)
    except OSError as error:
        outcome.error = f"The wiki could not be written: {error.strerror}."


def _as_handed_out(workspace: Workspace, sources: Sequence[Source]) -> list[RunSource]:
    """A source that changed after it was handed out has not been read as it is now."""
    handed_out = _handed_out(workspace.root)
    # A proposal that is sent twice has read no more the second time.
    earlier = {(s.id, s.digest): s for run in workspace.runs for s in run.sources}
    return [
        handed_out.get(s.id) or earlier.get((s.id, s.digest)) or RunSource(id=s.id, digest=s.digest)
        for s in sources
    ]


def _handed_out(root: Root) -> dict[str, RunSource]:
    try:
        stored = json.loads((root.cache / _HANDED_OUT).read_bytes())
        return {source.id: source for source in map(RunSource.model_validate, stored)}
    except (OSError, ValueError, TypeError):
        return {}


def _save_handed_out(root: Root, sources: Mapping[str, RunSource]) -> None:
    with suppress(OSError):  # A read-only checkout can still show its backlog.
        stored = json.dumps([source.model_dump() for source in sources.values()])
        write_file(root.make_cache() / _HANDED_OUT, stored)
