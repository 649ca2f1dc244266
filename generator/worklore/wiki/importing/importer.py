"""Turns the other wiki's raw files into sources, and lands its pages as topics in one run."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol

from worklore.checks.review import review_page
from worklore.diagnostics import WorkloreError, explain_os_error
from worklore.markdown.outline import code_lines
from worklore.markdown.parse import parse, plain_text
from worklore.model.ids import digest, slugify
from worklore.model.limits import MAX_FILE_BYTES
from worklore.model.masking import mask_secrets
from worklore.model.wiki_page import SKELETON_SLUGS, TOPIC_DEFAULTS
from worklore.progress import progress
from worklore.repo.files import create_file
from worklore.repo.root import Root
from worklore.wiki.importing.other_wiki import OtherPage, OtherWiki, Skipped, is_page
from worklore.wiki.importing.page_sources import PageSources
from worklore.wiki.importing.relinking import Relinker
from worklore.wiki.landing import Change, exact_text
from worklore.wiki.new_page import slug_for
from worklore.wiki.run_lock import sole_run
from worklore.wiki.run_records import land_run
from worklore.workspace.contents import is_image
from worklore.workspace.formats.front_matter import with_front_matter
from worklore.workspace.link_names import link_key
from worklore.workspace.reader import read_workspace
from worklore.workspace.workspace import Workspace

_LOG = "wiki/log.md"
_LATEX_DELIMITED = re.compile(
    r"(`++).+?\1|\\\((?P<inline>[^\n$`]{1,1000}?)\\\)|^\\\[(?P<display>[^$`]{1,5000}?)\\\]$", re.M
)


class _Added(Protocol):
    """What became of one raw file."""

    @property
    def id(self) -> str: ...

    @property
    def path(self) -> str: ...

    @property
    def outcome(self) -> str: ...


class _Adder(Protocol):
    """Copies a file into `sources/`."""

    def add(self, file: Path) -> _Added: ...


def import_wiki(
    root: Root, folder: Path, adder_for: Callable[[Workspace], _Adder], *, dry_run: bool = False
) -> dict[str, Any]:
    """The keys of `wiki import --json`. `adder_for` is `SourceAdder`, from the layer above."""
    other = OtherWiki(folder)
    if other.folder == root.path.resolve():
        raise WorkloreError(f"{folder} is this workspace. Give the folder of the other wiki.")
    if dry_run:
        # The sources are added for real, but elsewhere, so that they get the same ids.
        with TemporaryDirectory() as temporary:
            workspace, top = read_workspace(root), Path(temporary).resolve()
            adder = adder_for(replace(workspace, root=Root(top / root.prefix, top)))
            return _Import(workspace, other, adder).report()
    with sole_run(root):
        workspace = read_workspace(root)
        work = _Import(workspace, other, adder_for(workspace))
        work.land()
        return work.report()


class _Import:
    """Adds the raw files at once, and works out the pages for `land`."""

    def __init__(self, workspace: Workspace, other: OtherWiki, adder: _Adder) -> None:
        self._workspace, self._root, self._other = workspace, workspace.root, other
        self._skipped = list(other.skipped)
        # By old path: where each file goes, the ids of raw files, and the slugs of new pages.
        self._homes: dict[str, str] = {}
        self._ids: dict[str, str] = {}
        self._slugs: dict[str, str] = {}
        self._new_ids: list[str] = []
        self._add_files(adder)
        self._place_pages()
        self._relinker = Relinker(self._root, other, self._homes)
        self._sources = PageSources(other, self._relinker, self._ids)
        self._texts = {slug: self._text(other.pages[p], slug) for p, slug in self._slugs.items()}
        self._log = None
        if self._slugs and self._homes.get(_LOG) == self._root.prefix + _LOG:
            self._log = self._relinker.relink(other.pages[_LOG], other.pages[_LOG].body)[0]

    def land(self) -> None:
        for path in filter(is_image, self._relinker.linked):
            picture = self._other.files[path].read_bytes()
            create_file(self._root.repository / self._homes[path], picture)
        if self._texts:
            changes = [Change(s, exact_text(self._root, s), t) for s, t in self._texts.items()]
            land_run(self._workspace, sorted(changes), operation="import", trigger="manual")
        if self._log:
            create_file(self._root.path / _LOG, f"{self._log}\n")

    def report(self) -> dict[str, Any]:
        unused = [
            path
            for path in set(filter(is_image, self._homes)) - self._relinker.linked
            if not (self._root.repository / self._homes[path]).exists()
        ]
        unshown = [Skipped(path, "No page that was imported shows it.") for path in unused]
        return {
            "pages": sorted(self._texts),
            "sources": self._new_ids,
            "skipped": [each._asdict() for each in sorted(self._skipped + unshown)],
            "unresolved_links": [each._asdict() for each in sorted(self._relinker.unresolved)],
        }

    def _add_files(self, adder: _Adder) -> None:
        for path, file in progress(self._other.files.items(), "Importing"):
            if is_image(path) and file.stat().st_size <= MAX_FILE_BYTES:
                name = f"{slugify(file.stem)}-{digest(self._other.folder.name, path, length=8)}"
                home = f"wiki/media/{name.lstrip('-')}{file.suffix.lower()}"
                self._homes[path] = self._root.prefix + home
            elif path.startswith("raw/"):
                try:
                    added = adder.add(file)
                except WorkloreError as error:
                    reason = re.sub(rf"^{re.escape(str(file))}:\d+: ", "", str(error))
                    self._skipped.append(Skipped(path, reason.replace(str(file), "This file")))
                except OSError as error:
                    raise WorkloreError(f"{explain_os_error(error)} Then import again.") from None
                else:
                    self._homes[path], self._ids[path] = added.path, added.id
                    self._new_ids += [added.id] if added.outcome == "added" else []
            elif not is_page(path):
                self._skipped.append(Skipped(path, "Only Markdown in wiki/ is a page."))

    def _place_pages(self) -> None:
        workspace = self._workspace
        taken = {*workspace.pages, *workspace.broken_slugs, *workspace.redirects, "log", "page"}
        taken = {name.casefold() for name in (*taken, *workspace.sources, *self._ids.values())}
        taken = (taken | set(SKELETON_SLUGS)) - {s for s in SKELETON_SLUGS if self._is_blank(s)}
        for page in self._other.pages.values():
            if home := self._earlier_home(page):
                self._homes[page.path] = home
            elif page.path == _LOG and self._log_is_for(page):
                self._homes[page.path] = self._root.prefix + _LOG
            else:
                slug = next(slug for slug in _slugs_for(page) if slug not in taken)
                taken.add(slug)
                self._slugs[page.path] = slug
                self._homes[page.path] = f"{self._root.prefix}wiki/pages/{slug}.md"

    def _is_blank(self, slug: str) -> bool:
        """A skeleton page that nobody has written gives way to the other wiki's of that name."""
        page = self._workspace.pages.get(slug)
        if page is None:
            return slug not in self._workspace.broken_slugs
        untouched = page.fields.last_maintained_by == "skeleton" and len(page.body.text) < 80
        return untouched and not review_page(self._workspace, page)

    def _earlier_home(self, page: OtherPage) -> str | None:
        """Where an earlier import put the page. It is never overwritten."""
        for ours in self._workspace.pages.values():
            origin = ours.fields.imported
            if origin and origin.path == page.path:
                if origin.digest == page.digest:
                    return ours.path
                if origin.wiki == self._other.folder.name:
                    reason = f"It changed after it was imported. Delete {ours.path} to renew it."
                    self._skipped.append(Skipped(page.path, reason))
                    return ours.path
        return None

    def _log_is_for(self, page: OtherPage) -> bool:
        """The wiki's log starts with one earlier log. That of a second wiki becomes a page."""
        log = self._workspace.earlier_log
        # An import that was undone leaves its log behind.
        if log is None or _shown(log.text) == _shown(page.body):
            return True
        origins = filter(None, (ours.fields.imported for ours in self._workspace.pages.values()))
        known = {(origin.path, origin.digest) for origin in origins}
        others = (each for each in self._other.pages.values() if each != page)
        return any((each.path, each.digest) in known for each in others)

    def _text(self, page: OtherPage, slug: str) -> str:
        related = " · ".join(f"[[{name}]]" for name in page.names_under("related"))
        label = "相关：" if self._workspace.settings.language == "zh" else "Related: "
        ending = f"\n\n{label}{related}" if related else ""
        body, cited = self._relinker.relink(page, _with_dollars(page.body) + ending)
        source_ids, others = self._sources.of(page, cited)
        aliases = page.names_under("aliases", "alias")
        if not page.stem.isascii() and link_key(page.stem) != link_key(page.title):
            aliases.append(page.stem)  # Its slug cannot spell the name that people link by.
        origin = {"path": page.path, "wiki": self._other.folder.name, "digest": page.digest}
        kept = {key: value for key, value in page.fields.items() if key not in ("title", "aliases")}
        fields = {
            "title": page.title,
            "kind": slug if slug in SKELETON_SLUGS else "topic",
            **({"aliases": list(dict.fromkeys(aliases))} if aliases else {}),
            **TOPIC_DEFAULTS,
            "source_ids": source_ids,
            "imported": origin | {"other_sources": others, "front_matter": kept},
        }
        return mask_secrets(with_front_matter(fields, body))


def _shown(text: str) -> list[str]:
    """Its words, which relinking does not change."""
    return plain_text(*parse(text)).split()


def _with_dollars(body: str) -> str:
    """Models often write mathematics in LaTeX's brackets, which GitHub's Markdown garbles."""
    code = code_lines(body)

    def converted(found: re.Match[str]) -> str:
        is_tex = re.search(r"[\\^_=]", found["inline"] or found["display"] or "")
        if not is_tex or body.count("\n", 0, found.start()) + 1 in code:
            return found[0]
        return f"${found['inline'].strip()}$" if found["inline"] else f"$${found['display']}$$"

    return _LATEX_DELIMITED.sub(converted, body)


def _slugs_for(page: OtherPage) -> Iterator[str]:
    """Best first."""
    name = slug_for(page.stem, [page.title, *page.names_under("aliases")])
    yield name
    yield f"{slugify(page.path.split('/')[-2])}-{name}".lstrip("-")
    yield from (f"{name}-{number}" for number in count(2))
