import json
import shutil
import time

import pytest

from support.project import Project, front_matter, journal_block
from worklore.workspace.trellis.journals import record_fields

RECORD = ".worklore/workspace/ana/sessions/s-1.md"
CLAIM = 'Refunds close after 30 days [src: policy "within 30 days"].'
KEY = "ghp_" + "a1B2" * 9


@pytest.fixture
def branch(repo):
    """On a branch off a main that has a record, a source and a claim."""
    repo.record("s-1", "First line.\nSecond line.")
    repo.write("sources/policy.md", "# Policy\n\nRefunds are given within 30 days.\n")
    repo.page("rule-refunds", CLAIM, ["policy"])
    repo.commit("Base")
    repo.git("switch", "--quiet", "-c", "work")
    return repo


def since(project, *options, ref="main", status=0, **more):
    done = project.run("check", "--since", ref, *options, status=status, **more)
    return done.stdout + done.stderr


def changed(project, *options, status=1):
    found = json.loads(since(project, "--format", "json", *options, status=status))
    return [(each["path"], each["line"]) for each in found if each["code"] == "history-changed"]


def replace(file, old, new):
    assert old in file.read_text("utf-8")
    file.write_bytes(file.read_text("utf-8").replace(old, new).encode())


def test_an_edited_record_is_an_error_at_its_first_changed_line(branch):
    replace(branch.path / RECORD, "Second", "Other")
    assert changed(branch) == [(RECORD, 12)]
    branch.commit()
    assert f"{RECORD}:12: error[history-changed]" in since(branch, status=1)
    assert branch.git("status", "--porcelain") == ""


def test_a_claim_is_listed_when_the_sentence_around_its_quote_changes(branch):
    policy = branch.root / "sources/policy.md"
    replace(policy, "are given within 30 days.", "are **given**\nwithin 30 days. Keep the bill.")
    assert "rule-refunds.md" not in since(branch, "--strict")

    replace(policy, "Refunds are", "Until 2025, refunds were")
    report = since(branch, "--strict")
    assert "Claims whose quoted sentence changed: 1" in report
    assert '(`policy` now says "Until 2025, refunds were given within 30 days.")' in report

    policy.write_text("| Plan | Refund |\n|-|-|\n| Pro | given within 30 days |")
    assert 'now says "Pro | given within 30 days"' in since(branch)


def test_deleted_and_renamed_records_and_edited_runs_are_errors(repo):
    deleted, renamed = repo.record("s-1"), repo.record("s-2", developer="林晓")
    fields = {"schema_version": 1, "id": "r-1", "created_at": "2026-03-02", "operation": "ingest"}
    run = repo.write("wiki/runs/r-1.json", json.dumps(fields, indent=2))
    repo.commit()
    deleted.unlink()
    renamed.rename(renamed.with_name("other.md"))
    replace(run, "ingest", "undo")
    assert changed(repo) == [
        (".worklore/wiki/runs/r-1.json", 5),
        (RECORD, 1),
        (".worklore/workspace/林晓/sessions/s-2.md", 1),
    ]
    assert "moved to .worklore/workspace/林晓/sessions/other.md" in since(repo, status=1)


def test_line_ends_and_a_bom_are_no_edit(branch):
    file = branch.path / RECORD
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().rstrip().replace(b"\n", b"\r\n"))
    assert changed(branch, status=0) == []


def test_what_the_base_branch_gained_meanwhile_is_not_deleted(branch):
    branch.git("switch", "--quiet", "main")
    branch.record("s-theirs")
    branch.commit()
    branch.git("switch", "--quiet", "work")
    mine = branch.record("s-mine", title="退款 rules")
    branch.commit()
    replace(mine, "rules", "window")
    output = since(branch)
    assert "Sessions added: 1\n    + s-mine 退款 window (ana)" in output
    assert "s-theirs" not in output


@pytest.mark.parametrize("name", ["s-1", RECORD, "s-9, s-1"])
def test_a_trailer_allows_an_edit_to_that_record_only(repo, name):
    leaked, other = repo.record("s-1", f"Key {KEY}"), repo.record("s-2", "Kept")
    repo.commit()
    repo.git("switch", "--quiet", "-c", "work")
    replace(leaked, KEY, "removed")
    repo.commit(f"Remove a key\n\nWorklore-Allow-Edit: {name}")
    output = since(repo)
    assert f"Records changed with permission: 1\n    ! {RECORD} (edited)" in output
    assert KEY not in output
    other.unlink()
    assert changed(repo) == [(".worklore/workspace/ana/sessions/s-2.md", 1)]


def test_a_trailer_before_the_range_allows_nothing(repo):
    file = repo.record("s-1")
    repo.commit("Old\n\nWorklore-Allow-Edit: s-1")
    file.unlink()
    assert changed(repo) == [(RECORD, 1)]


def test_the_flag_allows_uncommitted_edits_by_id_or_path(repo):
    first, second = repo.record("s-1"), repo.record("s-2")
    repo.commit()
    first.unlink()
    second.unlink()
    assert changed(repo, "--allow-edit", "s-1", "--allow-edit", second, status=0) == []
    assert "needs --since" in repo.run("check", "--allow-edit", "s-1", status=2).stderr


def test_the_diff_lists_claims_added_dropped_and_made_stale(branch):
    branch.page("rule-old", "Old words [src: s-1].", ["s-1"])
    branch.page("rule-loose", "Refunds exist [src: policy].", ["policy"])
    branch.page("rule-wrong", 'Already stale [src: policy "never said"].', ["policy"])
    base = branch.commit()
    replace(branch.root / "sources/policy.md", "30", "60")
    branch.page("rule-old", "New words [src: s-1].", ["s-1"])
    pages = ".worklore/wiki/pages"
    assert since(branch, ref=base).partition("Sessions added: 0\n")[2].splitlines()[:-1] == [
        "  Claims added: 1",
        f"    + {pages}/rule-old.md:13: New words.",
        "  Claims dropped: 1",
        f"    - {pages}/rule-old.md:13: Old words.",
        "  Claims made stale: 1",
        f"    ! {pages}/rule-refunds.md:13: Refunds close after 30 days."
        " (the quote is not in `policy`)",
        "  Claims with no quote whose source changed: 1",
        f"    ? {pages}/rule-loose.md:13: Refunds exist.",
    ]


def test_renaming_a_page_or_rewrapping_a_claim_changes_no_claim(branch):
    (branch.root / "wiki/pages/rule-refunds.md").unlink()
    branch.page("rule-returns", CLAIM.replace(" after ", "\nafter "), ["policy"])
    assert "Claims added: 0\n  Claims dropped: 0\n  Claims made stale: 0" in since(branch)


def test_included_documents_are_read_as_they_were(repo):
    repo.write("worklore.toml", '[sources]\ninclude = ["docs/**/*.md"]\n')
    document = repo.write("../docs/adr/one.md", "Keep logs for 30 days.\n")
    repo.write("../.gitattributes", "docs export-ignore\n.worklore export-ignore\n")
    repo.page("rule-logs", 'A month [src: doc-docs-adr-one "30 days"].', ["doc-docs-adr-one"])
    repo.commit()
    replace(document, "30", "60")
    assert "Claims made stale: 1" in since(repo)


def test_a_source_behind_a_symlink_is_read_as_it_was(repo):
    document = repo.write("../docs/logs.md", "Keep logs for 30 days.\n")
    try:
        (repo.root / "sources").symlink_to("../docs", target_is_directory=True)
    except OSError:
        pytest.skip("This account cannot make symbolic links.")
    repo.git("config", "core.symlinks", "true")
    repo.page("rule-logs", 'A month [src: logs "30 days"].', ["logs"])
    repo.commit()
    replace(document, "30", "60")
    assert "Claims made stale: 1" in since(repo)


def test_superseding_a_record_makes_its_claims_stale(branch):
    branch.page("rule-lines", 'It has lines [src: s-1 "First line"].', ["s-1"])
    base = branch.commit()
    branch.record("s-2", supersedes=["s-1"])
    assert "It has lines. (`s-1` was superseded)" in since(branch, ref=base)


def test_migrating_or_editing_a_journal_adds_no_session_but_appending_does(repo):
    first, second = journal_block(1, "One"), journal_block(2, "Two")
    repo.journal(first, second)
    repo.commit()
    block = repo.read().unmigrated[0]
    name = f"workspace/ana/sessions/{block.record_id}.md"
    repo.write(name, front_matter(record_fields(block), block.entry.source.text))
    repo.journal(first, journal_block(2, "Two", summary="Reworded."), journal_block(3, "Three"))
    assert "Sessions added: 1\n" in (output := since(repo))
    assert "Three (ana)" in output


def test_a_root_that_did_not_exist_is_all_new(repo):
    repo.record("s-1")
    assert "Sessions added: 1" in since(repo)


def test_deleting_the_whole_root_is_noticed(tmp_path):
    project = Project(tmp_path, ".trellis")
    project.git("init", "--quiet", "--initial-branch=main")
    project.record("s-1")
    project.commit()
    shutil.rmtree(project.root)
    assert changed(project) == [(".trellis/workspace/ana/sessions/s-1.md", 1)]


def test_a_root_in_a_subfolder(repo):
    nested = Project(repo.path / "apps" / "shop")
    file = nested.record("s-1")
    repo.commit()
    file.unlink()
    assert changed(nested) == [(f"apps/shop/{RECORD}", 1)]


@pytest.mark.parametrize("ref", ["--output=x", "-p", ""])
def test_a_ref_that_is_no_name_is_wrong_usage(repo, ref):
    assert "branch, tag or commit" in repo.run("check", f"--since={ref}", status=2).stderr


def test_an_unknown_or_unrelated_ref_is_named(branch):
    assert "no commit named `nope`" in since(branch, ref="nope", status=1)
    branch.git("checkout", "--quiet", "--orphan", "island")
    branch.commit()
    assert "no commit in common" in since(branch, status=1)


def test_a_shallow_clone_is_told_to_deepen(branch, tmp_path):
    branch.commit("Later")
    branch.git("clone", "-q", "--depth=1", "--no-single-branch", branch.path.as_uri(), "../clone")
    clone = Project(tmp_path / "clone")
    for ref in ("HEAD^1", "origin/main"):
        assert "git fetch --unshallow" in since(clone, ref=ref, status=1)
    assert "Did you mean `origin/main`?" in since(clone, status=1)


def test_without_git_or_a_repository_only_since_fails(project, tmp_path):
    assert "needs git and a git repository" in since(project, status=1)
    no_git = {"PATH": str(tmp_path)}
    assert "git was not found" in since(project, status=1, env=no_git)
    assert project.run("check", env=no_git).stdout == "0 errors, 0 warnings, 0 notes\n"


def test_days_or_weeks_back_name_the_commit_of_that_time(repo, monkeypatch):
    for name, days in (("s-1", 30), ("s-2", 10), ("s-3", 1)):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{time.time() - days * 86_400:.0f} +0000")
        repo.record(name, "Words.")
        repo.commit()
    assert "Sessions added: 1" in since(repo, ref="7d")
    assert "Sessions added: 2" in since(repo, ref="2w")
    assert "Sessions added: " in since(repo, ref="9999w")
    repo.git("tag", "2w")
    assert "Sessions added: 0" in since(repo, ref="2w")
