"""However a page gets at the site, its key changes with what it got."""

import marshal
from functools import partial

import pytest

from worklore.site.build.fingerprints import Fingerprints, OpaqueError
from worklore.site.build.reads import Reads
from worklore.site.site import Host, Site


def titles(site):
    return {session.id: session.title for session in site.workspace.sessions}


def title_of(site, session_id):
    return site.shared(titles).get(session_id)


class Finder:
    """An object of the kind that `Site.shared` holds, which keeps the real site."""

    __module__ = "worklore.made_up"

    def __init__(self, site):
        self.site = site

    def second(self, convert):
        return convert(self.site.workspace.source("s-2"))


def finder(site):
    return Finder(site)


READS_OF_THE_NEW_RECORD = {
    "a list": lambda site: len(site.workspace.sessions),
    "a method": lambda site: site.workspace.source("s-2"),
    "an absent key": lambda site: "s-2" in site.workspace.sources,
    "a whole table": lambda site: list(site.workspace.sources),
    "a table's values": lambda site: [*site.shared(titles).values()],
    "a shared table": lambda site: title_of(site, "s-2"),
    "a piece": lambda site: site.piece(title_of, "s-2"),
    "a method with a callback": lambda site: site.shared(finder).second(str),
}


def keys_before_and_after(project, page):
    project.record("s-1")
    reads = Reads(Site(project.read(), Host("Test")))
    page(reads.site)  # Another page got there first, and filled every cache.
    noted = reads.start()
    page(reads.site)
    before = reads.fingerprints.digest(*noted.values())
    stored = marshal.loads(marshal.dumps(list(noted)))

    project.record("s-2")
    reads = Reads(Site(project.read(), Host("Test")))
    return before, reads.fingerprints.digest(*reads.repeat(stored))


@pytest.mark.parametrize("way", READS_OF_THE_NEW_RECORD)
def test_the_key_changes_with_what_was_read(project, way):
    before, after = keys_before_and_after(project, READS_OF_THE_NEW_RECORD[way])

    assert before != after


def test_the_key_stays_when_something_else_changes(project):
    def page(site):
        return site.piece(title_of, "s-1"), site.workspace.source("s-1"), site.host.language

    before, after = keys_before_and_after(project, page)

    assert before == after


def test_a_page_that_could_reach_the_disk_gets_no_key(project):
    with pytest.raises(OpaqueError):
        keys_before_and_after(project, lambda site: site.workspace.root.path.exists())


def test_a_function_counts_with_all_that_it_holds():
    def holding(value):
        return partial(lambda extra: [value, extra], extra={"key": {1, 2}})

    digests = [Fingerprints().digest(holding(value)) for value in ("a", "a", "b", ["a"])]

    assert digests[0] == digests[1]
    assert len(set(digests)) == 3
