import pytest

from worklore import find_root, get_context, search, show_source
from worklore.site.prose.plain import describe

OLD, NEW = "doc-docs-adr-0001-poll", "doc-docs-adr-0002-push"


def read(project, **files):
    project.write("worklore.toml", '[sources]\ninclude = ["docs"]\n')
    for name, text in files.items():
        project.write(f"../docs/adr/{name}.md", text)
    return project.read()


def pair(project, old, new="# Push\n"):
    return read(project, **{"0001-poll": old, "0002-push": new})


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("# 1. Poll\n\n## Status\n\nAccepted\n\nAmended by [2. Push](0002-push.md)\n", "accepted"),
        ("---\nstatus: 'Rejected'\n---\n# Poll\n", "rejected"),
        ("---\nstatus: on hold\n---\n# Poll\n", "on hold"),
        ("# Poll\n\n* **Status:** ✅ Accepted <!-- optional -->\n", "accepted"),
        ("# Poll\n\n| Status | Proposed |\n|---|---|\n", "proposed"),
        ("# Poll\n\n## Status\n\n~~Proposed~~\n\nRejected\n", "rejected"),
        ("Poll\n====\n\nStatus\n------\n\nAccepted\n", "accepted"),
        ("# Poll\n\n### Facts\n\n- Status: accepted\n", "accepted"),
        ("# Poll\n\n## Status: Rejected\n", "rejected"),
        ("# Poll\n\n*Status*: _Deprecated_\n", "deprecated"),
        ("# Poll\n\n## Status\n\n2026-01-02 Proposed\n\n2026-02-03 Accepted\n", "accepted"),
        ("# Poll\n\n## Status\n\nAccepted\n\nRejected options are below.\n", "accepted"),
        ("# Poll\n\n## Context\n\nCron was\nreplaced by [push](0002-push.md).\n", None),
        ("# 轮询\n\n状态：已废弃\n", "deprecated"),
        ("# Poll\n\n- Status: accepted, partly superseded by ADR-0002\n", "accepted"),
        ("# Poll\n\n- Status: [draft | accepted | rejected]\n", None),
        ("# Poll\n\n```\nStatus: superseded by ADR-0002\n```\n", None),
        ("# Poll\n\n## Options\n\n- Status: rejected\n", None),
    ],
)
def test_the_status_is_read_in_every_style(project, text, status):
    workspace = pair(project, text)
    assert workspace.source(OLD).decision.status == status
    assert not workspace.superseded_by


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# 1. Poll\n\n## Status\n\nSuperceded by [2. Push](0002-push.md)\n", "# Push"),
        ("# Poll\n\n## Status\n\nAccepted\n\nSuperseded by [2](./0002-push.md#top)\n", "# Push"),
        ('---\nstatus: "superseded by ADR-0002"\n---\n# Poll\n', "# Push"),
        ("# Poll\n\n- Status: superseded by [0002-push](0002-push.md)\n", "# Push"),
        ("# Poll\n\n* **Status:** ~~Accepted~~ Superseded by ADR-0002\n", "# Push"),
        ("# Poll\n\n## Status\n\nSuperseded by:\n\n- [2. Push](0002-push.md)\n", "# Push"),
        ("# Poll\n\n## Status\n\nAccepted. Superseded by [2. Push](0002-push.md).\n", "# Push"),
        ("# 轮询\n\n状态：已被 ADR-2 取代\n", "# Push"),
        ("# Poll\n\n- Status: accepted\n", "# Push\n\n## Links\n\n- Supersedes [1](0001-poll.md)"),
    ],
)
def test_either_record_may_name_the_other(project, old, new):
    workspace = pair(project, old, new)
    assert workspace.source(OLD).status == "superseded"
    assert workspace.superseded_by == {OLD: [workspace.source(NEW)]}


def test_a_proposal_supersedes_nothing_yet(project):
    workspace = pair(project, "Status: accepted", "Status: proposed\n\nSupersedes ADR-0001")
    assert workspace.source(OLD).status == "accepted"


@pytest.mark.parametrize(
    "text",
    [
        "Supersedes [1](0001-poll.md) in part",
        "Supersedes the retry section of ADR-0001",
        "Supersedes [an old page](../old.md); see [1](0001-poll.md)",
    ],
)
def test_a_mention_or_a_part_retires_no_record(project, text):
    assert pair(project, "Status: accepted", text).source(OLD).status == "accepted"


@pytest.mark.parametrize(
    ("sections", "description"),
    [
        ("## Context\n\nIt is slow.\n\n## Decision\n\nWe **poll**.\n", "We poll."),
        ("## Decision Drivers\n\nCost\n\n## Decision Outcome\n\nChosen: poll\n", "Chosen: poll"),
        ("## Decision\n\nPoll, because\n\n* it is simple\n", "Poll, because: it is simple"),
        ("## Problem\n\nIt is slow.\n", "It is slow."),
    ],
)
def test_it_is_described_by_what_it_decides(project, sections, description):
    workspace = pair(project, f"# Poll\n\nDate: 2026-03-02\n\n## Status\n\nAccepted\n\n{sections}")
    assert describe(workspace.source(OLD)) == description


def test_templates_and_indexes_are_no_decisions(project):
    names = ("README", "index", "template", "adr-template", "0000-template", "0003-use-a-template")
    workspace = read(project, **dict.fromkeys(names, "# Title\n\nDate: 2026-03-02\n"))
    found = [(each.path, each.date) for each in workspace.documents if each.decision]
    assert found == [("docs/adr/0003-use-a-template.md", "2026-03-02")]


@pytest.mark.parametrize(
    ("status", "codes"),
    [
        ("superseded by ADR-0002", ["superseded-source"]),
        ("superseded by ADR-0099", ["superseded-source"]),
        ("rejected", ["rejected-source"]),
        ("accepted", []),
    ],
)
def test_citing_one_that_no_longer_holds_warns(project, status, codes):
    pair(project, f"# Poll\n\n- Status: {status}\n\nWe poll each locker.\n")
    project.run("wiki", "new", "rule", "Polling", "--source", OLD)
    with (project.root / "wiki/pages/rule-polling.md").open("a") as page:
        page.write(f'\nLockers are polled [src: {OLD} "poll each locker"].\n')
    said = project.run("check").stdout
    assert [code for code in ("superseded-source", "rejected-source") if code in said] == codes


def test_recall_follows_a_record_that_a_later_one_supersedes(project):
    read(project, **{"0001-poll": "# Poll the lockers\n\n- Status: accepted\n"})
    root = find_root(project.root)
    assert get_context(root)["sections"]["decisions"] == [OLD]
    read(project, **{"0002-push": "# Lockers push\n\nSupersedes ADR-0001\n"})
    assert get_context(root)["sections"]["decisions"] == [NEW]
    found = [(hit["id"], hit["status"], hit["superseded_by"]) for hit in search(root, "lockers")]
    assert found == [(NEW, None, []), (OLD, "superseded", [NEW])]
    assert show_source(root, OLD)["superseded_by"] == [NEW]


def test_one_with_no_sections_is_described_by_its_first_prose(project):
    workspace = pair(project, "# Poll\n\nDate: 2026-03-02\n\n- Status: accepted\n\nWe poll.\n")
    assert describe(workspace.source(OLD)) == "We poll."
