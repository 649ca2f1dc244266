"""Starts the work that a hook's deadline must not cut short, in a process of its own."""

import json
import os
from contextlib import suppress

from worklore.repo.root import Root


def start_job(root: Root, job: str, wait: float = 0, **details: str) -> None:
    """Runs that function of `hooks.jobs`, and waits for it for at most `wait` seconds."""
    import subprocess

    from worklore.maintainer.detach import detach

    # With the hook's own streams, the agent would wait for this process too.
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    place = {"cwd": root.repository, "env": {**os.environ, "PYTHONUTF8": "1"}}
    process = detach("worklore.hooks.jobs", job, str(root.path), **place, **streams)
    assert process.stdin
    with process.stdin as stream:
        stream.write(json.dumps(details).encode())
    with suppress(subprocess.TimeoutExpired):
        process.wait(wait)
