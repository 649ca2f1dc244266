from types import SimpleNamespace

import pytest

from worklore.recall.meaning import setup


@pytest.mark.parametrize(
    ("system", "minor", "said"),
    [
        ("linux", 14, "pip install"),
        ("linux", 15, "under Python 3.11 to 3.14"),
        ("darwin", 13, "pip install"),
        ("darwin", 14, "under Python 3.11 to 3.13"),
    ],
)
def test_an_extra_that_cannot_work_on_this_python_says_so(monkeypatch, system, minor, said):
    python = SimpleNamespace(platform=system, version_info=SimpleNamespace(minor=minor))
    monkeypatch.setattr(setup, "sys", python)
    monkeypatch.setattr(setup.platform, "machine", lambda: "x86_64")
    monkeypatch.setattr(setup, "find_spec", lambda name: name != "onnxruntime")
    assert said in setup.missing_extra()
