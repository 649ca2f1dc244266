"""Compares the working tree with the commit where its branch began."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from worklore.checks.since.knowledge import KnowledgeDiff, knowledge_diff
from worklore.checks.since.record_edits import Edit, allowed_edits, find_edits
from worklore.checks.since.reverts import reverts_removing
from worklore.diagnostics import Diagnostic
from worklore.repo.git.baseline import merge_base, root_at
from worklore.workspace.history.cited import Cited
from worklore.workspace.reader import read_workspace
from worklore.workspace.workspace import Workspace


class Changes(NamedTuple):
    ref: str
    base: str
    diagnostics: list[Diagnostic]
    allowed: list[Edit]
    withdrawn: list[Edit]
    knowledge: KnowledgeDiff
    # Recall's hits for the files that changed. Recall lies above checks, so the command adds them.
    related: Sequence[Mapping[str, Any]] = ()


def changes_since(workspace: Workspace, ref: str, allow: Sequence[str] = ()) -> Changes:
    """From the merge base, so that what `ref` has gained meanwhile does not look deleted."""
    base = merge_base(workspace.root, ref)
    with root_at(workspace.root, base) as earlier:
        # The copy has only ROOT, so cited code is read from git.
        before = replace(read_workspace(earlier), cited=Cited(workspace.history, base))
        edits = list(find_edits(before, workspace))
    names = allowed_edits(workspace.root, base, allow) if edits else set()
    unexplained = [edit for edit in edits if not edit.is_named_in(names)]
    deleted = {edit.path for edit in unexplained if edit.how == "deleted"}
    reverts = reverts_removing(workspace.root.repository, base, deleted)
    return Changes(
        ref,
        base,
        diagnostics=[
            edit.withdrawal(reverts[edit.path]) if edit.path in reverts else edit.problem()
            for edit in unexplained
        ],
        allowed=[edit for edit in edits if edit.is_named_in(names)],
        withdrawn=[edit for edit in unexplained if edit.path in reverts],
        knowledge=knowledge_diff(before, workspace),
    )
