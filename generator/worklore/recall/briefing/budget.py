"""Fits the sections of a briefing into a number of characters."""

from typing import NamedTuple


class Entry(NamedTuple):
    """One item of a briefing. `brief` is used where `text` would not fit."""

    id: str
    text: str
    brief: str | None = None


class Section(NamedTuple):
    """One heading of a briefing, with its entries.

    `share` is how many entries it gets before any section gets more. `total` counts them all.
    """

    name: str
    heading: str
    entries: list[Entry]
    share: int = 1
    total: int = 0


def fit(sections: list[Section], room: int) -> dict[str, list[Entry]]:
    """The entries that fit, whole, by section.

    Every section gets its first entry, briefly, then the rest of its share. What is left goes to
    longer wordings, and then to more entries for each section in turn.
    """
    chosen: dict[str, list[Entry]] = {section.name: [] for section in sections}

    def put(section: Section, place: int, *, briefly: bool) -> None:
        nonlocal room
        entries = chosen[section.name]
        if place > len(entries) or place >= len(section.entries):
            return
        entry = section.entries[place]
        entry = entry._replace(text=entry.brief) if briefly and entry.brief else entry
        wider = [*entries[:place], entry, *entries[place + 1 :]]
        cost = len(render(section, wider)) - len(render(section, entries))
        if cost <= room:
            chosen[section.name], room = wider, room - cost

    for section in sections:
        put(section, 0, briefly=True)
    for briefly in (True, False):
        for section in sections:
            for place in range(section.share):
                put(section, place, briefly=briefly)
    for extra in range(max((len(section.entries) for section in sections), default=0)):
        for section in sections:
            put(section, section.share + extra, briefly=False)
    return chosen


def render(section: Section, entries: list[Entry]) -> str:
    if not entries:
        return ""
    count = f" ({len(entries)} of {section.total:,})" if section.total > len(entries) else ""
    return f"\n## {section.heading}{count}\n" + "".join(f"- {entry.text}\n" for entry in entries)
