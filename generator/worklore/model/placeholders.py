"""The filler that Trellis writes where a session left something out."""

import re

_PLACEHOLDER = re.compile(
    r"""(?:[-*+]\s+)?(?:\[OK\]\s*)?`?(?:
        [(（]\s*(?:
            add\s(?:summary|details|test\sresults) | see\sgit\slog
            | no\scommits\s-\splanning\ssession
            | (?:参?见|查看)\s*git\s*(?:日志|log) | (?:添加|补充)(?:摘要|详情|细节|测试结果)
        )\s*[)）]
        | none\s[-–—]\stask\scomplete
        | 无\s*[-–—，,]\s*任务已?完成
        | session\ssummary\swas\snot\ssupplied
        | detailed\schange\sbullets\swere\snot\ssupplied;\ssee\sthe\ssummary\sabove
        | validation\swas\snot\srecorded\sfor\sthis\ssession
    )`?[.。]?""",
    re.IGNORECASE | re.VERBOSE,
)


def is_placeholder(text: str) -> bool:
    """Whether `text` says nothing. Blank text counts."""
    text = text.strip()
    return not text or (len(text) < 100 and _PLACEHOLDER.fullmatch(text) is not None)
