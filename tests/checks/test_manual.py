"""The manual keeps up with the codes and the kinds of secret."""

import re
from pathlib import Path

from worklore.diagnostics import SEVERITIES
from worklore.model.secrets.finding import SECRET_KINDS

MANUAL = Path(__file__).parents[2] / "site_src" / "docs"


def test_every_code_has_an_entry_under_its_severity():
    sections = (MANUAL / "diagnostics.md").read_text("utf-8").split("\n## ")[1:]
    documented = {
        code: section.split()[0].lower().removesuffix("s")
        for section in sections
        for code in re.findall(r"^### (\S+)\n\n[^#\s]", section, re.MULTILINE)
    }
    assert documented == SEVERITIES


def test_every_kind_of_secret_is_listed():
    text = (MANUAL / "secrets.md").read_text("utf-8")
    assert [kind for kind in SECRET_KINDS if f"`{kind}`" not in text] == []
