"""Checks the ids that session records name."""

from collections.abc import Iterator

from worklore.diagnostics import Diagnostic, problem
from worklore.model.session import Session
from worklore.model.text import shorten
from worklore.workspace.source_ids import source_id_problem
from worklore.workspace.workspace import Workspace


def check_record(workspace: Workspace, session: Session) -> Iterator[Diagnostic]:
    file = session.files[0]
    cited = (each for item in session.record.confirmed_items for each in item.source_ids)
    for listed in file.values("confirmed_items", cited, "fact"):
        if found := source_id_problem(workspace, listed.text, session.path, listed.line):
            yield found
    for old in file.values("supersedes", session.record.supersedes, "fact"):
        if workspace.session(old.text) is None:
            what = (
                f"This record supersedes `{shorten(old.text, 120)}`, which is not a session here."
            )
            remedy = "Merge the branch that has that session."
            yield problem("unknown-superseded", session.path, old.line, what, remedy)
