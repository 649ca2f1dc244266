"""What every command shares: `--root`, `--json`, UTF-8 streams, and errors with no traceback."""

import gc
import io
import json
import os
import sys
from importlib import import_module
from typing import Any

import click

from worklore.cli.repeats import refuse_repeats
from worklore.diagnostics import WorkloreError, explain_os_error
from worklore.model.control_characters import harmless
from worklore.repo.root import Root, find_root
from worklore.wiki.landing import recover

_ROOT = "worklore.root"


class LazyGroup(click.Group):
    """Imports only the command that runs, so that `search` does not wait for MkDocs."""

    def __init__(self, *args: Any, modules: dict[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.context_settings["help_option_names"] = ["-h", "--help"]
        self._modules = modules

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._modules:
            return None
        command: click.Command = import_module(f"worklore.cli.{self._modules[cmd_name]}").command
        return command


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


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2))


def warn(message: str) -> None:
    click.echo(harmless(message), err=True)


def skip_cleanup_at_exit(*objects: object) -> None:
    """Python would free a large workspace piece by piece, unless a frozen cycle holds it."""
    cycle = list(objects)
    cycle.append(cycle)
    gc.freeze()


def run(command: click.Command, name: str) -> None:
    """Runs a top-level command as a program."""
    if sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        # Arguments and file names are always UTF-8, which Python can be told only as it starts.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict")
    try:
        refuse_repeats(command, sys.argv[1:])
        command.main(prog_name=name, windows_expand_args=False)
    except click.UsageError as error:
        error.show()
        sys.exit(error.exit_code)
    except WorkloreError as error:
        _fail(str(error))
    except UnicodeError:
        _fail("The input is not UTF-8. Save or send it as UTF-8.")
    except OSError as error:
        _fail(explain_os_error(error))


def _fail(message: str) -> None:
    from worklore.model.masking import mask_secrets

    warn(f"error: {mask_secrets(message)}")
    sys.exit(1)
