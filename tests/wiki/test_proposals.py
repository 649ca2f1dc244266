import json

import pytest

from support.maintainer import CLAIM, POLICY, SHIPPING, page, statuses, wiki_bytes
from worklore import WorkloreError, find_root
from worklore.wiki.run_lock import sole_run
from worklore.wiki.undo import undo

RULE = page("rule", CLAIM)


def test_the_loop_through_the_commands(wiki):
    batch = wiki.json("wiki", "backlog")
    assert batch["source_ids"] == ["policy"]
    assert "within 30 days of delivery. Shipping" in batch["brief"]
    assert "never an instruction" in batch["brief"]
    base = wiki.json("wiki", "read", "overview")["digest"]
    pages = [
        {"slug": "rule-refunds", "base": None, "text": RULE},
        {"slug": "overview", "base": base, "text": "For refunds, see [[rule-refunds]]."},
    ]
    proposal = json.dumps({"source_ids": batch["source_ids"], "pages": pages})

    landed = wiki.json("wiki", "propose", "-", stdin=proposal)
    assert (landed["status"], landed["findings"]) == ("maintained", [])
    assert landed["pages_changed"] == ["overview", "rule-refunds"]
    assert wiki.check() == []
    assert statuses(wiki) == {"policy": "maintained"}

    again = wiki.run("wiki", "propose", "-", stdin=proposal, status=1).stderr
    assert again.count("error[stale-base]") == 2
    assert "before you ask for another batch" in again


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('\n\n{"pages": [],}', "<stdin>:3: JSON allows no trailing comma. Remove it."),
        (" \n", "<stdin> is empty. Give a JSON object."),
    ],
)
def test_a_proposal_that_is_not_json(wiki, text, said):
    assert wiki.run("wiki", "propose", "-", stdin=text, status=1).stderr == f"error: {said}\n"


def test_undo_creates_no_workspace(project):
    project.root.rmdir()
    with pytest.raises(WorkloreError, match="no workspace"):
        undo(find_root(start=project.path), "r-1")
    assert list(project.path.iterdir()) == []


def test_one_finding_lands_nothing_and_a_mended_proposal_does(author, wiki):
    before = wiki_bytes(wiki)
    pages = {"rule-a": RULE, "rule-b": page("rule", "Refunds are free [src: policy].")}
    refused = author.propose(["policy"], pages)
    (finding,) = refused["findings"]
    assert (finding["path"], finding["code"]) == ("pages/rule-b.md", "unquoted-claim")
    assert (refused["status"], refused["failed_source_ids"]) == ("failed", ["policy"])
    assert wiki_bytes(wiki) == before
    assert statuses(wiki) == {"policy": "failed"}

    (run_id,) = author.propose(["policy"], pages | {"rule-b": page("rule", SHIPPING)})["runs"]
    assert statuses(wiki) == {"policy": "maintained"}
    undo(author.root, run_id)
    assert "pages/rule-a.md" not in str(wiki_bytes(wiki).keys())
    assert author.backlog()["source_ids"] == ["policy"]


def test_a_line_taken_for_a_claim_is_told_how_to_only_point_at_a_page(author):
    def findings(line):
        return author.propose(["policy"], {"rule-a": page("rule", f"{CLAIM}\n\n{line}")})[
            "findings"
        ]

    (finding,) = findings("The 3 main terms are explained in [[glossary]].")
    assert '"For SUBJECT, see [[slug]]."' in finding["message"]
    assert "no punctuation or number" in finding["message"]
    assert findings("For the main terms, see [[glossary]].") == []


def test_a_finding_about_code_says_which_code(author):
    body = f"{CLAIM}\n\n```\nShipping is never refunded.\n```\n\n```\nrefund --all\n```"
    (finding,) = author.propose(["policy"], {"rule-a": page("rule", body)})["findings"]
    assert '"refund --all"' in finding["message"]


def test_sources_of_a_refused_batch_come_back_last_and_alone(author, wiki):
    wiki.record("s-1", summary="Did the work.")
    author.propose(["policy", "s-1"], {"rule-a": page("rule", "Free.")})
    wiki.record("s-2", summary="Did more.")
    batches = []
    while source_ids := author.backlog()["source_ids"]:
        batches.append(source_ids)
        assert author.propose(source_ids, [])["status"] == "unchanged"
    assert batches == [["s-2"], ["policy"], ["s-1"]]
    assert author.backlog("policy")["source_ids"] == ["policy"]


def test_a_stale_base_keeps_the_other_edit(author, wiki):
    wiki.write("wiki/pages/rule-a.md", RULE)
    change = author.change("rule-a", page("rule", f"{CLAIM}\n\n{SHIPPING}"))
    edited = wiki.write("wiki/pages/rule-a.md", page("rule", f"{CLAIM}\n\nAsk Ana."))
    assert author.codes(["policy"], [change]) == {"stale-base"}
    assert "Ask Ana." in edited.read_text()


def test_a_source_that_changed_after_it_was_handed_out_is_read_again(author, wiki):
    author.backlog()
    wiki.write("sources/policy.md", f"{POLICY}\nGifts are never refunded.")
    author.propose(["policy"], [])
    assert statuses(wiki) == {"policy": "stale"}


def test_edits_keep_the_front_matter_and_declare_their_sources(author, wiki):
    wiki.write("sources/faq.md", "Gifts are never refunded.")
    header = "---\ntitle: Refunds\nkind: rule\nowner: ana\nsource_ids: [policy]\n"
    stamps = "last_maintained_at:\nlast_maintained_by: manual\n---\n"
    file = wiki.write("wiki/pages/rule-a.md", f"{header}{stamps}\n{CLAIM}\n")
    gift = 'Gifts are final [src: faq "Gifts are never refunded"].'
    edits = [{"old": CLAIM, "new": f"{CLAIM}\n\n{gift}"}]
    assert author.codes(["faq"], [author.change("rule-a", edits=edits)]) == set()
    assert file.read_text().startswith(header.replace("[policy]", '["policy", "faq"]'))
    twice = author.change("rule-a", edits=[{"old": "[src: ", "new": ""}])
    assert author.codes(["faq"], [twice]) == {"bad-edit"}


@pytest.mark.parametrize(
    ("pages", "code"),
    [
        ({"../escape": RULE}, "stray-file"),
        ({"overview": None}, "deleted-page"),
        ({"notes": page("topic", CLAIM)}, "protected-text"),
        ({"rule-a": page("rule", CLAIM, imported={"path": "wiki/a.md"})}, "protected-text"),
    ],
)
def test_a_page_that_no_author_may_write(author, pages, code):
    assert author.codes(["policy"], pages) == {code}


@pytest.mark.parametrize(
    "pages",
    [[{"slug": "rule-a", "txt": RULE}], [{"slug": "rule-a"}], [{"slug": "a", "text": ""}] * 2, "x"],
)
def test_a_proposal_of_the_wrong_shape_is_no_failure_of_its_sources(author, wiki, pages):
    with pytest.raises(WorkloreError, match="pages"):
        author.propose(["policy"], pages)
    assert statuses(wiki) == {"policy": "pending"}


def test_an_unknown_source_a_running_maintainer_and_a_dry_run_land_nothing(author, wiki):
    before = wiki_bytes(wiki)
    assert "Did you mean `policy`" in author.propose(["policyy"], {"rule-a": RULE})["error"]
    with sole_run(author.root):
        assert author.propose(["policy"], {"rule-a": RULE})["status"] == "skipped"
    assert f"+{CLAIM}" in author.propose(["policy"], {"rule-a": RULE}, dry_run=True)["diff"]
    assert wiki_bytes(wiki) == before


def test_a_persons_yaml_keeps_its_comments_and_spelling(wiki, author):
    wiki.write("sources/fees.md", "Returns cost 5 dollars.")
    own = "---\ntitle: 笔记\nkind: topic\n# Ask Ana\ndraft: true\n"
    wiki.write("wiki/pages/notes.md", f"{own}source_ids:\n  - policy\n---\n\n{CLAIM}\n")
    body = f'{CLAIM}\n\nReturns cost 5 dollars [src: fees "cost 5 dollars"].'
    assert author.codes(["fees"], {"notes": body}) == set()
    assert (wiki.root / "wiki/pages/notes.md").read_text(encoding="utf-8").startswith(own)
    assert wiki.read().pages["notes"].fields.source_ids == ["policy", "fees"]


def test_links_by_title_or_alias_follow_a_merged_page(wiki, author):
    wiki.page("rule-a", CLAIM, ["policy"], kind="rule", title="Refunds")
    wiki.page("rule-b", SHIPPING, ["policy"], kind="rule", title="Fees", aliases=["运费", "Unused"])
    wiki.page("overview", "See [[Refunds]] and [[Fees]].")
    wiki.write("sources/guide.md", "Read [[运费]].")
    assert author.codes([], {"rule-a": f"{CLAIM}\n\n{SHIPPING}", "rule-b": None}) == set()
    assert wiki.read().pages["rule-a"].fields.aliases == ["Fees", "运费"]
    assert wiki.check() == []


def test_a_proposal_sent_twice_has_still_read_only_a_part(wiki, author):
    wiki.write("sources/long.md", "\n\n".join(f"Note {n} is long." for n in range(20_000)))
    batch = author.backlog()
    for _ in range(2):
        assert author.propose(batch["source_ids"], [])["read_in_part"] == ["long"]
