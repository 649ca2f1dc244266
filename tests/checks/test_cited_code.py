import pytest

from support.history import change, fresh_clone
from worklore.checks.quotes import find_quote, why_not_found
from worklore.checks.since.changes import changes_since
from worklore.model.git_sources import CodeFile, cited_path, file_id

HOOK = "TIMEOUT = 30\n" + "".join(f"step_{n}()\n" for n in range(9))


def codes(project):
    return {each.code for each in project.check()} - {"orphan-page"}


def cite(project, source_id, quote="TIMEOUT = 30"):
    project.page("rule-wait", f'It waits [src: {source_id} "{quote}"].', [source_id])


@pytest.fixture
def cited(repo):
    change(repo, "Add the hook", {"hook.py": HOOK})
    cite(repo, "file:hook.py")
    repo.commit()
    repo.git("branch", "base")
    return repo


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (HOOK.replace("30", "300"), "quote-not-found"),
        (f"# {HOOK}TIMEOUT = 60\n", "quote-not-found"),
        (None, "absent-source"),
    ],
)
def test_changing_the_code_makes_the_claim_stale(cited, text, code):
    assert codes(cited) == set()
    change(cited, "Change", {"hook.py": text})
    assert codes(cited) == {code}
    assert [claim.text for claim in changes_since(cited.read(), "base").knowledge.stale] == [
        "It waits."
    ]
    # It was stale before this commit.
    assert changes_since(cited.read(), "HEAD").knowledge.stale == []


@pytest.mark.parametrize(
    ("path", "text", "quote"),
    [
        ("a.py", "# TIMEOUT = 30  # long enough for the slow locks", "TIMEOUT = 30"),
        ("a.py", "TIMEOUT = 60  # was TIMEOUT = 30", "TIMEOUT = 30"),
        ("a.py", "#TIMEOUT = 30\r\nTIMEOUT = 300\r\n", "TIMEOUT = 30"),
        ("a.py", '# fail("The door is not open yet")', "The door is not open"),
        ("a.py", "def f():\n    # return True\n    return False", "return True"),
        ("a.ts", "/*\n  const wait = 30;\n  retry(3);\n*/", "retry(3)"),
        ("A.java", "// static final Duration wait = of(30);", "wait = of(30)"),
        ("a.go", "// wait := 30", "wait := 30"),
        ("a.c", "// #define WAIT 30", "WAIT 30"),
        ("a.sql", "-- SET wait = 30", "wait = 30"),
        ("a.yml", "jobs:\n  # wait: 30", "wait: 30"),
        ("a.html", '<!-- <meta name="wait"> -->', 'name="wait"'),
        ("Dockerfile", "# FROM python:3.11\nFROM python:3.12", "FROM python:3.11"),
        ("requirements.txt", "# flask==2.0", "flask==2.0"),
        (".env.example", "# WAIT=30", "WAIT=30"),
    ],
)
def test_code_that_is_commented_out_is_not_found(path, text, quote):
    assert "commented out" in why_not_found(CodeFile.of(path, text), quote)


@pytest.mark.parametrize(
    ("path", "text", "quote"),
    [
        ("a.py", "# The store drops idle connections (see #12).", "drops idle connections"),
        ("a.py", "# We keep TIMEOUT = 30 because locks are slow", "TIMEOUT = 30"),
        ("a.py", "# Never call close() from a hook", "Never call close()"),
        ("a.py", "# 门锁很慢，所以 TIMEOUT = 30", "门锁很慢"),
        ("a.py", "# see https://example.org/?a=1", "example.org"),
        ("a.py", "# TIMEOUT = 30", "# TIMEOUT = 30"),
        ("a.py", "# TIMEOUT = 30\nTIMEOUT = 30", "TIMEOUT = 30"),
        ("a.py", 'mark = "#"; TIMEOUT = 30', "TIMEOUT = 30"),
        ("a.js", "const wait = 30; // in seconds", "in seconds"),
        ("a.js", "/**\n * Retries twice,\n * then gives up.\n */", "Retries twice"),
        ("a.c", "#define WAIT (30)", "WAIT (30)"),
        ("a.yml", "# Note: the runner is slow\nwait: 30", "the runner is slow"),
    ],
)
def test_live_code_and_a_comments_prose_are_found(path, text, quote):
    assert find_quote(CodeFile.of(path, text), quote)


def test_a_rename_is_followed_before_and_after_it_is_committed(cited):
    cited.write("worklore.toml", "[history]\nmax_commits = 1\n")
    cited.git("mv", "hook.py", "wait.py")
    assert codes(cited) == {"renamed-file"}
    cited.commit("Rename")
    cited.commit("Later")
    assert codes(cited) == {"renamed-file"}
    assert changes_since(cited.read(), "base").knowledge.stale == []


def test_a_name_that_would_end_a_citation_is_encoded(repo):
    name = "app/[id]/门 a,b%.py"
    change(repo, "Add", {name: HOOK})
    assert (file_id(name), cited_path(file_id(name))) == (
        "file:app/%5Bid%5D/门%20a%2Cb%25.py",
        name,
    )
    cite(repo, file_id(name))
    assert codes(repo) == set()


@pytest.mark.parametrize(
    "source_id",
    [
        *("file:.env", "file:link", "file:../outside", "file:.git/config", "file:never.py"),
        *("file:.worklore/wiki/pages/rule-wait.md", "commit:abc", "commit:0123456789ab"),
    ],
)
def test_only_tracked_code_and_real_commits_are_sources(cited, source_id):
    (cited.path / "link").symlink_to(".env")
    cited.commit()
    for file in (cited.path / ".env", cited.path.parent / "outside"):
        file.write_text(HOOK)
    cite(cited, source_id)
    assert codes(cited) == {"unknown-source"}


def test_a_shallow_clone_only_warns_of_a_commit_that_it_lacks(cited):
    cite(cited, f"commit:{cited.git('rev-parse', 'HEAD~1')[:12]}", "Add the hook")
    cited.commit()
    assert (codes(cited), codes(fresh_clone(cited, "--depth=1"))) == (set(), {"absent-source"})
