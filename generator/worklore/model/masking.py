"""Masks secrets, home-folder names and control characters, in all text as it is read.

Masking never changes the number of lines, so line numbers stay true.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar, cast

from worklore.model.control_characters import harmless, has_controls

T = TypeVar("T")


class Secret(NamedTuple):
    kind: str
    line: int


class _Rule(NamedTuple):
    """`pattern` runs only on text that holds one of `hints`. Its group `hide` is masked."""

    kind: str
    hints: tuple[str, ...]
    pattern: re.Pattern[str]


def _rule(kind: str, hints: str, pattern: str) -> _Rule:
    return _Rule(kind, tuple(hints.split("|")), re.compile(pattern))


def _token(kind: str, hints: str, pattern: str) -> _Rule:
    return _rule(kind, hints, f"(?P<hide>{pattern})")


# Markdown may write `\_`, and JSON doubles that backslash. The page would show the secret whole.
_UNDERSCORE = r"\\{0,2}_"
_URL_SAFE = rf"(?:[A-Za-z0-9-]|{_UNDERSCORE})"
# Between the lines of a key: line ends, real or escaped, and the marks of a quotation.
_GAP = r"(?:[\s>]|\\{1,2}[nr])"
_KEY_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\\"]{1,200}+"
_KEY_LINE = rf"{_GAP}++(?:[A-Za-z0-9+/=]{{16,}}+|{_KEY_HEADER})"
_KEY_END = rf"(?:{_GAP}*+[A-Za-z0-9+/=]++){{0,2}}+{_GAP}*+-----END[A-Z ]{{1,40}}-----"
_SECRET_RULES = (
    _token(
        "private-key",
        "PRIVATE KEY",
        rf"-----BEGIN[A-Z ]{{1,20}}PRIVATE KEY(?: BLOCK)?-----(?:{_KEY_LINE})++(?:{_KEY_END})?",
    ),
    _token("aws-key", "AKIA|ASIA", r"A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])"),
    _rule(
        "aws-secret",
        "ecret_access_key|ECRET_ACCESS_KEY|ecretAccessKey",
        r"(?i:secret_?access_?key)[\\\"'` ]{0,4}[=:][\\\"'` ]{0,4}(?P<hide>[A-Za-z0-9/+]{40})",
    ),
    _token(
        "github-token",
        "ghp_|gho_|ghu_|ghs_|ghr_|github_pat_|\\_",
        rf"gh[pousr]{_UNDERSCORE}[A-Za-z0-9]{{30,}}"
        rf"|github{_UNDERSCORE}pat{_UNDERSCORE}{_URL_SAFE}{{40,}}+",
    ),
    _token("gitlab-token", "glpat-", rf"glpat-{_URL_SAFE}{{20,}}+"),
    _token(
        "api-key",
        "sk-",
        rf"sk-(?:(?:ant|proj|svcacct|admin|or-v1)-{_URL_SAFE}{{20,}}+|[A-Za-z0-9]{{32,}})",
    ),
    _token("stripe-key", "k_live_|\\_", rf"[sr]k{_UNDERSCORE}live{_UNDERSCORE}[A-Za-z0-9]{{20,}}"),
    _token("slack-token", "xox", r"xox[abeprs]-[0-9]+-[A-Za-z0-9-]{10,}"),
    _rule("slack-webhook", "hooks.slack", r"hooks\.slack\.com/services/(?P<hide>[\w/]{30,})"),
    _token("google-key", "AIza", rf"AIza{_URL_SAFE}{{35}}"),
    _token("aliyun-key", "LTAI", r"LTAI[A-Za-z0-9]{12,24}(?![A-Za-z0-9])"),
    _token("npm-token", "npm_|\\_", rf"npm{_UNDERSCORE}[A-Za-z0-9]{{36,}}"),
    _token("pypi-token", "pypi-AgE", rf"pypi-AgE{_URL_SAFE}{{40,}}+"),
    _token("huggingface-token", "hf_|\\_", rf"hf{_UNDERSCORE}[A-Za-z0-9]{{34,}}"),
    _token("jwt", ".eyJ", rf"eyJ[\w\\-]{{8,400}}+\.eyJ{_URL_SAFE}{{8,}}+\.{_URL_SAFE}{{16,}}+"),
    # A digit after a lower-case letter tells a real token from YOUR_TOKEN_HERE.
    _rule(
        "bearer-token",
        "Bearer ",
        r"Bearer (?=[\w.+/-]{0,60}[a-z][0-9])(?P<hide>[A-Za-z0-9_.+/=-]{31,}[A-Za-z0-9=])",
    ),
    _rule(
        "url-password",
        "://",
        r"://(?P<user>[^\s/:@\"<>]{0,100}+):(?!(?P=user)@|\d{1,5}[?#,，。；、])"
        r"(?P<hide>[^\s/@\"<>$*{\[%][^\s/@\"<>]{3,200}+)@(?=[\w\[])",
    ),
)
SECRET_KINDS = tuple(rule.kind for rule in _SECRET_RULES)
_HOME_RULE = _rule(
    "user",
    "home/|Users/|Users\\|users\\|home\\",
    r"(?:(?<![A-Za-z0-9_.@~*-])(?:/mnt/[a-z]|/[a-z]|/var)?/(?:home|Users)/"
    r"|(?::\\{1,4}[Uu]sers|\\wsl[\w$.]{1,10}+\\{1,4}[\w.-]{1,40}+\\{1,4}home)\\{1,4})"
    r"(?P<hide>\w(?:\.?+[\w-]){0,63}+(?:(?: \w{1,32}+){1,2}(?=\\(?![n\"])))?+)",
)
_RULES = (*_SECRET_RULES, _HOME_RULE)
# Before `/home/`, a whole folder name such as `(shop)`, `[id]`, `c++` or `页面` shows that the path
# is relative. Chinese prose also runs straight into a path, but no slash stands before that.
_FOLDER_BEFORE = re.compile(
    r"[\w)\]}]/(?:[(\[{][\w.@()\[\]{}=-]*[)\]}]|[\w.-]*[+$#!]+|(?:[^\W\x00-\x7f]|[\d_-])+)\Z"
)
_LONGEST_FOLDER = 100
_ABSOLUTE = re.compile(r"[/\\]|\w+:[/\\]")
# How JSON and YAML may spell a character that the file's own text does not show.
_ESCAPE = re.compile(r"\\[^n\"\\]")
# Each hint with a capital or backslash of its own, if it has one: one character is found quickest.
_HINTS = {
    (min(re.findall(r"[A-Z\\]", hint), default=""), hint) for rule in _RULES for hint in rule.hints
}
_EXAMPLE_PASSWORD = re.compile(
    r"(?i)(?:my|your)?[_-]?(?:pass(?:w(?:or)?d)?|secret|token)|x+|\.+|redacted|masked|changeme"
)
# `task-…` holds `sk-…`. An escape such as `\n`, `%20` or a colour code is not part of a word.
_INSIDE_WORD = re.compile(
    r"(?<=[A-Za-z0-9])(?<!\\[nrt])(?<!\\u....)(?<!%[0-9A-F]{2})(?<![\d\[]m)[A-Za-z]"
)


def mask(text: str, paths: Sequence[str] = ()) -> str:
    """`text` as every output may show it. Relative `paths` are files, never home folders."""
    masked = _mask(text, _hinted(text, _RULES), paths)
    # A colour code may have stood in the middle of a secret.
    return mask(harmless(masked), paths) if has_controls(masked) else masked


def mask_path(path: str) -> str:
    return mask(path, [path])


def mask_secrets(text: str) -> str:
    """`text` as it may be stored: secrets masked, paths as typed."""
    return _mask(text, _hinted(text, _SECRET_RULES))


def mask_value(
    value: T, encoded: str | None = None, *, secrets_only: bool = False, paths: Sequence[str] = ()
) -> T:
    """Masks each string in a JSON value. Give the text it was decoded from to save time."""
    if encoded is not None and not _ESCAPE.search(encoded) and not has_controls(encoded):
        hinted = _hinted(encoded, _RULES)
        if not any("\\" in encoded or rule.pattern.search(encoded) for rule in hinted):
            return value
    return cast(T, _mask_value(value, mask_secrets if secrets_only else partial(mask, paths=paths)))


def find_secrets(text: str) -> list[Secret]:
    """Where `text` holds secrets, without the secrets themselves."""
    found: list[Secret] = []
    for rule in _hinted(text, _SECRET_RULES):
        line, counted, earlier = 1, 0, len(found)
        for match in _matches(text, rule):
            line += text.count("\n", counted, match.start("hide"))
            counted = match.start("hide")
            found.append(Secret(rule.kind, line))
        if len(found) > earlier:
            text = _mask(text, [rule])  # A later rule must not count the same secret again.
    return sorted(found, key=lambda secret: secret.line)


def _hinted(text: str, rules: Sequence[_Rule]) -> list[_Rule]:
    hints = _hints_in(text)
    return [rule for rule in rules if not hints.isdisjoint(rule.hints)] if hints else []


# A file is searched for secrets, masked, and masked again as JSON, one after the other.
@lru_cache(maxsize=4)
def _hints_in(text: str) -> frozenset[str]:
    return frozenset([hint for rare, hint in _HINTS if rare in text and hint in text])


def _matches(text: str, rule: _Rule) -> Iterator[re.Match[str]]:
    for match in rule.pattern.finditer(text):
        if rule.kind == "url-password" and _EXAMPLE_PASSWORD.fullmatch(match["hide"]):
            continue
        if not _INSIDE_WORD.match(text, match.start()):
            yield match


def _mask(text: str, rules: Sequence[_Rule], paths: Sequence[str] = ()) -> str:
    for rule in rules:
        label = "[user]" if rule is _HOME_RULE else f"[masked-{rule.kind}]"
        pieces, end = [], 0
        for match in _matches(text, rule):
            if rule is _HOME_RULE and _is_relative(match, paths):
                continue
            pieces += [text[end : match.start("hide")], label, "\n" * match["hide"].count("\n")]
            end = match.end("hide")
        if pieces:
            text = "".join(pieces) + text[end:]
    return text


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
        return {_mask_value(key, masked): _mask_value(item, masked) for key, item in value.items()}
    return value
