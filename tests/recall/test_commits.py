import datetime
import subprocess

import pytest

import worklore
from support.history import change, fresh_clone, merge, record, root_of
from support.sites import files_holding

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
BOT = "--author=dependabot[bot] <bot@example.org>"


def titles(project, query, **options):
    return [hit["title"] for hit in worklore.search(root_of(project), query, **options)]


def test_a_commit_is_found_shown_and_quoted_with_nothing_recorded(repo):
    hash_ = change(
        repo, "Raise the timeout\n\n门锁很慢, so doors need thirty seconds.", {"a.py": "1"}
    )
    root = root_of(repo)
    for query in ("why do doors need thirty seconds?", "门锁", hash_[:9]):
        assert worklore.search(root, query)[0]["id"] == f"commit:{hash_[:12]}"
    assert "A a.py" in repo.run("show", f"commit:{hash_[:7]}").stdout
    citation = worklore.find_evidence(root, "doors thirty seconds")[0]["citation"]
    repo.page("rule-doors", f"Doors need thirty seconds {citation}.", [f"commit:{hash_[:7]}"])
    assert [each.code for each in repo.check() if each.severity != "note"] == []
    assert [each["id"] for each in repo.json("source", "list")] == []


def test_routine_commits_come_last(repo):
    change(repo, "Pin requests, since the new one drops our proxy header", {"a.txt": "1"})
    change(repo, "Bump requests", {"a.txt": "2"}, BOT)
    assert titles(repo, "requests")[-1] == "Bump requests"


def test_secrets_and_addresses_are_in_no_answer_and_no_cache(repo):
    message = (
        f"Rotate\n\nIt was {TOKEN}, ask bo@corp.example.\n\nCo-authored-by: Cy <cy@corp.example>"
    )
    hash_ = change(repo, message, {"a.py": "1"}, "--author=ana@corp.example <ana@corp.example>")
    shown = worklore.show_source(root_of(repo), f"commit:{hash_}")
    assert (shown["developer"], shown["text"].count("Co-authored-by: Cy\n")) == ("ana", 1)
    for secret in (TOKEN, "corp.example"):
        assert secret not in str(shown)
        assert files_holding(repo.root / ".cache", secret) == []


def test_show_takes_a_hash_as_the_briefing_prints_it_and_a_plain_path(repo):
    repo.write("sources/deadbeef.md", "# A source whose id looks like a hash")
    hash_ = change(repo, "Count the lockers", {"src/count.py": "LOCKERS = 3\n"})
    assert f"- {hash_[:7]} Count the lockers" in repo.run("context").stdout
    assert repo.json("show", hash_[:7])["id"] == f"commit:{hash_[:12]}"
    assert repo.json("show", "src/count.py")["id"] == "file:src/count.py"
    assert repo.json("show", "deadbeef")["kind"] == "document"
    (repo.path / "untracked.txt").write_text("private")
    with pytest.raises(worklore.WorkloreError, match="that git tracks"):
        worklore.show_source(root_of(repo), "untracked.txt")


def test_a_trailer_that_gives_credit_is_shown_but_not_searched(repo):
    message = "Count the lockers\n\nThey were off by one.\n\nCo-Authored-By: Robot (1M context)"
    hash_ = change(repo, message, {"a.py": "1"})
    assert (repo.json("search", "context"), len(repo.json("search", "off by one"))) == ([], 1)
    assert "Robot" in repo.json("show", hash_)["text"]


def test_the_index_follows_git_the_limit_and_the_mailmap(repo):
    repo.write("worklore.toml", "[history]\nmax_commits = 2\n")
    first = change(repo, "Locker one", {"a.py": "1"})
    assert titles(repo, "locker") == ["Locker one"]
    for name in ("two", "three"):
        change(repo, f"Locker {name}", {f"{name}.py": name})
    assert sorted(titles(repo, "locker")) == ["Locker three", "Locker two"]
    assert worklore.show_source(root_of(repo), f"commit:{first}")["title"] == "Locker one"
    assert worklore.explain_code(root_of(repo), "a.py:1")[0]["title"] == "Locker one"
    for unsearched in (f"commit:{first}", "file:a.py"):
        with pytest.raises(worklore.WorkloreError, match="worklore show"):
            worklore.find_evidence(root_of(repo), "locker", sources=[unsearched])
    change(repo, "Locker four", None, "--amend")
    (repo.path / ".mailmap").write_text("Ana Lin <test@example.invalid>\n")
    (repo.root / ".cache/history.sqlite").write_text("damaged")
    found = titles(repo, "locker", filters=worklore.Filters(developer="ana lin"))
    assert sorted(found) == ["Locker four", "Locker two"]


def test_a_clone_that_lacks_history_says_so_and_fetches_nothing(repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    lines = "".join(f"line {n}\n" for n in range(30))
    change(repo, "Write the hook", {"old.py": lines})
    change(repo, "Move the hook", {"old.py": None, "hook.py": lines + "more\n"})
    change(repo, "Tune the hook", {"hook.py": lines + "less\n"})
    shallow, partial = fresh_clone(repo, "--depth=2"), fresh_clone(repo, "--filter=blob:none")
    objects = partial.git("count-objects", "-v")
    for clone, said in ((shallow, "shallow"), (partial, "partial")):
        for command in (["why", "hook.py"], ["search", "hook"], ["digest"]):
            done = clone.run(*command)
            assert said in done.stderr
            assert "Tune the hook" in done.stdout
    assert partial.git("count-objects", "-v") == objects
    subprocess.run(["git", "fetch", "--quiet", "--unshallow"], cwd=shallow.path, check=True)
    assert "Write the hook" in titles(shallow, "hook")


def test_no_setting_of_the_user_changes_what_is_read(repo):
    settings = "log.diffMerges=cc log.showRoot=false diff.renames=copies color.ui=always"
    for setting in (*settings.split(), "blame.ignoreRevsFile=missing"):
        repo.git("config", *setting.split("="))
    repo.git("switch", "--quiet", "-c", "feat")
    change(repo, "Count\n\n\x01", {"count.py": "1\n"})
    merged = worklore.show_source(root_of(repo), f"commit:{merge(repo, 'feat')}")
    assert merged["paths"] == ["count.py"]
    assert worklore.explain_code(root_of(repo), "count.py:1")[0]["reason"] == "wrote line 1"


def test_with_no_git_the_records_still_explain(project):
    project.record("s-1", paths=["hook.py"])
    done = project.run("why", "hook.py")
    assert done.stdout.startswith("s-1")
    assert "no git history" in done.stderr


def test_a_digest_groups_by_task_and_lists_what_has_no_record(repo):
    repo.task("03-01-pay", title="Take payments")
    repo.record("s-old")
    repo.commit()
    repo.git("switch", "--quiet", "-c", "feat")
    decision = {"text": "Cards only.", "source_ids": ["s-old"]}
    paid = change(repo, "Charge", {"pay.py": "1"})
    session = record(repo, "Charging", paid, task="03-01-pay", confirmed_items=[decision])
    merge(repo, "feat")
    change(repo, "Hot fix", {"pay.py": "2"})
    change(repo, "Bump", {"lock": "2"}, BOT)
    found = worklore.digest(root_of(repo))
    assert [each["id"] for each in found["sessions"]] == [session]
    assert {each["title"] for each in found["commits"]} == {"Hot fix", "Start"}
    assert [(each["title"], each["sessions"]) for each in found["tasks"]] == [
        ("Take payments", [session])
    ]
    assert [each["text"] for each in found["decisions"]] == ["Cards only."]
    assert found["routine_commits"] == {"bot": 1, "merge": 1, "bookkeeping": 2}
    assert f"## Take payments (task-03-01-pay)\n- {session}" in repo.run("digest").stdout
    earlier = worklore.digest(root_of(repo), until="2026-03-05", developer="ANA")
    assert ([each["id"] for each in earlier["sessions"]], earlier["commits"]) == (["s-old"], [])
    with pytest.raises(worklore.WorkloreError, match="after its end"):
        worklore.digest(root_of(repo), "1d", "2026-03-05")


def test_since_takes_days_and_weeks(project):
    for days in (3, 10, 20):
        day = datetime.date.today() - datetime.timedelta(days)
        project.record(f"s-{days}", created_at=day.isoformat())
    for since, count in (("7d", 1), ("2w", 2), ("999999999w", 3)):
        assert len(worklore.list_sessions(root_of(project), worklore.Filters(since=since))) == count


@pytest.mark.parametrize("own", [True, "2026-03-01", ["logs"]])
def test_a_teams_own_field_called_captured_links_no_commit(repo, own):
    repo.record("s-1", paths=["a.py"], captured=own)
    repo.write("../a.py", "1")
    repo.commit()
    assert repo.json("show", "HEAD")["sessions"] == []


def test_the_path_filter_takes_any_earlier_name(repo):
    change(repo, "Handle jammed doors", {"src/hook.py": "TIMEOUT = 30\n"})
    for old, new in (("src/hook.py", "src/door.py"), ("src", "lib")):
        repo.git("mv", old, new)
        change(repo, "Move")
    for path in ("src/hook.py", "src/door.py", "src", "lib/door.py"):
        assert [hit["title"] for hit in repo.json("search", "jammed", "--path", path)] == [
            "Handle jammed doors"
        ]
