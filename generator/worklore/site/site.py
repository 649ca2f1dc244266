"""One workspace as it will be published, with all that its pages share."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar, cast

from markupsafe import Markup

from worklore.checks.links import resolve_links
from worklore.checks.review import ReviewedClaim, review_page
from worklore.checks.run import check_workspace
from worklore.model.ids import normal
from worklore.model.session import Session
from worklore.model.settings import Language
from worklore.site.forge import Forge, find_forge
from worklore.site.prose.terms import Mentions
from worklore.site.redaction import Redaction, as_published
from worklore.site.references import References
from worklore.site.templates import templates_for
from worklore.workspace.exclusion import Exclusion
from worklore.workspace.links import LinkResolver
from worklore.workspace.workspace import Workspace

T = TypeVar("T")
K = TypeVar("K")


@dataclass(frozen=True)
class Host:
    """What the program that hosts the site knows about it. `url` ends with a slash, if known."""

    name: str
    description: str | None = None
    url: str | None = None
    repo_url: str | None = None
    language: Language = "en"
    home: str = ""
    search: bool = True
    is_preview: bool = False
    # For the home page: each link's text, and its URL from the site's root.
    links: tuple[tuple[str, str], ...] = ()


class Site:
    """A workspace as it will be published.

    `whole` is checked; only `workspace`, which has no trace of what is excluded, is shown.
    """

    def __init__(self, whole: Workspace, host: Host) -> None:
        self.whole, self.host = whole, host
        self.exclusion = Exclusion(whole)
        self.redaction = Redaction(whole, self.exclusion)
        self.workspace = self.redaction.workspace()
        self.templates = templates_for(host.language)
        self.resolver = LinkResolver(self.workspace)
        self.links = resolve_links(self.workspace, self.resolver)
        self.diagnostics = check_workspace(whole, self.links if self.workspace is whole else None)
        self._shared: dict[Callable[[Site], Any], Any] = {}
        self._pieces: dict[tuple[Callable[..., Any], Any], Any] = {}

    def shared(self, compute: Callable[["Site"], T]) -> T:
        """`compute(self)`, worked out once. Nothing is computed until some page needs it."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        return cast(T, self._shared[compute])

    def piece(self, make: Callable[["Site", K], T], subject: K, *, keep: bool = True) -> T:
        """`make(self, subject)`, made once for all the pages that show it.

        With `keep=False` the caller is the last to need it, and may change it.
        """
        key = make, subject
        if key not in self._pieces:
            self._pieces[key] = make(self, subject)
        return cast(T, self._pieces[key] if keep else self._pieces.pop(key))

    def render(self, template: str, /, **values: Any) -> Markup:
        return self.templates.render(template, site=self, **values)

    @cached_property
    def claims(self) -> dict[str, list[ReviewedClaim]]:
        """By page slug."""
        published = partial(as_published, self.whole)
        return {
            slug: [
                claim._replace(supports=tuple(map(published, claim.supports)))
                for claim in review_page(self.workspace, page)
            ]
            for slug, page in self.workspace.pages.items()
        }

    @cached_property
    def overturned(self) -> frozenset[str]:
        """The slugs of the resolved pages whose deciding record has been superseded."""
        whole = self.whole
        return frozenset(
            page.slug
            for page in whole.pages.values()
            if page.status == "resolved"
            and (session := whole.session(page.fields.resolved_by))
            and session.id in whole.superseded_by
        )

    @cached_property
    def references(self) -> References:
        claims = [claim for claims in self.claims.values() for claim in claims]
        return References(self.workspace, self.links, claims)

    @cached_property
    def forge(self) -> Forge | None:
        return find_forge(self.whole.root, self.whole.settings.repo_url, self.host.repo_url)

    def has_file(self, path: str) -> bool:
        """Whether the latest commit has this file or folder. With no git, any path may be there."""
        clone = self.whole.history.clone
        is_top = path in ("", ".")
        return (
            clone.gap == "absent" or is_top or normal(path) in clone.files or path in clone.folders
        )

    def is_gone(self, path: str) -> bool:
        """A site that is set to show no commits does not say what became of a file."""
        return bool(self.whole.settings.history.max_commits) and not self.has_file(path)

    def file_url(self, path: str, fragment: str | None = None, line: int = 1) -> str | None:
        """The forge's page for a file or folder, under its present name, if it can have one."""
        if self.forge is None:
            return None
        if not self.has_file(path):
            path, fragment, line = self.whole.history.renames.current(path), None, 1
        if not self.has_file(path) or self.exclusion.hides_path(path):
            return None
        return self.forge.line(path, line) if line > 1 else self.forge.file(path, fragment)

    @cached_property
    def mentions(self) -> Mentions:
        return Mentions(self.workspace.pages.values(), issues=self.forge is not None)

    @cached_property
    def by_developer(self) -> dict[str, list[Session]]:
        """Oldest first."""
        sessions = defaultdict(list)
        for session in self.workspace.sessions:
            sessions[session.developer].append(session)
        for note in self.workspace.notes:
            if note.developer:
                sessions.setdefault(note.developer, [])
        return dict(sorted(sessions.items()))
