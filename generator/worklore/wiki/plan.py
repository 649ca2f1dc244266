"""What a run would read, and what that might cost. No model is called."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from worklore.model.folding import CJK_RUN
from worklore.repo.root import Root
from worklore.wiki.backlog import Backlog
from worklore.wiki.brief import batch_brief, instructions
from worklore.workspace.reader import read_workspace
from worklore.workspace.settings import read_settings


class Prices(NamedTuple):
    """What a family of models costs, in US dollars for a million tokens."""

    family: str
    input: float
    output: float


# Anthropic's list prices for the 4.5 models. The first stands in for any other model.
_PRICES = (Prices("sonnet", 3, 15), Prices("opus", 5, 25), Prices("haiku", 1, 5))
_CACHE_WRITE, _CACHE_READ = 1.25, 0.1
# What a batch is assumed to take besides its brief.
_TURNS, _PAGE_AND_TOOL_TOKENS, _OUTPUT_TOKENS = 8, 12_000, 5_000
_CHARACTERS_A_TOKEN = 3.5


def plan(root: Root, source_ids: Sequence[str] = ()) -> dict[str, Any]:
    """The keys of `plan --json`."""
    settings, workspace = read_settings(root).maintainer, read_workspace(root)
    prices = next((each for each in _PRICES if each.family in settings.model.lower()), _PRICES[0])
    backlog = Backlog(workspace, source_ids)
    batches = list(backlog.batches()) if backlog.is_worth_a_bill else []
    excerpts = [excerpt for batch in batches for excerpt in batch]
    rules = instructions("maintain", "files")
    cost = sum(_cost(rules + batch_brief(workspace, batch), prices) for batch in batches)
    return {
        "sources": len(excerpts),
        "batches": len(batches),
        "characters": sum(len(excerpt.text) for excerpt in excerpts),
        "estimated_cost_usd": round(cost, 2),
        "read_in_part": [excerpt.source.id for excerpt in excerpts if excerpt.partial],
        "max_cost_usd": settings.max_cost_usd,
        "assumptions": {
            "model": settings.model,
            "prices_of": prices.family,
            "input_usd_per_million_tokens": prices.input,
            "output_usd_per_million_tokens": prices.output,
            "turns_per_batch": _TURNS,
            "page_and_tool_tokens_per_batch": _PAGE_AND_TOOL_TOKENS,
            "output_tokens_per_batch": _OUTPUT_TOKENS,
        },
    }


def _cost(prompt: str, prices: Prices) -> float:
    """The first turn writes the conversation to the cache, and each later one reads it."""
    wide = sum(map(len, CJK_RUN.findall(prompt)))
    tokens = wide + (len(prompt) - wide) / _CHARACTERS_A_TOKEN + _PAGE_AND_TOOL_TOKENS
    paid_input = tokens * (_CACHE_WRITE + _CACHE_READ * (_TURNS - 1))
    return (paid_input * prices.input + _OUTPUT_TOKENS * prices.output) / 1_000_000
