"""Links into the repository's pages on GitHub or GitLab."""

import re
from typing import NamedTuple
from urllib.parse import quote

from worklore.model.ids import COMMIT_HASH
from worklore.repo.git.questions import config_value
from worklore.repo.root import Root

_REMOTE = re.compile(
    r"(?:(?P<scheme>https?|ssh|git)://)?(?:[^/]*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)"
    r"(?:(?(scheme)(?P<port>:\d+)?/|:/?))(?P<path>[\w.~/-]+?)(?:\.git)?/*"
)
# The forges' hosts for SSH on port 443, and the usual alias for a second account.
_SSH_NAME = re.compile(r"^(?:(?:alt)?ssh\.)?(git(?:hub|lab)\.com)(?:[-_][\w-]+)?$")
_ISSUE = re.compile(r"(?P<sign>[#!]?)(?P<number>\d{1,9})")


class Forge(NamedTuple):
    """The repository's pages on GitHub or GitLab.

    `base` ends where a route such as `commit/…` begins.
    """

    base: str

    def commit(self, hash_: str) -> str | None:
        return f"{self.base}commit/{hash_}" if COMMIT_HASH.fullmatch(hash_) else None

    def issue(self, issue: str) -> str | None:
        match = _ISSUE.fullmatch(issue)
        if match is None:
            return None
        is_request = match["sign"] == "!" and self.base.endswith("/-/")
        return f"{self.base}{'merge_requests' if is_request else 'issues'}/{match['number']}"

    def file(self, path: str, fragment: str | None = None) -> str:
        """Both forges send `blob` on to `tree` for a folder."""
        url = f"{self.base}blob/HEAD/{quote(path, errors='replace')}"
        return f"{url}#{quote(fragment)}" if fragment else url

    def line(self, path: str, line: int) -> str:
        """Without `plain`, both forges would render Markdown, and show no lines."""
        return f"{self.file(path)}?plain=1#L{line}"


def find_forge(root: Root, *configured: str | None) -> Forge | None:
    """From the first URL configured, else the remote `origin`. Credentials in it are dropped."""
    url = next(filter(None, configured), None) or config_value(root.repository, "remote.origin.url")
    match = _REMOTE.fullmatch(url or "")
    if match is None:
        return None
    is_web = match["scheme"] in ("http", "https")
    scheme, port = (match["scheme"], match["port"] or "") if is_web else ("https", "")
    host = match["host"] if is_web else _SSH_NAME.sub(r"\1", match["host"])
    routes = "-/" if "gitlab" in host.lower() else ""
    return Forge(f"{scheme}://{host}{port}/{match['path']}/{routes}")
