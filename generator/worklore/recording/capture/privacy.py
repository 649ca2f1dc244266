"""Takes out of an agent's words what must not reach a record."""

import re
from collections.abc import Iterable
from pathlib import Path

from worklore.model.masking import mask
from worklore.recording.capture.notes import Note

_MAX_CHARS = 20_000
_INJECTED = re.compile(
    r"(?s)<(system-reminder|hook_context|session_context|worklore|thinking)\b.*?(?:</\1>|\Z)"
    r"|(?m:^#{1,2} Worklore briefing.*)"
)
# What an agent sets in a fence or quotes is most often a tool's output or the user's words.
_QUOTED = re.compile(r"(?ms)^[ \t]*+(`{3,}+|~{3,}+).*?(?:^[ \t]*+\1|\Z)|^[ \t]*+>[^\n]*+\n?")
_PATH = re.compile(
    r"""(?<![\w.:/~-])(?:file://)?(?:[A-Za-z]:[\\/]|\\\\|~/|\$HOME/|\.\./|/(?P<first>[\w.-]++)/)
    [^\s`'"<>|*()\[\]，。；：、）]*(?<![.,:;])""",
    re.VERBOSE,
)
# `/api/users` is more likely a route than a file, so only these count, and this machine's own.
_SYSTEM_FOLDERS = {
    *("Users", "home", "root", "tmp", "private", "var", "etc", "opt", "usr", "mnt", "srv"),
    *("Volumes", "Library", "Applications", "workspace", "workspaces", "c", "d"),
}


def made_private(note: Note, tops: Iterable[str]) -> Note:
    """Masked, with paths in a checkout at `tops` made relative, and other paths left out."""
    if note.kind in ("said", "intent", "plan", "test"):
        return note._replace(text=_private(note.text, tops))
    return note._replace(detail=_private(note.detail, tops)) if note.detail else note


def _private(text: str, tops: Iterable[str]) -> str:
    # A lone surrogate can be in JSON, and cannot be written as UTF-8.
    text = text[:_MAX_CHARS].encode(errors="replace").decode().replace("\r\n", "\n")
    text = _QUOTED.sub("", _INJECTED.sub("", text))
    system = set(_SYSTEM_FOLDERS)
    for top in sorted(filter(lambda each: each.strip("/."), tops), key=len, reverse=True):
        either_slash = r"[\\/]".join(map(re.escape, top.split("/")))
        pattern = rf"(?i)(?<![\w.-])(?:file://)?{either_slash}(?:([\\/])(?!\.\.)|(?![\w\\/-]|\.\w))"
        text = re.sub(pattern, lambda found: "" if found[1] else ".", text)
        system.add(top.strip("/").partition("/")[0])

    def outside(path: re.Match[str]) -> str:
        first = path["first"]
        is_route = first and first not in system and not Path("/", first[:200]).is_dir()
        return path[0] if is_route or first == "dev" else "[path]"

    return mask(re.sub(r"\n{3,}", "\n\n", _PATH.sub(outside, text)).strip())
