"""The gate's rules, on a staging folder that the test edits itself."""

import pytest

from support.maintainer import CLAIM, POLICY, SHIPPING, page
from worklore.model.run import RunSource
from worklore.wiki.gate.judge import judge
from worklore.wiki.run_records import land_run
from worklore.wiki.staging import Staging

TIME = "2026-03-02T09:00:00Z"
CITED = '[src: policy "within 30 days of delivery"]'
CHINESE = f"退款期限为 30 天 {CITED}。"
KEY = "ghp_" + "a1B2" * 9


@pytest.fixture
def gate(wiki, tmp_path):
    """The codes for which the gate rejects these pages. None deletes one."""

    def gate(pages):
        (tmp_path / "staging").mkdir()
        staging = Staging(wiki.read(), tmp_path / "staging")
        for slug, text in pages.items():
            file = staging.folder / "pages" / f"{slug}.md"
            file.unlink() if text is None else file.write_bytes(text.encode())
        return {each.code for each in judge(wiki.read(), staging.draft(TIME))}

    return gate


@pytest.fixture
def change(wiki, gate):
    """The codes for changing the body of one page."""

    def change(before, after, slug="rule-x", kind="rule"):
        wiki.write(f"wiki/pages/{slug}.md", page(kind, before))
        return gate({slug: page(kind, after)})

    return change


@pytest.mark.parametrize(
    "added",
    [
        SHIPPING,
        f"## Shipping\n\n### Fees\n\nThe rules:\n\n- {SHIPPING}",
        f"## 运费规则\n\n{SHIPPING}",
        f"## After 30 days\n\n{SHIPPING}",
        f"| Item | Rule |\n|---|---|\n| Shipping | {SHIPPING} |",
        "## Related\n\n- [[overview]]\n- [[glossary|Glossary]]",
        f"{SHIPPING}\n\n```text\nShipping is never refunded.\n```",
        f"> [!NOTE]\n> {SHIPPING}\n\n---",
        f"{SHIPPING} See [the glossary](glossary.md).",
        f"{SHIPPING} 详见[[glossary|术语]]。",
        'Shipping is kept. [src: policy "Shipping is never refunded"] See [[glossary]].',
        'Shipping is not refunded [src: policy "never refunded"], says the policy.',
    ],
)
def test_an_addition_that_passes(change, added):
    assert change(CLAIM, f"{CLAIM}\n\n{added}") == set()


@pytest.mark.parametrize(
    ("added", "code"),
    [
        ("Refunds are free.", "uncited-claim"),
        ("- 退款免费", "uncited-claim"),
        ("Refunds are free [src: policy].", "unquoted-claim"),
        (f"{SHIPPING} Returns are free [src: policy].", "unquoted-claim"),
        ('Refunds are free [src: policy "are"].', "unquoted-claim"),
        ('Returns are free [src: policy "delivery"].', "unquoted-claim"),
        (f"{SHIPPING} Returns are free.", "uncited-claim"),
        (f"Ask within a month. {CITED} Returns are free.", "uncited-claim"),
        (f"退款期限为 30 天。{CITED}退货免费。", "uncited-claim"),
        (f"Ask within a month {CITED}, and pay 99 dollars.", "uncited-claim"),
        ('Shipping is refunded [src: policy "never refunded"].', "unquoted-claim"),
        (f"Members have 90 days {CITED}.", "wrong-number"),
        ("| A | B |\n|---|---|\n| Refunds | Free |\n" + f"| C | {SHIPPING} |", "uncited-claim"),
        ('Free [src: policy "free"].', "quote-not-found"),
        ("Free [src: invented].", "unknown-source"),
        ("Free [src: overview].", "wiki-as-source"),
        ("Free [src: ].", "bad-citation"),
        ("See [[overview#nowhere]].", "broken-anchor"),
        ("## Refunds are free", "unchecked-text"),
        (f"## Refunds are free\n\n## Shipping\n\n{SHIPPING}", "unchecked-text"),
        (f"## Refunds close after 90 days\n\n{SHIPPING}", "unchecked-text"),
        (f"## Refunds are free.\n\n{SHIPPING}", "unchecked-text"),
        (f"## {'Anyone may have money back ' * 3}\n\n{SHIPPING}", "unchecked-text"),
        (f"{'All refunds are free ' * 3}:\n\n- {SHIPPING}", "unchecked-text"),
        ("Why are refunds free?", "unchecked-text"),
        ("[[overview|Refunds close after 90 days]]", "unchecked-text"),
        ("```\nRefunds are free.\n```", "unchecked-text"),
        ("```Refunds are free\n```", "unchecked-text"),
        ("    Refunds are free.", "unchecked-text"),
        (f"<!-- Refunds are free -->\n\n{SHIPPING}", "unchecked-text"),
        ("[^note]: Refunds are free.", "unchecked-text"),
        ("![Refunds are free](overview.md)", "unchecked-text"),
        ("Ask at https://example.invalid/ " + CITED, "unchecked-text"),
    ],
)
def test_an_addition_that_is_rejected(change, added, code):
    assert change(CLAIM, f"{CLAIM}\n\n{added}") == {code}


@pytest.mark.parametrize(
    ("claim", "quote", "is_wrong"),
    [
        ("A function has at most 80 lines", "函数不超过 50 行", True),
        ("A function has at most 50 lines", "函数不超过 50 行", False),
        ("退款期限为 60 天", "within 30 days", True),
        ("Refunds close after 80 days", "within 30 days", True),
        ("The timeout is 60 seconds", "The timeout is 30s", True),
        ("The port is 9090", "Port is 8080", True),
        ("Retry 5 times", "Retry three times", True),
        ("Retry 3 times", "最多重试三次", False),
        ("It is sent at 08:00", "早上 8 点发送", False),
        ("Uploads stop at 1000 MB", "up to 1,000 MB", False),
        ("Since 2024 sha256 functions have 50 lines", "函数不超过 50 行", False),
        ("Step 2 allows a refund", "within 30 days", False),
    ],
)
def test_a_number_keeps_to_its_quote(wiki, change, claim, quote, is_wrong):
    wiki.write("sources/policy.md", f"{POLICY}\n{quote}.\n\nElsewhere: 5, 60, 80 and 9090.")
    added = f'{claim} [src: policy "{quote}"].'
    assert change(CLAIM, f"{CLAIM}\n\n{added}") == ({"wrong-number"} if is_wrong else set())


@pytest.mark.parametrize(
    ("claim", "quote", "is_reversed"),
    [
        ("会员需要支付运费", "会员不需要支付运费", True),
        ("Retry failed payments", "Do not retry failed payments", True),
        ("会员免运费", "会员不需要支付运费", False),
        ("Use pnpm", "Do not use npm, use pnpm", False),
        ("不使用全局变量", "禁止使用全局变量", False),
    ],
)
def test_a_claim_keeps_the_negation_of_its_quote(wiki, change, claim, quote, is_reversed):
    wiki.write("sources/policy.md", f"{POLICY}\n{quote}.")
    added = f'{claim} [src: policy "{quote}"].'
    assert change(CLAIM, f"{CLAIM}\n\n{added}") == ({"unquoted-claim"} if is_reversed else set())


def test_a_claim_on_a_topic_with_no_sources_is_not_blamed_on_its_author(wiki, gate):
    wiki.write("wiki/pages/notes.md", page("topic", "Ask Ana first.", source_ids=[]))
    assert gate({"notes": page("topic", f"Ask Ana first.\n\n{CLAIM}")}) == {"protected-text"}


@pytest.mark.parametrize(
    ("question", "codes"),
    [("- Who pays for a return?", set()), ("- Why are there 90 days?", {"unchecked-text"})],
)
def test_open_questions_need_no_citation(change, question, codes):
    assert change(CLAIM, f"{CLAIM}\n\n{question}", "open-questions", "open-questions") == codes


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (CLAIM, f"- **Refunds** close after\n  30 days {CITED}"),
        (CLAIM, CLAIM.replace("Refunds", "[[glossary|Refunds]]")),
        (CLAIM, CLAIM.replace("Refunds", "According to the policy, refunds")),
        (CLAIM, f"{CLAIM} See [[rules-and-conflicts]]."),
        (CLAIM, f"{CLAIM} {SHIPPING.replace('We keep', 'We do not return')}"),
        (CLAIM, CLAIM.replace('"within', '"accepted within')),
        (CHINESE, f"根据政策，{CHINESE}"),
        ("Refunds close after 30 days [src: policy].", CLAIM),
        ("Refunds close after 30 days.", CLAIM),
        ("Refunds close [src: policy].", "Refunds close [src: policy]. See [[glossary]]."),
    ],
)
def test_a_claim_that_is_kept(change, before, after):
    assert change(before, after) == set()


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        (CLAIM, SHIPPING, "dropped-claim"),
        (CLAIM, "Refunds close after 30 days [src: policy].", "dropped-claim"),
        (CLAIM, 'Refunds close after 30 days [src: policy "Refunds"].', "dropped-claim"),
        (CLAIM, "Refunds close after 30 days.", "dropped-claim"),
        (CLAIM, f"```\n{CLAIM}\n```", "dropped-claim"),
        (f"{CLAIM}\n\nAsk Ana first.", CLAIM, "dropped-claim"),
        (CLAIM, CLAIM.replace("close", "never close"), "reworded-claim"),
        (CLAIM, CLAIM.replace("close", "open"), "reworded-claim"),
        (CLAIM, CLAIM.replace("after 30", "after 130"), "reworded-claim"),
        (CLAIM, f"It is not true that {CLAIM}", "reworded-claim"),
        (CLAIM, f"It isn't so that {CLAIM[:-1]} [src: policy].", "reworded-claim"),
        (CLAIM, f"{CLAIM} That is wrong.", "reworded-claim"),
        (CLAIM, f"{CLAIM} Members get 90 days.", "reworded-claim"),
        (CLAIM, f"{CLAIM} Members get 90 days [src: policy].", "reworded-claim"),
        (f"Age > 30 {CITED}", f"Age < 30 {CITED}", "reworded-claim"),
        (CHINESE, f"并非{CHINESE}", "reworded-claim"),
        (CLAIM, f"~~{CLAIM}~~", "unchecked-text"),
        (CLAIM, f"<!-- {CLAIM} -->", "unchecked-text"),
    ],
)
def test_a_claim_that_is_lost(change, before, after, code):
    assert code in change(before, after)


def test_claims_may_move_to_another_page(wiki, gate):
    claims = "\n\n".join(f"Rule {n} has a good many words in it {CITED}." for n in range(6))
    wiki.write("wiki/pages/glossary.md", page("glossary", claims))
    moved = {"glossary": page("glossary", "See [[rule-x]]."), "rule-x": page("rule", claims)}
    assert gate(moved) == set()


@pytest.mark.parametrize(
    ("after", "codes"),
    [
        (CLAIM.replace("30", "60"), set()),
        (SHIPPING, set()),
        (f"{CLAIM}\n\n{SHIPPING}", set()),
        ("Refunds close after 30 days [src: policy].", {"reworded-claim"}),
        (CLAIM.replace("Refunds close", "Nothing closes"), {"uncited-claim"}),
    ],
)
def test_a_stale_claim_may_be_corrected_but_not_disguised(wiki, change, after, codes):
    wiki.write("sources/policy.md", POLICY.replace("30", "60"))
    assert change(CLAIM, after) == codes


def test_a_claim_with_no_quote_may_follow_its_changed_source(wiki, change):
    land_run(wiki.read(), [], operation="maintain", sources=[RunSource(id="policy", digest="old")])
    assert change("Refunds close after 14 days [src: policy].", CLAIM) == set()


def test_a_superseded_record_may_be_dropped_but_not_cited(wiki, gate):
    wiki.record("s-old", summary="It is the cache.")
    wiki.record("s-new", summary="It is the clock.", supersedes=["s-old"])
    old = page("rule", 'Blame the cache [src: s-old "the cache"].', ["s-old"])
    wiki.write("wiki/pages/rule-x.md", old)
    new = old.replace("cache", "clock").replace("s-old", "s-new")
    assert gate({"rule-x": new, "rule-y": old}) == {"superseded-source"}


def test_old_problems_do_not_block_a_run_when_their_lines_move(wiki, change):
    wiki.write("wiki/pages/term-broken.md", "No front matter.")
    flawed = 'Uncited.\n\nSee [[term-gone]].\n\nOld [src: policy "gone"].\n\nOdd [src: nobody].'
    assert change(flawed, f"{CLAIM}\n\n{flawed}") == set()


def test_an_old_problem_does_not_excuse_a_second_one(change):
    assert change("See [[term-gone]].", "See [[term-gone]].\n\nSee [[term-gone]].") == {
        "broken-link"
    }


def test_renaming_a_heading_that_another_page_links_to(wiki, change):
    wiki.write("wiki/pages/rule-y.md", page("rule", "See [[rule-x#Window]]."))
    assert change(f"## Window\n\n{CLAIM}", f"## Period\n\n{CLAIM}") == {"broken-anchor"}


def test_a_wholesale_rewrite(change):
    diagram = "```mermaid\n" + "".join(f"step{n} --> another step\n" for n in range(9)) + "```"
    assert change(f"{CLAIM}\n\n{diagram}", CLAIM) == {"rewritten-page"}


def test_any_skeleton_takes_its_first_content(wiki, gate):
    wiki.page("overview", "Another tool wrote these words. " * 9, last_maintained_by="skeleton")
    assert gate({"overview": page("overview", CLAIM), "glossary": page("glossary", CLAIM)}) == set()


@pytest.mark.parametrize(
    ("pages", "code"),
    [
        ({"overview": None}, "deleted-page"),
        ({"overview": "\n"}, "deleted-page"),
        ({"Rule X": page("rule", CLAIM)}, "stray-file"),
        ({"../outside": page("rule", CLAIM)}, "stray-file"),
        ({"notes": page("rule", CLAIM)}, "wrong-kind"),
        ({"rule-x": CLAIM}, "bad-front-matter"),
        ({"rule-x": page("rule", CLAIM, [])}, "undeclared-source"),
        ({"rule-x": page("rule", "Free.", last_maintained_by="skeleton")}, "uncited-claim"),
        ({"rule-x": page("rule", CLAIM, title="A long title " * 9)}, "unchecked-text"),
        ({"conflict-x": page("conflict", CLAIM)}, "one-sided-conflict"),
        ({"term-broken": page("term", CLAIM)}, "protected-text"),
    ],
)
def test_a_file_that_is_no_valid_page(wiki, gate, pages, code):
    wiki.write("wiki/pages/term-broken.md", "No front matter.")
    assert code in gate(pages)


def test_an_unknown_key_must_stay(wiki, gate):
    wiki.write("wiki/pages/rule-x.md", page("rule", CLAIM, owner="ana"))
    assert gate({"rule-x": page("rule", CLAIM)}) == {"protected-text"}


def test_a_line_with_a_secret_must_stay(change):
    line = "Use {} [src: policy]."
    edited = line.format("[masked-github-token]") + " See [[overview]]."
    assert "protected-text" in change(line.format(KEY), edited)


@pytest.mark.parametrize(
    ("resolved_by", "passes"),
    [
        ("s-decides", True),
        ("s-chat", False),
        ("s-other", False),
        ("s-undone", False),
        (None, False),
    ],
)
def test_only_a_confirmed_item_on_the_subject_resolves(wiki, gate, resolved_by, passes):
    decision = [{"text": "It is 30 days.", "source_ids": ["policy"]}]
    wiki.record("s-chat", summary="We leaned towards 30 days.")
    wiki.record("s-decides", confirmed_items=decision)
    wiki.record("s-undone", confirmed_items=decision)
    wiki.record("s-later", supersedes=["s-undone"])
    wiki.record("s-other", confirmed_items=[{"text": "Use tabs.", "source_ids": ["s-chat"]}])
    sides = f"- {CLAIM}\n- {SHIPPING}"
    wiki.write("wiki/pages/conflict-x.md", page("conflict", sides))
    resolved = page("conflict", sides, status="resolved", resolved_by=resolved_by)
    codes = gate({"conflict-x": resolved}) - {"superseded-source"}
    assert codes == (set() if passes else {"unbacked-resolution"})


def test_a_side_cannot_leave_its_conflict(wiki, gate):
    wiki.write("wiki/pages/conflict-x.md", page("conflict", f"- {CLAIM}\n- {SHIPPING}"))
    moved = {"conflict-x": page("conflict", f"- {CLAIM}"), "rule-x": page("rule", SHIPPING)}
    assert gate(moved) == {"dropped-claim"}


@pytest.mark.parametrize(("superseded", "codes"), [(False, {"protected-text"}), (True, set())])
def test_a_page_is_reopened_only_once_its_decision_is_superseded(wiki, gate, superseded, codes):
    wiki.record("s-decides", confirmed_items=[{"text": "30 days.", "source_ids": ["policy"]}])
    wiki.record("s-later", supersedes=["s-decides"] * superseded)
    sides = f"- {CLAIM}\n- {SHIPPING}"
    resolved = page("conflict", sides, status="resolved", resolved_by="s-decides")
    wiki.write("wiki/pages/conflict-x.md", resolved)
    assert gate({"conflict-x": page("conflict", sides)}) == codes


@pytest.mark.parametrize(
    ("alias", "codes"),
    [("Money back", set()), ("Refunds are always free " * 6, {"unchecked-text"})],
)
def test_an_alias_is_no_place_for_a_statement(gate, alias, codes):
    assert gate({"term-refund": page("term", CLAIM, aliases=[alias])}) == codes
