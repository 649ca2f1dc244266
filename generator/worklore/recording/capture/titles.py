"""Finds a title in what an agent wrote. Every word is the agent's own."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from worklore.model.text import shorten
from worklore.recording.capture.sentences import (
    ASIDE,
    PAST_VERBS,
    sentences_in,
    substance,
    without_markup,
)

_TITLE_CHARS = 100
_BRIEF_CHARS = 400

_VERBS = (
    "add|create|fix|update|remove|delete|implement|replace|refactor|rename|move|change|extract"
    "|rewrite|write|simplify|switch|convert|migrate|revert|document|make|bump|wire|restore|use"
)
_CHINESE_VERBS = (
    "修复|添加|新增|实现|删除|移除|更新|重构|修改|调整|优化|改为|改成|创建|增加|替换|迁移"
)
# How well each form of sentence does as a title. No other form will do.
_FORMS = (
    (re.compile(rf"(?i)(?:{PAST_VERBS}) |.{{0,24}}?(?:{_CHINESE_VERBS})"), 4.0),
    (
        re.compile(
            rf"(?i).*\b(?:now \w+|no longer|(?:been|is|are) (?:{PAST_VERBS}))\b|.*(?:现在|不再)"
        ),
        2.5,
    ),
)
_SPEAKER = re.compile(
    rf"(?i)^(?:.*?\b(?:I|we)(?:['’]ve| have)? (?=(?:\w+ )?(?:{PAST_VERBS})\b)|我)?"
    "(?:(?:also|successfully|now|just) )*"
)
# No list holds every verb. This form also fits "I've looked at", so it is the last resort.
_DEED = re.compile(r"(?:I|We)(?:['’]ve| have)? ([a-z]{2,}[a-df-z]ed .*)")
_INTENT = re.compile(
    rf"(?i)\b(?:let me|let's|I['’]ll|I will|I need to|^now)(?: \w+)?? ((?:{_VERBS}) .*)"
    f"|(?:我来|让我|现在)(.{{0,12}}(?:{_CHINESE_VERBS}).*)"
)
_LABEL = re.compile(
    r"(?i)^(?:(?:implementation |fix )?(?:summary|plan)|(?:the )?(?:fix|solution|change|feature)"
    r"|root cause|problem|bug|after|(?:step|task|phase|fix|part) \d+|总结|计划|方案)"
    r"\s*(?:[:：—–]|- )\s*"
)
_CHORE = re.compile(r"(?i)\b(?:review|feedback|lint\w*|\w*fmt|format\w*|typo|nolint|wip)\b")
_LOOSE_ENDS = {
    *("with", "including", "that", "which", "to", "and", "or", "along", "as", "follows", "like"),
    *("for", "in", "so", "by", "now", "also", "the", "a", "following", "-", "—"),
}


class Told(NamedTuple):
    """What an agent said of a piece of work, oldest first. `intents` came just before edits."""

    subjects: Sequence[str] = ()
    plans: Sequence[str] = ()
    closings: Sequence[str] = ()
    intents: Sequence[str] = ()


def title_of(told: Told, paths: Sequence[str]) -> str:
    """The first that says something: a commit's subject, a plan's heading, or the agent's words."""
    subjects = _standing(told.subjects)
    headings = [_LABEL.sub("", without_markup(plan)).replace("`", "") for plan in told.plans]
    main = [subject for subject in subjects if not _CHORE.search(subject)]
    for title in (*main, *headings, *subjects):
        if substance(title):
            return shorten(title, 2 * _TITLE_CHARS)
    if candidates := [*_from_closings(told.closings), *_from_intents(told.intents)]:
        return _with_place(max(candidates, key=lambda each: each[0])[1], paths)
    # A few closing words are about the work, whatever their form.
    brief = (_as_title(each) for words in told.closings[:1] for each in sentences_in(words)[:1])
    for title in brief:
        if _is_brief_account(title, told.closings[0]):
            return title
    if told.subjects:
        return shorten(told.subjects[0], _TITLE_CHARS)
    deeds = (_DEED.match(each) for words in told.closings for each in sentences_in(words))
    titles = (_as_title(deed[1]) for deed in deeds if deed and not ASIDE.search(deed[0]))
    title = next((each for each in titles if substance(each) > 2), "")
    return _with_place(title, paths) if title else _naming_files(paths)


def _standing(subjects: Sequence[str]) -> list[str]:
    """Those that can name the work. A reverted commit cannot, and its revert comes last."""
    reverts = [each for subject in subjects if (each := f'Revert "{subject}"') in subjects]
    others = (each for each in subjects if each not in reverts)
    standing = (each for each in (*others, *reverts) if f'Revert "{each}"' not in reverts)
    return [each for each in standing if not re.match(r"Merge |(fixup|squash)!", each)]


def _from_closings(closings: Sequence[str]) -> Iterator[tuple[float, str]]:
    """Each sentence that could be a title, with its worth. Later ones are about details."""
    for turn, closing in enumerate(closings):
        lateness = 0.4 * min(turn, 3)
        for sentence in sentences_in(closing):
            # As in "`export.py`: added paging".
            place, _, deed = re.sub(r" [—–-] ", ": ", sentence).partition(": ")
            is_label = len(place.split()) <= 3 or place.startswith("The fix")
            is_placed = is_label and re.match(rf"(?i)(?:{PAST_VERBS}|now) ", deed)
            words = (
                deed if is_placed and not re.match(rf"(?i)(?:{PAST_VERBS}) ", place) else sentence
            )
            words = _SPEAKER.sub("", _LABEL.sub("", words))
            form = next((worth for pattern, worth in _FORMS if pattern.match(words)), 0)
            if re.match(r"(?i)summary: (?!the )|总结：", sentence):
                form = 4.5
            elif re.match(r"(?i)(?:root cause|problem|bug):", sentence):
                form = max(form, 3.5)
            # What followed the colon has been taken out, or is a list.
            is_unfinished = form < 4 and words.endswith(":")
            title = _as_title(words)
            if form and substance(title) and not (is_unfinished or ASIDE.search(sentence)):
                yield form + _merit(title) - lateness, title
                lateness += 0.4 * (lateness < 2)


def _from_intents(intents: Sequence[str]) -> Iterator[tuple[float, str]]:
    found = (_INTENT.search(each) for words in intents[:10] for each in sentences_in(words))
    titles = (_as_title(intent[1] or intent[2]) for intent in found if intent)
    for position, title in enumerate(filter(substance, titles)):
        yield 3 + _merit(title) - 0.4 * position, title


def _merit(title: str) -> float:
    has_no_object = re.match(r"(?i)\w+ (?:\(|(?:to|by|in|for|from|once|now),? )", title)
    leans_on_context = re.search(
        r"(?i)\b(?:you|your|it|them|this|these|same|both|all \d+)\b", title
    )
    is_detail = re.search(
        r"(?i)\b(?:imports?|return|redundant|branch now|findings)\b|[(=→\"]", title
    )
    faults = 2 * bool(has_no_object) + bool(leans_on_context) + bool(_CHORE.search(title))
    return 0.6 * min(substance(title), 3) - faults - 0.5 * bool(is_detail)


def _is_brief_account(title: str, closing: str) -> bool:
    is_brief = len(closing) < _BRIEF_CHARS and "\n" not in closing
    return is_brief and _merit(title) > 1 and not ASIDE.search(title)


def _with_place(title: str, paths: Sequence[str]) -> str:
    """Says where, if the words alone leave that open."""
    if title.partition(" ")[0].isalpha() and title.partition(" ")[0].islower():
        title = title[0].upper() + title[1:]
    names_code = re.search(r"\w[./_]\w|[a-z][A-Z]", title)
    is_vague = substance(title) < (3 if paths[1:] else 6)
    if paths and title.isascii() and is_vague and not names_code:
        return f"{title} in {posixpath.basename(paths[0])}"
    return title


def _as_title(sentence: str) -> str:
    """Ends at a clause where it can, and without places such as `(line 12)`."""
    places = r" \((?:[^()]*:|lines? ~?)\d[^()]*\)|(?<=\w):\d+(?:-\d+)?\b"
    # As in "that explains:", where a list goes on.
    lead_in = r" (?:(?:that|which) \w+|\w+ing|(?:with )?the following[\w ]*):$"
    sentence = re.sub(f"{places}|{lead_in}", "", sentence.replace("`", ""))
    if len(sentence) > _TITLE_CHARS:
        sentence = re.sub(r"(?<![\w./-])(?:[\w.-]++/){2,}+(?=\w+\.\w)", "", sentence)
    clauses = (
        r", (?:which|so|but|and)\b| \(|，| to ensure ",
        r", | (?:and|so|with|that|by|because|when|to|for) ",
    )
    for mark in (r" [—–-] |[:;] |[：；]", *clauses):
        cuts = (found.start() for found in re.finditer(mark, sentence[:_TITLE_CHARS]))
        openings = [
            sentence[:cut]
            for cut in cuts
            if substance(sentence[:cut]) > 1 or cut > _TITLE_CHARS // 2
        ]
        whole = [each for each in openings if each.count("(") == each.count(")")]
        if len(sentence) > _TITLE_CHARS and whole:
            sentence = next((each for each in whole if len(each) > _TITLE_CHARS // 3), whole[-1])
    words = sentence.rstrip(" .:,!。：，！").split(" ")
    while words[1:] and words[-1] in _LOOSE_ENDS:
        words.pop()
    return shorten(" ".join(words).rstrip(","), _TITLE_CHARS)


def _naming_files(paths: Sequence[str]) -> str:
    names = [*dict.fromkeys(map(posixpath.basename, paths))] or ["files"]
    if len(names) > 3:
        names[2:] = [f"{len(names) - 2} more files"]
    listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    return shorten(f"Change {listed}", _TITLE_CHARS)
