import pytest

from support.endpoint import Endpoint
from support.maintainer import POLICY, Maintainer
from worklore.store.authoring.skeleton import create_skeleton
from worklore.store.root import find_root


@pytest.fixture
def wiki(project):
    """A skeleton wiki, and one source that it has not absorbed."""
    create_skeleton(find_root(project.root), "en")
    project.write("sources/policy.md", POLICY)
    return project


@pytest.fixture
def endpoint():
    endpoint = Endpoint()
    yield endpoint
    endpoint.close()


@pytest.fixture
def maintainer(wiki, endpoint, tmp_path):
    return Maintainer(wiki, endpoint, tmp_path / "home")
