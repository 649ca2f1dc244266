"""`worklore record`."""

import os
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from worklore.cli.program import options_in_order
from worklore.cli.shell import (
    current_root,
    json_option,
    print_json,
    read_input,
    read_json_input,
    root_option,
    warn,
)
from worklore.model.ids import same_commit

_ORDER = "worklore.record.order"


class _Command(click.Command):
    """Notes the order of the options, which says what decision a source belongs to."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_ORDER] = [option.name for option in options_in_order(self, args)]
        return super().parse_args(ctx, args)


@click.command("record", cls=_Command)
@click.option("--title", help="What the session was about. Required, here or in --from-json.")
@click.option("--summary", multiple=True, help="What happened, and why. Each one is a paragraph.")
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
@click.option(
    "--next-step", "next_steps", multiple=True, help="What is left to do; - for none. Repeatable."
)
@click.option(
    "--content-file", multiple=True, metavar="FILE", help="Markdown notes. Wins over --stdin."
)
@click.option("--stdin", "use_stdin", is_flag=True, help="Read Markdown notes from standard input.")
@click.option("--task", multiple=True, help="A task's folder name, path or id. Default: Trellis's.")
@click.option("--package", help="Default: the task's, else default_package in config.yaml.")
@click.option("--branch", help="Default: the current branch.")
@click.option("--developer", help="Default: WORKLORE_DEVELOPER, .developer, then git's user.name.")
@click.option("--status", help="For example completed or blocked.")
@click.option("--issue", "issues", multiple=True, help="An issue, such as #415. Repeatable.")
@click.option("--keyword", "keywords", multiple=True, help="A word to find it by. Repeatable.")
@click.option("--platform", help="The agent or tool, such as claude-code.")
@click.option("--platform-session", metavar="ID", help="That tool's own id for the session.")
@click.option(
    "--decision", "decisions", multiple=True, help="What was decided; - for none. Repeatable."
)
@click.option(
    "--decision-source",
    "decision_sources",
    multiple=True,
    metavar="ID",
    help="A source for the decisions just before it. Default: this record. Repeatable.",
)
@click.option(
    "--supersedes",
    multiple=True,
    metavar="ID",
    help="A session that this corrects, and inherits from.",
)
@click.option("--checkpoint", is_flag=True, help="Mark a milestone, and have the wiki updated.")
@click.option("--from-json", metavar="FILE|-", help="Any record fields. Flags win over them.")
@click.option("--no-commit", is_flag=True, help="Write the record, and leave git alone.")
@click.option("--idempotency-key", metavar="KEY", help="A retry with this key records nothing new.")
@json_option
@root_option
def command(
    content_file: tuple[str, ...],
    use_stdin: bool,
    from_json: str | None,
    no_commit: bool,
    idempotency_key: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Record a session as one new file, and commit that file."""
    from worklore.recording.session import describe, record_session

    notes_from = content_file or (("-",) if use_stdin else ())
    if from_json == "-" and "-" in notes_from:
        raise click.UsageError("Standard input can hold JSON or notes. Put the notes under `body`.")
    fields = _with_flags(read_json_input(from_json) if from_json else {}, **flags)
    if "title" not in fields:
        raise click.UsageError("Give the session a --title.")
    if notes_from:
        fields["body"] = "\n\n".join(read_input(source).rstrip() for source in notes_from)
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


def _with_flags(
    fields: dict[str, Any],
    commits: tuple[str, ...],
    subjects: tuple[str, ...],
    decisions: tuple[str, ...],
    decision_sources: tuple[str, ...],
    **flags: Any,
) -> dict[str, Any]:
    flags["summary"] = "\n\n".join(flags["summary"])
    flags["task"] = _one_task(flags["task"])
    flags["confirmed_items"] = _decisions(decisions, decision_sources)
    flags["commits"] = _commits(commits, subjects)
    if commits:
        fields.setdefault("commits", [])  # After `--commit -`, a correction inherits none.
    for key, value in flags.items():
        given = [item for item in value if item.strip()] if isinstance(value, tuple) else value
        if given or (key == "title" and given is not None):
            fields[key] = given
    return fields


def _one_task(given: tuple[str, ...]) -> str | None:
    # The first add_session.py that Worklore wrote puts Trellis's task before the user's own.
    is_forwarded = given and "WORKLORE_ROOT" in os.environ and given[0].startswith(".trellis/")
    if len({*given[1:]} if is_forwarded else {*given}) > 1:
        raise click.UsageError("--task takes one value: a record belongs to one task.")
    return given[-1] if given else None


def _decisions(texts: tuple[str, ...], sources: tuple[str, ...]) -> list[dict[str, Any]]:
    """Each run of decisions goes with one run of sources, whichever of the two comes first."""
    if sources and not texts:
        raise click.UsageError("--decision-source needs a --decision.")
    values = {"decisions": iter(texts), "decision_sources": iter(sources)}
    runs: dict[str, list[list[str]]] = {name: [] for name in values}
    order = click.get_current_context().meta[_ORDER]
    for name, run in groupby(name for name in order if name in values):
        runs[name].append([next(values[name]) for _ in run])
    source_runs = [*runs["decision_sources"], []]
    # Sources on both sides of the last decisions are all theirs.
    last = len(runs["decisions"]) - 1
    source_runs[last:] = [[each for run in source_runs[last:] for each in run]]
    return [
        {"text": text, "source_ids": source_ids}
        for run, source_ids in zip(runs["decisions"], source_runs, strict=False)
        for text in run
        if text.strip()
    ]


def _commits(lists: tuple[str, ...], subjects: tuple[str, ...]) -> list[dict[str, str]]:
    from worklore.recording.commits import commit_names

    commits = [{"hash": name} for name in commit_names(lists)]
    for pair in subjects:
        name, _, subject = (part.strip() for part in pair.partition("="))
        meant = [each for each in commits if _is_same_commit(each["hash"], name)]
        if not name or not subject or not meant:
            raise click.UsageError("--commit-subject takes HASH=SUBJECT, for a hash in --commit.")
        for commit in meant:
            commit["subject"] = subject
    return commits


def _is_same_commit(first: str, second: str) -> bool:
    from worklore.repo.git.questions import as_hash

    return first == second or same_commit(*(as_hash(Path.cwd(), name) for name in (first, second)))
