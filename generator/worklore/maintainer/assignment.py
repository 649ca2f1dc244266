"""What Claude is asked to do, and how it went, in terms that need no SDK."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from worklore.model.settings import MaintainerSettings

# What a failure came from.
Cause = Literal[
    "outside",  # something that would fail any batch, such as an outage
    "account",  # the account is out of credit
    "spent",  # the run reached its cap on cost or time
    "batch",  # these sources, or the draft that was made of them
]


class Tool(NamedTuple):
    """A read-only tool. `properties` is JSON Schema, and `call` takes them as keywords."""

    name: str
    description: str
    properties: dict[str, Any]
    required: list[str]
    call: Callable[..., str]


class Allowance(NamedTuple):
    """An amount of money and of time."""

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
    """How an assignment went. `refused` lists the calls of tools that were denied."""

    model: str | None = None
    cost_usd: float = 0.0
    error: str | None = None
    cause: Cause = "batch"
    refused: list[str] = field(default_factory=list)

    def fail(self, error: str, cause: Cause) -> None:
        """The first failure is the cause of any that follow."""
        if self.error is None:
            self.error, self.cause = error, cause
