"""Each other way to reach an excluded file is excluded too."""

import pytest

from support.history import change
from worklore.workspace.exclusion import Exclusion


def exclude(project, pattern):
    settings = f'[sources]\ninclude = ["docs"]\n[publish]\nexclude = ["{pattern}"]\n'
    project.write("worklore.toml", settings)
    return Exclusion(project.read())


def published(exclusion):
    return [document.path for document in exclusion.workspace().documents]


@pytest.mark.parametrize(
    "pattern",
    ["docs/[hr]/pay.md", "docs/[hr]", "../docs/[hr]/*", "docs//*/pay.md", "docs/*/[op]ay.md"],
)
def test_a_path_is_excluded_however_it_is_spelt(project, pattern):
    project.write("../docs/[hr]/pay.md", "Pay")
    project.write("../docs/open.md", "Open")
    assert published(exclude(project, pattern)) == ["docs/open.md"]


@pytest.mark.parametrize("pattern", ["docs/hr/pay.md", "doc-docs-hr-pay"])
def test_a_symbolic_link_does_not_publish_it(project, pattern):
    project.write("../docs/hr/pay.md", "Pay")
    project.write("sources/open.md", "Open")
    (project.root / "sources/link.md").symlink_to("../../docs/hr/pay.md")
    assert published(exclude(project, pattern)) == [".worklore/sources/open.md"]


@pytest.mark.parametrize("pattern", ["pay.py", "wages.py"])
def test_renamed_code_is_hidden_with_its_commits_under_either_name(repo, pattern):
    change(repo, "Set the rate", {"pay.py": "RATE = 9\n"})
    first = repo.git("rev-parse", "HEAD")
    repo.git("mv", "pay.py", "wages.py")
    repo.commit()
    exclusion = exclude(repo, pattern)
    assert all(map(exclusion.hides_id, ["file:pay.py", "file:wages.py", f"commit:{first}"]))
