"""The runs that `source add` and `record --checkpoint` start."""

import pytest
from filelock import FileLock, Timeout

from support.maintainer import eventually, statuses

STARTED = "in the background"
RECORD = ("record", "--title", "Work", "--summary", "Did it.", "--developer", "ana")


def is_held(wiki, name):
    try:
        with FileLock(wiki.root / ".cache" / name, timeout=0):
            return False
    except Timeout:
        return True


def finish(wiki):
    eventually(lambda: set(statuses(wiki).values()) == {"maintained"})
    eventually(lambda: not is_held(wiki, "queue.lock") and not is_held(wiki, "run.lock"))


def add(maintainer, name):
    file = maintainer.project.path / f"{name}.md"
    file.write_text(f"The text of {name}.")
    return maintainer.worklore("source", "add", file)


def test_source_add_returns_at_once_and_no_source_is_missed(maintainer, endpoint, wiki, repo):
    # The first run can afford one batch, so only the run that queues can take the second.
    endpoint.input_tokens = 20_000
    maintainer.settings(max_cost_usd=0.1)
    endpoint.play("hang")
    assert STARTED in add(maintainer, "first")
    eventually(endpoint.hanging.is_set)
    assert statuses(wiki)["first"] == "maintaining"
    assert STARTED in add(maintainer, "second")

    endpoint.released.set()
    finish(wiki)
    runs = [(run.trigger, [source.id for source in run.sources]) for run in wiki.read().runs]
    assert runs == [("source add", ["first", "policy"]), ("source add", ["second"])]
    eventually(lambda: "cost cap" in (wiki.root / ".cache/maintainer.log").read_text())


def test_only_a_checkpoint_record_starts_a_run(maintainer, wiki, repo):
    assert STARTED not in maintainer.worklore(*RECORD)
    assert not (wiki.root / ".cache/maintainer.log").exists()
    assert STARTED in maintainer.worklore(*RECORD, "--checkpoint")
    finish(wiki)
    assert [run.trigger for run in wiki.read().runs] == ["checkpoint"]


@pytest.mark.parametrize("obstacle", ["branch", "detached", "auto", "switch", "credentials"])
def test_nothing_starts(maintainer, wiki, repo, obstacle):
    if obstacle == "branch":
        repo.git("switch", "-c", "feature")
    elif obstacle == "detached":
        repo.git("switch", "--detach")
    elif obstacle == "auto":
        maintainer.settings(auto=False)
    elif obstacle == "switch":
        maintainer.env["WORKLORE_AUTO"] = "0"
    else:
        del maintainer.env["ANTHROPIC_API_KEY"]
    said = add(maintainer, "first")
    assert STARTED not in said
    assert ("default branch" in said) == (obstacle in ("branch", "detached"))
    assert not (wiki.root / ".cache/maintainer.log").exists()
