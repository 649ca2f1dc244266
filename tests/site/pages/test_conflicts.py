import pytest

from support.sites import Html, Pages

LONG = 'Thirty days [src: policy "30 days"].'
SHORT = 'Two weeks [src: faq "14 days"].'
CONSEQUENCES = "- Support is unsure [src: faq].\n- Buyers complain [src: mail]."


@pytest.fixture(autouse=True)
def _sources(project):
    project.write("sources/policy.md", "Within 30 days.\n\nDoors open outward.")
    project.write("sources/faq.md", "You have 14 days.")
    project.write("sources/mail.md", "Buyers complain.")


def decision(text, *source_ids):
    return {"text": text, "source_ids": list(source_ids)}


def resolved(project, slug, body, source_ids, **fields):
    project.page(slug, body, source_ids, status="resolved", resolved_by="s-1", **fields)


def sides(project, body):
    project.page("conflict-a", body, ["policy", "faq", "mail"])
    shown = Pages(project)["wiki/conflict-a/"].source.partition('class="wl-sides"')[2]
    sections = shown.partition("</div>")[0].split("<section>")[1:]
    return [[Html(p.partition("</p>")[0]).text for p in each.split("<p>")[1:]] for each in sections]


@pytest.mark.parametrize(
    "body",
    [
        f"{LONG}\n\n{SHORT}\n\n{CONSEQUENCES}",
        f"{LONG}\n\n{SHORT}\n\n## So\n\nBuyers complain [src: mail].",
        f"They differ [src: policy, faq].\n\n- {LONG}\n- {SHORT}\n\nBad [src: mail].",
        f"They differ [src: policy, faq].\n\n{LONG}\n\n{SHORT}\n\nBad [src: policy].",
        f"## The policy\n\n{LONG}\n\n## The FAQ\n\n{SHORT}\n\n## So\n\n{CONSEQUENCES}",
    ],
)
def test_the_sides_are_the_claims_whose_sources_differ(project, body):
    assert sides(project, body) == [["Thirty days."], ["Two weeks."]]


@pytest.mark.parametrize(
    "body",
    [
        f"{LONG}\n\nDoors open [src: policy].",
        f"{LONG} But: {SHORT}\n\n{CONSEQUENCES}",
        f"They differ [src: policy, faq].\n\n## So\n\n{CONSEQUENCES}",
    ],
)
def test_with_no_such_claims_there_are_no_sides(project, body):
    assert sides(project, body) == []


def test_each_page_gets_only_the_decision_that_bears_on_it(project):
    items = [
        decision("Refunds close after thirty days", "policy"),
        decision("Doors open outward", "policy"),
        decision("Answer every mail", "mail"),
    ]
    project.record("s-1", confirmed_items=items)
    resolved(project, "conflict-refunds", f"{LONG}\n\n{SHORT}", ["policy", "faq"])
    resolved(project, "conflict-doors", "Doors swing outward [src: policy].", ["policy"])
    pages = Pages(project)

    def shown(text):
        return [item["text"] for item in items if item["text"] in text]

    assert shown(pages["wiki/conflict-refunds/"].text) == ["Refunds close after thirty days"]
    assert shown(pages["wiki/conflict-doors/"].text) == ["Doors open outward"]
    entries = [Html(each) for each in pages["decisions/"].source.split("<li>")[1:]]
    assert [[link for link in each.links if "wiki" in link] for each in entries] == [
        ["/wiki/conflict-refunds/"],
        ["/wiki/conflict-doors/"],
        [],
    ]


def test_decisions_with_no_source_go_to_the_page_on_their_subject(project):
    texts = ["We charge buyers for shipping", "退款以三十天为准", "No deploys on a Friday"]
    project.record("s-1", confirmed_items=[decision(text, "s-1") for text in texts])
    for slug, title in [("a", "Shipping"), ("b", "退款期限是三十天吗"), ("c", "Doors")]:
        resolved(project, f"conflict-{slug}", LONG, ["policy", "s-1"], title=title)

    def shown():
        pages = Pages(project)
        return [[t for t in texts if t in pages[f"wiki/conflict-{s}/"].text] for s in "abc"]

    assert shown() == [texts[:1], texts[1:2], []]
    texts.append("Shipping is free")
    project.record("s-2", supersedes=["s-1"], confirmed_items=[decision(texts[-1], "s-2")])
    assert shown() == [texts[-1:], [], []]


def test_a_quoted_decision_is_the_one_whatever_it_rests_on(project):
    items = [decision("Keep thirty days", "policy"), decision("Drop the FAQ", "mail")]
    project.record("s-1", confirmed_items=items)
    resolved(project, "conflict-a", f'{LONG}\n\nSettled [src: s-1 "Drop the"].', ["policy", "s-1"])
    notice = Pages(project)["wiki/conflict-a/"].source.split("Decided in")[1].split("</div>")[0]
    assert ("Drop the FAQ" in notice, "Keep thirty" in notice) == (True, False)


def test_a_superseded_resolution_is_flagged_and_leads_to_the_last_successor(project):
    project.record("s-1", confirmed_items=[decision("Keep 30 days", "policy")])
    project.record("s-2", supersedes=["s-1"])
    project.record("s-3", supersedes=["s-2"], confirmed_items=[decision("Use 14 days", "faq")])
    resolved(project, "conflict-a", f"{LONG}\n\n{SHORT}", ["policy", "faq"])
    pages = Pages(project)

    page = pages["wiki/conflict-a/"]
    assert "Use 14 days" in page.text
    assert "Keep 30 days" not in page.text
    assert "/sessions/s-3/" in page.links
    for url in ("wiki/conflict-a/", "wiki/", "wiki/rules-and-conflicts/"):
        assert "Decision superseded" in pages[url].text
        assert "Resolved" not in pages[url].text
    assert "/wiki/conflict-a/" in pages[""].links
    (found,) = (each for each in project.check() if each.severity == "warning")
    assert (found.code, "`s-3`" in found.message) == ("superseded-source", True)


def test_a_card_shows_readable_text(project):
    table = "| Plan | Days |\n|---|---|\n| **Basic** | [30 days](a.md) ~~or 9~~ `now` |"
    project.write("sources/policy.md", table)
    project.page("rule-a", LONG, ["policy"])
    assert "Basic · <mark>30 days</mark>  now<" in Pages(project)["wiki/rule-a/"].source
