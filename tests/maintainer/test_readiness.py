"""`status` and `probe`, and what `run` does when it cannot begin."""

import shutil

import pytest

from support.endpoint import write
from support.maintainer import statuses, wiki_bytes

WITHOUT_EXTRA = (
    "-c",
    "import sys; sys.modules.update(claude_agent_sdk=None, psutil=None);"
    "from worklore.cli.maintainer import main; main()",
)


def test_status_reports_the_backlog_with_no_request(maintainer, endpoint):
    found = maintainer.json("status")
    assert (found["readiness"], found["automatic"]) == ("ready", True)
    assert found["sources"] == {
        "pending": 1,
        "maintaining": 0,
        "maintained": 0,
        "stale": 0,
        "failed": 0,
    }
    assert maintainer.run("status").stdout == "ready\nSources: 1 pending\nAutomatic runs: on\n"
    assert endpoint.requests == []


def test_without_credentials_a_run_is_skipped(maintainer, endpoint, wiki):
    del maintainer.env["ANTHROPIC_API_KEY"]
    assert maintainer.json("status")["readiness"] == "degraded_readonly"
    outcome = maintainer.json("run")
    assert outcome["status"] == "skipped"
    assert "ANTHROPIC_API_KEY" in outcome["error"]
    assert (statuses(wiki), endpoint.requests) == ({"policy": "pending"}, [])


def test_without_the_extra_it_says_how_to_install(maintainer):
    found = maintainer.json("status", program=WITHOUT_EXTRA)
    outcome = maintainer.json("run", program=WITHOUT_EXTRA)
    assert (found["readiness"], outcome["status"]) == ("degraded_readonly", "skipped")
    assert 'pip install ".[claude]"' in found["reason"]
    assert outcome["error"] == found["reason"]


def test_a_wiki_that_cannot_be_written_costs_nothing(maintainer, endpoint, wiki):
    shutil.rmtree(wiki.root / "wiki")
    wiki.write("wiki", "A file where the folder belongs.")
    assert maintainer.json("status", status=1)["readiness"] == "error"
    assert "not a writable folder" in maintainer.json("run", status=1)["error"]
    assert endpoint.requests == []


@pytest.mark.parametrize("setting", [{"max_cost": 1}, {"max_cost_usd": 0}])
def test_a_wrong_cap_is_never_replaced_by_the_default(maintainer, endpoint, setting):
    maintainer.settings(**setting)
    assert "worklore.toml:2: error[bad-settings]" in maintainer.json("run", status=1)["error"]
    assert maintainer.json("status", status=1)["readiness"] == "error"
    assert endpoint.requests == []


def test_an_unknown_source_is_refused(maintainer):
    assert "Did you mean `policy`?" in maintainer.run("run", "--source=policyy", status=1).stderr


def test_a_failed_probe_is_an_error_until_one_passes(maintainer, endpoint, wiki):
    before = wiki_bytes(wiki)
    assert "wrote no file" in maintainer.json("probe", status=1)["error"]
    assert "The last probe failed" in maintainer.json("status", status=1)["reason"]
    endpoint.play([write("probe", "ok")])
    assert maintainer.json("probe")["ok"]
    assert maintainer.json("status")["readiness"] == "ready"
    assert wiki_bytes(wiki) == before
