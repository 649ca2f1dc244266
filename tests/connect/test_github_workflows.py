"""Lints this project's workflows and a user's, and runs their shell steps as a runner would.

Only `pip`, `gh` and the maintainer are stand-ins, since they would reach other hosts.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from support.project import Project
from worklore.wiki.backlog import suspects
from worklore.wiki.source_states import note_failure

CHECKOUT = Path(__file__).parents[2]
PATH = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
URL = "https://git.example.invalid/tools/worklore.git"
ROOT = "apps/my shop/.worklore"
RECORD = "s-20260302-0000aaaa"
POLICY = "# Policy\n\nRefunds are accepted within 30 days of delivery.\n"

needs_bash = pytest.mark.skipif(sys.platform == "win32", reason="The workflows run on Linux")


def tool(name):
    found = shutil.which(name, path=PATH)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


def connected(folder, *options):
    project = Project(folder / "repo", ROOT)
    project.git("init", "--quiet", "--initial-branch=trunk")
    project.record(RECORD, "See the [carrier's terms](https://carrier.example.dev/terms).")
    project.write("sources/policy.md", POLICY)
    project.page("rule-refunds", 'Refunds close [src: policy "within 30 days"].', ["policy"])
    project.run("connect", "github", "--root", ROOT, "--pages", "--maintainer", *options)
    project.commit()
    return project


class Runner:
    """Runs one workflow's `run` steps, by name. `values` answers its `${{ … }}` expressions."""

    def __init__(self, project, file_name):
        self.project = project
        self.workflow = yaml.safe_load(
            (project.path / ".github/workflows" / file_name).read_bytes()
        )
        self.steps = {
            step["name"]: step
            for job in self.workflow["jobs"].values()
            for step in job["steps"]
            if "run" in step
        }
        self.temp = project.path.parent / "runner"
        (self.temp / "bin").mkdir(parents=True, exist_ok=True)

    def stand_in(self, name, script):
        (self.temp / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.temp / "bin" / name).chmod(0o755)

    def run(self, name, *, status=0, values=None):
        step = self.steps[name]
        declared = self.workflow.get("env", {}) | step.get("env", {})
        env = {
            **os.environ,
            "PATH": f"{self.temp / 'bin'}{os.pathsep}{PATH}",
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "GITHUB_SERVER_URL": "https://github.com",
            "GITHUB_REPOSITORY": "owner/shop",
            "GITHUB_REF_NAME": "trunk",
            "GITHUB_RUN_ID": "7",
            "GITHUB_RUN_ATTEMPT": "1",
            **{
                key: (values or {}).get(value[3:-2].strip(), "") if "${{" in value else value
                for key, value in declared.items()
            },
        }
        done = subprocess.run(
            ["bash", "-e", "-c", step["run"]],
            cwd=self.project.path,
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stdout
        return done.stdout


def merge_pull_request(project, *messages):
    """Commit what has changed on a branch, and check out the merge that GitHub would test."""
    base = project.git("rev-parse", "HEAD")
    project.git("switch", "--quiet", "--create", "topic")
    for message in messages or ["Change"]:
        project.commit(message)
    project.git("switch", "--quiet", "--detach", base)
    project.git("merge", "--quiet", "--no-ff", "--no-edit", "topic")


@pytest.fixture(params=["this project", "a user's", "a user's, with a URL"])
def workflows_folder(request, tmp_path):
    if request.param == "this project":
        return CHECKOUT / ".github/workflows"
    options = ["--install-from", URL] if "URL" in request.param else []
    return connected(tmp_path, *options).path / ".github/workflows"


@pytest.mark.parametrize(
    "linter",
    [["actionlint"], ["zizmor", "--offline", "--config", CHECKOUT / ".github/zizmor.yml"]],
    ids=["actionlint", "zizmor"],
)
def test_linters_find_nothing(workflows_folder, linter):
    workflows = list(workflows_folder.glob("*.yml"))
    command = [tool(linter[0]), *linter[1:], *workflows]

    done = subprocess.run(command, capture_output=True, encoding="utf-8")

    assert workflows
    assert done.returncode == 0, done.stdout + done.stderr


@needs_bash
class TestPullRequest:
    @pytest.fixture
    def runner(self, tmp_path):
        return Runner(connected(tmp_path), "worklore-check.yml")

    def test_a_new_session_passes_and_a_link_outside_the_sub_path_fails(self, runner):
        runner.project.record("s-20260303-0000bbbb", title="Shorten the refund form")
        merge_pull_request(runner.project)

        for name in ["Check what changed", "Build the site", "Check internal links"]:
            runner.run(name)

        assert "Shorten the refund form" in (runner.temp / "summary").read_text("utf-8")
        for link in ["/wiki/", "wiki/#absent", "https://site.invalid/preview/absent/"]:
            (runner.temp / "host/preview/extra.html").write_text(f'<a href="{link}">Link</a>')
            runner.run("Check internal links", status=2)

    def test_an_edited_record_is_annotated(self, runner):
        runner.project.record(RECORD, "Rewritten.")
        merge_pull_request(runner.project)

        said = runner.run("Check what changed", status=1)

        assert f"::error file={ROOT}/workspace/ana/sessions/{RECORD}.md," in said

    def test_a_trailer_on_an_earlier_commit_allows_the_edit(self, runner):
        runner.project.record(RECORD, "Rewritten.")
        allowing = f"Remove a leak\n\nWorklore-Allow-Edit: {RECORD}"
        merge_pull_request(runner.project, allowing, "Something else")

        assert "::error" not in runner.run("Check what changed")

    def test_a_source_changed_under_a_claim_fails_the_build(self, runner):
        runner.project.write("sources/policy.md", POLICY.replace("30 days", "60 days"))
        merge_pull_request(runner.project)

        assert "quote-not-found" in runner.run("Build the site", status=1)

    def test_this_projects_own_steps_pass(self, tmp_path):
        project = Project(tmp_path / "repo", "site_src/example")
        ignore = shutil.ignore_patterns(".cache")
        for name in [".github", "site_src"]:
            shutil.copytree(CHECKOUT / name, project.path / name, ignore=ignore, dirs_exist_ok=True)
        shutil.copy(CHECKOUT / "mkdocs.yml", project.path)
        project.git("init", "--quiet")
        project.commit()
        project.record(RECORD)
        merge_pull_request(project)
        runner = Runner(project, "pull-request.yml")

        for name in ["Check what changed", "Build the site", "Check internal links"]:
            runner.run(name)

        assert (runner.temp / f"host/preview/sessions/{RECORD}/index.html").is_file()


@needs_bash
def test_the_link_check_would_request_only_external_links(tmp_path):
    project = connected(tmp_path)
    project.record("s-20260303-0000bbbb", "<https://github.com/owner/shop/pull/1>")
    runner = Runner(project, "worklore-links.yml")
    runner.stand_in(
        "lychee", f'exec "{tool("lychee")}" --dump "$@"'
    )  # Lists, and requests nothing.

    runner.run("Build the site")
    runner.run("Check external links")

    listed = set((runner.temp / "summary").read_text("utf-8").split())
    assert "https://carrier.example.dev/terms" in listed
    assert not [url for url in listed if "owner/shop" in url or "site.invalid" in url]


@needs_bash
@pytest.mark.parametrize("variable", [URL, f"git+{URL}"])
def test_worklore_is_installed_from_the_variable_or_not_at_all(tmp_path, variable):
    runner = Runner(connected(tmp_path), "worklore-maintainer.yml")
    runner.stand_in("pip", 'printf "%s\\n" "$@"')

    said = runner.run("Install Worklore", values={"vars.WORKLORE_GIT_URL": variable})

    assert said.splitlines() == ["install", f"worklore[claude] @ git+{URL}"]
    assert "::error::Set the repository variable" in runner.run("Install Worklore", status=1)


@needs_bash
class TestMaintainer:
    @pytest.fixture
    def runner(self, tmp_path):
        project = connected(tmp_path)
        project.git("init", "--quiet", "--bare", tmp_path / "origin")
        project.git("remote", "add", "origin", tmp_path / "origin")
        runner = Runner(project, "worklore-maintainer.yml")
        runner.stand_in("gh", 'echo "gh $*"')
        runner.stand_in("worklore-maintainer", 'echo "maintainer $*"')
        return runner

    def test_it_runs_only_with_the_secret(self, runner):
        values = {"secrets.ANTHROPIC_API_KEY": "made-up"}

        assert runner.run("Run the maintainer", values=values) == "maintainer run\n"
        assert "Add the repository secret" in runner.run("Run the maintainer", status=1)

    def test_the_cached_file_tells_the_next_run_which_sources_to_try_alone(self, runner):
        jobs, project = runner.workflow["jobs"], runner.project
        restore, save, refresh = (
            step["with"]
            for job in jobs.values()
            for step in job["steps"]
            if step.get("uses", "").startswith("actions/cache/")
        )
        assert restore == refresh
        assert restore["path"] == save["path"]
        assert save["key"].startswith(restore["restore-keys"])
        file = project.path / save["path"].replace("${{ env.WORKLORE_ROOT }}", ROOT)
        workspace = project.read()
        note_failure(workspace, workspace.documents, "The gate rejected it.", suspect=True)

        saved = file.read_bytes()
        shutil.rmtree(project.root / ".cache")
        project.write(file, saved)

        assert suspects(project.read()) == {"policy": 1}

    def test_only_wiki_changes_become_a_pull_request(self, runner):
        project = runner.project
        project.write("sources/stray.md", "Not the maintainer's work.")
        assert "gh pr" not in runner.run("Open a pull request")

        project.page("term-delivery", "The day of arrival [src: policy].", ["policy"])
        said = runner.run("Open a pull request")

        assert "gh pr create --base trunk --head worklore/wiki-7-1" in said
        pushed = project.git("diff", "--name-only", "trunk", "origin/worklore/wiki-7-1")
        assert pushed == f"{ROOT}/wiki/pages/term-delivery.md"
