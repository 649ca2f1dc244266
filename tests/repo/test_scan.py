import sys

import pytest

from worklore.repo.root import find_root
from worklore.repo.scan import Scan


def test_hidden_files_are_left_out_and_included_ones_kept_apart(project):
    for name in ("spec/a/b.md", "spec/.draft.md", "spec/.git/x.md", "../docs/c.md", "../docs/d.py"):
        project.write(name, "text")
    scan = Scan(find_root(project.root), ["docs"])
    assert (list(scan.files), list(scan.included)) == ([".worklore/spec/a/b.md"], ["docs/c.md"])


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_links_are_followed_inside_the_repository_and_never_in_a_circle(project, tmp_path):
    (tmp_path / "outside.md").write_text("private")
    spec = project.write("spec/a.md", "text").parent
    (spec / "inside").symlink_to(project.write("../docs/b.md", "text").parent)
    (spec / "circle").symlink_to(spec)
    (spec / "outside.md").symlink_to(tmp_path / "outside.md")
    scan = Scan(find_root(project.root))
    assert sorted(scan.files) == [".worklore/spec/a.md", ".worklore/spec/inside/b.md"]
    assert [each.code for each in scan.diagnostics] == ["outside-repository"]
