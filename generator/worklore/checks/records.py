"""Checks session records. One that git has cannot be edited, so it never fails a build here."""

from collections.abc import Callable, Iterable, Iterator

from worklore.diagnostics import Diagnostic, problem
from worklore.model.session import Session
from worklore.model.text import Part, shorten
from worklore.repo.git.graph import git_state
from worklore.repo.git.questions import committed_paths
from worklore.workspace.source_ids import source_id_problem
from worklore.workspace.workspace import Workspace


def check_record(workspace: Workspace, session: Session) -> Iterator[Diagnostic]:
    """Superseding a record settles its problems, so they become notes."""
    for found in _problems(workspace, session):
        yield found.as_note() if session.id in workspace.superseded_by else found


def _problems(workspace: Workspace, session: Session) -> Iterator[Diagnostic]:
    file, record = session.files[0], session.record
    correction = f"worklore record --supersedes {session.id}"
    for listed in file.values("confirmed_items", session.rests_on, "fact"):
        if workspace.source(listed.text) is None:
            yield from _missing_source(workspace, listed)
    for old in file.values("supersedes", record.supersedes, "fact"):
        if workspace.session(old.text) is None:
            what = (
                f"This record supersedes `{shorten(old.text, 120)}`, which is not a session here."
            )
            remedy = f"Merge the branch that has it, or correct this with `{correction}`."
            yield problem("unknown-superseded", session.path, old.line, what, remedy)
    if rival := _rival(workspace, session):
        what = f"This record and `{rival.id}` correct the same record, and decide differently."
        remedy = f"Record what holds with `{correction} --supersedes {rival.id} --decision TEXT`."
        line = file.line_of_key("supersedes")
        yield problem("superseded-source", session.path, line, what, remedy)
    if record.is_future:
        what = f"This session is dated `{record.created_at}`, which is in the future."
        remedy = f"Check the clock, then correct it with `{correction}`."
        found = problem("future-date", session.path, file.line_of_key("created_at"), what, remedy)
        yield found.as_note() if session.is_history else found


def _rival(workspace: Workspace, session: Session) -> Session | None:
    """A correction that also stands, as when two branches corrected one record and were merged."""
    later = workspace.superseded_by
    if not session.record.supersedes or not _decided(session) or session.id in later:
        return None
    earlier = _reached(workspace, [session], lambda each: each.record.supersedes)
    for other in _reached(workspace, earlier, lambda each: (s.id for s in later.get(each.id, ()))):
        if other.id not in later and _decided(other) not in (set(), _decided(session)):
            return other
    return None


def _decided(session: Session) -> set[str]:
    return {item.text for item in session.record.confirmed_items}


def _reached(
    workspace: Workspace, start: list[Session], step: Callable[[Session], Iterable[str]]
) -> list[Session]:
    """`start`, and each session that a chain of steps leads to."""
    found, seen = [*start], {each.id for each in start}
    for session in found:
        for other in map(workspace.session, step(session)):
            if other and other.id not in seen:
                seen.add(other.id)
                found.append(other)
    return found


def _missing_source(workspace: Workspace, listed: Part) -> Iterator[Diagnostic]:
    top, path = workspace.root.repository, listed.path
    is_committed = bool(committed_paths(top, [path]))
    # A shallow clone cannot say what became of a file, and no clone keeps every commit.
    may_be_gone = is_committed and (":" in listed.text or git_state(top).shallow_stamp)
    if may_be_gone or workspace.earlier_ids.is_gone(listed.text):
        what = f"This decision rests on `{shorten(listed.text, 120)}`, which is no longer here."
        remedy = "If the decision no longer holds, record one that supersedes it."
        yield problem("source-gone", path, listed.line, what, remedy)
    elif found := source_id_problem(workspace, listed.text, path, listed.line):
        yield found._replace(severity="warning") if is_committed else found
