"""`worklore wiki`."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from worklore.cli.shell import (
    current_root,
    json_option,
    print_json,
    read_json_input,
    root_option,
    warn,
)
from worklore.diagnostics import plural

if TYPE_CHECKING:
    from worklore.wiki.new_page import NewPage

_SHOWN_LINES = 20
_KINDS = ("entity", "term", "rule", "conflict", "open_question", "topic")


class _Kind(click.Choice[str]):
    """Takes `open-question` too, as the slugs spell it."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice).lower().replace("-", "_")


def source_options(function: Callable[..., None]) -> Callable[..., None]:
    """`--source a b --source c`, given to the command as one `source_ids`."""

    @click.option(
        "--source",
        "source_ids",
        metavar="ID...",
        multiple=True,
        help="Read only these sources, whole, even if they are maintained.",
    )
    @click.argument("more_ids", metavar="", nargs=-1)
    @wraps(function)
    def joined(source_ids: tuple[str, ...], more_ids: tuple[str, ...], **others: Any) -> None:
        if more_ids and not source_ids:
            raise click.UsageError("Put --source before the ids.")
        function(source_ids=(*source_ids, *more_ids), **others)

    return joined


@click.group("wiki")
@root_option
def command() -> None:
    """Read the wiki, and update it by hand or through your own agent."""


@command.command("list")
@json_option
@root_option
def list_(as_json: bool) -> None:
    """List the wiki's pages."""
    from worklore.cli.tables import columns
    from worklore.recall.listing import list_wiki_pages

    pages = list_wiki_pages(current_root(), warn=warn)
    if as_json:
        print_json(pages)
    elif pages:
        click.echo("\n".join(columns(pages, "slug", "kind", "status", "title")))
    else:
        warn("The wiki has no pages yet. Start one with `worklore wiki new KIND TITLE`.")


@command.command("read")
@click.argument("slug")
@json_option
@root_option
def read(slug: str, as_json: bool) -> None:
    """Print one page, and the pages that link to it."""
    from worklore.cli.tables import readable_workspace
    from worklore.recall.wiki_details import page_details, page_text

    page = page_details(readable_workspace(), slug)
    if as_json:
        print_json(page)
    else:
        click.echo(page_text(page))


@command.command("new")
@click.argument("kind", type=_Kind(_KINDS))
@click.argument("title")
@click.option("--source", "source_ids", metavar="ID", multiple=True, help="Cite this. Repeatable.")
@click.option("--alias", "aliases", metavar="NAME", multiple=True, help="Another name. Repeatable.")
@click.option("--slug", metavar="SLUG", help="The page's name. Default: made from the title.")
@json_option
@root_option
def new(
    kind: str,
    title: str,
    source_ids: tuple[str, ...],
    aliases: tuple[str, ...],
    slug: str | None,
    as_json: bool,
) -> None:
    """Start a page for you to write. Overwrites nothing."""
    from worklore.wiki.new_page import create_page
    from worklore.workspace.reader import read_workspace

    workspace = read_workspace(current_root())
    page = create_page(workspace, kind, title, source_ids=source_ids, aliases=aliases, slug=slug)
    for secret in page.secrets:
        warn(f"Masked a secret ({secret.kind}) before writing.")
    steps = _left_to_do(page, is_topic=kind == "topic")
    if as_json:
        print_json({"slug": page.slug, "path": page.path, "next_steps": steps})
        return
    click.echo(f"Created {page.path}. Left to do:")
    for number, step in enumerate(steps, 1):
        click.echo(f"  {number}. {step}")


def _left_to_do(page: "NewPage", *, is_topic: bool) -> list[str]:
    cited = page.source_ids[0] if page.source_ids else "ID"
    steps = [
        f'Write its claims, each followed by [src: {cited} "exact words"].',
        f"Link to it from a related page with [[{page.slug}]].",
        "Run `worklore check`.",
    ]
    missing = (
        "Put an id from `worklore source list` in `source_ids`. "
        "Until then, `check` and `build` fail."
    )
    if page.source_ids:
        return steps
    if is_topic:
        return ["Write it. The site will say that it has no sources.", *steps[1:]]
    return [missing, *steps]


@command.command("backlog")
@source_options
@click.option("--tidy", is_flag=True, help="Get the instructions for tidying instead.")
@json_option
@root_option
def backlog(source_ids: tuple[str, ...], tidy: bool, as_json: bool) -> None:
    """Print the next batch of sources, with instructions for an agent."""
    from worklore.wiki.proposals import wiki_backlog

    batch = wiki_backlog(current_root(), source_ids, tidy=tidy)
    if as_json:
        print_json(batch)
    else:
        click.echo(batch["brief"])


@command.command("propose")
@click.argument("file", metavar="FILE|-")
@click.option("--dry-run", is_flag=True, help="Judge it and show the diff, but land nothing.")
@json_option
@root_option
def propose(file: str, dry_run: bool, as_json: bool) -> None:
    """Judge the changes in a JSON file, and land all of them or none."""
    from worklore.wiki.proposals import describe_proposal, wiki_propose

    result = wiki_propose(current_root(), read_json_input(file), dry_run=dry_run)
    if as_json:
        print_json(result)
    else:
        click.echo(describe_proposal(result), err=result["status"] == "failed")
    sys.exit(result["status"] == "failed")


@command.command("import")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and write nothing.")
@json_option
@root_option
def import_(folder: Path, dry_run: bool, as_json: bool) -> None:
    """Copy in another LLM wiki from DIR, which holds raw/ and wiki/."""
    from worklore.model.masking import mask_value
    from worklore.recording.sources.adding import SourceAdder
    from worklore.wiki.importing.importer import import_wiki

    found = mask_value(import_wiki(current_root(), folder, SourceAdder, dry_run=dry_run))
    if as_json:
        print_json(found)
        return
    by_reason: dict[str, list[str]] = {}
    for each in found["skipped"]:
        by_reason.setdefault(each["reason"], []).append(each["path"])
    skipped = [
        f"{first}{f' and {len(others):,} more' if others else ''}: {reason}"
        for reason, (first, *others) in by_reason.items()
    ]
    unresolved = ["{path}:{line}: {target}".format_map(each) for each in found["unresolved_links"]]
    _print_list("Skipped:", skipped)
    _print_list("These links and sources lead nowhere, and are kept as text:", unresolved)
    counts = f"{plural(len(found['pages']), 'page')} and {plural(len(found['sources']), 'source')}"
    if found["pages"] or found["sources"]:
        click.echo(f"{'Would import' if dry_run else 'Imported'} {counts}.")
        click.echo("The pages are marked as unchecked. The sources join the wiki's backlog.")
    else:
        click.echo("There is nothing new to import.")


def _print_list(heading: str, lines: list[str]) -> None:
    more = [f"… and {len(lines) - _SHOWN_LINES:,} more. --json lists them all."]
    shown = lines[:_SHOWN_LINES] + (more if len(lines) > _SHOWN_LINES else [])
    if shown:
        click.echo("\n  ".join([heading, *shown]))


@command.command("log")
@json_option
@root_option
def log(as_json: bool) -> None:
    """Print the log of maintenance runs, oldest first."""
    from worklore.cli.tables import readable_workspace
    from worklore.wiki.log import log_text

    workspace = readable_workspace()
    if as_json:
        shared = {"id", "created_at", "operation", "trigger", "model", "cost_usd", "undoes"}
        print_json(
            [
                run.model_dump(include=shared)
                | {"pages_changed": [page.slug for page in run.pages]}
                | {"source_ids": [source.id for source in run.sources]}
                | {"read_in_part": [source.id for source in run.sources if source.partial]}
                for run in workspace.runs
            ]
        )
    elif workspace.runs or workspace.earlier_log:
        click.echo(log_text(workspace), nl=False)
    else:
        warn("The log is empty. Each run or proposal that lands adds an entry.")
