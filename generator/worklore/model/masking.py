"""Masks secrets, home-folder names and control characters, in all text as it is read.

Masking never changes the number of lines, so line numbers stay true.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

from worklore.model.control_characters import harmless, has_controls
from worklore.model.secrets.finding import secret_spans

T = TypeVar("T")


class Secret(NamedTuple):
    """Where a secret was found, without the secret itself."""

    kind: str
    line: int


_HOME_CUES = ("home/", "Users/", "sers\\", "home\\")
_HOME = re.compile(
    r"(?:(?<![A-Za-z0-9_.@~*-])(?:/mnt/[a-z]|/[a-z]|/var)?/(?:home|Users)/"
    r"|(?::\\{1,4}[Uu]sers|\\wsl[\w$.]{1,10}+\\{1,4}[\w.-]{1,40}+\\{1,4}home)\\{1,4})"
    r"(?P<hide>\w(?:\.?+[\w-]){0,63}+(?:(?: \w{1,32}+){1,2}(?=\\(?![n\"])))?+)"
)
# Before `/home/`, a whole folder name such as `(shop)`, `[id]`, `c++` or `页面` shows that the path
# is relative. Chinese prose also runs straight into a path, but no slash stands before that.
_FOLDER_BEFORE = re.compile(
    r"[\w)\]}]/(?:[(\[{][\w.@()\[\]{}=-]*[)\]}]|[\w.-]*[+$#!]+|(?:[^\W\x00-\x7f]|[\d_-])+)\Z"
)
_LONGEST_FOLDER = 100
_ABSOLUTE = re.compile(r"[/\\]|\w+:[/\\]")
# How JSON and YAML may spell a character that the file's own text does not show.
_ESCAPE = re.compile(r"\\[^n\"\\]")


def mask(text: str, paths: Sequence[str] = ()) -> str:
    """`text` as every output may show it. Relative `paths` are files, never home folders."""
    masked = mask_secrets(text)
    if any(cue in masked for cue in _HOME_CUES):
        masked = _HOME.sub(partial(_without_user, paths), masked)
    # A colour code may have stood in the middle of a secret.
    return mask(harmless(masked), paths) if has_controls(masked) else masked


def mask_path(path: str) -> str:
    return mask(path, [path])


def mask_secrets(text: str) -> str:
    """`text` as it may be stored: secrets masked, paths as typed."""
    pieces, end = [], 0
    for span in secret_spans(text):
        line_ends = "\n" * text.count("\n", span.start, span.end)
        pieces += [text[end : span.start], f"[masked-{span.kind}]", line_ends]
        end = span.end
    return "".join(pieces) + text[end:] if pieces else text


def mask_value(
    value: T, encoded: str | None = None, *, secrets_only: bool = False, paths: Sequence[str] = ()
) -> T:
    """Masks each string in a JSON value. Give the text it was decoded from to save time."""
    # An escape may hide what only the decoded text shows.
    if encoded is not None and not _ESCAPE.search(encoded) and mask(encoded) == encoded:
        return value
    return cast(T, _mask_value(value, mask_secrets if secrets_only else partial(mask, paths=paths)))


def find_secrets(text: str) -> list[Secret]:
    """Where `text` holds secrets, without the secrets themselves."""
    found, line, counted = [], 1, 0
    for span in secret_spans(text):
        line += text.count("\n", counted, span.start)
        counted = span.start
        found.append(Secret(span.kind, line))
    return found


def _without_user(paths: Sequence[str], home: re.Match[str]) -> str:
    if _is_relative(home, paths):
        return home[0]
    return f"{home.string[home.start() : home.start('hide')]}[user]"


def _is_relative(match: re.Match[str], paths: Sequence[str]) -> bool:
    """Whether what looks like a home folder is only the middle of a path in the repository."""
    text, start = match.string, match.start()
    if _FOLDER_BEFORE.search(text, max(0, start - _LONGEST_FOLDER), start):
        return True
    places = ((path, path.find(match[0])) for path in paths if not _ABSOLUTE.match(path))
    return any(0 < at <= start and text.startswith(path, start - at) for path, at in places)


def _mask_value(value: Any, masked: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        return masked(value)
    if isinstance(value, list):
        return [_mask_value(item, masked) for item in value]
    if isinstance(value, dict):
        entries = ((_mask_value(k, masked), _mask_value(v, masked)) for k, v in value.items())
        return {key: _under_key(key, item) for key, item in entries}
    return value


def _under_key(key: str, value: Any) -> Any:
    """Only its key may show that a value is a password."""
    if not isinstance(value, str):
        return value
    lead = f'"{key}": "'
    entry = mask_secrets(f'{lead}{value}"')
    return entry[len(lead) :].removesuffix('"') if entry.startswith(lead) else value
