"""The date that a wiki claim shows for its evidence."""

from collections.abc import Iterable

from markupsafe import Markup

from worklore.model.sources import Source
from worklore.site.site import Site
from worklore.workspace.formats.documents import stated_date


def evidence_date(site: Site, sources: Iterable[Source]) -> Markup:
    """HTML for the date of the newest source. Empty if none is known."""
    dates = []
    for source in sources:
        stated = stated_date(source)
        if date := stated or site.shared(_last_committed).get(source.path):
            dates.append((date, stated is not None))
    if not dates:
        return Markup()
    date, is_stated = max(dates)
    return site.render("evidence_date.html", date=date, is_stated=is_stated)


def _last_committed(site: Site) -> dict[str, str]:
    history = site.workspace.history
    # The first commit of a shallow clone seems to have written every file.
    commits = [] if history.clone.gap else history.recent
    return {path: commit.authored_at[:10] for commit in commits[::-1] for path in commit.paths}
