"""`next-steps/`: every next step that nothing has closed, the open ones first."""

from collections.abc import Iterator

from worklore.site.page import Route, listing
from worklore.site.prose.plain import words
from worklore.site.site import Site
from worklore.workspace.next_steps import QUIET_DAYS


def routes(site: Site) -> Iterator[Route]:
    threads = sorted(site.workspace.threads, key=lambda thread: bool(thread.quiet))
    title = site.templates.translate("Next steps")
    return listing(
        site, "next-steps/", title, "next_steps.html", threads, words=words, quiet_days=QUIET_DAYS
    )
