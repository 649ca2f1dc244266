"""Starts a maintenance run in the background."""

import os
import subprocess
import threading

from worklore.diagnostics import WorkloreError
from worklore.maintainer.detach import detach
from worklore.maintainer.readiness import credentials_in_environment, sdk_installed
from worklore.repo.git.questions import current_branch, default_branch
from worklore.repo.root import Root

_OTHER_BRANCH = "automatic maintenance runs on the default branch only"
_MAX_LOG_BYTES = 1_000_000


def start_run(root: Root, trigger: str) -> str | None:
    """Returns at once, with a sentence for the user if there is anything to say. Never raises."""
    try:
        if reason := why_not_automatic(root):
            return f"The wiki is left as it is: {reason}." if reason == _OTHER_BRANCH else None
        _start(root, trigger)
    except (WorkloreError, OSError) as error:
        return f"The wiki's maintenance could not start: {error}"
    return "Claude is updating the wiki in the background. See `worklore-maintainer status`."


def why_not_automatic(root: Root) -> str | None:
    # A stored login is enough for `run`, but is never spent unasked.
    if not credentials_in_environment():
        return "the environment has no credentials"
    if not sdk_installed():
        return "the SDK is not installed"
    if os.environ.get("WORKLORE_AUTO") == "0":
        return "WORKLORE_AUTO is 0"
    from worklore.workspace.settings import read_settings  # It brings in pydantic.

    if not read_settings(root).maintainer.auto:
        return "worklore.toml has auto = false"
    return None if on_default_branch(root) else _OTHER_BRANCH


def on_default_branch(root: Root) -> bool:
    """True without git too, where there are no branches to conflict."""
    if not (root.repository / ".git").exists():
        return True
    branch = current_branch(root.repository)
    return branch is not None and branch == default_branch(root.repository)


def _start(root: Root, trigger: str) -> None:
    from importlib.metadata import distribution  # Slow to import.

    # The command's name is public and stays, wherever its module moves.
    command = distribution("worklore").entry_points["worklore-maintainer"]
    log = root.make_cache() / "maintainer.log"
    if log.is_symlink() or (log.exists() and log.stat().st_size > _MAX_LOG_BYTES):
        log.unlink()
    with log.open("ab") as output:
        process = detach(
            command.module,
            *("run", "--background", f"--root={root.path}", f"--trigger={trigger}"),
            cwd=root.repository,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    # A caller that lives on, such as the MCP server, would otherwise collect zombies.
    threading.Thread(target=process.wait, daemon=True).start()
