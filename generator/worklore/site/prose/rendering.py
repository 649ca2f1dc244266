"""Renders the Markdown of one item for its page."""

import re
from collections import defaultdict
from collections.abc import Mapping
from html import escape

from markupsafe import Markup

from worklore.checks.review import weigh
from worklore.markdown.marks import Citation, Mark, WikiLink
from worklore.markdown.outline import Anchors, Heading
from worklore.markdown.parse import parse
from worklore.markdown.render import render
from worklore.model import urls
from worklore.model.sources import Item
from worklore.model.text import Part
from worklore.model.wiki_page import SKELETON_SLUGS, WikiPage
from worklore.site.prose.citation_cards import evidence_for
from worklore.site.prose.evidence_dates import evidence_date
from worklore.site.prose.media import image_url
from worklore.site.redaction import NOT_PUBLISHED, as_published
from worklore.site.site import Site
from worklore.site.templates import ROOT
from worklore.workspace.links import Target

# Most fields of a record are one plain sentence, which needs no parser.
MARKDOWN_SYNTAX = re.compile(r"[\n\\`*_\[<&~@$\0]|://|www\.|^(?:[\s#>+=|-]|\d+[.)])")


class Prose:
    """Remembers what a page has had so far: headings, terms and citations."""

    def __init__(self, site: Site, item: Item | None) -> None:
        self.headings: list[Heading] = []
        self._site, self._item = site, item
        self._linked_terms = {item.id} if item else set()
        self._citations: dict[tuple[str, str | None], int] = {}
        self._anchors: dict[str, Anchors] = defaultdict(Anchors)
        self._footnotes = 0
        self._path, self._top_level, self._title = "", 2, ""

    def block(
        self,
        part: Part,
        *,
        under: int = 1,
        title: str = "",
        inserts: Mapping[int, str] | None = None,
    ) -> Markup:
        """`part` below a heading of level `under`, less an opening heading that says `title`."""
        self._path, self._top_level, self._title = part.path, under + 1, title
        if not inserts and not MARKDOWN_SYNTAX.search(part.text):
            return Markup(f"<p>{self.prose(escape(part.text, quote=False))}</p>")
        return Markup(render(parse(part.text, positions=bool(inserts)), self, inserts))

    def inline(self, part: Part) -> Markup:
        """The same, with no paragraph around a lone one."""
        html = str(self.block(part, under=2)).rstrip()
        is_lone = html.startswith("<p>") and html.find("</p>") == len(html) - 4
        return Markup(html[3:-4] if is_lone else html)

    def verbatim(self, part: Part) -> Markup:
        """Text that is not Markdown."""
        return Markup('<div class="wl-verbatim">{}</div>').format(part.text)

    def section(self, level: int, text: str, anchor: str) -> str:
        """Lists one of the page's own headings in its table of contents."""
        self.headings.append(Heading(level, text, anchor))
        return anchor

    def heading(self, level: int, words: str, content: str) -> str:
        anchor = self._anchors[self._prefix(self._item, self._path)].next_for(words)
        anchor = self._prefix(self._item, self._path) + anchor
        is_title, self._title = words == self._title, ""
        if is_title:
            inserts = "".join(re.findall(r"<insert \d+>", content))
            return f'<span id="{anchor}">{inserts}</span>'
        level = min(6, max(2, self._top_level + max(0, level - 2)))
        self.section(level, words, anchor)
        return f'<h{level} id="{anchor}">{content}</h{level}>'

    def link(self, destination: str) -> str | None:
        target = self._site.resolver.resolve(destination, self._path, self._item)
        return destination if target.kind == "external" else self._url(target)

    def image(self, destination: str) -> str | None:
        target = self._site.resolver.resolve(destination, self._path, self._item)
        return image_url(self._site, target.path) if target.kind == "file" else None

    def mark(self, mark: Mark) -> str:
        return self._citation(mark) if isinstance(mark, Citation) else self._wikilink(mark)

    def prose(self, fragment: str) -> str:
        if "markdown-alert" in fragment:
            fragment = self._site.templates.vocabulary.with_alert_titles(fragment)
        return self._site.mentions.link(fragment, self._linked_terms, self._term, self._issue)

    def footnote_prefix(self) -> str:
        self._footnotes += 1
        return f"n{self._footnotes}-"

    @staticmethod
    def _prefix(item: Item | None, path: str) -> str:
        anchor = item and item.anchor_of(path)
        return f"{anchor}--" if anchor else ""

    def _url(self, target: Target) -> str | None:
        site, item = self._site, target.item
        if target.kind == "dead" or site.exclusion.hides_path(target.path):
            return None
        if target.kind == "file":
            image = None if target.path.lower().endswith(".svg") else image_url(site, target.path)
            return image or site.file_url(target.path, target.heading)
        if item is None:
            return ROOT + urls.wiki(target.path) if target.path in SKELETON_SLUGS else None
        if target.heading:
            return f"{ROOT}{item.url}#{self._prefix(item, target.path)}{target.heading}"
        anchor = item.anchor_of(target.path)
        return f"{ROOT}{item.url}#{anchor}" if anchor else ROOT + item.url

    def _wikilink(self, link: WikiLink) -> str:
        link = self._site.resolver.as_meant(link, self._item)
        target = self._site.resolver.wikilink(link, self._item)
        url = self._url(target)
        if url is None:
            return escape(link.raw)
        # A link by title or alias is part of its sentence, and keeps its words.
        page = self._site.workspace.wiki_page(link.slug)
        title = page.title if page and page.path == target.path else link.slug
        text = link.text or " § ".join(filter(None, (title, link.heading)))
        return f'<a href="{escape(url)}">{escape(text)}</a>'

    def _citation(self, citation: Citation) -> str:
        site = self._site
        weighed = (weigh(site.workspace, citation, each, 0) for each in citation.references)
        supports = [as_published(site.whole, support) for support in weighed]
        is_known = any(
            s.source or s.reference.source_id.startswith(NOT_PUBLISHED) for s in supports
        )
        # Outside the wiki, `[src: x]` with no such source is somebody's own notation.
        if not supports or not (isinstance(self._item, WikiPage) or is_known):
            return escape(citation.raw)
        markers = []
        for support in supports:
            number = self._citations.setdefault(support.reference, len(self._citations) + 1)
            evidence = evidence_for(site, support)
            markers.append(site.render("citation.html", evidence=evidence, number=number))
        if isinstance(self._item, WikiPage):
            shown = (support.source for support in supports)
            markers.append(evidence_date(site, filter(None, shown)))
        return "".join(markers)

    def _term(self, page: WikiPage, words: str) -> str:
        return f'<a class="wl-term" href="{ROOT}{page.url}">{words}</a>'

    def _issue(self, issue: str) -> str:
        url = self._site.forge and self._site.forge.issue(issue)
        return f'<a href="{url}">{issue}</a>' if url else issue
