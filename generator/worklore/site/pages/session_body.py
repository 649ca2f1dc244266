"""What a session says, rendered once for both its own page and its journal's."""

from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from worklore.model.session import Session
from worklore.model.text import Part
from worklore.site.prose.rendering import Prose
from worklore.site.published_commits import PublishedCommits
from worklore.site.site import Site

SECTION_LABELS = {
    "decision": "Decisions",
    "changes": "Changes",
    "tests": "Tests",
    "next_steps": "Next steps",
}
CAPTURED_LABELS = {"notes": "The agent's closing words"}
MAX_COMMITS = 100


class Section(NamedTuple):
    """One section of a session. Either one piece of `html`, or list `items`."""

    role: str
    label: str
    anchor: str
    html: Markup
    items: list[Markup]


class Body(NamedTuple):
    html: Markup
    prose: Prose


def session_body(site: Site, session: Session) -> Body:
    parts = session.wording
    prose = Prose(site, session)
    told = [part for part in parts if part.role not in ("title", "fact", "commit")]
    labels = SECTION_LABELS | (CAPTURED_LABELS if session.is_captured else {})
    sections = [
        _section(site, prose, role, list(group), labels.get(role, ""))
        for role, group in groupby(told, _role)
    ]
    commits = site.shared(PublishedCommits).listed_by(session)[:MAX_COMMITS]
    cells = [part.text for part in parts if part.role == "commit"]
    if commits or cells:
        prose.section(2, site.templates.translate("Commits"), "wl-commits")
    html = site.render(
        "session_body.html", session=session, sections=sections, commits=commits, cells=cells
    )
    return Body(html, prose)


def _section(site: Site, prose: Prose, role: str, parts: list[Part], label: str) -> Section:
    anchor = ""
    if label:
        label = site.templates.translate(label)
        repeats = sum(heading.text == label for heading in prose.headings)
        anchor = prose.section(2, label, f"wl-{role}{f'-{repeats}' if repeats else ''}")
        if parts[0].encoded:
            return Section(role, label, anchor, Markup(), [prose.inline(p) for p in parts])
    # In a journal block `###` is a section, as `##` is in a record's notes.
    under = 2 if label else 1 if parts[0].encoded or parts[0].text[:4] != "### " else 0
    html = Markup("".join([prose.block(part, under=under) for part in parts]))
    return Section(role, label, anchor, html, [])


def _role(part: Part) -> str:
    return part.role
