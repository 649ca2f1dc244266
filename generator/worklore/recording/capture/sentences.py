"""Splits an agent's words into sentences, and keeps those that say something as a summary."""

import re
from collections.abc import Sequence
from itertools import islice

from worklore.model.text import shorten

_GIST_CHARS = 400
_SUMMARY_CHARS = 900
_SENTENCES_TRIED = 60

PAST_VERBS = (
    "added|created|fixed|updated|removed|deleted|implemented|replaced|refactored|renamed|moved"
    "|changed|extracted|introduced|rewrote|rewritten|wrote|written|simplified|switched|converted"
    "|merged|resolved|migrated|reverted|documented|enabled|disabled|improved|consolidated|made"
    "|split|bumped|upgraded|wired|dropped|restored|corrected|cleaned|built|raised|lowered|set"
    "|increased|reduced|extended|integrated|unified|configured|restructured|eliminated|modified"
    "|addressed|applied|stopped|capped|optimized|inlined|ported|reordered|wrapped|adjusted"
    "|logged|inserted|drafted|hardened|tightened|guarded|prevented|exposed|pinned"
)
# As in "Perfect! " or "You're right, ".
_OPENER = re.compile(
    r"(?i)^(?:(?:all )?(?:done|set|good|fixed)|perfect|great|excellent|ok(?:ay)?|got it|sure|yes"
    r"|good (?:catch|point|call)|you(?:'re| are| were)(?: absolutely)? right"
    r"|好的?|已?完成了?|搞定了?)(?:\s*[-—–,:.!，。！：]+\s*|$)"
)
# Words that any piece of work could be told in. A title needs others.
_COMMON_WORDS = frozenset(
    re.split(
        r"[| ]",
        f"{PAST_VERBS} a an the all both this that these those it its of to in for and or with"
        " as on is are was were be been has have had i i've we you your my me here here's what"
        " what's let now also new two three four five six several following some no not one"
        " successfully change changes file files fix fixes issue issues bug bugs problem test tests"
        " testing pass passes passed passing lint linting linter clean green check checks build"
        " builds fmt summary summarize implementation implement plan complete completed done work"
        " works code item items comment comments review feedback pr requested everything ready"
        " update updates format formatting unit integration including ci suite comprehensive"
        " feature task tasks step steps commit committed pushed wip address typo minor more details"
        " but so just yet them they there then instead again up out by from at into findings"
        " next branch merge both functions function output section first need needs"
        " documentation docs overview context things thing key main results verification",
    )
)
_COMMON_CHINESE = re.compile(
    "测试|通过|全部|所有|完成|修改|改动|总结|如下|以下|内容|文件|[已经了的都均]"
)
# Talk to the user, or about the checks, and not about the work.
ASIDE = re.compile(
    r"(?i)^(?:let me|let's|here(?:['’]s| is| are)|would you|want me|should i|shall i|do you|if you"
    r"|you can|to summarize|ready|try |now (?:let|i)|(?:all|both)\b.{0,60}\b(?:pass|green|clean)"
    r"|(?:tests?|lint|build)\b.{0,30}\b(?:pass|clean))|[?？]$| let me "
)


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
    for sentence in sentences_in(prose):
        if substance(sentence) < 2 or ASIDE.search(sentence):
            continue
        if gist and len(gist + sentence) > _GIST_CHARS:
            break
        sentence = sentence.rstrip(":")
        gist += sentence + (
            "" if sentence[-1] in "。！：" else " " if sentence[-1] in ".!" else ". "
        )
    return shorten(gist, _GIST_CHARS)


def sentences_in(text: str) -> list[str]:
    lines = (cell for line in text.split("\n") for cell in _cells(line))
    ends = r"(?<!e\.g\.)(?<!i\.e\.)(?<=\w[.!?]|[`)\"][.!?])\s+|(?<=[。！？])"
    found = (each.strip() for line in lines for each in re.split(ends, without_markup(line)))
    return [*islice(filter(None, (_OPENER.sub("", each) for each in found)), _SENTENCES_TRIED)]


def _cells(line: str) -> list[str]:
    return line.split("|") if line.lstrip().startswith("|") else [line]


def without_markup(line: str) -> str:
    line = re.sub(r"\[([^][]*+)\]\([^()]*+\)", r"\1", line[:1_000]).replace("**", "")
    line = re.sub("[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]", "", line)
    return re.sub(r"^(?:[\s#*+]|-++(?!\w)|\d+[.)] )*", "", line).strip()


def substance(text: str) -> int:
    """How many of its words are particular to this work. Two Chinese characters count as one."""
    words = re.findall(
        r"[^\W\d\u4e00-\u9fff][\w'./-]*", re.sub("[\u4e00-\u9fff]", " ", text.lower())
    )
    chinese = re.findall("[\u4e00-\u9fff]", _COMMON_CHINESE.sub("", text))
    return sum(word.rstrip(".") not in _COMMON_WORDS for word in words) + len(chinese) // 2
