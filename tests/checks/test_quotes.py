import json

import pytest

from support.project import journal_block
from worklore.checks.quotes import find_quote, why_not_found


def quoted(project, text, quote):
    project.write("sources/a.txt", text)
    passage = find_quote(project.read().sources["a"], quote)
    return passage and (passage.line, passage.part.text[passage.start : passage.end])


@pytest.mark.parametrize(
    ("text", "quote", "found"),
    [
        ("One\r\nwithin\r\n  30\u00a0days.", "within 30 days", (2, "within\n  30\u00a0days")),
        ("超过 48 小时\n未取", "48小时未取", (1, "48 小时\n未取")),
        ('He said "a|b".', 'said \\"a\\|b\\"', (1, 'said "a|b"')),
        ("Not 130 days,\nbut 30 days", "30 days", (2, "30 days")),
        ("Ports 80,443x or 1,2,3", "2", (1, "2")),
        ("It is 30. Then 5", "is 30", (1, "is 30")),
        ("filler\n" * 500 + " " * 999 + "a b", "a b", (501, "a b")),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_quote_is_found_white_space_aside(project, text, quote, found):
    assert quoted(project, text, quote) == found


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("within 60 days", "within 30 days"),
        ("within 130 days", "30 days"),
        ("within 300 days", "within 30"),
        ("within 2.5 days", "5 days"),
        ("up to 30,000 rows", "up to 30"),
        ("up to 1,500 rows", "500 rows"),
        ("Within", "within"),
        ("Words", " "),
    ],
)
def test_other_words_and_parts_of_numbers_are_no_quote(project, text, quote):
    assert quoted(project, text, quote) is None


def source_with(project, text, suffix):
    project.write(f"sources/a.{suffix}", text)
    return project.read().sources["a"]


@pytest.mark.parametrize("suffix", ["md", "txt"])
@pytest.mark.parametrize(
    ("text", "quote", "really"),
    [
        ("It is unsafe to deploy.", "safe to deploy", "unsafe to deploy"),
        ("Use non-blocking reads.", "blocking reads", "non-blocking reads"),
        ("You can't retry.", "You can", "You can't"),
        ("Set max_retries to 3.", "retries to 3", "max_retries to 3"),
        ("Written in C++ only.", "Written in C", "Written in C++"),
        ("Store at -5 degrees.", "5 degrees", "-5 degrees"),
        ("Store at \u22125 degrees.", "5 degrees", "-5 degrees"),
        ("Store at minus 5 degrees.", "5 degrees", "minus 5 degrees"),
        ("It takes <5 ms.", "5 ms", "<5 ms"),
        ("The limit is 500k rows.", "is 500", "is 500k"),
        ("The limit is 5 million rows.", "is 5", "is 5 million"),
        ("The limit is 10 000 rows.", "is 10", "is 10 000"),
        ("The limit is 10⁶ rows.", "is 10", "is 10⁶"),
        ("The limit is 10^6 rows.", "is 10", "is 10^6"),
        ("The fee is 50% of it.", "is 50", "is 50%"),
        ("Wait 2,5 days.", "5 days", "2,5 days"),
        ("Wait .5 days.", "5 days", ".5 days"),
        ("Wait 1/2 hour.", "2 hour", "1/2 hour"),
        ("Wait 3–5 days.", "5 days", "3–5 days"),
        ("Wait twenty five days.", "five days", "twenty five days"),
        ("Wait two hundred and ten days.", "ten days", "two hundred and ten days"),
        ("退款需要十三天。", "三天", "十三天"),
        ("退款需要二十一天。", "一天", "二十一天"),
        ("退款需要三天半。", "需要三天", "需要三天半"),
        ("上限为500万元。", "上限为500", "上限为500万"),
        ("温度为零下5度。", "5度", "零下5度"),
        ("费率是百分之五。", "五。", "百分之五。"),
        ("注意,上限为30,000元", "上限为30", "上限为30,000"),
        ("It is not safe to deploy.", "safe to deploy", "not safe to deploy"),
        ("It is no longer\nsupported.", "supported", "no longer supported"),
        ("It isn’t currently supported.", "supported", "isn't currently supported"),
        ("Never deploy on Fridays.", "deploy on Fridays", "Never deploy on Fridays"),
        ("Keys must not be logged.", "be logged", "not be logged"),
        ("Keys must not be logged.", "Keys must", "Keys must not"),
        ("It is not very safe.", "safe", "not very safe"),
        ("It is not at all safe.", "safe", "not at all safe"),
        ("It is not safe to deploy.", "deploy", "not safe to deploy"),
        ("There is no need to restart.", "restart", "no need to restart"),
        ("Nobody may deploy.", "may deploy", "Nobody may deploy"),
        ("It isnt being used.", "used", "isnt being used"),
        ("You must not, in any case, deploy.", "deploy", "not, in any case, deploy"),
        ("Stop if (!ready) holds.", "ready", "!ready"),
        ("It takes < 5 ms.", "5 ms", "< 5 ms"),
        ("It takes half an hour.", "an hour", "half an hour"),
        ("It takes 1 1/2 days.", "takes 1", "takes 1 1/2"),
        ("It holds 5 × 10^6 rows.", "holds 5", "holds 5 × 10^6"),
        ("The fee is 5 percent.", "is 5", "is 5 percent"),
        ("The fee is 1,00,000.", "is 1", "is 1,00,000"),
        ("需要三到五天。", "五天", "三到五天"),
        ("不推荐使用缓存。", "使用缓存", "不推荐使用缓存"),
        ("失败后不会自动重试。", "重试", "不会自动重试"),
        ("本店不允许退款。", "允许退款", "不允许退款"),
        ("这样不够安全。", "安全", "不够安全"),
        ("失敗後不會重試。", "重試", "不會重試"),
        ("本店不再支持 Windows。", "Windows", "不再支持 Windows"),
        ("周五禁止部署。", "部署", "禁止部署"),
        ("周五部署不了。", "周五部署", "周五部署不了"),
    ],
)
def test_a_cut_word_quantity_or_negation_is_refused_with_what_the_source_has(
    project, text, quote, really, suffix
):
    source = source_with(project, text, suffix)
    assert find_quote(source, quote) is None
    assert why_not_found(source, quote) == f'It has "{really}".'


@pytest.mark.parametrize(
    ("text", "quote", "reason"),
    [
        ("It is **un**safe.", "safe", '"unsafe"'),
        ("It is *not* **safe** now.", "**safe** now", '"not safe now"'),
        ("> It is not\n> safe.", "safe", '"not safe"'),
        ("本店**不**允许退款。", "允许退款", '"不允许退款"'),
        ("At most 10<sup>6</sup> rows.", "most 10", "<sup>6"),
        ("Close ~~within 30 days~~ within 60.", "within 30 days", "struck through"),
        ("Close ~~within **30** days~~.", "**30** days", "struck through"),
        ("Close ~within 30 days~.", "30 days", "struck through"),
        ("Close <del>within 30 days</del>.", "30 days", "struck through"),
        ("Close <!-- within 30 days --> never.", "within 30 days", "in a comment"),
        ("<!--\n\n- within 30 days\n\n-->", "within 30 days", "in a comment"),
        ("Text\n\n[//]: # (within 30 days)", "within 30 days", "in a comment"),
        ("| a | b |\n|-|-|\n| 1 | 5 |", "15", ""),
        ("It is now here.", "nowhere", ""),
        ("- 5 degrees", "-5 degrees", ""),
    ],
)
def test_markup_hides_no_change_of_meaning(project, text, quote, reason):
    source = source_with(project, text, "md")
    assert find_quote(source, quote) is None
    assert reason in why_not_found(source, quote)


def test_a_records_json_does_not_vouch_for_what_its_field_refuses(project):
    project.record("s-1", summary="It is not\nsafe, ~~really fine~~.")
    source = project.read().sources["s-1"]
    assert [find_quote(source, quote) for quote in ("safe", "really fine")] == [None, None]
    project.record("s-2", summary="a\r\rb\r\rc d")
    assert find_quote(project.read().sources["s-2"], "c d").start == 6
    assert find_quote(source, '"developer": "ana"').line == 5


@pytest.mark.parametrize(
    ("text", "quote", "written"),
    [
        ("Within **30 days** of it.", "Within 30 days of", "Within **30 days** of"),
        ("Within **30 days** of it.", "Within **30 days**", "Within **30 days**"),
        ("Within **30 days** of it.", "days** of", "days** of"),
        ("See [it](http://a.example/the) then.", "it then", "it](http://a.example/the) then"),
        ("See [it](http://a.example/the).", "a.example/the", "a.example/the"),
        ("> Close within\n> 30 days.", "within 30 days", "within\n> 30 days"),
        ("1. 1 day\n2. 2 days", "1 day", "1 day"),
        ("1. Scope\n2. Fees", "2. Fees", "2. Fees"),
        ("2\\. Fees", "2. Fees", "2\\. Fees"),
        ("- [x] R&amp;D runs `a*b`", "R&D runs a*b", "R&amp;D runs `a*b"),
        ("| a | b |\n|-|-|\n| No | refunds |", "refunds", "refunds"),
        ("| a | b |\n|-|-|\n| 10 | 100 |", "10\t100", "10 | 100"),
        ("| a | b |\n|-|-|\n| 10 | 100 |", "| 10 | 100 |", "| 10 | 100 |"),
        ("| a | b |\n|-|-|\n| 10 | 100 |", "100", "100"),
        ("Due[^1] in May.\n\n[^1]: Or June.\n\nEnd.", "Due in May", "Due[^1] in May"),
        ("Due[^1] in May.\n\n[^1]: Or *June*.\n\nEnd.", "Or June", "Or *June"),
        ("> [!NOTE]\n> No **fee** here", "No fee here", "No **fee** here"),
        ("Close ~~in 30~~ in 60 days.", "Close in 60", "Close ~~in 30~~ in 60"),
        ("Close ~~in 30~~ in 60 days.", "~~in 30~~ in 60", "~~in 30~~ in 60"),
        ("- ~~in 30~~ in 60", "- ~~in 30~~ in 60", "- ~~in 30~~ in 60"),
        ("需要3~5天，加急1~2天。", "3~5天，加急", "3~5天，加急"),
        ("Write `<!-- a note -->` there.", "a note", "a note"),
        ("```csv\nsku,price,qty\nA,25,100\n```", "A,25", "A,25"),
        ("Le cafe\u0301 ferme.", "Le café", "Le cafe\u0301"),
        ("⽤户可以\u200b申请退款。", "用户可以申请", "⽤户可以\u200b申请"),
        ("It’s the user’s key.", "It's the user", "It’s the user"),
        ("It is not only safe but quick.", "safe but quick", "safe but quick"),
        ("No, refunds are allowed.", "refunds are allowed", "refunds are allowed"),
        ("Not safe here. It is safe there.", "safe", "safe"),
        ("# Why not\n\nretries are slow", "retries are slow", "retries are slow"),
        ("Blocked: no\nretries: 3", "retries: 3", "retries: 3"),
        ("It is 500 MB, in 30 days.", "is 500", "is 500"),
        ("统一三个接口，分别处理。", "三个接口", "三个接口"),
        ("统一三个接口，分别处理。", "处理", "处理"),
        ("共30，500个失败", "500个失败", "500个失败"),
        ("使用Redis缓存", "Redis", "Redis"),
    ],
)
def test_an_honest_quote_is_found_where_it_is_written(project, text, quote, written):
    passage = find_quote(source_with(project, text, "md"), quote)
    assert passage.part.text[passage.start : passage.end] == written


@pytest.mark.parametrize(
    ("text", "quote", "found"),
    [
        ("sku,price,qty\nA,25,100", "A,25", True),
        ("sku,price,qty\n1,25,100", "100", True),
        ("A,25,100", "A,25", True),
        ("Prices\nsku,price,qty\nA,25,100", "A,25", True),
        ('sku,note\nA,"a 5"" pipe"', 'a 5" pipe', True),
        ('sku,price\nA,"25,100"', "25", False),
        ("sku,price\nA,25,100", "A,25", False),
        ("up to 30,000 rows\nup to 40,000 rows", "up to 40", False),
    ],
)
def test_a_comma_parts_cells_only_in_a_table(project, text, quote, found):
    assert bool(quoted(project, text, quote)) == found


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("One. Two, e.g. here, is *safe* now. Three.", "Two, e.g. here, is safe now."),
        ("# Title\n\n- first\n- is safe\n- last", "is safe"),
        ("前一句。现在 is safe 了。后一句。", "现在 is safe 了。"),
        ("| a | b |\n|-|-|\n| v1 | is safe |\n| v2 | no |", "v1\x1fis safe"),
    ],
)
def test_a_passage_knows_its_sentence(project, text, sentence):
    assert find_quote(source_with(project, text, "md"), "is safe").sentence == sentence


def test_records_journals_and_tasks_are_quoted_as_they_read(project):
    fields = {"schema_version": 1, "id": "s-1", "developer": "a", "title": "T"}
    fields |= {"created_at": "2026-03-02", "summary": '保留 "30"\n天'}
    project.write("workspace/a/sessions/s-1.json", json.dumps(fields, indent=2))
    project.journal(journal_block(1, "One", summary="First."), journal_block(2, "Two"))
    project.task("03-01-a", prd="# A\n\nKeep it small.")
    workspace = project.read()
    assert find_quote(workspace.sources["s-1"], '保留 "30" 天').line == 7
    one, two = (each for each in workspace.sessions if each.record.origin)
    assert find_quote(one, "First.").line == 13
    assert find_quote(two, "First.") is None
    passage = find_quote(workspace.sources["task-03-01-a"], "it small")
    assert (passage.part.path, passage.line) == (".worklore/tasks/03-01-a/prd.md", 3)
