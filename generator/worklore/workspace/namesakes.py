"""Of documents whose paths give one id, finds the one that had it first."""

from collections import Counter
from collections.abc import Iterable

from worklore.markdown.marks import Citation, find_marks
from worklore.model.sources import Document
from worklore.model.wiki_page import WikiPage
from worklore.repo.git.graph import commits_changing
from worklore.repo.git.log import read_commits
from worklore.repo.root import Root
from worklore.workspace.earlier_ids import citable_id, root_prefixes


def by_seniority(
    root: Root, documents: list[Document], pages: Iterable[WikiPage]
) -> list[Document]:
    """The better claim to a shared id comes first: the older in git, else the one quoted."""
    counts = Counter(citable_id(document.id) for document in documents)
    rivals = [document for document in documents if counts[citable_id(document.id)] > 1]
    if not rivals:
        return documents
    arrivals = _arrivals(root, [document.path for document in rivals])
    quotes = [
        reference
        for page in pages
        for _, mark in find_marks(page.body.text)
        for reference in (mark.references if isinstance(mark, Citation) else ())
        if reference.quote and counts[reference.source_id] > 1
    ]

    def claim(document: Document) -> tuple[bool, float, int]:
        text = " ".join(document.body.text.split())
        quoted = sum(cited == document.id and (quote or "") in text for cited, quote in quotes)
        is_mended = citable_id(document.id) != document.id
        return is_mended, arrivals.get(document.path, float("inf")), -quoted

    return sorted(rivals, key=claim) + [each for each in documents if each not in rivals]


def _arrivals(root: Root, paths: list[str]) -> dict[str, int]:
    """The order in which git got the files. A renamed file keeps its place."""
    folders = [prefix + name for prefix in root_prefixes(root) for name in ("spec", "sources")]
    hashes = commits_changing(root.repository, "A", [*folders, *paths])
    arrivals: dict[str, int] = {}
    for place, commit in enumerate(reversed(read_commits(root.repository, hashes))):
        for status, path, old_path in commit.changes:
            if status in "AR":
                arrivals[path] = arrivals.get(old_path, place)
    return arrivals
