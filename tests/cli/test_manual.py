"""The manual lists every command, and its tutorial works as written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from support.project import Project
from worklore.cli import maintainer, worklore

DOCS = Path(__file__).parents[2] / "site_src" / "docs"


def command_names(command, name):
    if not isinstance(command, click.Group):
        return [name]
    context = click.Context(command)
    children = {
        child: command.get_command(context, child) for child in command.list_commands(context)
    }
    return [
        found
        for child, each in children.items()
        if not each.hidden
        for found in command_names(each, f"{name} {child}")
    ]


def test_the_list_of_commands_is_complete():
    listed = re.findall(r"`(worklore[ -][a-z ]+)`", (DOCS / "commands.md").read_text("utf-8"))
    real = command_names(worklore, "worklore")
    real += command_names(maintainer.maintainer, "worklore-maintainer")
    assert sorted(listed) == sorted(real)


@pytest.mark.skipif(os.name == "nt", reason="the tutorial is written for a POSIX shell")
def test_the_tutorial_runs_as_written_and_leaves_the_current_repository_alone(repo, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / "getting-started.md").read_text("utf-8"), re.S)
    script = "".join(block for block in blocks if "pip " not in block and " serve" not in block)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    done = subprocess.run(
        ["sh", "-ec", script],
        cwd=repo.path,
        env={**os.environ, "PATH": path, "TMPDIR": str(scratch), "GIT_CONFIG_GLOBAL": os.devnull},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )

    assert done.returncode == 0, done.stdout + done.stderr
    assert "Page the refund export" in done.stdout
    assert repo.git("status", "--porcelain") == ""
    (folder,) = scratch.iterdir()
    practice = Project(folder)
    assert "Page the order export" in practice.git("log", "--patch")
    policy = practice.root / "sources" / "policy.md"
    policy.write_text(policy.read_text().replace("30", "60"))
    assert "quote-not-found" in practice.run("check", "--strict", status=1).stdout
