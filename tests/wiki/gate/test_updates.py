"""A changed fact moves under "Earlier". A disagreement does not."""

import pytest

from support.maintainer import CLAIM, SHIPPING, page
from support.sites import Pages

OLD = 'Refunds close after 30 days [src: s-old "Refunds are accepted for 30 days"].'
CHANGED = "We changed the refund window from 30 to 14 days"


@pytest.fixture
def update(wiki, author):
    """The codes for replacing OLD with a claim that quotes what a session said."""

    def update(said, *, day="2026-04-01", kind="rule", earlier=OLD, **fields):
        wiki.record("s-old", summary="Refunds are accepted for 30 days.")
        wiki.record("s-new", summary=f"{said}.", created_at=f"{day}T10:00:00Z", **fields)
        ids = ["s-old", "s-new", "policy"]
        wiki.write(f"wiki/pages/{kind}-x.md", page(kind, f"{OLD}\n\n{SHIPPING}", ids))
        new = f'Refunds close after 14 days [src: s-new "{said}"].'
        shipping = "" if SHIPPING in earlier else SHIPPING
        body = f"{new}\n\n{shipping}\n\n## Earlier\n\n{earlier}"
        return author.codes(["s-new"], {f"{kind}-x": body})

    return update


@pytest.mark.parametrize(
    "said",
    [
        CHANGED,
        "The 14 day window replaces the old one",
        "Reverted to 14 days",
        "Refunds were open too long. We reverted that",
        "Refunds no longer take 30 days but 14",
        "退款期限由 30 天改为 14 天",
    ],
)
def test_a_source_that_tells_of_the_change_updates_the_claim(update, said):
    assert update(said) == set()


@pytest.mark.parametrize(
    "said",
    [
        "Refunds are accepted for 14 days",
        "The window of 14 days has not changed",
        "Refunds are accepted for 14 days. We changed the logo",
        "We should change it to 14 days",
        "退款期限为 14 天",
        "建议改为 14 天",
    ],
)
def test_being_newer_settles_nothing(update, said):
    assert update(said) == {"unbacked-update"}


def test_an_older_source_updates_nothing(update):
    assert update(CHANGED, day="2026-01-01") == {"unbacked-update"}


def test_a_change_retires_only_the_claim_that_it_is_about(update):
    assert update(CHANGED, earlier=f"{OLD}\n\n{SHIPPING}") == {"unbacked-update"}


def test_the_old_claim_must_stay_as_it_was(update):
    assert "dropped-claim" in update(CHANGED, earlier=SHIPPING)


def test_a_conflict_keeps_both_sides(update):
    assert update(CHANGED, kind="conflict") == {"unbacked-update"}


def test_an_earlier_claim_may_rest_on_a_superseded_record(update, wiki):
    assert update(CHANGED, supersedes=["s-old"]) == set()
    assert [each.code for each in wiki.check()] == ["orphan-page"]


def test_an_earlier_claim_does_not_come_back_by_itself(update, wiki, author):
    update(CHANGED)
    body = wiki.read().pages["rule-x"].body.text.replace("## Earlier", "")
    assert author.codes(["s-new"], {"rule-x": body}) == {"unbacked-update"}


def test_a_stale_number_cannot_hide_under_a_new_quote(wiki, author):
    wiki.write("wiki/pages/rule-x.md", page("rule", CLAIM))
    wiki.write("sources/policy.md", "Refunds are accepted within 60 days of delivery.")
    requoted = CLAIM.replace("within 30", "within 60")
    assert author.codes(["policy"], {"rule-x": requoted}) == {"wrong-number"}


def test_a_claim_shows_the_date_of_its_evidence(repo):
    repo.record("s-1", summary="It is the clock.")
    repo.write("sources/dated.md", "---\ndate: 2025-06-01\n---\nWords.")
    repo.write("sources/committed.md", "Words.")
    repo.git("add", "-A")
    repo.git("commit", "-m", "Add", "--date=2025-07-01T09:00:00Z")
    repo.write("sources/undated.md", "Words.")
    ids = ["s-1", "dated", "committed", "undated"]
    repo.page("rule-x", "\n\n".join(f"It is so [src: {each}]." for each in ids), ids)
    dates = Pages(repo)["wiki/rule-x/"].all("time", "wl-as-of")
    assert [each["datetime"] for each in dates] == ["2026-03-02", "2025-06-01", "2025-07-01"]
