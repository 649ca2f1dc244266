"""What happens without the extra, or without a model that can be used."""

import json
import sys

import pytest

from worklore import WorkloreError, find_root, search
from worklore.recall.meaning import setup
from worklore.recall.meaning.indexing import embed_workspace

needs_extra = pytest.mark.skipif(bool(setup.missing_extra()), reason="needs the semantic extra")


def test_a_question_is_answered_by_words_with_one_hint(project):
    project.record("s-1", "Refunds close after thirty days.")
    for command in ("search", "evidence"):
        done = project.run(command, "When do refunds close?", "--also", "refund window", "--json")
        assert json.loads(done.stdout)
        assert done.stderr.count("worklore index") == 1
    assert project.run("search", "When do refunds close?", "--mode", "words").stderr == ""
    assert project.run("search", "refunds").stderr == ""
    done = project.run("search", "refunds", "--mode", "meaning")
    assert "s-1" in done.stdout
    assert "worklore index" in done.stderr


def test_without_the_extra_the_remedy_is_to_install_it(project, monkeypatch):
    for module in ("onnxruntime", "worklore.recall.meaning.conversion"):
        monkeypatch.setitem(sys.modules, module, None)
    project.record("s-1", "Refunds close.")
    root, hints = find_root(project.root), []
    assert search(root, "When do refunds close?", hint=hints.append)
    assert "`semantic` extra" in hints[0]
    with pytest.raises(WorkloreError, match="`semantic` extra"):
        embed_workspace(root)


@needs_extra
@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (None, "There is no folder"),
        ({"config.json": "{}"}, "has no model.safetensors"),
        ({"config.json": '{"model_type": "t5"}', "model.safetensors": "x"}, "architecture is t5"),
        ({"config.json": "{", "model.safetensors": "x"}, "cannot be used"),
    ],
)
def test_a_model_that_cannot_be_used_is_explained(project, files, cause):
    project.write("worklore.toml", '[search]\nmodel = "./model"\n')
    for name, text in (files | {"tokenizer.json": "{}"} if files else {}).items():
        project.write(f"../model/{name}", text)
    with pytest.raises(WorkloreError, match=f"{cause}.*search.model"):
        embed_workspace(find_root(project.root))
