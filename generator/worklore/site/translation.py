"""Translates English that no template holds: stored words such as statuses, and diagnostics."""

import json
import re
from functools import cached_property
from importlib.resources import files
from typing import Any

from worklore.model.settings import Language

_ALERT_TITLE = re.compile(r'(?<=<p class="markdown-alert-title">)\w+(?=</p>)')
_SENTENCE = re.compile(r"(?>`[^`]*`|.)+?(?:\.\s+(?=[A-Z`])|\Z)", re.DOTALL)
# A value in backticks or quotation marks is somebody's own text. Any other stays in its sentence.
_VALUES = {
    "`{}`": "`(?P<kept{}>[^`]*)`",
    '"{}"': '"(?P<kept{}>.*?)"',
    "{}": r"(?P<phrase{}>(?>`[^`]*`|(?!\. [A-Z`]).)*?)",
}
_VALUE = re.compile(f"({'|'.join(map(re.escape, _VALUES))})")


def read_locale(language: Language, suffix: str = "") -> dict[str, Any]:
    """One of the theme's files of translations. English has none."""
    if language == "en":
        return {}
    file = files("worklore_theme") / "locales" / f"{language}{suffix}.json"
    return dict(json.loads(file.read_text("utf-8")))


class Vocabulary:
    """The names of statuses, severities and the like. An unknown word is not translated."""

    def __init__(self, language: Language) -> None:
        self._groups: dict[str, dict[str, str]] = read_locale(language, ".words")

    def name(self, word: str, group: str) -> str:
        names = self._groups.get(group, {})
        return names.get(re.sub("[_-]", " ", word.lower()), word.replace("_", " "))

    def with_alert_titles(self, html: str) -> str:
        if not self._groups:
            return html
        return _ALERT_TITLE.sub(lambda title: self.name(title[0], "alert"), html)


class Messages:
    """Translates a diagnostic's finished message, sentence by sentence.

    Checks write English, which the CLI prints and agents read. Each known sentence, with `{}`
    where a value goes, is matched against that, so a check needs no knowledge of languages.
    """

    def __init__(self, language: Language) -> None:
        self._language = language

    def translate(self, message: str) -> str:
        pieces, position = [], 0
        while self._patterns and position < len(message):
            text, position = self._next_sentence(message, position)
            pieces.append(text)
        return "".join(pieces) or message

    def _next_sentence(self, message: str, position: int) -> tuple[str, int]:
        for english, pattern, translation in self._patterns:
            if english.endswith(".") and (match := pattern.match(message, position)):
                return self._fill(translation, match), match.end()
        unknown = _SENTENCE.match(message, position)
        assert unknown
        return unknown[0], unknown.end()

    def _phrase(self, text: str) -> str:
        """A value may be a known phrase itself, such as a parser's complaint."""
        for _, pattern, translation in self._patterns:
            if match := pattern.fullmatch(text):
                return self._fill(translation, match)
        return text

    def _fill(self, translation: str, match: re.Match[str]) -> str:
        values = (
            value if name.startswith("kept") else self._phrase(value)
            for name, value in match.groupdict().items()
        )
        return translation.format(*values)

    @cached_property
    def _patterns(self) -> list[tuple[str, re.Pattern[str], str]]:
        """The longest first, since a short one may fit the start of a longer sentence."""
        groups = read_locale(self._language, ".diagnostics").values()
        known = [each for group in groups for each in group.items()]
        known.sort(key=lambda each: -len(each[0]))
        return [(english, _pattern(english), translation) for english, translation in known]


def _pattern(english: str) -> re.Pattern[str]:
    pieces = (
        _VALUES[piece].format(index) if index % 2 else re.escape(piece)
        for index, piece in enumerate(_VALUE.split(english))
    )
    return re.compile(rf"{''.join(pieces)}(?:\s+|\Z)", re.DOTALL)
