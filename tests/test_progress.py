import io
import threading

import pytest

from worklore import progress as module


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_sees_progress_and_no_thread_is_left(monkeypatch, is_terminal):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", stream)
    monkeypatch.setattr(module, "_PATIENCE_SECONDS", -1)
    threads = set(threading.enumerate())

    assert list(module.progress(range(5), "Reading")) == [0, 1, 2, 3, 4]

    assert ("Reading" in stream.getvalue()) == is_terminal
    assert set(threading.enumerate()) <= threads
