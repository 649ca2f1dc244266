import errno
import os

import pytest

from worklore.diagnostics import InvalidFileError
from worklore.repo.files import create_file, ignore_in, read_text, write_file


def test_create_never_replaces_and_write_does(tmp_path):
    file = tmp_path / "new" / "a.md"
    assert (create_file(file, "一\n"), create_file(file, "二\n")) == (True, False)
    assert file.read_bytes() == "一\n".encode()
    write_file(file, "三\n")
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], "三\n".encode())


def test_a_full_disk_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_file(file := tmp_path / "a.md", "Old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*a\.md"):
        write_file(file, "New")
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "Old")


def test_a_file_that_cannot_be_opened_is_a_diagnostic(tmp_path):
    with pytest.raises(InvalidFileError, match=r"a\.md:1: error\[unreadable-file\]"):
        read_text(tmp_path, "a.md")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"# The site is built by CI", b"# The site is built by CI\nsite/\n"),
        (b"old site\r\n", b"old site\r\nsite/\r\n"),
        (b"\xef\xbb\xbf/site \r\n", b"\xef\xbb\xbf/site \r\n"),
    ],
)
def test_only_a_whole_line_counts_as_already_ignored(tmp_path, before, after):
    (file := tmp_path / ".gitignore").write_bytes(before)
    assert ignore_in(file, "site/") is (before != after)
    assert file.read_bytes() == after
