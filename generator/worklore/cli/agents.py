"""`worklore context`, `hook` and `mcp`: what a coding agent runs without being asked."""

import json
import os
import sys
import time
from importlib.util import find_spec

import click

from worklore.cli.shell import current_root, json_option, print_json, root_option, warn
from worklore.diagnostics import WorkloreError
from worklore.extras import how_to_install
from worklore.model.masking import mask
from worklore.recall.briefing.context import DEFAULT_BUDGET, get_context

# With an index that is up to date, a briefing takes less than this.
_WARM_SECONDS = 0.15


@click.command("context")
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    default=DEFAULT_BUDGET,
    metavar="CHARS",
    help=f"The most characters to print. Default: {DEFAULT_BUDGET}.",
)
@click.option(
    "--task", metavar="TASK", help="The task at hand. Default: Trellis's, or the branch's."
)
@click.option("--hook", is_flag=True, help="Run as a SessionStart hook, which never fails.")
@json_option
@root_option
def context(budget: int, task: str | None, hook: bool, as_json: bool) -> None:
    """Print the briefing that an agent starts from."""
    if hook:
        _run_as_hook(budget, task)
        return
    if not as_json and (deadline := os.environ.get("WORKLORE_ANSWER_BY", "")).isdecimal():
        _answer_by(int(deadline) / 1000, budget, task)
        return
    briefing = get_context(current_root(), budget=budget, task=task, warn=warn)
    if as_json:
        print_json(briefing)
    else:
        click.echo(briefing["text"], nl=False)


def _answer_by(deadline: float, budget: int, task: str | None) -> None:
    """Prints a short briefing if the whole one is late, and goes on to index for the next time."""
    from concurrent.futures import ThreadPoolExecutor, wait

    root = current_root()
    # Each read of a file would otherwise wait 5 ms for the other thread.
    sys.setswitchinterval(0.0005)
    with ThreadPoolExecutor() as pool:
        whole, short = pool.submit(get_context, root, budget=budget, task=task), ""
        if not wait([whole], min(_WARM_SECONDS, deadline - time.time())).done:
            from worklore.recall.briefing.first_look import first_look

            short = first_look(root)
        is_done = wait([whole], deadline - time.time()).done
        click.echo(whole.result()["text"] if is_done else short, nl=False)
        # The caller reads until the output is closed.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _run_as_hook(budget: int, task: str | None) -> None:
    from threading import Timer

    from worklore.connect.agents.switches import switches
    from worklore.hooks.recalling import briefing_at_once
    from worklore.hooks.running import DEADLINE_SECONDS
    from worklore.repo.root import find_root

    deadline = Timer(DEADLINE_SECONDS, os._exit, [0])
    deadline.start()
    try:
        os.chdir(_agent_folder())
        root = current_root(must_exist=False)
        if not root.path.is_dir():
            # `connect claude` gives --root from the top of the repository.
            os.chdir(find_root().repository)
            root = current_root(must_exist=False)
        _, recalls = switches(root)
        if root.path.is_dir() and recalls:
            click.echo(briefing_at_once(root, budget, task), nl=False)
    except Exception as error:  # Whatever went wrong, the agent has to start.
        warn(f"Worklore has no briefing: {mask(str(error))}")
    finally:
        deadline.cancel()


def _agent_folder() -> str:
    """The event's `cwd` follows the agent into a worktree, where the hook's own may not."""
    try:
        folder = json.load(sys.stdin)["cwd"] if not sys.stdin.isatty() else "."
    except (ValueError, LookupError, TypeError):
        return "."
    return folder if isinstance(folder, str) and os.path.isdir(folder) else "."  # noqa: PTH112


# The program usually goes to the hook without click, so this command is mostly for `--help`.
@click.command("hook", context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="AGENT [EVENT] [--root DIR] [--budget CHARS]", nargs=-1)
def hook_(arguments: tuple[str, ...]) -> None:
    """Answer one event of a coding agent. `worklore connect` installs it."""
    from worklore.hooks.running import run_hook

    run_hook([*arguments])


@click.command("mcp")
@root_option
def mcp() -> None:
    """Serve recall and recording to an agent over MCP, on standard input and output."""
    if find_spec("mcp") is None:
        raise WorkloreError(f"The MCP SDK is not installed. {how_to_install('mcp')}")
    from worklore.mcp_server import create_server

    create_server(current_root()).run()
