from support.sites import files_in
from worklore.mkdocs_plugin.previous_site import PreviousSite


def test_after_a_killed_build_the_last_whole_site_is_the_one_restored(tmp_path):
    (tmp_path / "index.html").write_text("whole")
    PreviousSite(tmp_path).set_aside()
    (tmp_path / "half.html").write_text("half")

    next_build = PreviousSite(tmp_path)
    next_build.set_aside()
    next_build.restore()

    assert files_in(tmp_path) == {"index.html": b"whole"}
