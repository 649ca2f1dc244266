"""`worklore connect github`: which files it writes, keeps and removes, and what goes into them."""

import json
import shutil

import pytest
import yaml

from support.project import Project

URL = "https://git.example.invalid/tools/worklore.git"
COMMIT = "0123456789abcdef0123456789abcdef01234567"
CHECKS = {"worklore-check.yml", "worklore-links.yml"}


def repository(path, root_name=".worklore", branch="main"):
    project = Project(path, root_name)
    project.git("init", "--quiet", f"--initial-branch={branch}")
    project.commit()
    return project


@pytest.fixture
def installed_from(tmp_path):
    """Makes an environment whose Worklore distribution records the given origin."""

    def environment(**origin):
        metadata = tmp_path / "packages/worklore-0.1.0.dist-info"
        metadata.mkdir(parents=True)
        (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: worklore\nVersion: 0.1\n")
        (metadata / "direct_url.json").write_text(json.dumps(origin))
        return {"PYTHONPATH": str(metadata.parent)}

    return environment


def connect(project, *arguments, **options):
    return project.run("connect", "github", *arguments, **options)


def workflow_file(project, name):
    return project.path / f".github/workflows/worklore-{name}.yml"


def workflow(project, name):
    return yaml.safe_load(workflow_file(project, name).read_bytes())


def files(project):
    return {file.name: file.read_bytes() for file in project.path.glob(".github/workflows/*")}


def install_urls(project):
    return {
        step["env"]["WORKLORE_GIT_URL"]
        for text in files(project).values()
        for job in yaml.safe_load(text)["jobs"].values()
        for step in job["steps"]
        if step.get("name") == "Install Worklore"
    }


def test_only_the_checks_are_written_unless_more_is_asked_for(repo):
    connect(repo)
    assert set(files(repo)) == CHECKS

    said = connect(repo, "--pages")
    assert set(files(repo)) == CHECKS | {"worklore-pages.yml"}
    assert "Pages site is public" in said.stderr

    said = connect(repo, "--maintainer")
    assert set(files(repo)) == CHECKS | {"worklore-pages.yml", "worklore-maintainer.yml"}
    assert "ANTHROPIC_API_KEY" in said.stdout


def test_running_again_changes_nothing(repo):
    connect(repo, "--pages", "--maintainer", "--install-from", URL)
    before = files(repo)

    assert connect(repo).stdout.count("Unchanged") == 4
    assert files(repo) == before


def test_a_new_url_reaches_every_workflow(repo):
    connect(repo, "--pages", "--maintainer", "--install-from", URL)

    assert connect(repo, "--install-from", f"{URL}@v2").stdout.count("Updated") == 4
    assert install_urls(repo) == {f"{URL}@v2"}


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace(b"ubuntu-latest", b"self-hosted"),
        lambda text: b"name: Mine\n",
        lambda text: text.decode().encode("utf-16"),
    ],
    ids=["edited", "replaced", "not-utf8"],
)
def test_a_file_with_the_users_work_is_kept_and_reported(repo, edit):
    connect(repo)
    check = workflow_file(repo, "check")
    check.write_bytes(edited := edit(check.read_bytes()))
    kept = "Kept .github/workflows/worklore-check.yml, which has your own edits."

    assert kept in connect(repo, "--install-from", URL).stdout
    assert kept in connect(repo, "--remove", status=1).stdout
    assert files(repo) == {"worklore-check.yml": edited}


def test_a_file_that_an_editor_or_git_only_saved_again_is_not_edited(repo):
    connect(repo)
    check = workflow_file(repo, "check")
    check.write_bytes(b"\xef\xbb\xbf" + check.read_bytes().rstrip().replace(b"\n", b"\r\n"))

    assert connect(repo).stdout.count("Unchanged") == 2
    connect(repo, "--remove")
    assert files(repo) == {}


def test_remove_takes_what_is_named_or_else_all_of_worklores(repo):
    connect(repo, "--pages", "--maintainer")
    (repo.path / ".github/workflows/release.yml").write_text("name: Release\n")

    assert "unpublish" in connect(repo, "--remove", "--pages").stdout
    assert set(files(repo)) == CHECKS | {"worklore-maintainer.yml", "release.yml"}

    connect(repo, "--remove")
    assert set(files(repo)) == {"release.yml"}
    assert "no such workflow" in connect(repo, "--remove").stdout


@pytest.mark.parametrize(
    ("given", "written"),
    [
        (f"git+{URL}@release/1.0", f"{URL}@release/1.0"),
        (f" {URL}#subdirectory=python\n", f"{URL}#subdirectory=python"),
        ("git@git.example.invalid:tools/worklore.git", URL.replace("https://", "ssh://git@")),
    ],
)
def test_install_from_takes_the_usual_forms(repo, given, written):
    assert written in str(connect(repo, "--install-from", given))
    assert install_urls(repo) == {written}


@pytest.mark.parametrize(
    "given",
    [
        "",
        "worklore",
        "../worklore",
        "file:///srv/worklore",
        f"{URL} --pre",
        f"{URL}@${{{{github.ref}}}}",
        f"{URL}?token=hunter2",
        URL.replace("://", "://ana:hunter2@"),
        URL.replace("://", "://hunter2@"),
    ],
)
def test_install_from_refuses_what_a_runner_cannot_or_must_not_use(repo, given):
    said = connect(repo, "--install-from", given, status=1)

    assert "git URL" in said.stderr
    assert "hunter2" not in said.stdout + said.stderr
    assert files(repo) == {}


def test_the_installed_origin_is_pinned_and_loses_its_credentials(repo, installed_from):
    env = installed_from(
        url=URL.replace("://", "://ana:hunter2@"),
        vcs_info={"vcs": "git", "commit_id": COMMIT, "requested_revision": "main"},
    )

    assert "hunter2" not in connect(repo, env=env).stdout
    assert install_urls(repo) == {f"{URL}@{COMMIT}"}

    connect(repo, "--install-from", URL, env=env)
    assert install_urls(repo) == {URL}


@pytest.mark.parametrize(
    "origin",
    [
        {"url": "file:///srv/worklore", "dir_info": {}},
        {"url": "file:///srv/worklore", "vcs_info": {"vcs": "git", "commit_id": COMMIT}},
        {"url": "https://example.invalid/worklore.whl", "archive_info": {}},
    ],
)
def test_without_a_remote_origin_the_url_is_left_to_a_variable(repo, installed_from, origin):
    assert "WORKLORE_GIT_URL" in connect(repo, env=installed_from(**origin)).stderr
    assert install_urls(repo) == {"${{ vars.WORKLORE_GIT_URL }}"}


def test_a_nested_root_and_an_unusual_branch_stay_text(tmp_path):
    root = "apps/商店 #1 $(it's)/.trellis"
    repo = repository(tmp_path, root, branch="c++/稳定")

    connect(repo, "--pages", "--root", root)

    pages = workflow(repo, "pages")
    assert pages["env"] == workflow(repo, "check")["env"] == {"WORKLORE_ROOT": root}
    assert pages[True]["push"]["branches"] == [r"c\+\+/稳定"]  # YAML 1.1 reads `on` as true.


def test_the_remotes_default_branch_is_published_whichever_is_checked_out(repo):
    repo.git("update-ref", "refs/remotes/origin/develop", "HEAD")
    repo.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/develop")

    assert "push to develop" in connect(repo, "--pages").stdout
    assert workflow(repo, "pages")[True]["push"]["branches"] == ["develop"]


def test_publishing_waits_until_the_default_branch_is_known(tmp_path):
    repo = repository(tmp_path, branch="one")
    repo.git("branch", "two")

    assert "git remote set-head" in connect(repo, "--pages", status=1).stderr
    assert files(repo) == {}


def test_a_path_that_github_would_evaluate_is_refused(tmp_path):
    repo = repository(tmp_path, "${{ github.sha }}/.worklore")

    assert "Rename" in connect(repo, "--root", repo.root, status=1).stderr
    assert files(repo) == {}


def test_it_needs_a_repository_and_a_workspace(tmp_path, repo):
    assert "not a git repository" in connect(Project(tmp_path / "plain"), status=1).stderr

    shutil.rmtree(repo.root)
    assert "worklore init" in connect(repo, status=1).stderr
