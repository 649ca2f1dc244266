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
_NO_STEP = re.compile(
    r"""[\W_]*(?:(?:next\ssteps?|下一步|后续)[\s*]*[:：][\W_]*)?(?:
        (?:
            none(?:\s(?:required|needed|planned|for\snow))? | nil | n/a | tbd
            | nothing(?:\s(?:left|more|further|else))?(?:\sto\sdo)?
            | no\s(?:further\s|next\s|more\s)?(?:steps?|actions?|work|follow-?ups?)
                (?:\s(?:required|needed))?
            | (?:暂时?)?(?:无|没有)
                (?:需?(?:后续|下一步|待办)(?:事项|工作|任务|步骤|计划|操作)?)? | 待定
        )
        # A reason may follow, as in "None - feature complete".
        (?:\s*[-–—:：,，;；.。(（]+[^,，;；]*
            (?:completed?|done|finished|merged|archived|shipped|released|closed
                |完成|结束|归档|合并|已(?:上线|发布|交付|关闭)))?
        | (?:all\s|(?:all\s)?(?:tasks?|feature|work)\s(?:is\s|are\s)?)?
            (?:completed?|done|finished)
        | (?:任务|功能|全部)?(?:已完成|已全部完成) | (?:任务|功能|全部)完成
    )?[\W_]*""",
    re.IGNORECASE | re.VERBOSE,
)


def is_placeholder(text: str) -> bool:
    """Whether `text` says nothing. Blank text counts."""
    text = text.strip()
    return not text or (len(text) < 100 and _PLACEHOLDER.fullmatch(text) is not None)


def is_no_step(text: str) -> bool:
    """Whether a next step only says that there is none."""
    text = text.strip()
    return is_placeholder(text) or (len(text) < 100 and _NO_STEP.fullmatch(text) is not None)
