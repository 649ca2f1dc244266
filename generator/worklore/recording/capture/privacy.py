"""Takes out of an agent's words what must not reach a record."""

import re
from collections.abc import Iterable
from pathlib import Path

from worklore.model.masking import mask
from worklore.recording.capture.notes import Note

_MAX_CHARS = 20_000
# What the agent's program, or a hook of ours, put into the conversation.
_INJECTED = re.compile(
    r"(?s)<(system-reminder|hook_context|session_context|worklore|thinking)\b.*?(?:</\1>|\Z)"
    r"|(?m:^#{1,2} Worklore briefing.*)"
    r"|Worklore found earlier records[^\n]*+(?:\n- [^\n]*+)*+"
)
# What an agent sets in a fence or quotes is most often a tool's output or the user's words.
_QUOTED = re.compile(r"(?ms)^[ \t]*+(`{3,}+|~{3,}+).*?(?:^[ \t]*+\1|\Z)|^[ \t]*+>[^\n]*+\n?")
# As in `You asked: "…"`.
_USERS_WORDS = re.compile(
    r"(?i)(?:\b(?:as )?(?:you(?:r| have|'ve)?|the user(?:'s)?) "
    r"(?:ask|sa(?:id|y)|wrote|told|want|request|prompt|message|question|instruction)\w*"
    r"|(?:按照?|根据)?(?:你|您|用户)的?(?:说|问|要求|提到|让我))"
    r"""[^"“「\n.。]{0,20}(?:"[^"]*+"|“[^”]*+”|「[^」]*+」)[.,。，]? *"""
)
# Chinese puts no space before a path, so only an ASCII word can be a path's earlier part.
_BEFORE_PATH = r"(?<![A-Za-z0-9_./~-])(?:file://)?"
_REST = r"""[^\s`'"<>|*()\[\]，。；：、）]*(?<![.,:;])"""
# A path that is absolute, or leads home or upward. In quotes it may hold spaces.
_PATH = re.compile(
    rf"""{_BEFORE_PATH}(?P<quote>(?<=["'`]))?
    (?:[A-Za-z]:[\\/]|\\\\|~\w*/|\$HOME/|\.\.[\\/]|/(?P<first>[\w.-]++)/|(?<![^\s"'`(=])/(?=\w+\.\w))
    (?(quote)(?:[^\n`'"]{{0,200}}[\\/][^\s`'"]*(?=["'`]))?)
    {_REST}""",
    re.VERBOSE,
)
# The rest of a path whose folders have spaces in their names, as in `C:\Users\Ana Li\notes`.
_PATH_GOES_ON = re.compile(rf"(?<=\[path\])(?: [\w.-]++[\\/]{_REST})+")
_FILE_NAME = re.compile(r"/\.\w|\.[A-Za-z]\w{0,7}(?::\d+)*$")
# `/api/users` is kept, as a web route. It is taken for a path if it ends in a file's name, or
# starts with one of these folders or with one that this machine has.
_SYSTEM_FOLDERS = {
    *("Users", "home", "root", "tmp", "private", "var", "etc", "opt", "usr", "mnt", "srv"),
    *("Volumes", "Library", "Applications", "workspace", "workspaces", "c", "d"),
}


def made_private(note: Note, tops: Iterable[str]) -> Note:
    """Masked, with paths in a checkout at `tops` made relative, and other paths left out."""
    if note.kind in ("said", "intent", "plan", "test"):
        return note._replace(text=_private(note.text, tops, is_prose=note.kind != "test"))
    return note._replace(detail=_private(note.detail, tops)) if note.detail else note


def _private(text: str, tops: Iterable[str], *, is_prose: bool = True) -> str:
    # A lone surrogate can be in JSON, and cannot be written as UTF-8.
    text = text[:_MAX_CHARS].encode(errors="replace").decode().replace("\r\n", "\n")
    text = _USERS_WORDS.sub("", _QUOTED.sub("", _INJECTED.sub("", text)))
    system = set(_SYSTEM_FOLDERS)
    for top in sorted(filter(lambda each: each.strip("/."), tops), key=len, reverse=True):
        either_slash = r"[\\/]".join(map(re.escape, top.split("/")))
        pattern = rf"(?i){_BEFORE_PATH}{either_slash}(?:([\\/])(?!\.\.)|(?![\w\\/-]|\.\w))"
        text = re.sub(pattern, lambda found: "" if found[1] else ".", text)
        system.add(top.strip("/").partition("/")[0])

    def outside(path: re.Match[str]) -> str:
        first = path["first"]
        if not first or first in system or (first != "dev" and Path("/", first[:60]).is_dir()):
            return "[path]"
        # As in `文档/api/a.md` or `app/[id]/edit/page.tsx`, which are relative.
        is_continued = re.match(r"[\w\])}>*@]", text[: path.start()][-1:])
        is_route = is_prose and not _FILE_NAME.search(path[0])
        return path[0] if is_continued or is_route or first == "dev" else "[path]"

    text = _PATH.sub(outside, text)
    if is_prose:  # A command would have quoted it.
        text = _PATH_GOES_ON.sub("", text)
    return mask(re.sub(r"\n{3,}", "\n\n", text).strip())
