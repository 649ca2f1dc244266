"""Repeated options. click keeps only the last value of one, and forgets their order."""

from collections import Counter

import click


def options_in_order(command: click.Command, arguments: list[str]) -> list[click.Option]:
    """Each option that `arguments` gives to `command`, as often as it is given."""
    context = command.context_class(command, resilient_parsing=True)
    *_, order = command.make_parser(context).parse_args(list(arguments))
    return [each for each in order if isinstance(each, click.Option)]


def refuse_repeats(command: click.Command, arguments: list[str]) -> None:
    """Stops at an option that takes one value and is given several, in any subcommand."""
    for option, count in Counter(options_in_order(command, arguments)).items():
        if count > 1 and not (option.multiple or option.is_flag):
            "".join(arguments).encode()  # Input that is not UTF-8 is reported first.
            raise click.UsageError(f"{option.opts[0]} takes one value, but is given {count} times.")
    if isinstance(command, click.Group):
        context = command.context_class(command, resilient_parsing=True)
        _, rest, _ = command.make_parser(context).parse_args(list(arguments))
        if rest and (subcommand := command.get_command(context, rest[0])):
            refuse_repeats(subcommand, rest[1:])
