"""Runs a command as a program: UTF-8 streams, no repeated option, and no traceback."""

import io
import os
import sys
from collections import Counter

import click

from worklore.cli.shell import warn
from worklore.diagnostics import WorkloreError, explain_os_error


def run(command: click.Command, name: str) -> None:
    if sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        # Arguments and file names are always UTF-8, which Python can be told only as it starts.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict")
    try:
        _refuse_repeats(command, sys.argv[1:])
        command.main(prog_name=name, windows_expand_args=False, help_option_names=["-h", "--help"])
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


def options_in_order(command: click.Command, arguments: list[str]) -> list[click.Option]:
    """Each option that `arguments` gives to `command`, as often as it is given."""
    context = command.context_class(command, resilient_parsing=True)
    *_, order = command.make_parser(context).parse_args(list(arguments))
    return [each for each in order if isinstance(each, click.Option)]


def _refuse_repeats(command: click.Command, arguments: list[str]) -> None:
    """click would silently keep only the last value of an option that is given several."""
    for option, count in Counter(options_in_order(command, arguments)).items():
        if count > 1 and not (option.multiple or option.is_flag):
            "".join(arguments).encode()  # Input that is not UTF-8 is reported first.
            raise click.UsageError(f"{option.opts[0]} takes one value, but is given {count} times.")
    if isinstance(command, click.Group):
        context = command.context_class(command, resilient_parsing=True)
        _, rest, _ = command.make_parser(context).parse_args(list(arguments))
        if rest and (subcommand := command.get_command(context, rest[0])):
            _refuse_repeats(subcommand, rest[1:])
