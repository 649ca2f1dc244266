import re
import subprocess
import sys
from pathlib import Path

import pytest

import worklore

MANUAL = (Path(__file__).parent.parent / "site_src/docs/python-api.md").read_text("utf-8")


def test_the_manual_lists_exactly_the_public_names():
    assert sorted(re.findall(r"^\| `(\w+)", MANUAL, re.MULTILINE)) == sorted(worklore.__all__)
    assert [getattr(worklore, name).__name__ for name in worklore.__all__] == worklore.__all__
    with pytest.raises(AttributeError):
        _ = worklore.nothing


def test_importing_the_package_imports_nothing_else():
    script = "import sys, worklore; print([m for m in sys.modules if m.startswith('worklore')])"
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"['worklore']"


def test_the_example_in_the_manual_runs(repo):
    [example] = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    output = subprocess.check_output([sys.executable, "-c", example], cwd=repo.path, text=True)
    assert '"A retry after a timeout sent the reminder twice."]' in output
