"""Finds a title and a summary in what an agent wrote. Every word is the agent's own."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from worklore.model.text import shorten

_TITLE_CHARS = 100
_GIST_CHARS = 400
_SUMMARY_CHARS = 900
_SENTENCES_TRIED = 60

_DID = (
    "added|created|fixed|updated|removed|deleted|implemented|replaced|refactored|renamed|moved"
    "|changed|extracted|introduced|rewrote|rewritten|wrote|written|simplified|switched|converted"
    "|merged|resolved|migrated|reverted|documented|enabled|disabled|improved|consolidated|made"
    "|split|bumped|upgraded|wired|dropped|restored|corrected|cleaned|built|raised|lowered|set"
    "|increased|reduced|extended|integrated|unified|configured|restructured|eliminated|modified"
    "|addressed|applied|stopped|capped|optimized|inlined|ported|reordered|wrapped|adjusted"
    "|logged|inserted|drafted|hardened|tightened|guarded|prevented|exposed|pinned"
)
_DO = (
    "add|create|fix|update|remove|delete|implement|replace|refactor|rename|move|change|extract"
    "|rewrite|write|simplify|switch|convert|migrate|revert|document|make|bump|wire|restore|use"
)
_CHINESE_VERBS = (
    "修复|添加|新增|实现|删除|移除|更新|重构|修改|调整|优化|改为|改成|创建|增加|替换|迁移"
)
# How well each form of sentence does as a title. No other form will do.
_FORMS = (
    (re.compile(rf"(?i)(?:{_DID}) |.{{0,24}}?(?:{_CHINESE_VERBS})"), 4.0),
    (
        re.compile(rf"(?i).*\b(?:now \w+|no longer|(?:been|is|are) (?:{_DID}))\b|.*(?:现在|不再)"),
        2.5,
    ),
)
_OPENER = re.compile(
    r"(?i)^(?:(?:all )?(?:done|set|good|fixed)|perfect|great|excellent|ok(?:ay)?|got it|sure|yes"
    r"|good (?:catch|point|call)|you(?:'re| are| were)(?: absolutely)? right"
    r"|好的?|已?完成了?|搞定了?)(?:\s*[-—–,:.!，。！：]+\s*|$)"
)
_SPEAKER = re.compile(
    rf"(?i)^(?:.*?\b(?:I|we)(?:['’]ve| have)? (?=(?:\w+ )?(?:{_DID})\b)|我)?"
    "(?:(?:also|successfully|now|just) )*"
)
_INTENT = re.compile(
    rf"(?i)\b(?:let me|let's|I['’]ll|I will|I need to|^now)(?: \w+)?? ((?:{_DO}) .*)"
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
# Words that any piece of work could be told in. A title needs others.
_EMPTY = frozenset(
    re.split(
        r"[| ]",
        f"{_DID} a an the all both this that these those it its of to in for and or with as on is"
        " are was were be been has have had i i've we you your my me here here's what what's let"
        " now also new two three four five six several following some no not one successfully"
        " change changes file files fix fixes issue issues bug bugs problem test tests testing"
        " pass passes passed passing lint linting linter clean green check checks build builds fmt"
        " summary summarize implementation implement plan complete completed done work works"
        " code item items comment comments review feedback pr requested everything ready update"
        " updates format formatting unit integration including ci suite comprehensive feature"
        " task tasks step steps commit committed pushed wip address typo minor more details"
        " but so just yet them they there then instead again up out by from at into findings"
        " next branch merge both functions function output section first need needs"
        " documentation docs overview context things thing key main results verification",
    )
)
_EMPTY_CHINESE = re.compile(
    "测试|通过|全部|所有|完成|修改|改动|总结|如下|以下|内容|文件|[已经了的都均]"
)
_ASIDE = re.compile(
    r"(?i)^(?:let me|let's|here(?:['’]s| is| are)|would you|want me|should i|shall i|do you|if you"
    r"|you can|to summarize|ready|try |now (?:let|i)|(?:all|both)\b.{0,60}\b(?:pass|green|clean)"
    r"|(?:tests?|lint|build)\b.{0,30}\b(?:pass|clean))|[?？]$| let me "
)


class Told(NamedTuple):
    """What an agent said of a piece of work, oldest first. `intents` came just before edits."""

    subjects: Sequence[str] = ()
    plans: Sequence[str] = ()
    closings: Sequence[str] = ()
    intents: Sequence[str] = ()


def title_of(told: Told, paths: Sequence[str]) -> str:
    """The first that says something: a commit's subject, a plan's heading, or the agent's words."""
    subjects = [each for each in told.subjects if not re.match(r"Merge |(fixup|squash)!", each)]
    headings = [_LABEL.sub("", _plain(plan)).replace("`", "") for plan in told.plans]
    main = [subject for subject in subjects if not _CHORE.search(subject)]
    for title in (*main, *headings, *subjects):
        if _substance(title):
            return shorten(title, 2 * _TITLE_CHARS)
    if candidates := [*_from_closings(told.closings), *_from_intents(told.intents)]:
        return _completed(max(candidates, key=lambda each: each[0])[1], paths)
    # A few closing words are about the work, whatever their form.
    brief = (_cut(each) for words in told.closings[:1] for each in _sentences(words)[:1])
    for title in brief:
        if _is_brief_account(title, told.closings[0]):
            return title
    return shorten(told.subjects[0], _TITLE_CHARS) if told.subjects else _naming(paths)


def summary_of(closings: Sequence[str]) -> str:
    """How the first turn ended, and as many of the latest as fit."""
    first, *others = [*dict.fromkeys(filter(None, map(_gist, closings)))] or [""]
    latest: list[str] = []
    for gist in reversed(others):
        if len("".join([first, gist, *latest])) > _SUMMARY_CHARS:
            break
        latest.insert(0, gist)
    return "\n\n".join([first, *latest])


def _gist(closing: str) -> str:
    """Short words whole. Of long ones, the first sentences that say something."""
    if len(closing) <= _GIST_CHARS and "\n" not in closing:
        return closing
    gist = ""
    # Headings, tables and nested lists make no sense as running text.
    prose = re.sub(r"(?m)^(?:#+ [^:：\n]*| *\|.*|  +[-*] .*)$", "", closing)
    for sentence in _sentences(prose):
        if _substance(sentence) < 2 or _ASIDE.search(sentence):
            continue
        if gist and len(gist + sentence) > _GIST_CHARS:
            break
        sentence = sentence.rstrip(":")
        gist += sentence + (
            "" if sentence[-1] in "。！：" else " " if sentence[-1] in ".!" else ". "
        )
    return shorten(gist, _GIST_CHARS)


def _from_closings(closings: Sequence[str]) -> Iterator[tuple[float, str]]:
    """Each sentence that could be a title, with its worth. Later ones are about details."""
    for turn, closing in enumerate(closings):
        lateness = 0.4 * min(turn, 3)
        for sentence in _sentences(closing):
            # As in "`export.py`: added paging".
            place, _, deed = re.sub(r" [—–-] ", ": ", sentence).partition(": ")
            is_label = len(place.split()) <= 3 or place.startswith("The fix")
            is_placed = is_label and re.match(rf"(?i)(?:{_DID}|now) ", deed)
            words = deed if is_placed and not re.match(rf"(?i)(?:{_DID}) ", place) else sentence
            words = _SPEAKER.sub("", _LABEL.sub("", words))
            form = next((worth for pattern, worth in _FORMS if pattern.match(words)), 0)
            if re.match(r"(?i)summary: (?!the )|总结：", sentence):
                form = 4.5
            elif re.match(r"(?i)(?:root cause|problem|bug):", sentence):
                form = max(form, 3.5)
            # What followed the colon has been taken out, or is a list.
            is_unfinished = form < 4 and words.endswith(":")
            title = _cut(words)
            if form and _substance(title) and not (is_unfinished or _ASIDE.search(sentence)):
                yield form + _merit(title) - lateness, title
                lateness += 0.4 * (lateness < 2)


def _from_intents(intents: Sequence[str]) -> Iterator[tuple[float, str]]:
    found = (_INTENT.search(each) for words in intents[:10] for each in _sentences(words))
    titles = (_cut(intent[1] or intent[2]) for intent in found if intent)
    for position, title in enumerate(filter(_substance, titles)):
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
    return 0.6 * min(_substance(title), 3) - faults - 0.5 * bool(is_detail)


def _is_brief_account(title: str, closing: str) -> bool:
    is_brief = len(closing) < _GIST_CHARS and "\n" not in closing
    return is_brief and _merit(title) > 1 and not _ASIDE.search(title)


def _completed(title: str, paths: Sequence[str]) -> str:
    """Says where, if the words alone leave that open."""
    if title.partition(" ")[0].isalpha() and title.partition(" ")[0].islower():
        title = title[0].upper() + title[1:]
    names_code = re.search(r"\w[./_]\w|[a-z][A-Z]", title)
    is_vague = _substance(title) < (3 if paths[1:] else 6)
    if paths and title.isascii() and is_vague and not names_code:
        return f"{title} in {posixpath.basename(paths[0])}"
    return title


def _sentences(text: str) -> list[str]:
    lines = (cell for line in text.split("\n") for cell in _cells(line))
    ends = r"(?<!e\.g\.)(?<!i\.e\.)(?<=\w[.!?]|[`)\"][.!?])\s+|(?<=[。！？])"
    found = (each.strip() for line in lines for each in re.split(ends, _plain(line)))
    return [*islice(filter(None, (_OPENER.sub("", each) for each in found)), _SENTENCES_TRIED)]


def _cells(line: str) -> list[str]:
    return line.split("|") if line.lstrip().startswith("|") else [line]


def _plain(line: str) -> str:
    line = re.sub(r"\[([^][]*+)\]\([^()]*+\)", r"\1", line[:1_000]).replace("**", "")
    line = re.sub("[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]", "", line)
    return re.sub(r"^(?:[\s#*+]|-++(?!\w)|\d+[.)] )*", "", line).strip()


def _cut(sentence: str) -> str:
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
            if _substance(sentence[:cut]) > 1 or cut > _TITLE_CHARS // 2
        ]
        whole = [each for each in openings if each.count("(") == each.count(")")]
        if len(sentence) > _TITLE_CHARS and whole:
            sentence = next((each for each in whole if len(each) > _TITLE_CHARS // 3), whole[-1])
    words = sentence.rstrip(" .:,!。：，！").split(" ")
    while words[1:] and words[-1] in _LOOSE_ENDS:
        words.pop()
    return shorten(" ".join(words).rstrip(","), _TITLE_CHARS)


def _substance(text: str) -> int:
    """How many of its words are particular to this work. Two Chinese characters count as one."""
    words = re.findall(
        r"[^\W\d\u4e00-\u9fff][\w'./-]*", re.sub("[\u4e00-\u9fff]", " ", text.lower())
    )
    chinese = re.findall("[\u4e00-\u9fff]", _EMPTY_CHINESE.sub("", text))
    return sum(word.rstrip(".") not in _EMPTY for word in words) + len(chinese) // 2


def _naming(paths: Sequence[str]) -> str:
    names = [*dict.fromkeys(map(posixpath.basename, paths))] or ["files"]
    if len(names) > 3:
        names[2:] = [f"{len(names) - 2} more files"]
    listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    return shorten(f"Change {listed}", _TITLE_CHARS)
