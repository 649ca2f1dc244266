"""Splitting journals into blocks, and reading a block. All journals here are made up."""

import pytest

from support.project import journal_block
from worklore.model.text import Part
from worklore.workspace.trellis.journal_block import read_block
from worklore.workspace.trellis.journal_splitting import open_fence, session_heading, split_journal


def titles(text):
    return [session_heading(span.text.split("\n")[0]).title for span in split_journal(text).blocks]


def read(body, heading="## Session 1: Work"):
    return read_block(Part("journal-1.md", 1, f"{heading}\n\n{body}", "file"))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("## Session 7A: Fix: login", ("7A", None, "Fix: login")),
        ("## Session 4 — x", ("4", None, "x")),
        ("## Session 4 - x", ("4", None, "x")),
        ("## Session 5 (continued): x", ("5", None, "x")),
        ("## Session: 2026-04-01 — x", ("", "2026-04-01", "x")),
        ("## 2026-06-10: x", ("", "2026-06-10", "x")),
        ("## 会话 3：修复登录", ("3", None, "修复登录")),
        ("## 会话3: 修复", ("3", None, "修复")),
        ("## Session 9", ("9", None, "Session 9")),
        ("## Session Summary", None),
        ("## Session 2 retrospective", None),
        ("### Session 2: x", None),
        ("# Session 2: x", None),
    ],
)
def test_heading_forms(line, expected):
    assert session_heading(line) == expected


@pytest.mark.parametrize("opener", ["```", "```sh", "~~~"])
@pytest.mark.parametrize("later", ["None.", "```\nls\n```", "```sh\nls\n```", "```\nls", "~~~\nls"])
def test_a_fence_left_open_hides_no_later_session(opener, later):
    text = (
        journal_block(1, "One", summary=f"{opener}\nmake")
        + journal_block(2, "Two")
        + journal_block(3, "Three", summary=later)
    )
    assert titles(text) == ["One", "Two", "Three"]


@pytest.mark.parametrize(
    "quoted",
    [
        "## Session 9: Quoted",
        "It printed:\n## Session 9: Quoted\n\n**Date**: 2026-01-01",
        journal_block(8, "Quoted") + journal_block(9, "Quoted"),
    ],
)
def test_a_closed_fence_may_quote_a_heading(quoted):
    text = journal_block(1, "One", summary=f"```md\n{quoted}\n```") + journal_block(2, "Two")
    assert titles(text) == ["One", "Two"]


def test_every_fence_left_open():
    assert len(titles("```py\n## Session 1: x\n" * 3000)) == 3000


def test_open_fence():
    assert open_fence("````md\n```\ntext") == "````"
    assert open_fence("```\ntext\n```") is None


def test_appending_leaves_a_block_the_same():
    first = journal_block(1, "One")
    appended = split_journal(f"{first}\n\n---\n\n{journal_block(2, 'Two')}")
    assert appended.blocks[0] == split_journal(first).blocks[0]


@pytest.mark.parametrize(
    ("opening", "prose"),
    [
        ("# Journal - ana (Part 1)\n\n> Started: 2026-03-01\n\n---\n", None),
        ("# Ana\n", None),
        ("# Journal - ana\n\nAsk Bo for access.\n\n---\n", "Ask Bo for access."),
        ("# Journal - ana\n# Deploy keys\nAsk Bo.\n", "# Deploy keys\nAsk Bo."),
    ],
)
def test_prose_before_the_first_block(opening, prose):
    found = split_journal(opening + journal_block(1, "One")).prose
    assert (found and found.text) == prose


def test_chinese_labels():
    block = read(
        "**日期**：2026年3月2日\n**任务：** 登录\n**分支**: `dev`\n\n### 摘要\n\n修好了。\n\n"
        "### 主要改动\n\n- 甲\n\n### Git 提交\n\n- `a1b2c3d` 修复\n\n### 测试：\n\n- 乙\n\n"
        "### 状态\n\n[OK] **已完成**\n\n### 下一步\n\n1. 丙"
    )
    assert (block.date, block.summary, block.status) == ("2026-03-02", "修好了。", "已完成")
    assert (block.fields["task"], block.fields["branch"]) == ("登录", "dev")
    assert block.commits == [("a1b2c3d", "修复")]
    assert [block.items(r) for r in ("changes", "tests", "next_steps")] == [["甲"], ["乙"], ["丙"]]


def test_placeholders_and_the_retry_key_are_left_out():
    block = read(
        "<!-- trellis-session: v=2 fp=0a1b -->\n### Summary\n\n(Add summary)\n\n"
        "### Main Changes\n\n(Add details)\n\n### Git Commits\n\n(No commits - planning session)\n"
        "\n### Testing\n\n- [OK] (Add test results)\n\n### Next Steps\n\n- None - task complete"
    )
    assert [part.text for part in block.parts] == ["Work"]


def test_custom_and_repeated_sections_keep_their_order_and_lines():
    block = read("### Testing\n\n- a\n\n### Risks\n\nDisk.\n\n### Testing\n\n- b")
    assert [(part.line, part.text) for part in block.parts[1:]] == [
        (5, "- a"),
        (7, "### Risks\n\nDisk."),
        (13, "- b"),
    ]
    assert block.items("tests") == ["a", "b"]


def test_headings_inside_a_summary_end_it_but_are_kept():
    block = read("### Summary\n\nShort.\n\n## Session Summary\n\nLong.")
    assert block.summary == "Short."
    assert block.parts[1].text.endswith("Long.")


def test_only_hashes_are_commits():
    cells = ["`pending`", "`HEAD~1`", "`0123456`", "1234e56", "`aaaaaaa`, `bbbbbbb`"]
    rows = "\n".join(f"| {cell} | (see git log) |" for cell in cells)
    block = read(f"### Git Commits\n\n| Hash | Message |\n|---|---|\n{rows}")
    assert [hash_ for hash_, _ in block.commits] == ["0123456", "1234e56", "aaaaaaa", "bbbbbbb"]
    assert [part.text for part in block.parts if part.role == "commit"] == ["pending", "HEAD~1"]


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("[OK] **Completed**", "Completed"),
        ("# **In Progress**", "In Progress"),
        ("待验收", "待验收"),
    ],
)
def test_status_is_kept_as_text(line, status):
    assert read(f"### Status\n\n{line}").status == status


def test_a_date_field_wins_over_the_heading_unless_it_is_no_date():
    assert read("**Date**: 2026-03-05", "## 2026-06-10: x").date == "2026-03-05"
    assert read("**Date**: 2026-13-45", "## 2026-06-10: x").date == "2026-06-10"
