"""`worklore record`."""

import sys
from typing import Any

import click

from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.diagnostics import WorkloreError
from worklore.model.limits import MAX_FILE_BYTES


@click.command("record")
@click.option("--title", help="What the session was about. Required, here or in --from-json.")
@click.option("--summary", help="What happened, and why.")
@click.option("--commit", "commits", multiple=True, metavar="A,B", help="Commits made; - for none.")
@click.option(
    "--commit-subject",
    "subjects",
    multiple=True,
    metavar="HASH=SUBJECT",
    help="The subject of a commit, in place of git's. Repeatable.",
)
@click.option("--change", "changes", multiple=True, help="A main change. Repeatable.")
@click.option("--test", "tests", multiple=True, help="A test and its result. Repeatable.")
@click.option("--next-step", "next_steps", multiple=True, help="What is left to do. Repeatable.")
@click.option("--content-file", metavar="FILE", help="Markdown notes. Wins over --stdin.")
@click.option("--stdin", "use_stdin", is_flag=True, help="Read Markdown notes from standard input.")
@click.option("--task", help="A task's folder name, path or id.")
@click.option("--package", help="Default: the task's, else default_package in config.yaml.")
@click.option("--branch", help="Default: the current branch.")
@click.option("--developer", help="Default: WORKLORE_DEVELOPER, .developer, then git's user.name.")
@click.option("--status", help="For example completed or blocked.")
@click.option("--issue", "issues", multiple=True, help="An issue, such as #415. Repeatable.")
@click.option("--keyword", "keywords", multiple=True, help="A word to find it by. Repeatable.")
@click.option("--platform", help="The agent or tool, such as claude-code.")
@click.option("--platform-session", metavar="ID", help="That tool's own id for the session.")
@click.option("--decision", help="Something that was decided. Needs --decision-source.")
@click.option(
    "--decision-source",
    "decision_sources",
    multiple=True,
    metavar="ID",
    help="A source that the decision rests on. Repeatable.",
)
@click.option("--supersedes", multiple=True, metavar="ID", help="A session that this corrects.")
@click.option("--checkpoint", is_flag=True, help="Mark a milestone, and have the wiki updated.")
@click.option("--from-json", metavar="FILE|-", help="Any record fields. Flags win over them.")
@click.option("--no-commit", is_flag=True, help="Write the record, and leave git alone.")
@click.option("--idempotency-key", metavar="KEY", help="A retry with this key records nothing new.")
@json_option
@root_option
def command(
    content_file: str | None,
    use_stdin: bool,
    from_json: str | None,
    no_commit: bool,
    idempotency_key: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Record a session as one new file, and commit that file."""
    from worklore.recording.session import describe, record_session

    notes_from = content_file or ("-" if use_stdin else None)
    if from_json == notes_from == "-":
        raise click.UsageError("Standard input can hold JSON or notes. Put the notes under `body`.")
    fields = _with_flags(_read_fields(from_json) if from_json else {}, **flags)
    if "title" not in fields:
        raise click.UsageError("Give the session a --title.")
    if notes_from:
        fields["body"] = _read(notes_from)
    root = current_root()
    recorded = record_session(
        root, fields, commit=False if no_commit else None, idempotency_key=idempotency_key
    )
    for warning in recorded.warnings:
        warn(f"warning: {warning}")
    if fields.get("checkpoint") is True:
        from worklore.maintainer.trigger import start_run

        if sentence := start_run(root, "checkpoint"):
            warn(sentence)
    if as_json:
        print_json(recorded._asdict())
    else:
        click.echo(describe(recorded))


def _read(source: str) -> str:
    from worklore.repo.files import read_text

    if source != "-":
        return read_text(source, source)
    text = sys.stdin.read(MAX_FILE_BYTES + 1) if sys.stdin else ""
    if len(text) > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // 1_000_000
        raise WorkloreError(f"Standard input is over the limit of {limit} MB. Send less.")
    return text


def _read_fields(source: str) -> dict[str, Any]:
    from worklore.workspace.formats.front_matter import read_json_object

    return read_json_object(_read(source), "<stdin>" if source == "-" else source)


def _with_flags(
    fields: dict[str, Any],
    commits: tuple[str, ...],
    subjects: tuple[str, ...],
    decision: str | None,
    decision_sources: tuple[str, ...],
    **flags: Any,
) -> dict[str, Any]:
    if bool(decision) != bool(decision_sources):
        raise click.UsageError("--decision and --decision-source go together.")
    if decision:
        flags["confirmed_items"] = [{"text": decision, "source_ids": list(decision_sources)}]
    flags["commits"] = _commits(commits, subjects)
    for key, value in flags.items():
        given = [item for item in value if item.strip()] if isinstance(value, tuple) else value
        if given or (key == "title" and given is not None):
            fields[key] = given
    return fields


def _commits(lists: tuple[str, ...], subjects: tuple[str, ...]) -> list[dict[str, str]]:
    names = " ".join(lists).replace(",", " ").replace("，", " ").split()
    commits = [{"hash": name} for name in names if name != "-"]
    for pair in subjects:
        name, _, subject = (part.strip() for part in pair.partition("="))
        meant = [each for each in commits if _is_same_commit(each["hash"], name)]
        if not name or not subject or not meant:
            raise click.UsageError("--commit-subject takes HASH=SUBJECT, for a hash in --commit.")
        for commit in meant:
            commit["subject"] = subject
    return commits


def _is_same_commit(first: str, second: str) -> bool:
    return first.lower().startswith(second.lower()) or second.lower().startswith(first.lower())
