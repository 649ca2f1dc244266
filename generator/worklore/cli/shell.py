"""What every command shares: `--root`, `--json`, reading input, and printing."""

import gc
import json
import sys
from typing import Any

import click

from worklore.diagnostics import InvalidFileError, WorkloreError
from worklore.model.control_characters import harmless
from worklore.model.limits import MAX_FILE_BYTES
from worklore.repo.files import read_text
from worklore.repo.root import Root, find_root
from worklore.wiki.landing import recover

_ROOT = "worklore.root"


def _remember_root(context: click.Context, _option: click.Parameter, value: str | None) -> None:
    if value:
        context.meta[_ROOT] = value


root_option = click.option(
    "--root",
    metavar="DIR",
    expose_value=False,
    callback=_remember_root,
    help="The workspace folder. Default: WORKLORE_ROOT, else the nearest .trellis or .worklore.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")


def current_root(*, must_exist: bool = True, outer: bool = True) -> Root:
    """ROOT for the running command. `--root` may stand before or after the command's name."""
    given = click.get_current_context().meta.get(_ROOT)
    root = find_root(given, must_exist=must_exist, outer=outer)
    if said := recover(root):
        warn(said)
    return root


def root_is_given() -> bool:
    return _ROOT in click.get_current_context().meta


def read_input(name: str) -> str:
    """The text of a file, or of standard input for `-`."""
    if name != "-":
        return read_text(name, name)
    text = sys.stdin.read(MAX_FILE_BYTES + 1) if sys.stdin else ""
    if len(text) > MAX_FILE_BYTES:
        limit = MAX_FILE_BYTES // 1_000_000
        raise WorkloreError(f"Standard input is over the limit of {limit} MB. Send less.")
    return text


def read_json_input(name: str) -> dict[str, Any]:
    """The JSON object in a file, or on standard input for `-`."""
    from worklore.workspace.formats.front_matter import read_json_object

    text, shown = read_input(name), "<stdin>" if name == "-" else name
    if not text.strip():
        raise WorkloreError(f"{shown} is empty. Give a JSON object.")
    try:
        return read_json_object(text, shown)
    except InvalidFileError as error:
        # The codes of diagnostics are for the workspace's own files.
        [found] = error.diagnostics
        raise WorkloreError(f"{shown}:{found.line}: {found.message}") from None


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2))


def warn(message: str) -> None:
    click.echo(harmless(message), err=True)


def skip_cleanup_at_exit(*objects: object) -> None:
    """Python would free a large workspace piece by piece, unless a frozen cycle holds it."""
    cycle = list(objects)
    cycle.append(cycle)
    gc.freeze()
