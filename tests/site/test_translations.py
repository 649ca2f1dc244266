import json
import re
from importlib.resources import files
from pathlib import Path

import pytest

import worklore
from support.project import journal_block
from support.sentences import diagnostic_sentences
from support.sites import Pages
from worklore.site.pages.session_body import CAPTURED_LABELS, SECTION_LABELS
from worklore.site.routes import SECTIONS
from worklore.site.translation import Messages, read_locale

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
    used |= {
        *SECTION_LABELS.values(),
        *CAPTURED_LABELS.values(),
        *(section.label for section in SECTIONS.values()),
    }
    assert used - {"", None} == set(CHINESE)


def test_a_translation_keeps_its_placeholders():
    for english, chinese in CHINESE.items():
        assert set(re.findall(r"{\w+}", english)) == set(re.findall(r"{\w+}", chinese)), english


def test_pages_are_in_the_language_asked_for(project):
    project.record("s-1", next_steps=["Ship"])
    assert "下一步" in Pages(project, language="zh")["sessions/s-1/"].text


def test_a_list_is_joined_as_the_language_does(project):
    project.record("s-1", keywords=["退款", "导出"])
    assert "退款、导出" in Pages(project, language="zh")["sessions/s-1/"].text
    assert "退款, 导出" in Pages(project)["sessions/s-1/"].text


def test_chinese_has_exactly_the_sentences_of_the_diagnostics():
    """After adding or rewording one, put it in locales/zh.diagnostics.json."""
    assert set(read_locale("zh", ".diagnostics")["checks"]) == set(diagnostic_sentences())


def test_each_sentence_finds_its_own_translation_and_keeps_its_values():
    messages = Messages("zh")
    for english, chinese in read_locale("zh", ".diagnostics")["checks"].items():
        values = [f"v{number}" for number in range(english.count("{}"))]
        sentence = english
        for value in values:
            sentence = sentence.replace("{}", value, 1)
        expected = chinese.format(*values)
        assert all(value in expected for value in values), english
        assert messages.translate(f"{sentence} Add it.") == f"{expected}请补上。"


@pytest.mark.parametrize(
    ("message", "chinese"),
    [
        ("Nobody knows this. Add it.", "Nobody knows this. 请补上。"),
        ('`a` does not say "Add it. Now {0}". Add it.', "`a` 中没有“Add it. Now {0}”。请补上。"),
        ("No source has the id `nothing`.", "没有 ID 为 `nothing` 的来源。"),
    ],
)
def test_what_is_unknown_or_quoted_stays_as_written(message, chinese):
    assert Messages("zh").translate(message) == chinese
    assert Messages("en").translate(message) == message


def test_real_diagnostics_leave_no_english(project):
    project.write("worklore.toml", "language = zh")
    project.write("workspace/ana/sessions/s-1.md", '---\n{"id": "s-1" "title": 1}\n---\n')
    project.write("workspace/ana/sessions/s-2.md", "---\ntitle: A: B\n---\n")
    project.record("s-3", title=3, created_at="昨天", changes=1, schema_version="一")
    project.write("workspace/ana/other.md", "[链接](missing.md)")
    project.write("sources/gbk.md", "退款".encode("gbk"))
    project.write("tasks/a/task.json", "{")
    project.write("tasks/b/task.json", "{}")
    project.page("rule-a", "退款需要三十天。\n\n七天 [src: none]。")

    found = project.check()
    assert len(found) > 10
    for diagnostic in found:
        translated = Messages("zh").translate(diagnostic.message)
        assert not re.search(r"[a-z]+ [a-z]+", re.sub("`.*?`", "", translated)), translated
    assert "错误[not-utf8] .worklore/sources/gbk.md:1此文件不是 UTF-8 编码。" in (
        Pages(project, language="zh")["health/"].text
    )


def test_statuses_alerts_and_neighbours_are_in_chinese(project):
    project.journal(journal_block(1, "甲", date="2026-03-01"))
    project.record("s-1", "> [!WARNING]\n> 甲\n\n> [!NOTE] Note well\n> 乙", status="blocked")
    project.task("03-01-a", status="in_progress")
    project.task("03-01-b", status="waiting for Bo")
    pages = Pages(project, language="zh")

    for expected in ("状态受阻", "警告 甲", "Note well 乙", "上一次会话"):
        assert expected in pages["sessions/s-1/"].text
    assert "已完成" in pages["developers/ana/journal-1/"].text
    for url in ("", "tasks/"):
        assert "in_progress" not in pages[url].text
        assert "waiting for Bo" in pages[url].text
