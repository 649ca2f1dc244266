"""Leaves out of a minified stylesheet the rules that cannot apply to one page."""

import re

# Innermost braces only, so the rules inside an @media block are met one by one.
_RULE = re.compile(r"([^{}]+)\{[^{}]*\}")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\]]*\]")
# The block of a class such as `md-nav__link--active`, whose other parts scripts may add later.
_BLOCK = re.compile(r"\.([a-z][a-z0-9]*(?:-[a-z0-9]+)*)")
_ADDED_BY_SCRIPTS = "js-focus-visible md-tooltip2"
_ICON = re.compile(r"""(--[\w-]+):url\((["']).*?\2\);?""")


def without_unused(styles: str, page: str) -> str:
    known = f"{page} {_ADDED_BY_SCRIPTS}"

    def if_used(rule: re.Match[str]) -> str:
        selectors = _BRACKETED.sub("", _BRACKETED.sub("", rule[1])).split(",")
        is_used = any(all(block in known for block in _BLOCK.findall(each)) for each in selectors)
        return rule[0] if is_used else ""

    kept = _RULE.sub(if_used, styles.partition("/*# sourceMappingURL")[0])
    return _ICON.sub(lambda icon: icon[0] if f"var({icon[1]})" in kept else "", kept)
