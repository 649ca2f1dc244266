"""Where a quote may begin and end: not inside a word or a quantity, nor next to its negation."""

import csv
import re
import unicodedata

from worklore.markdown.reading import Reading
from worklore.model.folding import CJK, SUPERSCRIPT_DIGITS, UNSPACED, unify

_REACH = 80
_LETTER = rf"[^\W{UNSPACED}]"
_WORD = rf"{_LETTER}+(?:(?:-|'(?!s\b)){_LETTER}+)*(?:(?<=\bC)(?:\+\+|#))?"

_DIGITS = (
    r"(?:\d{1,3}(?:(?:,\d\d)+(?=,\d{3}))?(?:[ ,']\d{3})+(?!\d)"
    r"|(?<!\d,)\d+,\d\d?(?!,?\d)|\d+|(?<![\w.])\.\d+)(?:\.\d+)*"
    rf"(?:[eE][-+]?\d+|\^\(?[-+]?\d+\)?|[⁻⁺]?[{SUPERSCRIPT_DIGITS}]+|<sup>[^<]*</sup>"
    r"| ?[¼-¾⅐-⅞]| \d/\d\b)?"
)
_SCALE = r"(?:hundred|thousand|million|billion|trillion|dozen|lakh|crore)s?\b"
_CHINESE_SCALE = "十百千万亿萬億拾佰仟"
_CHINESE_DIGIT = "零〇二两兩三四五六七八九壹贰叁肆伍陆柒捌玖几廿卅"
# 一 also ends common words, as in 统一三个, so it joins no digit that follows it.
_CHINESE_NUMERAL = (
    rf"(?:[{_CHINESE_SCALE}{_CHINESE_DIGIT}]|一(?=[{_CHINESE_SCALE}零〇点]|九..年))+一?|一"
)
_CHINESE_NUMBER = rf"(?:{_CHINESE_NUMERAL})(?:点[一{_CHINESE_DIGIT}]+[{_CHINESE_SCALE}]*)?"
_SMALL = "one|two|three|four|five|six|seven|eight|nine"
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
_BELOW_100 = rf"\b(?:{_TENS}(?:[\s-](?:{_SMALL}))?|[a-z]+teen|ten|eleven|twelve|{_SMALL})\b"
_ENGLISH_NUMBER = rf"(?:{_BELOW_100}|\ba(?=\s{_SCALE}))(?:\s{_SCALE}(?:(?:\sand)?\s{_BELOW_100})?)*"
_NUMBER = (
    rf"(?:{_DIGITS}(?: ?[{_CHINESE_SCALE}]+\d*|\s{_SCALE}| ?[%‰]|\sper\s?cent\b| (?:k|bn)\b)*"
    rf"|{_CHINESE_NUMBER}|{_ENGLISH_NUMBER})"
)
_SIGN = (
    r"(?:(?:(?<![A-Za-z0-9-])[-–+]|(?<![-=])[<>]=?|(?:(?<=\w )[<>]=?|[≤≥±≈]) ?|(?<![\w~])~)[$€£¥]?"
    r"|\b(?:minus|negative)\s|(?:负|零下|第) ?)"
)
_QUANTITY = (
    rf"{_SIGN}?{_NUMBER}(?:(?:[-–—~/:]|分之| ?[至到] ?|\spoint\s| ?× ?){_NUMBER})*"
    rf"(?:\+(?!\w)| ?[多余]|\sand\sa\shalf\b| ?个?[天年月倍岁点个]半)?"
    r"|\bhalf\san?\s\w+"
)
_INDIVISIBLE = (re.compile(_WORD), re.compile(_QUANTITY, re.IGNORECASE))

# A line may wrap between two words, but a blank line, a tab or a cell's edge parts them.
_GAP = r"(?: *\n *| +)"
_NEGATION_BEFORE = re.compile(
    r"(?:(?:\b(?:(?<!\bor )not|no|never|cannot|neither|nor|without|non|hardly|rarely|seldom"
    r"|barely|un(?:able|likely)|forbidden|(?:impossible|prohibited)(?=\sto)|none\sof|no\sone|nobody"
    r"|(?:do|does|did|is|are|was|ca|wo)nt)|\w+n't)"
    # An aside may stand between a verb's negation and the verb.
    r"(?:(?:(?<=never)|(?<=must\snot)|(?<=do\snot)|(?<=should\snot)),(?:\sever|[\w\s]{1,40},))?"
    rf"(?:{_GAP}(?:be|been|being|yet|ever|even|always|longer|an?|the|any|to|(?!only)\w+ly"
    r"|very|quite|too|at\sall|(?<=no\s)(?:more|(?:need|way)(?=\sto))"
    rf"|(?<!\bno\s)(?<!without\s)(?!only|just)\w+(?=\sto\s)))*{_GAP}"
    r"|(?:(?:(?<!不得)不|没有?|沒有?|未|(?<!除)非|无|無|勿|毋|切莫|(?:(?<!\w)|(?<=[请万可就也先你都]))别)"
    r"(?:再|会|能|能够|可|可以|得|要|应|应该|应当|该|是|法|需|需要|须|必|用|准|许|允许|予|曾|被|太"
    r"|够|宜|很|怎么|會|應|應該|該|須|許|允許|夠|建議|推荐|推薦|适合|適合|打算|办法|辦法"
    rf"|一定|完全|支持|建议|直接|自动|自動){{0,3}}|难以|難以|禁止|严禁|嚴禁){_GAP}?)"
    r"""["'(「《]?\Z""",
    re.IGNORECASE,
)
_NOT_IN_CODE = re.compile(r"(?<![\w!])![A-Za-z_(]|!=")
# "Blocked: no" is complete, whatever the next line says.
_WHOLE_VALUE = re.compile(r": *\w+ *\n *\Z")
_HELPING_VERB = re.compile(
    r"\b(?:is|are|was|were|do|does|did|has|have|had|can|could|may|might|must|shall|should|will"
    r"|would|need)\Z",
    re.IGNORECASE,
)
_NOT_AFTER = re.compile(rf"{_GAP}(?:not|never|no longer)\b(?! only)", re.IGNORECASE)
_NEGATIVE_ENDING = re.compile(rf"不了(?!解)|(?<=[{CJK}])(?:ない|ません)")
_COMMA_IN_TEXT = re.compile(r"(?<!\d),|,(?!\d)")
_LONGEST_TABLE = 1_000_000


def left_out(reading: Reading, start: int, end: int) -> tuple[str, str]:
    """What a quote of this span would also have to hold, before it and after it."""
    before, opening = _around(reading, start)
    closing, after = _around(reading, end)
    lead, tail = _cut(before, opening)[0], _cut(closing, after)[1]
    if lead and _parts_cells(reading.text, start - 1):
        lead = ""
    if tail and _parts_cells(reading.text, end):
        tail = ""
    if not lead and (negation := _negation_before(before, opening)):
        lead = negation
    if not tail:
        found = _NOT_AFTER.match(after) if _HELPING_VERB.search(closing) else None
        found = found or _NEGATIVE_ENDING.match(closing + after, len(closing))
        tail = found[0] if found else ""
    return lead, tail


def is_csv_row(text: str, at: int) -> bool:
    """Whether the line at this offset has as many cells as a header that opens its block."""
    start = text.rfind("\n", 0, at) + 1
    block = text.rfind("\n\n", max(0, start - _LONGEST_TABLE), start)
    # An export may put a title above its header.
    first = text.rfind("\n", 0, text.find(",", max(block, 0), start + 10_000)) + 1
    header, row = (text[n : n + 10_000].partition("\n")[0] for n in (first, start))
    if first > start or ", " in header or not _COMMA_IN_TEXT.search(header):
        return False
    names, cells = (next(csv.reader([line.replace("\r", "")]), []) for line in (header, row))
    if first == start:
        # With no header to go by, only cells of bare digits tell a table from a sentence.
        return sum(map(str.isdecimal, cells)) > 1
    return len(names) == len(cells)


def _around(reading: Reading, at: int) -> tuple[str, str]:
    # A Chinese comma never groups digits, so it must not become an English one.
    before, after = reading.before(at, _REACH), reading.after(at, _REACH)
    return unify(before.replace("，", "、")), unify(after.replace("，", "、"))


def _cut(before: str, after: str) -> tuple[str, str]:
    """The two halves of the word or quantity that lies across this edge."""
    if after and unicodedata.category(after[0]).startswith("M"):
        return before[-1:], after[0]
    text, edge = before + after, len(before)
    across = [
        found.span()
        for pattern in _INDIVISIBLE
        for found in pattern.finditer(text)
        if found.start() < edge < found.end()
    ]
    if not across:
        return "", ""
    return text[min(start for start, _ in across) : edge], text[edge : max(e for _, e in across)]


def _parts_cells(text: str, at: int) -> bool:
    is_quoted = text.count('"', text.rfind("\n", 0, at) + 1, at) % 2
    return text[at : at + 1] == "," and not is_quoted and is_csv_row(text, at)


def _negation_before(before: str, opening: str) -> str:
    if before and _NOT_IN_CODE.match(before + opening, len(before) - 1):
        return "!"
    found = _NEGATION_BEFORE.search(before)
    if not found or _WHOLE_VALUE.search(before):
        return ""
    starts_anew = "\n" in found[0] and opening[:2].istitle() and opening[1:2].islower()
    return "" if starts_anew else found[0]
