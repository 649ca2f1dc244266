"""A record's own commit moves HEAD unseen. This tells whoever could be caught out by that."""

import re
from collections.abc import Callable

from worklore.hooks.events import Event
from worklore.hooks.memory import Memory
from worklore.repo.root import Root

_HELD = "record-commit"
_ABOUT_COMMITS = (
    r"(?i)commit|amend|re(?:word|vert|set|base)|undo|squash|push|提交|撤销|回滚|回退|推送"
)
_FOR_THE_MODEL = (
    "After your last turn, Worklore committed this session's record as {record}, on top of {work}. "
    "To amend or revert the work, aim at {work}, not HEAD. Push the record along with the work."
)
_FOR_THE_USER = "Worklore committed this session's record after the push. Push again to share it."


def watch_head(root: Root, memory: Memory, settle: Callable[[], None]) -> str:
    """Runs `settle`, and returns what to tell the user."""
    from worklore.model.commit import FEWEST_DIGITS
    from worklore.repo.git.questions import resolve_commit
    from worklore.repo.git.working_tree import is_pushed

    work = resolve_commit(root.repository, "HEAD")
    settle()
    record = resolve_commit(root.repository, "HEAD")
    if not (work and record) or work == record:
        return ""
    news = _FOR_THE_MODEL.format(work=work[:FEWEST_DIGITS], record=record[:FEWEST_DIGITS])
    memory.hold(_HELD, news)
    return _FOR_THE_USER if is_pushed(root.repository, work) else ""


def news_for_model(event: Event, memory: Memory) -> str:
    """Once: with the next prompt that is about commits, or else with the next tool's result."""
    if not (event.takes_context and memory.holds(_HELD)):
        return ""
    is_due = event.moment == "tool" or re.search(_ABOUT_COMMITS, event.prompt)
    return memory.take(_HELD) if is_due else ""
