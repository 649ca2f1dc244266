"""What one run, tidying or proposal did. Its fields are the keys of `--json`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import unified_diff
from typing import Literal, Self

from worklore.diagnostics import plural
from worklore.wiki.landing import Change
from worklore.wiki.page_text import staged


@dataclass
class Outcome:
    """What landed, what failed and what is left."""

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
    read_in_part: list[str] = field(default_factory=list)

    def concluded(self) -> Self:
        if self.error:
            self.status = "failed"
        elif self.pages_changed:
            self.status = "maintained"
        return self

    def summary(self) -> str:
        """For example `maintained: 3 sources; 2 pages changed`."""
        failed = f", {len(self.failed_source_ids):,} failed" if self.failed_source_ids else ""
        read = f"{plural(len(self.source_ids), 'source')}{failed}; " if self.source_ids else ""
        verb = "changed" if self.diff is None else "would change"
        return f"{self.status}: {read}{plural(len(self.pages_changed), 'page')} {verb}"


def diff(changes: Sequence[Change]) -> str:
    """Masked, like every output."""
    return "".join(
        f"{line}\n"
        for change in changes
        for line in unified_diff(
            staged(change.before or "").splitlines(),
            staged(change.after or "").splitlines(),
            "/dev/null" if change.before is None else f"a/pages/{change.slug}.md",
            "/dev/null" if change.after is None else f"b/pages/{change.slug}.md",
            lineterm="",
        )
    )
