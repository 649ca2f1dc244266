"""Takes every trace of the excluded sources out of the rest, before anything is rendered.

Pages, cards, feeds and the search index all read the result, so none of them can forget to.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, TypeVar, cast
from urllib.parse import unquote
from weakref import WeakKeyDictionary

from pydantic import BaseModel

from worklore.checks.quotes import find_quote
from worklore.checks.review import Flaw, Support, weigh
from worklore.diagnostics import Diagnostic
from worklore.markdown.marks import Citation, Mark, Reference, WikiLink, find_marks, has_marks
from worklore.model.ids import normal
from worklore.model.session import Session
from worklore.model.sources import Item, Source
from worklore.model.text import Part
from worklore.workspace.exclusion import Exclusion
from worklore.workspace.history.cited import Cited
from worklore.workspace.history.history import History
from worklore.workspace.links import LinkResolver
from worklore.workspace.trellis.task_names import folder_name_in
from worklore.workspace.workspace import Workspace

T = TypeVar("T")
AnyItem = TypeVar("AnyItem", bound=Item)

# In place of a source's id. On a wiki page, the citation's flaw may follow it.
NOT_PUBLISHED = "(not published)"
# In place of a path or a name in running text.
_GAP = "[unpublished]"

_LINK = re.compile(r"!?\[([^\[\]\n]{0,500}+)\]\(\s*+(<[^<>\n]*+>|[^()\s]++)[^()\n]*+\)")
# Whatever could be a path or an id, and not just a word.
_NAME = re.compile(r"(?<![\w%@+./\\-])(?:[./\\]*+[\w%@+]++)(?:[./\\-]++[\w%@+]++)++", re.ASCII)
_PATH = re.compile(r"[/\\]|\.[A-Za-z]\w*$")
_FIRST_WORD = re.compile(r"""[^\s"“'‘「\\\[\]]+""")
_REST_OF_CITATION = re.compile(r"(?:[^\]\n]|\n(?!\s*\n))*+\]?")
_OWN_NAMES = frozenset({"id", "path", "digest", "name", "slug", "origin"})

# The items that had nothing to take out, each with what was hidden at the time.
_clean: WeakKeyDictionary[Item, int] = WeakKeyDictionary()


def as_published(whole: Workspace, support: Support) -> Support:
    """Gives a citation the flaw that it has in the whole workspace."""
    source_id = support.reference.source_id
    if source_id.startswith(NOT_PUBLISHED):
        flaw = source_id.removeprefix(NOT_PUBLISHED).strip()
        return support._replace(flaw=cast(Flaw, flaw) or None)
    if support.source and not support.flaw and support.source.id in whole.superseded_by:
        return support._replace(flaw="superseded-source")
    return support


class Redaction:
    """Rewrites text so that it neither quotes, links to nor names what `exclusion` hides."""

    def __init__(self, whole: Workspace, exclusion: Exclusion) -> None:
        self._whole, self._exclusion = whole, exclusion
        self._hides_id, self._hides_path = cache(exclusion.hides_id), cache(exclusion.hides_path)
        self._state = hash((*exclusion.patterns, exclusion.hidden_ids, exclusion.document_names))
        self._names = exclusion.hidden_ids | {
            task.name for task in whole.tasks if task.id in exclusion.hidden_ids
        }
        hidden = whole.items if exclusion.hidden_ids else ()
        self._titles = {item.title for item in hidden if item.id in exclusion.hidden_ids}
        # Chinese puts no space around a file's name, so these are looked for letter by letter.
        files = "|".join(map(re.escape, sorted(exclusion.document_names, key=len, reverse=True)))
        self._files = re.compile(rf"(?<![\w.-])(?:[\w./-]*/)?(?:{files or '(?!)'})", re.A | re.I)
        self._resolver = LinkResolver(whole)

    def workspace(self) -> Workspace:
        if not self._exclusion.may_hide:
            return self._whole
        kept = self._exclusion.workspace()
        sessions, log = self._items(map(self._without_hidden_task, kept.sessions)), kept.earlier_log
        return replace(
            kept,
            sessions=sessions,
            tasks=self._items(kept.tasks),
            spec=self._items(kept.spec),
            documents=self._items(kept.documents),
            notes=self._items(kept.notes),
            pages={page.slug: page for page in self._items(kept.pages.values())},
            runs=self.value(kept.runs),
            earlier_log=None if log and self._hides_path(log.path) else self.value(log),
            cited=_RedactedCited(self._whole, self),
            history=History(kept.root, sessions, kept.settings.history.max_commits),
        )

    def diagnostics(self, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
        """Those that say nothing of what is hidden. A message may quote a source."""
        if not self._exclusion.may_hide:
            return diagnostics
        return [each for each in diagnostics if not self._tells(each)]

    def text(self, text: str, written_in: str = "") -> str:
        """`written_in` is the path of the file that holds the text, for its relative links."""
        if "[" in text and self._exclusion.may_hide:
            text = self._marks(text, written_in)
        if not self._exclusion.patterns:
            return text
        if "](" in text:
            text = _LINK.sub(lambda link: self._link(link, written_in), text)
        if hidden := {name for name in set(_NAME.findall(text)) if self._hides(name, written_in)}:
            text = _NAME.sub(lambda name: _GAP if name[0] in hidden else name[0], text)
        lowered = text.lower()
        names_a_file = any(name in lowered for name in self._exclusion.document_names)
        return self._files.sub(_GAP, text) if names_a_file else text

    def value(self, value: T, written_in: str = "") -> T:
        """The same for each text in a structure. Unchanged, it is the same object."""
        return cast(T, self._value(value, written_in))

    def _items(self, items: Iterable[AnyItem]) -> list[AnyItem]:
        published = []
        for item in items:
            if _clean.get(item) != self._state:
                cites = has_marks(item)
                before, item = item, self.value(item, item.path)
                if item is before and not cites:
                    _clean[item] = self._state
            published.append(item)
        return published

    def _without_hidden_task(self, session: Session) -> Session:
        if not session.record.task:
            return session
        link = self._whole.task_links.get(session.id)
        if self._hides_id(link.task.id if link else f"task-{folder_name_in(session.record.task)}"):
            return replace(session, record=session.record.model_copy(update={"task": None}))
        return session

    def _value(self, value: Any, path: str) -> Any:
        if isinstance(value, str):
            return self.text(value, path)
        if isinstance(value, Part):
            text = self.text(value.text, value.path)
            return value if text == value.text else value._replace(text=text)
        if isinstance(value, BaseModel):
            changes = self._changes(dict(value), path)
            return value.model_copy(update=changes) if changes else value
        if is_dataclass(value) and not isinstance(value, type):
            changes = self._changes({f.name: getattr(value, f.name) for f in fields(value)}, path)
            return replace(value, **changes) if changes else value
        if isinstance(value, dict):
            changes = self._changes(value, path)
            return value | changes if changes else value
        if isinstance(value, tuple) and hasattr(value, "_asdict"):
            changes = self._changes(value._asdict(), path)
            return type(value)(**(value._asdict() | changes)) if changes else value
        return self._sequence(value, path) if isinstance(value, list | tuple) else value

    def _sequence(self, values: list[Any] | tuple[Any, ...], path: str) -> Any:
        """An entry that only names something hidden is dropped, such as a path."""
        names = (getattr(each, "id", None) or getattr(each, "slug", "") for each in values)
        new = [
            redacted
            for each, name in zip(values, names, strict=True)
            if not (name and self._hides_id(name)) and (redacted := self._value(each, path)) != _GAP
        ]
        return values if new == list(values) else type(values)(new)

    def _changes(self, values: dict[str, Any], path: str) -> dict[str, Any]:
        changes = {}
        for name, value in values.items():
            if name == "source_ids" and isinstance(value, list):
                new = [NOT_PUBLISHED if self._hides_id(str(each)) else each for each in value]
            else:
                new = value if name in _OWN_NAMES else self._value(value, path)
            if new is not value and new != value:
                changes[name] = new
        return changes

    def _marks(self, text: str, path: str) -> str:
        pieces, end = [], 0
        for start, mark in _all_marks(text):
            raw, new = text[start : start + len(mark.raw)], None
            if isinstance(mark, WikiLink):
                new = (
                    self._label(mark.text or "", mark.slug) if self._leads_to_hidden(mark) else None
                )
            elif mark.references:
                new = self._citation(mark, path)
            else:
                rest = _REST_OF_CITATION.match(text, start)
                raw = rest[0] if rest else raw
                listed = re.split("[,，;；、]", re.split("[:：]", raw, maxsplit=1)[1])
                new = f"[src: {NOT_PUBLISHED}]" if any(map(self._names_hidden, listed)) else None
            if new is not None and start >= end:
                pieces += [text[end:start], new]
                end = start + len(raw)
        return "".join(pieces) + text[end:]

    def _leads_to_hidden(self, link: WikiLink) -> bool:
        target = self._resolver.wikilink(link, None)
        if target.item:
            return target.item.id in self._exclusion.hidden_ids
        return bool(link.slug) and target.kind == "dead" and self._hides_id(link.slug)

    def _citation(self, citation: Citation, path: str) -> str | None:
        withheld = [self._withholds(each) for each in citation.references]
        if not any(withheld):
            return None
        in_wiki = path.startswith(f"{self._whole.root.prefix}wiki/pages/")
        spelt = []
        for reference, is_withheld in zip(citation.references, withheld, strict=True):
            if is_withheld:
                flaw = in_wiki and weigh(self._whole, citation, reference, 0).flaw
                spelt.append(f"{NOT_PUBLISHED} {flaw or ''}".rstrip())
            else:
                quote = re.sub(r'(?<!\\)"', r'\\"', reference.quote or "")
                spelt.append(f'{reference.source_id} "{quote}"' if quote else reference.source_id)
        return f"[src: {', '.join(spelt)}]"

    def _withholds(self, reference: Reference) -> bool:
        source, quote = self._whole.source(reference.source_id), reference.quote
        if source is None:
            return self._hides_id(reference.source_id) or self._names_hidden(reference.source_id)
        if self._hides_id(source.id) or not quote or not self._exclusion.patterns:
            return self._hides_id(source.id)
        passage = find_quote(source, quote)
        if passage is None:
            # Words that are no longer found may have come from any of the source's files.
            return self._may_lack_files(source.id)
        # The words may be a hidden source's, which this one only quotes.
        return self._hides_path(passage.part.path) or any(
            start <= passage.start < start + len(mark.raw) and isinstance(mark, Citation)
            for start, mark in _all_marks(passage.part.text)
        )

    def _names_hidden(self, written: str) -> bool:
        """For a citation that is not well formed, such as one with other quotation marks."""
        return any(map(self._hides_id, _FIRST_WORD.findall(written)[:1]))

    def _may_lack_files(self, source_id: str) -> bool:
        source = self._whole.sources.get(source_id)
        return bool(source and source.kind == "task") and self._exclusion.may_hide_task_files

    def _link(self, link: re.Match[str], path: str) -> str:
        destination = link[2].strip("<>").partition("#")[0].partition("?")[0]
        if not self._hides(destination, path):
            return link[0]
        return self._label(link[1], posixpath.basename(unquote(destination)))

    def _label(self, label: str, target: str) -> str:
        """A link's words stay, unless they are only the name or the title of what is hidden."""
        names = (posixpath.splitext(each)[0].rpartition("/")[2] for each in (label, target))
        own, other = (name.strip("`*").lower() for name in names)
        return _GAP if own in ("", other) or label in self._titles else label

    def _hides(self, name: str, written_in: str) -> bool:
        if name in self._names:
            return True
        if not _PATH.search(name):
            return False
        path, prefix = normal(unquote(name)).replace("\\", "/"), self._whole.root.prefix
        candidates = [
            re.sub(r"^(?:\.{0,2}/)+", "", path),
            posixpath.normpath(posixpath.join(posixpath.dirname(written_in), path)),
            path[path.find(prefix) :] if prefix in path else "",
        ]
        return any(self._hides_path(each) for each in set(candidates) if each)

    def _tells(self, diagnostic: Diagnostic) -> bool:
        message, named = diagnostic.message, re.findall("`([^`]*)`", diagnostic.message)
        return (
            diagnostic.code == "unused-exclude"
            or self._hides_path(diagnostic.path)
            or diagnostic.path in self._exclusion.hidden_files
            or any(map(self._names_hidden, named))
            or self.text(message, diagnostic.path) != message
            or (diagnostic.code == "quote-not-found" and any(map(self._may_lack_files, named)))
        )


class _RedactedCited(Cited):
    """The commits and files that can be cited, each redacted when it is first asked for."""

    def __init__(self, whole: Workspace, redaction: Redaction) -> None:
        super().__init__(whole.history)
        self._cited, self._redacted = (
            whole.cited,
            cache(lambda found: redaction.value(found, found.path)),
        )

    def source(self, source_id: str) -> Source | None:
        found = self._cited.source(source_id)
        return found and self._redacted(found)


def _all_marks(text: str) -> Iterator[tuple[int, Mark]]:
    """Those in code or after a backslash too, since a reader sees them."""
    return find_marks(text.replace("\\[", " ["))
