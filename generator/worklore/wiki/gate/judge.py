"""Decides, with no model, whether a draft may land. Any finding rejects all of it."""

from worklore.diagnostics import Diagnostic
from worklore.model.masking import mask
from worklore.model.wiki_page import WikiPage
from worklore.wiki.gate.additions import additions
from worklore.wiki.gate.comparison import Comparison
from worklore.wiki.gate.losses import Losses
from worklore.wiki.gate.new_claims import new_claim_problems
from worklore.wiki.gate.updates import update_problems
from worklore.wiki.gate.whole_pages import page_problems
from worklore.wiki.staging import Draft
from worklore.workspace.workspace import Workspace


def judge(workspace: Workspace, draft: Draft) -> list[Diagnostic]:
    """Why `draft` may not land, with paths as its author knows them."""
    found = list(draft.problems)
    if draft.changes:
        comparison = Comparison(workspace, draft.changes)
        # Warnings count, so that a run never breaks `build --strict`. Uncited claims come below.
        found += [
            each._replace(severity="error")
            for each in comparison.new_diagnostics()
            if each.severity != "note" and each.code != "uncited-claim"
        ]
        explained = {(each.path, each.line) for each in found}
        added = [*new_claim_problems(comparison, tidies=draft.tidies), *additions(comparison)]
        # An unchecked page may not gain sources. Listing its uncited claims as well would ask the
        # author to mend a person's text.
        refused = {new.path for old, new in comparison.pages() if _gains_first_source(old, new)}
        found += [d for d in added if (d.path, d.line) not in explained and d.path not in refused]
        found += [*Losses(comparison, tidies=draft.tidies).find(), *update_problems(comparison)]
        found += page_problems(comparison)
    wiki = f"{workspace.root.prefix}wiki/"
    return sorted(
        {d._replace(path=d.path.removeprefix(wiki), message=mask(d.message)) for d in found}
    )


def _gains_first_source(old: WikiPage | None, new: WikiPage) -> bool:
    return old is not None and old.is_unchecked and not new.is_unchecked
