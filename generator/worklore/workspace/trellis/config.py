"""The settings in Trellis's `config.yaml` that say how sessions are recorded."""

import re
from typing import NamedTuple

from worklore.diagnostics import InvalidFileError
from worklore.repo.files import read_text
from worklore.repo.root import Root

CONFIG_NAME = "config.yaml"

# Trellis reads this file by lines, so a working one need not be valid YAML: an unquoted
# `session_commit_message: chore: notes` is common.
_SETTING = re.compile(r"^(\w++)[ \t]*+:(.*)", re.MULTILINE)
_QUOTED = re.compile(r"""(["'])(.*?)\1[ \t]*+(?:#.*)?""")
_COMMENT = re.compile(r"(?:^|[ \t])#.*")
_SWITCH = dict.fromkeys(("true", "yes", "1", "on"), True) | dict.fromkeys(
    ("false", "no", "0", "off"), False
)


class TrellisConfig(NamedTuple):
    auto_commit: bool = True
    commit_message: str | None = None
    max_journal_lines: int = 2000
    default_package: str | None = None
    warnings: tuple[str, ...] = ()


def read_trellis_config(root: Root) -> TrellisConfig:
    """Never fails: a flaw in this file must not cost anyone a session."""
    file = root.path / CONFIG_NAME
    if not file.exists() or not root.holds(file):
        return TrellisConfig()
    path = root.relative(file)
    try:
        text = read_text(file, path)
    except InvalidFileError as error:
        # It may be the file that turns commits off.
        line, said = error.diagnostics[0].line, error.diagnostics[0].message
        warning = f"{path}:{line}: {said} Until then its settings are off, commits included."
        return TrellisConfig(auto_commit=False, warnings=(warning,))
    settings = {match[1]: match for match in _SETTING.finditer(text)}
    values = {key: _scalar(match[2]) for key, match in settings.items()}
    warnings = []

    def checked(key: str, pattern: str, wanted: str, default: str) -> str:
        value = values.get(key, "").lower() or default
        if re.fullmatch(pattern, value):
            return value
        line = text.count("\n", 0, settings[key].start()) + 1
        warnings.append(f"{path}:{line}: `{key}` should be {wanted}, so it is taken as {default}.")
        return default

    switch = checked("session_auto_commit", "|".join(_SWITCH), "true or false", "true")
    lines = checked("max_journal_lines", r"[1-9][0-9]{0,8}", "a positive whole number", "2000")
    return TrellisConfig(
        auto_commit=_SWITCH[switch],
        commit_message=values.get("session_commit_message") or None,
        max_journal_lines=int(lines),
        default_package=values.get("default_package") or None,
        warnings=tuple(warnings),
    )


def with_settings_from(source: str, text: str) -> str:
    """`text`, with each top-level setting that has a value in `source` as it is there."""
    lines = {match[1]: match[0] for match in _SETTING.finditer(source) if _scalar(match[2])}
    replaced = _SETTING.sub(lambda match: lines.pop(match[1], match[0]), text)
    return "\n".join([replaced.rstrip("\n"), *lines.values(), ""])


def _scalar(text: str) -> str:
    quoted = _QUOTED.fullmatch(text.strip())
    return (quoted[2] if quoted else _COMMENT.sub("", text)).strip()
