"""The statuses that only this machine knows."""

import json
import shutil

import pytest

from support.maintainer import statuses
from worklore.wiki.source_states import maintaining, note_failure, sync_states, tracked_states


@pytest.fixture
def workspace(project):
    project.write("sources/policy.md", "30 days")
    return project.read()


def note_run(project, day):
    sources = [{"id": "policy", "digest": project.read().sources["policy"].digest}]
    run = {"schema_version": 1, "id": f"r-{day}", "created_at": f"2026-03-0{day}"}
    project.write(
        f"wiki/runs/r-{day}.json", json.dumps(run | {"operation": "x", "sources": sources})
    )


def test_failures_are_counted_and_stay_local(project, workspace):
    for reason in ("First", "Second"):
        note_failure(workspace, workspace.documents, reason, suspect=True)
    assert sync_states(workspace)["policy"] == ("failed", "Second", 2)
    assert tracked_states(workspace)["policy"].status == "pending"
    shutil.rmtree(workspace.root.cache)
    assert statuses(project) == {"policy": "pending"}


def test_a_failure_ends_with_an_edit_or_another_machines_run(project, workspace):
    note_failure(workspace, workspace.documents, "Reason", suspect=True)
    note_run(project, 1)
    assert statuses(project) == {"policy": "maintained"}
    project.write("sources/policy.md", "60 days")
    assert statuses(project) == {"policy": "stale"}


def test_a_source_that_is_changed_back_is_stale(project, workspace):
    note_run(project, 1)
    project.write("sources/policy.md", "60 days")
    note_run(project, 2)
    project.write("sources/policy.md", "30 days")
    assert statuses(project) == {"policy": "stale"}


def test_maintaining_lasts_as_long_as_the_batch(project, workspace):
    with maintaining(workspace.root, workspace.documents):
        assert statuses(project) == {"policy": "maintaining"}
    assert statuses(project) == {"policy": "pending"}


@pytest.mark.parametrize("text", ["", "[]", '{"policy": 1}', '{"policy": [1, 2, 3, 4]}'])
def test_a_damaged_cache_is_ignored(project, workspace, text):
    project.write(".cache/failures.json", text)
    assert statuses(project) == {"policy": "pending"}
