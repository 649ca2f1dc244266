"""The theme's page templates, in one interface language."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from worklore.model import urls
from worklore.model.settings import Language
from worklore.model.text import shorten

# Stands for the way up to the site's root, so that one piece of HTML suits pages at any depth.
ROOT = "\0"


class Templates:
    def __init__(self, language: Language) -> None:
        self.language = language
        self._translations: dict[str, str] = {}
        if language != "en":
            locale = files("worklore_theme") / "locales" / f"{language}.json"
            self._translations = json.loads(locale.read_text("utf-8"))
        self._environment = jinja2.Environment(
            loader=jinja2.PackageLoader("worklore_theme", "pages"),
            autoescape=True,
            auto_reload=False,
            trim_blocks=True,
            lstrip_blocks=True,
            undefined=jinja2.StrictUndefined,
        )
        self._environment.globals = {
            "t": self.translate,
            "count": self.count,
            "root": Markup(ROOT),
            "urls": urls,
        }
        self._environment.filters["shorten"] = shorten

    def translate(self, english: str, **values: object) -> str:
        text = self._translations.get(english, english)
        return text.format(**values) if values else text

    def count(self, number: int, one: str, many: str) -> str:
        """For example `count(3, "{n} task", "{n} tasks")`. Translations are keyed by `many`."""
        text = self._translations.get(many) or (one if number == 1 else many)
        return text.format(n=f"{number:,}")

    def render(self, name: str, /, **values: Any) -> Markup:
        return Markup(self._environment.get_template(name).render(values))


@cache
def templates_for(language: Language) -> Templates:
    return Templates(language)
