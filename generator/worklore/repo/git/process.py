"""Runs git. Worklore reads and builds without it, so most callers use `ask_git`."""

import os
import subprocess
from pathlib import Path

from worklore.repo.git import GitError

# A partial clone would fetch what it lacks. An older git stops only if no protocol is allowed.
# Into a pipe, git would also write each commit of a log on its own.
_QUESTION = {"GIT_ALLOW_PROTOCOL": "", "GIT_FLUSH": "0"}


def run_git(
    folder: Path, *arguments: str, stdin: str = "", env: dict[str, str] | None = None
) -> str:
    """git's output. Paths in `arguments` are literal, never patterns."""
    try:
        done = subprocess.run(
            ["git", "--literal-pathspecs", "-c", "core.quotepath=false", *arguments],
            cwd=folder,
            input=stdin.encode(),
            capture_output=True,
            env={**os.environ, "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", **(env or {})},
            check=False,
        )
    except FileNotFoundError:
        raise GitError("git was not found. Install it and put it on PATH.") from None
    if done.returncode:
        said = (done.stderr or done.stdout).decode(errors="replace").strip()
        raise GitError(said or f"git {arguments[0]} exited with status {done.returncode}.")
    return done.stdout.decode(errors="replace")


def ask_git(folder: Path, *arguments: str, stdin: str = "") -> str | None:
    """git's output without its last line end, or None when git has no answer."""
    try:
        return run_git(folder, *arguments, stdin=stdin, env=_QUESTION).removesuffix("\n") or None
    except GitError:
        return None
