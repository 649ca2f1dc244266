"""Each test runs in a process of its own, since a process with threads forks no workers."""

import os
import subprocess
import sys
import textwrap

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs two cores on Linux"
)

# The parent's jobs wait until a worker has begun one, so that both always have a share.
PRELUDE = """
import multiprocessing, os, signal
from worklore.site.build.workers import aside, run_jobs

parent, begun = os.getpid(), multiprocessing.get_context("fork").Event()

def job(in_worker, in_parent=lambda: None):
    def run():
        if os.getpid() == parent:
            begun.wait()
            return in_parent()
        begun.set()
        return in_worker()
    return run

def fail():
    raise ValueError("a job failed")
"""


def run(code):
    program = PRELUDE + textwrap.dedent(code)
    return subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=60, check=False
    )


def test_results_come_in_order_from_several_processes():
    done = run("""
        def numbered(n):
            return lambda: (n, os.getpid(), "x" * 200_000)
        results = run_jobs([job(numbered(n), numbered(n)) for n in range(40)], "Working")
        print([n for n, _, _ in results] == list(range(40)), {p for _, p, _ in results} != {parent})
    """)

    assert (done.stdout, done.stderr) == ("True True\n", "")


def test_an_error_in_a_worker_is_raised_in_the_parent():
    done = run('run_jobs([job(fail)] * 20, "Working")')

    assert done.stderr.endswith("ValueError: a job failed\n")


def test_a_killed_worker_is_reported():
    done = run("""
        run_jobs([job(lambda: os.kill(os.getpid(), signal.SIGKILL))] * 20, "Working")
    """)

    assert "A build process was killed." in done.stderr


def test_an_error_in_the_block_ends_a_worker_whose_results_nobody_reads():
    done = run("""
        with aside([job(lambda: "x" * 5_000_000)] * 3, "Working", size=20):
            begun.wait()
            fail()
    """)

    assert done.stderr.endswith("ValueError: a job failed\n")
    assert done.stderr.count("Traceback") == 1
