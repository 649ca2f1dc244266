"""A record's own commit moves HEAD unseen. This tells whoever could be caught out by that."""

import re
from typing import TYPE_CHECKING

from worklore.hooks.events import Event
from worklore.hooks.memory import Memory
from worklore.repo.root import Root

if TYPE_CHECKING:
    from worklore.recording.capture.live import RecordCommit

_NEWS = "record-commit"
_UNPUSHED = "unpushed"
_ABOUT_COMMITS = (
    r"(?i)commit|amend|re(?:word|vert|set|base)|undo|squash|push|提交|撤销|回滚|回退|推送"
)
_FOR_THE_MODEL = (
    "Worklore has committed a session's record as {record}, after the work that it describes. "
    "To amend or revert the work, aim at {work}, not HEAD. Push the record along with the work."
)
_FOR_THE_USER = "Worklore committed a session's record after the push. Push again to share it."


def hold_news(memory: Memory, made: "RecordCommit") -> None:
    """Leaves word for the session's hooks, which may not have waited for the commit."""
    memory.hold(_NEWS, _FOR_THE_MODEL.format(record=made.record, work=made.work or "its commit"))
    if made.follows_push:
        memory.hold(_UNPUSHED, made.record)


def news_for_user(root: Root, memory: Memory) -> str:
    """Once, unless the record has been pushed in the meantime."""
    if not (record := memory.take(_UNPUSHED)):
        return ""
    from worklore.repo.git.working_tree import is_pushed

    return "" if is_pushed(root.repository, record) else _FOR_THE_USER


def news_for_model(event: Event, memory: Memory) -> str:
    """Once: with the next prompt that is about commits, or else with the next tool's result."""
    if not (event.takes_context and memory.holds(_NEWS)):
        return ""
    is_due = event.moment == "tool" or re.search(_ABOUT_COMMITS, event.prompt)
    return memory.take(_NEWS) if is_due else ""
