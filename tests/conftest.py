import os

import pytest

from support.maintainer import POLICY
from support.project import Project
from worklore.repo.root import find_root
from worklore.wiki.new_page import create_skeleton

pytest_plugins = ["support.browser"]


def pytest_configure(config):
    config.addinivalue_line("markers", "unprivileged: needs file permissions to apply")


def pytest_runtest_setup(item):
    if item.get_closest_marker("unprivileged") and (os.name == "nt" or os.geteuid() == 0):
        pytest.skip("permissions do not apply to this user; .ci/newest runs it as another")


@pytest.fixture(scope="session", autouse=True)
def _isolated_environment(tmp_path_factory):
    """No test sees the user's git settings or Claude's credentials."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
    with pytest.MonkeyPatch.context() as patch:
        for name in os.environ.keys() - {"WORKLORE_CHROMIUM"}:
            if name.startswith(("WORKLORE_", "GIT", "ANTHROPIC_", "CLAUDE", "AWS_", "GOOGLE_")):
                patch.delenv(name)
        # Tests start thousands of processes, and each would compile the package again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("CLAUDE_CONFIG_DIR", str(home / "claude"))
        yield


@pytest.fixture
def project(tmp_path):
    """An empty ROOT, with no git."""
    return Project(tmp_path / "project")


@pytest.fixture
def repo(project):
    """An empty ROOT in a git repository with one commit on main."""
    project.git("init", "--quiet", "--initial-branch=main")
    project.commit("Start")
    return project


@pytest.fixture
def wiki(project):
    """A skeleton wiki, and one source that it has not absorbed."""
    create_skeleton(find_root(project.root), "en")
    project.write("sources/policy.md", POLICY)
    return project
