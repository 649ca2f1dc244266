"""The notice that a preview puts above every page while files are broken."""

from pathlib import PurePosixPath

from worklore.diagnostics import Diagnostic
from worklore.model.ids import safe_name
from worklore.site.site import Site
from worklore.workspace.trellis.tasks import UNPARSED_REMEDY

# In journals, tasks and spec pages these are only notes, yet the file's text is missing.
_UNREAD = ("unreadable-file", "not-utf8", "file-too-large")


def banner(site: Site, url: str, *, is_missing: bool) -> str:
    """Empty if all is well. Only the first few files are listed, so the page's own lead."""
    errors = [each for each in site.diagnostics if each.severity == "error"]
    unread = [
        each
        for each in site.diagnostics
        if each.severity != "error"
        and (each.code in _UNREAD or each.message.endswith(UNPARSED_REMEDY))
    ]
    if not (errors or unread):
        return ""
    page_name = PurePosixPath(url).name

    def is_elsewhere(diagnostic: Diagnostic) -> bool:
        file = PurePosixPath(diagnostic.path)
        return page_name not in (safe_name(file.stem), safe_name(file.parent.name))

    errors, unread = sorted(errors, key=is_elsewhere), sorted(unread, key=is_elsewhere)
    return str(site.render("errors.html", errors=errors, unread=unread, is_missing=is_missing))
