"""What a hook tells the model: the briefing, and what is related to a prompt or a file."""

import os
from functools import partial
from pathlib import Path

from worklore.hooks.background import start_job
from worklore.hooks.events import Event
from worklore.hooks.memory import Memory
from worklore.recording.capture.log import SessionLog
from worklore.recording.capture.notes import Note
from worklore.repo.root import Root

# Codex moves a longer context to a file, and so does Claude Code one of 10,000 characters.
_MOST_BYTES = 9_500
_SUB_AGENT_BUDGET = 3_000


def briefing(root: Root, event: Event, budget: int | None, task: str | None) -> str:
    from worklore.recall.briefing.context import DEFAULT_BUDGET

    budget = budget or (DEFAULT_BUDGET if event.moment == "start" else _SUB_AGENT_BUDGET)
    text = briefing_at_once(root, budget, task)
    # A budget counts characters, and a Chinese one takes three bytes.
    while len(text.encode()) > _MOST_BYTES:
        text = briefing_at_once(root, len(text) * (_MOST_BYTES - 300) // len(text.encode()), task)
    return text


def briefing_at_once(root: Root, budget: int, task: str | None) -> str:
    """A short one if the cache is cold, which is then filled in the background."""
    from worklore.recall.briefing.context import get_context
    from worklore.recall.index.cache import ColdCacheError

    later = partial(start_job, root, "index")
    try:
        text: str = get_context(root, budget=budget, task=task, refresh_later=later)["text"]
    except ColdCacheError:
        from worklore.recall.briefing.first_look import first_look

        return first_look(root)[:budget]
    return text


def related_to_prompt(root: Root, event: Event, memory: Memory) -> str:
    from worklore.recall.search.small_talk import is_small_talk

    prompt = event.prompt
    text = "" if is_small_talk(prompt) else _new_to_agent(root, event, memory, prompt, [])
    if event.takes_context:
        return text
    # Then it comes with the first tool's result.
    memory.hold("related", text)
    return ""


def related_to_files(root: Root, event: Event, notes: list[Note], memory: Memory) -> str:
    """What bears on the files that the agent has just opened for the first time."""
    if not event.takes_context:
        return ""
    if held := memory.take("related"):
        return held
    touched = (_own_file(root, note.text) for note in notes if note.kind in ("read", "edited"))
    paths = sorted({*filter(None, touched)} - memory.known("path").keys())
    return _new_to_agent(root, event, memory, "", paths) if paths else ""


def _new_to_agent(root: Root, event: Event, memory: Memory, text: str, paths: list[str]) -> str:
    from worklore.recall.search.related import find_related, related_text

    own = SessionLog(root, event.agent.name, event.session).record_ids()
    shown = memory.known("id")
    is_cache_stale = False

    def refresh_later() -> None:
        nonlocal is_cache_stale
        is_cache_stale = True
        start_job(root, "index")

    hits = find_related(root, text, paths, skip=shown, ignore=own, refresh_later=refresh_later)
    if not is_cache_stale:  # Otherwise the file's next read asks again.
        memory.add("path", paths)
    new = memory.add("id", (hit["id"] for hit in hits))
    return related_text([hit for hit in hits if hit["id"] in new])


def _own_file(root: Root, path: str) -> str | None:
    """Its path in the repository. None for a record, and for what is no file there."""
    file = Path(os.path.realpath(path))
    if not file.is_relative_to(root.repository) or file.is_relative_to(root.path / "workspace"):
        return None
    return root.relative(file) if os.path.isfile(file) else None  # noqa: PTH113
