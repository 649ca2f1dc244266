"""Whether a run could succeed. Nothing here imports the SDK or makes a request."""

import json
import os
import shutil
import subprocess
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple

from worklore.extras import how_to_install
from worklore.repo.files import write_file
from worklore.repo.root import Root
from worklore.wiki.landing import why_unwritable

NO_SDK = f"The Claude Agent SDK is not installed. {how_to_install('claude')}"
NO_CREDENTIALS = "Claude has no credentials. Set ANTHROPIC_API_KEY, or set up Bedrock or Vertex."

_KEYS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN")
_PROVIDERS = ("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY")
_FAILED_PROBE = "failed-probe.txt"


class Readiness(NamedTuple):
    """Whether a run could succeed, and why not."""

    state: Literal["ready", "degraded_readonly", "error"]
    reason: str | None = None


def readiness(root: Root) -> Readiness:
    if reason := why_unwritable(root):
        return Readiness("error", reason)
    if reason := missing_claude():
        return Readiness("degraded_readonly", reason)
    if (root.cache / _FAILED_PROBE).is_file():
        reason = (root.cache / _FAILED_PROBE).read_text("utf-8", "replace")
        return Readiness("error", f"The last probe failed. {reason}")
    return Readiness("ready")


def note_probe(root: Root, error: str | None) -> None:
    if error:
        write_file(root.make_cache() / _FAILED_PROBE, error)
    else:
        (root.cache / _FAILED_PROBE).unlink(missing_ok=True)


def missing_claude() -> str | None:
    """What Claude lacks, with the remedy."""
    if not sdk_installed():
        return NO_SDK
    return None if credentials_in_environment() or _logged_in() else NO_CREDENTIALS


def sdk_installed() -> bool:
    return all(map(find_spec, ("claude_agent_sdk", "psutil")))


def credentials_in_environment() -> bool:
    return any(os.environ.get(name, "").strip() for name in _KEYS) or any(
        os.environ.get(name, "").lower() in ("1", "true") for name in _PROVIDERS
    )


def _logged_in() -> bool:
    spec = find_spec("claude_agent_sdk")
    bundled = Path(spec.origin).with_name("_bundled") if spec and spec.origin else None
    program = shutil.which("claude", path=bundled) or shutil.which("claude")
    if program is None:
        return False
    try:
        # Away from the repository, whose own Claude settings a run does not use.
        with tempfile.TemporaryDirectory() as folder:
            answer = subprocess.run(
                [program, "--restricted", "auth", "status"],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=30,
                check=False,
            )
        return bool(json.loads(answer.stdout)["loggedIn"])
    except (OSError, ValueError, KeyError, subprocess.TimeoutExpired):
        return False
