import pytest

from support.endpoint import Endpoint
from support.maintainer import Maintainer


@pytest.fixture
def endpoint():
    endpoint = Endpoint()
    yield endpoint
    endpoint.close()


@pytest.fixture
def maintainer(wiki, endpoint, tmp_path):
    return Maintainer(wiki, endpoint, tmp_path / "home")
