"""Finds a title and a summary in what an agent wrote. Every word is the agent's own."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from worklore.model.text import shorten

_TITLE_CHARS = 100
_GIST_CHARS = 400
_SUMMARY_CHARS = 900
_SENTENCES_TRIED = 40

_DID = (
    "added|created|fixed|updated|removed|deleted|implemented|replaced|refactored|renamed|moved"
    "|changed|extracted|introduced|rewrote|rewritten|wrote|written|simplified|switched|converted"
    "|merged|resolved|migrated|reverted|documented|enabled|disabled|improved|consolidated|made"
    "|split|bumped|upgraded|wired|dropped|restored|corrected|cleaned|built|raised|lowered|set"
    "|increased|reduced|extended|integrated|unified|configured|restructured|eliminated|modified"
    "|addressed|applied|stopped|capped|optimized|inlined|ported|reordered|wrapped|adjusted"
)
_CHANGE = re.compile(
    rf"(?i)(?:{_DID})\b|(?:已经?)?(?:为|在|将|把|给)?.{{0,24}}?"
    "(?:修复|添加|新增|实现|删除|移除|更新|重构|修改|调整|优化|改为|改成|创建|增加|替换|迁移)"
)
_OUTCOME = re.compile(rf"(?i)\b(?:now|no longer|(?:been|was|were|is|are) (?:{_DID}))\b|现在|不再")
_OPENER = re.compile(
    r"(?i)^(?:(?:all )?(?:done|set|good|fixed)|perfect|great|excellent|ok(?:ay)?|got it|sure"
    r"|good (?:catch|point|call)|you(?:'re| are| were)(?: absolutely)? right"
    "|好的?|已?完成了?|搞定了?)"
    r"(?:\s*[-—–,:.!，。！：]+\s*|$)"
)
_SUBJECT = re.compile(
    r"(?i)^(?:(?:I|we)(?:['’]ve| have)? |我)?(?:(?:also|successfully|now|just) )*"
)
_LABEL = re.compile(
    r"(?i)^(?:(?:implementation |fix )?(?:summary|plan)|(?:the )?(?:fix|solution|change|feature)"
    r"|(?:step|task|phase|fix|part) \d+|总结|计划|方案)\s*[:：—–-]+\s*"
)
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
        " documentation docs overview context things thing key main results verification",
    )
)
_EMPTY_CHINESE = re.compile(
    "测试|通过|全部|所有|完成|修改|改动|总结|如下|以下|内容|文件|[已经了的都均]"
)
_ASIDE = re.compile(
    r"(?i)^(?:let me|let's|here(?:['’]s| is| are)|would you|want me|should i|shall i|do you|if you"
    r"|you can|to summarize|ready|now (?:let|i)|(?:all|both)\b.{0,60}\b(?:pass|green|clean)"
    r"|(?:tests?|lint|build)\b.{0,30}\b(?:pass|clean))|[?？]$"
)


def title_of(
    subjects: Sequence[str], plans: Sequence[str], closings: Sequence[str], paths: Sequence[str]
) -> str:
    """The first that says something: a commit's subject, a plan's heading, or closing words."""
    headings = [_LABEL.sub("", _plain(plan)) for plan in plans]
    named = [each for each in subjects if not re.match(r"Merge |(fixup|squash)!", each)]
    for title in (*named, *headings):
        if _substance(title):
            return shorten(title, 2 * _TITLE_CHARS)
    ranked = [each for closing in closings for each in _candidates(closing)]
    if ranked:
        return min(ranked, key=lambda each: each[0])[1]
    return shorten(subjects[0], _TITLE_CHARS) if subjects else _naming(paths)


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
    for sentence in _sentences(closing):
        if _substance(sentence) < 2 or _ASIDE.search(sentence):
            continue
        if gist and len(gist + sentence) > _GIST_CHARS:
            break
        sentence = sentence.rstrip(":：")
        gist += sentence + ("" if sentence[-1] in "。！" else " " if sentence[-1] in ".!" else ". ")
    return shorten(gist, _GIST_CHARS)


def _candidates(closing: str) -> Iterator[tuple[int, str]]:
    """Each sentence that could be a title, with its rank: the lowest is best."""
    for position, sentence in enumerate(_sentences(closing)):
        if _ASIDE.search(sentence):
            continue
        is_labelled = re.match(r"(?i)summary:|总结：", sentence)
        # As in "`export.py`: added paging".
        place, _, deed = re.sub(r" [—–-] ", ": ", sentence).partition(": ")
        if len(place.split()) <= 2 and _CHANGE.match(deed) and not _CHANGE.match(place):
            sentence = deed
        title = _cut(_SUBJECT.sub("", _LABEL.sub("", sentence)).replace("`", ""))
        substance = _substance(title)
        if is_labelled or _CHANGE.match(title):
            rank = 0 if substance > 1 else 2
        else:
            rank = 1 if _OUTCOME.search(title) and substance > 1 else 3 if substance > 2 else 4
        if substance and len(title.split()) + (not title.isascii()) > 1:
            # Far into a long answer, the sentences are about details.
            is_word = title.partition(" ")[0].isalpha() and title.partition(" ")[0].islower()
            yield (
                rank + (position > 2 and rank == 0),
                title[0].upper() + title[1:] if is_word else title,
            )


def _sentences(text: str) -> list[str]:
    lines = (_plain(line) for line in text.split("\n") if not line.lstrip().startswith("|"))
    ends = r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+|(?<=[。！？])"
    found = (_OPENER.sub("", each.strip()) for line in lines for each in re.split(ends, line))
    return [sentence for sentence in found if sentence][:_SENTENCES_TRIED]


def _plain(line: str) -> str:
    line = re.sub(r"\[([^][]*+)\]\([^()]*+\)", r"\1", line[:2_000]).replace("**", "")
    line = re.sub("[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]", "", line)
    return re.sub(r"^(?:[\s#*+-]|\d+[.)] )*", "", line).strip()


def _cut(sentence: str) -> str:
    """Ends at a clause where it can, and without places such as `(line 12)`."""
    sentence = re.sub(r" \((?:[^()]*:|lines? )\d[^()]*\)|(?<=\w):\d+(?:-\d+)?\b", "", sentence)
    for mark in (
        r" [—–-] |[:;] |[：；]",
        r" \(|, (?:which|so|but|and)\b|，",
        r", | (?:and|so|with|that|by|because|when|instead|to) ",
    ):
        cuts = [found.start() for found in re.finditer(mark, sentence[:_TITLE_CHARS])]
        cuts = [cut for cut in cuts if _substance(sentence[:cut]) > 1]
        if len(sentence) > _TITLE_CHARS and cuts:
            sentence = sentence[: cuts[-1]]
    sentence = re.sub(r"(?: with| including| that| as follows)?[\s.:,!。：，！]*$", "", sentence)
    return shorten(sentence, _TITLE_CHARS)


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
