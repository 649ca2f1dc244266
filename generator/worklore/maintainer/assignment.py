"""What Claude is asked to do, and how it went, in terms that need no SDK."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from worklore.model.settings import MaintainerSettings

# What a failure came from: `outside` would fail any batch, `account` means that the API will not
# be paid for one, and `spent` is the cap on cost or time.
Cause = Literal["outside", "account", "spent", "batch"]


class Tool(NamedTuple):
    """A read-only tool. `properties` is JSON Schema, and `call` takes them as keywords."""

    name: str
    description: str
    properties: dict[str, Any]
    required: list[str]
    call: Callable[..., str]


class Allowance(NamedTuple):
    dollars: float
    seconds: float


class Assignment(NamedTuple):
    """One piece of work for Claude, with its tools and its caps.

    `objection` is asked each time that Claude means to stop. Its answer sends Claude back.
    """

    instructions: str
    prompt: str
    settings: MaintainerSettings
    allowance: Allowance
    tools: Sequence[Tool] = ()
    objection: Callable[[], str | None] = lambda: None


@dataclass
class Report:
    model: str | None = None
    cost_usd: float = 0.0
    error: str | None = None
    cause: Cause = "batch"
    refused: list[str] = field(default_factory=list)

    def fail(self, error: str, cause: Cause) -> None:
        """The first failure is the cause of any that follow."""
        if self.error is None:
            self.error, self.cause = error, cause
