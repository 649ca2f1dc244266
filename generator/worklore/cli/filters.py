"""The options that narrow what a command lists."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from worklore.diagnostics import WorkloreError
from worklore.recall.filters import plain_date

F = TypeVar("F", bound=Callable[..., Any])


def _date(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    try:
        return value and plain_date(value)
    except WorkloreError as error:
        raise click.BadParameter(str(error)) from None


developer_option = click.option("--developer", metavar="NAME", help="Only this developer's.")
since_option = click.option(
    "--since", metavar="DATE", callback=_date, help="From this day: YYYY-MM-DD, 7d or 2w."
)
until_option = click.option(
    "--until", metavar="DATE", callback=_date, help="Up to and including this day."
)
_OPTIONS = (
    developer_option,
    click.option("--task", metavar="TASK", help="Only this task's, by folder name or id."),
    click.option("--branch", metavar="NAME", help="Only on this branch."),
    click.option("--commit", metavar="HASH", help="Only with this commit, short or full."),
    click.option("--path", metavar="PATH", help="Only what touched this file or folder."),
    click.option("--issue", metavar="ISSUE", help="Only for this issue: 12 or #12."),
    since_option,
    until_option,
)


def filter_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def limit_option(default: int) -> Callable[[F], F]:
    return click.option(
        "--limit",
        type=click.IntRange(min=0),
        default=default,
        metavar="N",
        help=f"At most this many; 0 for all. Default: {default}.",
    )
