import pytest

from support.proposing import Author


@pytest.fixture
def author(wiki):
    return Author(wiki)
