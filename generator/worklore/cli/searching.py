"""`worklore search`, `evidence`, `related` and `index`."""

import os
import sys

import click

from worklore.cli.filters import filter_options, limit_option
from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.diagnostics import plural
from worklore.model.ids import KINDS
from worklore.recall.filters import Filters
from worklore.recall.search.hits import hits_text, search
from worklore.recall.search.wordings import MODES, Mode

_also_option = click.option(
    "--also",
    multiple=True,
    metavar="TEXT...",
    help="Other wordings of the query, such as keywords or a translation, each in quotes.",
)
_mode_option = click.option(
    "--mode",
    type=click.Choice(MODES),
    default="auto",
    help="Match words only, or meaning too. Default: auto, which uses what `index` has embedded.",
)


class _QueryCommand(click.Command):
    """Reads `QUERY --also A B` as two other wordings, where click would add B to the query."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        given: list[str] = []
        for argument in args:
            follows_wording = given[-2:-1] == ["--also"] and "--" not in given
            if follows_wording and not argument.startswith("-") and self._has_query(given):
                given.append("--also")
            given.append(argument)
        return super().parse_args(ctx, given)

    def _has_query(self, arguments: list[str]) -> bool:
        context = self.context_class(self, resilient_parsing=True)
        super().parse_args(context, [*arguments])
        return bool(context.params.get("query"))


@click.command("search", cls=_QueryCommand)
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--kind", "kinds", type=click.Choice(KINDS), multiple=True, help="Only this kind. Repeatable."
)
@_also_option
@_mode_option
@filter_options
@limit_option(10)
@json_option
@root_option
def search_(
    query: tuple[str, ...],
    kinds: tuple[str, ...],
    also: tuple[str, ...],
    mode: Mode,
    limit: int,
    as_json: bool,
    **filters: str | None,
) -> None:
    """Search sessions, tasks, spec, documents, commits and the wiki.

    QUERY is any text or a whole question. Put `--` before one that starts with a hyphen.
    """
    root, text = current_root(), " ".join(query)
    found = search(
        root,
        text,
        Filters(**filters),
        kinds=kinds,
        limit=limit and limit + 1,
        also=also,
        mode=mode,
        warn=warn,
        hint=warn,
    )
    hits = found[: limit or None]
    if as_json:
        print_json(hits)
    elif not hits:
        warn("Nothing matches.")
    else:
        click.echo(hits_text(hits))
        if len(found) > len(hits):
            warn("There are more matches. Raise --limit, or add a filter.")


@click.command("evidence", cls=_QueryCommand)
@click.argument("query", nargs=-1, required=True)
@click.option("--source", "sources", multiple=True, metavar="ID", help="Only in this. Repeatable.")
@_also_option
@_mode_option
@limit_option(5)
@json_option
@root_option
def evidence(
    query: tuple[str, ...],
    sources: tuple[str, ...],
    also: tuple[str, ...],
    mode: Mode,
    limit: int,
    as_json: bool,
) -> None:
    """Print what the sources say, word for word, ready to cite. Never the wiki."""
    from worklore.recall.search.evidence import evidence_text, find_evidence

    root, text = current_root(), " ".join(query)
    found = find_evidence(
        root, text, sources=sources, limit=limit, also=also, mode=mode, warn=warn, hint=warn
    )
    if as_json:
        print_json(found)
    elif found:
        click.echo(evidence_text(found))
    else:
        warn("No passage matches. Add the words that a source would use, with --also.")


@click.command("related")
@click.argument("text", nargs=-1)
@click.option("--path", "paths", multiple=True, metavar="FILE", help="A file at hand. Repeatable.")
@json_option
@root_option
def related(text: tuple[str, ...], paths: tuple[str, ...], as_json: bool) -> None:
    """Print at most three things worth knowing before a piece of work. Usually there are none.

    TEXT says what you are about to do.
    """
    from worklore.recall.search.related import find_related, related_text

    if not text and not paths:
        raise click.UsageError("Say what you are about to do, or give --path FILE.")
    # In `--path src/*.py`, the shell puts all files but the first where TEXT would stand.
    more = [word for word in text if paths and os.path.isfile(word)]  # noqa: PTH113
    said = " ".join(word for word in text if word not in more)
    hits = find_related(current_root(), said, [*paths, *more], warn=warn)
    if as_json:
        print_json(hits)
    elif hits:
        click.echo(related_text(hits))


@click.command("index")
@json_option
@root_option
def index(as_json: bool) -> None:
    """Let search and evidence match meaning, in any language. Needs the `semantic` extra.

    The first run downloads a model of about 230 MB. Later runs embed only what is new, and one
    that is stopped loses nothing.
    """
    from tqdm import tqdm

    from worklore.recall.meaning.indexing import embed_workspace

    bar = None

    def report(done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            # A log gets a line now and then, where a terminal gets a moving bar.
            seconds = 0.1 if sys.stderr.isatty() else 10
            bar = tqdm(desc="Embedding", total=total, unit=" passages", mininterval=seconds)
        bar.update(done - bar.n)
        if done == total:
            bar.close()

    done = embed_workspace(current_root(), report=report, warn=warn)
    if as_json:
        print_json(done)
    else:
        new = f"{done['embedded']:,} of them new" if done["embedded"] else "none of them new"
        click.echo(f"{plural(done['passages'], 'passage')} can be found by meaning, {new}.")
