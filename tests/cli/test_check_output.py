import json

import pytest

from worklore.markdown.parse import parse

KEY = "ghp_" + "a1B2" * 9


def test_notes_are_counted_in_one_line_and_never_fail(project):
    project.write("tasks/01-01-a/prd.md", "# A")
    assert project.run("check", "--strict").stdout == (
        "0 errors, 0 warnings, 1 note. List the notes with `worklore check --notes`.\n"
    )
    listed = project.run("check", "--notes").stdout.splitlines()
    assert listed[0].startswith(".worklore/tasks/01-01-a:1: note[task-incomplete]")
    assert listed[1] == "0 errors, 0 warnings, 1 note"


def test_warnings_fail_only_when_strict(project):
    project.page("overview", "Refunds are instant.")
    [found] = json.loads(project.run("check", "--format", "json").stdout)
    assert set(found) == {"code", "severity", "path", "line", "message"}
    assert (found["code"], found["severity"], found["line"]) == ("uncited-claim", "warning", 11)
    project.run("check", "--strict", status=1)


def test_annotations_are_escaped(project):
    project.write("sources/a,b 100%.pdf", "x")
    project.page("overview", "Up 100%0A::error::forged")
    first, second, _ = project.run("check", "--format", "github").stdout.splitlines()
    assert first.startswith(
        "::warning file=.worklore/sources/a%2Cb 100%25.pdf,line=1,title=ignored-file::"
    )
    assert second.startswith("::warning file=.worklore/wiki/pages/overview.md,line=11,")
    assert "Up 100%250A::error::forged" in second


def test_the_job_summary_is_appended_and_keeps_text_as_text(repo, tmp_path):
    title = "```\n::error::x ##[error]y \x1b[2J<img src=x> [link](https://example.com)"
    repo.record("s-1", title=title)
    summary = tmp_path / "summary.md"
    summary.write_text("Earlier step")
    options = "check", "--since", "main", "--format", "github"
    log = repo.run(*options, env={"GITHUB_STEP_SUMMARY": str(summary)}).stdout
    assert not any(line.lstrip().startswith("::") for line in log.splitlines())
    assert "##[" not in log
    assert "\x1b" not in log
    html = parse(summary.read_text("utf-8")).html
    assert html.startswith("<p>Earlier step</p>\n<h2>")
    assert "Sessions added: 1" in html
    assert "&lt;img src=x&gt; [link](https://example.com) (ana)\n</code></pre>" in html


def test_a_long_summary_is_cut_short(repo, tmp_path):
    repo.page("overview", "\n".join(f"- Claim {number}" for number in range(130)))
    summary = tmp_path / "summary.md"
    log = repo.run("check", "--format", "github", env={"GITHUB_STEP_SUMMARY": str(summary)}).stdout
    assert log.count("::warning ") == 130
    assert "and 30 more" in summary.read_text("utf-8")


@pytest.mark.parametrize("output", ["text", "json", "github"])
def test_no_format_prints_a_secret(repo, tmp_path, output):
    repo.record("s-1", title=f"Rotate {KEY}")
    repo.write(f"sources/{KEY}.pdf", "x")
    repo.write("workspace/ana/sessions/bad.md", f'---\n{{"{KEY}": 1, "{KEY}": 2}}\n---\n')
    escaped = KEY.replace("_", "\\_")
    repo.page("overview", f"The key to use here is {escaped}.\n\n[src: {KEY}] [[{KEY}]]")
    summary = tmp_path / "summary.md"
    summary.touch()
    options = "check", "--since", "main", "--notes", "--format", output
    done = repo.run(*options, status=1, env={"GITHUB_STEP_SUMMARY": str(summary)})
    assert "holds a secret (github-token)" in done.stdout
    assert "a1B2a1B2" not in done.stdout + done.stderr + summary.read_text("utf-8")
