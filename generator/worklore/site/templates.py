"""The theme's page templates, in one interface language."""

import json
import re
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from worklore.model import urls
from worklore.model.ids import safe_name
from worklore.model.settings import Language
from worklore.model.text import shorten
from worklore.site.quick_jinja import QuickEnvironment
from worklore.site.translation import Messages, Vocabulary, read_locale

# Stands for the way up to the site's root, so that one piece of HTML suits pages at any depth.
ROOT = "\0"

_FIXED_TEXT = re.compile(r'(?<![\w.])t\("([^"]*)"\)')


class Templates:
    """The page templates of one language.

    Every template has `t`, `count`, `urls`, `root`, and macros as `p` and `h`.
    """

    def __init__(self, language: Language) -> None:
        self._translations: dict[str, str] = read_locale(language)
        self.vocabulary = Vocabulary(language)
        self._environment = QuickEnvironment(
            loader=jinja2.FunctionLoader(self._source),
            autoescape=True,
            auto_reload=False,
            optimized=False,
            trim_blocks=True,
            lstrip_blocks=True,
            undefined=jinja2.StrictUndefined,
        )
        self._globals: dict[str, Any] = {"t": self.translate, "count": self.count, "urls": urls}
        self._environment.globals = self._globals
        self._environment.filters.update(
            shorten=shorten,
            safe_name=safe_name,
            named=self.vocabulary.name,
            translated=Messages(language).translate,
        )
        self._globals["p"] = self._environment.get_template("parts.html").module
        self._globals["h"] = self._environment.get_template("history_parts.html").module
        self._template = cache(self._environment.get_template)

    def translate(self, english: str, **values: object) -> str:
        text = self._translations.get(english, english)
        return text.format(**values) if values else text

    def count(self, number: int, one: str, many: str) -> str:
        """For example `count(3, "{n} task", "{n} tasks")`. Translations are keyed by `many`."""
        text = self._translations.get(many) or (one if number == 1 else many)
        return text.format(n=f"{number:,}")

    def render(self, name: str, /, **values: Any) -> Markup:
        template = self._template(name)
        context = template.new_context({**self._globals, **values}, shared=True)
        return Markup("".join(template.root_render_func(context)))

    def _source(self, name: str) -> str:
        """What is the same on every page is filled in before the template is compiled."""
        source = (files("worklore_theme") / "pages" / name).read_text("utf-8")
        source = _FIXED_TEXT.sub(lambda call: json.dumps(self.translate(call[1])), source)
        return source.replace("{{ root }}", ROOT)


@cache
def templates_for(language: Language) -> Templates:
    return Templates(language)
