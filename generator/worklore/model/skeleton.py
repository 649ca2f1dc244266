"""The five pages that every wiki starts with."""

from typing import NamedTuple

from worklore.model.settings import Language


class SkeletonPage(NamedTuple):
    title: str
    text: str


# These sentences need no citation. Users' pages hold them, so a reworded one must stay exempt.
SKELETON: dict[Language, dict[str, SkeletonPage]] = {
    "en": {
        "overview": SkeletonPage("Overview", "What this project is and how it works today."),
        "source-intake": SkeletonPage("Source intake", "What each source added to this wiki."),
        "glossary": SkeletonPage("Glossary", "The words that this project uses in its own way."),
        "rules-and-conflicts": SkeletonPage(
            "Rules and conflicts", "The rules that the sources state, and where they disagree."
        ),
        "open-questions": SkeletonPage("Open questions", "What the sources leave unanswered."),
    },
    "zh": {
        "overview": SkeletonPage("概览", "这个项目是什么，目前如何运作。"),
        "source-intake": SkeletonPage("来源摘录", "每份来源为本知识库补充了什么。"),
        "glossary": SkeletonPage("术语表", "在本项目中有特定含义的词语。"),
        "rules-and-conflicts": SkeletonPage("规则与冲突", "来源中写明的规则，以及彼此矛盾之处。"),
        "open-questions": SkeletonPage("待解问题", "来源尚未回答的问题。"),
    },
}
SKELETON_TEXTS = frozenset(page.text for pages in SKELETON.values() for page in pages.values())
