"""`worklore wiki`."""

from typing import TYPE_CHECKING

import click

from worklore.cli.shell import current_root, json_option, print_json, root_option, warn

if TYPE_CHECKING:
    from worklore.wiki.new_page import NewPage

_KINDS = ("entity", "term", "rule", "conflict", "open_question")


class _Kind(click.Choice[str]):
    """Takes `open-question` too, as the slugs spell it."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice).lower().replace("-", "_")


@click.group("wiki")
@root_option
def command() -> None:
    """Read and write the wiki by hand."""


@command.command("list")
@json_option
@root_option
def list_(as_json: bool) -> None:
    """List the wiki's pages."""
    from worklore.cli.tables import columns
    from worklore.recall.reading import list_wiki_pages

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
    if as_json:
        print_json({"slug": page.slug, "path": page.path, "next_steps": _left_to_do(page)})
        return
    click.echo(f"Created {page.path}. Left to do:")
    for number, step in enumerate(_left_to_do(page), 1):
        click.echo(f"  {number}. {step}")


def _left_to_do(page: "NewPage") -> list[str]:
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
    return steps if page.source_ids else [missing, *steps]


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
                for run in workspace.runs
            ]
        )
    elif workspace.runs or workspace.earlier_log:
        click.echo(log_text(workspace), nl=False)
    else:
        warn("The log is empty. Each `worklore-maintainer run` adds an entry.")
