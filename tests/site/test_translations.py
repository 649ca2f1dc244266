import json
import re
from importlib.resources import files
from pathlib import Path

import worklore
from support.sites import Pages
from worklore.site.pages.session_body import SECTION_LABELS
from worklore.site.routes import SECTIONS

THEME = Path(str(files("worklore_theme")))
CHINESE = json.loads((THEME / "locales" / "zh.json").read_text("utf-8"))
ASKED_FOR = re.compile(
    r'\b(?:t|translate)\(\s*"([^"]+)"(?: if [\w.]+ else "([^"]+)")?|"[^"]*{n}[^"]*", "([^"]+)"\)'
    r"|name: (Switch.*)"
)


def test_chinese_has_exactly_the_texts_that_the_interface_uses():
    package = Path(worklore.__file__).parent
    sources = [*THEME.glob("pages/**/*.html"), THEME / "mkdocs_theme.yml"]
    sources += [*package.glob("site/**/*.py"), *package.glob("mkdocs_plugin/*.py")]
    used = {
        text
        for source in sources
        for match in ASKED_FOR.findall(source.read_text("utf-8"))
        for text in match
    }
    used |= {*SECTION_LABELS.values(), *(section.label for section in SECTIONS.values())}
    assert used - {"", None} == set(CHINESE)


def test_a_translation_keeps_its_placeholders():
    for english, chinese in CHINESE.items():
        assert set(re.findall(r"{\w+}", english)) == set(re.findall(r"{\w+}", chinese)), english


def test_pages_are_in_the_language_asked_for(project):
    project.record("s-1", next_steps=["Ship"])
    assert "下一步" in Pages(project, language="zh")["sessions/s-1/"].text
