"""Checks the ids that session records name."""

from collections.abc import Iterator

from worklore.diagnostics import Diagnostic, problem
from worklore.model.session import Session
from worklore.store.source_ids import source_id_problem
from worklore.store.workspace import Workspace


def check_record(workspace: Workspace, session: Session) -> Iterator[Diagnostic]:
    file = session.files[0]
    for item in session.record.confirmed_items:
        for source_id in item.source_ids:
            line = file.line_of_value("confirmed_items", source_id)
            if found := source_id_problem(workspace, source_id, session.path, line):
                yield found
    for old_id in session.record.supersedes:
        if not isinstance(workspace.source(old_id), Session):
            what = f"This record supersedes `{old_id}`, which is not a session here."
            line = file.line_of_value("supersedes", old_id)
            remedy = "Merge the branch that has that session."
            yield problem("unknown-superseded", session.path, line, what, remedy)
