"""The reading views, as Markdown in the layout that Trellis users know."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from worklore.model.ids import digest
from worklore.model.session import Session, roll_over
from worklore.recording.developer import folder_name
from worklore.wiki.log import log_text
from worklore.workspace.trellis.journal_splitting import open_fence
from worklore.workspace.workspace import Workspace

# Opens every view, and is how `render` knows a file that it may replace.
MARK = "<!-- Written by `worklore render`, which replaces any edit. -->"

_HEADER_LINES = 3
_CODE_OR_SYNTAX = re.compile(r"(`[^`]*+`)|([\\<\[\]])")


def view_texts(workspace: Workspace, max_journal_lines: int) -> dict[str, str]:
    """Each view's text, by its path under the output folder."""
    by_developer = defaultdict(list)
    for session in workspace.sessions:
        by_developer[session.developer].append(session)
    folders = _folders(sorted(by_developer))
    views, rows = {}, []
    for developer, folder in folders.items():
        sessions = by_developer[developer]
        blocks = {session: _block(workspace, session) for session in sessions}
        lines = {session: block.count("\n") + 2 for session, block in blocks.items()}
        journals = roll_over(sessions, lines.__getitem__, max_journal_lines - _HEADER_LINES)
        for number, held in enumerate(journals, 1):
            title = f"# Journal - {_inline(developer)} (Part {number})"
            parts = [title, *(blocks[session] for session in held)]
            views[f"{folder}/journal-{number}.md"] = "\n\n".join(parts)
        views[f"{folder}/index.md"] = _developer_index(workspace, developer, journals)
        link = _link(developer, f"{folder}/index.md")
        rows.append([link, str(len(sessions)), sessions[-1].date or "-"])
    table = _table(["Developer", "Sessions", "Last Active"], rows)
    views["index.md"] = f"# Workspace Index\n\n{table}\n\nSee also the [wiki log](log.md)."
    views["log.md"] = log_text(workspace).rstrip()
    return {path: f"{MARK}\n\n{text}\n" for path, text in views.items()}


def _folders(developers: list[str]) -> dict[str, str]:
    """Distinct even on a disk that ignores case."""
    names = {developer: folder_name(developer) for developer in developers}
    uses = Counter(name.lower() for name in (*names.values(), "log.md"))
    return {
        developer: name if uses[name.lower()] == 1 else f"{name}-{digest(developer, length=6)}"
        for developer, name in names.items()
    }


def _developer_index(workspace: Workspace, developer: str, journals: list[list[Session]]) -> str:
    numbers = workspace.numbers
    files, history = [], []
    for number, held in enumerate(journals, 1):
        file = f"journal-{number}.md"
        files.append([_link(file, file), f"{numbers[held[0].id]}–{numbers[held[-1].id]}"])
        history += [_history_row(workspace, session, file) for session in held]
    status = (
        f"- **Active File**: `journal-{len(journals)}.md`\n"
        f"- **Total Sessions**: {len(history)}\n"
        f"- **Last Active**: {journals[-1][-1].date or '-'}"
    )
    sections = [
        f"# Workspace Index - {_inline(developer)}",
        f"## Current Status\n\n{status}",
        f"## Journals\n\n{_table(['File', 'Sessions'], reversed(files))}",
        "## Session History",
        _table(["#", "Date", "Title", "Commits", "Branch", "Task"], reversed(history)),
    ]
    return "\n\n".join(sections)


def _history_row(workspace: Workspace, session: Session, file: str) -> list[str]:
    mark = " (superseded)" if session.id in workspace.superseded_by else ""
    return [
        str(workspace.numbers[session.id]),
        session.date or "-",
        _link(session.title, file) + mark,
        ", ".join(_code(commit.hash[:12]) for commit in session.record.commits) or "-",
        _code(session.record.branch) or "-",
        _task(workspace, session) or "-",
    ]


def _block(workspace: Workspace, session: Session) -> str:
    record = session.record
    successors = workspace.superseded_by.get(session.id, [])
    facts = {
        "Date": session.date,
        "Task": _task(workspace, session),
        "Package": _inline(record.package or ""),
        "Branch": _code(record.branch),
        "Issues": ", ".join(map(_inline, record.issues)),
        "Keywords": ", ".join(map(_inline, record.keywords)),
        "Id": _code(session.id),
        "Supersedes": ", ".join(map(_code, record.supersedes)),
        "Superseded by": ", ".join(_code(each.id) for each in successors),
    }
    heading = f"## Session {workspace.numbers[session.id]}: {_inline(session.title)}"
    lines = "\n".join(f"**{label}**: {value}" for label, value in facts.items() if value)
    return "\n\n".join([heading, lines, *_sections(session)])


def _sections(session: Session) -> Iterator[str]:
    record, texts = session.record, defaultdict(list)
    for part in session.parts:
        texts[part.role].append(_closed(part.text))
    # A journal block's sections are Markdown already; a record's are lists of items.
    joined = _bullets if session.block_parts is None else "\n\n".join
    decisions = [f"{d.text} [src: {', '.join(d.source_ids)}]" for d in record.confirmed_items]
    rows = [[_code(commit.hash), _inline(commit.subject or "")] for commit in record.commits]
    commits = [_table(["Hash", "Message"], rows)] if rows else []
    other_cells = [" ".join(map(_inline, texts["commit"]))] if texts["commit"] else []
    yield from _section("Summary", "\n\n".join(texts["summary"]))
    yield from _section("Decisions", _bullets(decisions))
    yield from _section("Main Changes", joined(texts["changes"]))
    for text in texts["notes"]:
        yield from [text] if text.startswith("### ") else _section("Notes", text)
    yield from _section("Git Commits", "\n\n".join(commits + other_cells))
    yield from _section("Testing", joined(texts["tests"]))
    yield from _section("Status", _inline(record.status or ""))
    yield from _section("Next Steps", joined(texts["next_steps"]))


def _section(heading: str, text: str) -> list[str]:
    return [f"### {heading}\n\n{text}"] if text else []


def _task(workspace: Workspace, session: Session) -> str:
    link = workspace.task_links.get(session.id)
    return _code(link.task.name) if link else _inline(session.record.task or "")


def _closed(text: str) -> str:
    """Code left open would swallow every session after it."""
    marker = open_fence(text)
    return f"{text}\n{marker}" if marker else text


def _bullets(items: Iterable[str]) -> str:
    return "\n".join("- " + item.replace("\n", "\n  ") for item in items)


def _table(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join("| " + " | ".join(c.replace("|", "\\|") for c in row) + " |" for row in lines)


def _link(text: str, path: str) -> str:
    return f"[{_inline(text)}]({quote(path)})"


def _inline(text: str) -> str:
    """One line, in which nothing becomes a tag or a link."""
    return _CODE_OR_SYNTAX.sub(lambda m: m[1] or f"\\{m[2]}", " ".join(text.split()))


def _code(text: str | None) -> str:
    line = " ".join((text or "").split())
    return f"`{line}`" if line and "`" not in line else _inline(line)
