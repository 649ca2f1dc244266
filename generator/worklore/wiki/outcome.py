"""What one `worklore-maintainer run` did. Its fields are the keys of `--json`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import unified_diff
from typing import Literal

from worklore.wiki.landing import Change
from worklore.wiki.page_text import staged


@dataclass
class Outcome:
    status: Literal["maintained", "unchanged", "skipped", "failed"] = "unchanged"
    pages_changed: list[str] = field(default_factory=list)
    source_ids: list[str] = field(default_factory=list)
    error: str | None = None
    failed_source_ids: list[str] = field(default_factory=list)
    runs: list[str] = field(default_factory=list)
    cost_usd: float = 0.0
    remaining: int = 0
    stopped_by: str | None = None
    refused: list[str] = field(default_factory=list)
    diff: str | None = None


def diff(changes: Sequence[Change]) -> str:
    """Masked, like every output."""
    return "".join(
        f"{line}\n"
        for change in changes
        for line in unified_diff(
            staged(change.before or "").splitlines(),
            staged(change.after or "").splitlines(),
            "/dev/null" if change.before is None else f"a/pages/{change.slug}.md",
            f"b/pages/{change.slug}.md",
            lineterm="",
        )
    )
