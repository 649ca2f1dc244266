"""What a hook tells the model: the briefing, and what is related to a prompt or a file."""

from functools import partial

from worklore.hooks.background import start_job
from worklore.hooks.events import Event
from worklore.repo.root import Root

# Codex moves a longer context to a file, and so does Claude Code one of 10,000 characters.
_MOST_BYTES = 9_500
_SUB_AGENT_BUDGET = 3_000
_NOT_READY = (
    "# Worklore briefing\n"
    "This repository's memory is still being indexed. Run `worklore context` for the briefing.\n"
)


def briefing(root: Root, event: Event, budget: int | None, task: str | None) -> str:
    from worklore.recall.briefing.context import DEFAULT_BUDGET, get_context
    from worklore.recall.index.cache import ColdCacheError

    budget = budget or (DEFAULT_BUDGET if event.moment == "start" else _SUB_AGENT_BUDGET)
    ask = partial(get_context, root, task=task, refresh_later=partial(start_job, root, "index"))
    try:
        text: str = ask(budget=budget)["text"]
        while len(text.encode()) > _MOST_BYTES:
            text = ask(budget=len(text) * (_MOST_BYTES - 300) // len(text.encode()))["text"]
    except ColdCacheError:
        return _NOT_READY
    return text
