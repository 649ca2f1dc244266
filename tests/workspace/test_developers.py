import pytest

from support.sites import Pages
from worklore.model import urls


@pytest.mark.parametrize(("first", "later"), [("ana", "Ana"), ("Émile", "éMILE")])
def test_names_that_differ_in_case_are_one_developer(project, first, later):
    project.record("s-2", developer=later, created_at="2026-03-03T09:00:00Z")
    assert [each["developer"] for each in project.json("list")] == [later]
    project.record("s-1", developer=first)

    listed = project.json("list", "--developer", later)
    assert [(each["developer"], each["number"]) for each in listed] == [(first, 2), (first, 1)]
    pages = Pages(project)
    assert pages["developers/"].links == [f"/{urls.developer(first)}"]
    assert f"/{urls.developer(first)}" in pages["sessions/s-2/"].links
    for old_url in (urls.developer(later), urls.journal(later, 1)):
        assert f"/{urls.developer(first)}" in pages[old_url].links
