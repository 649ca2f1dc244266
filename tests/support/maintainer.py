"""The real `worklore-maintainer`, from an emptied environment, against the scripted endpoint."""

import json
import os
import subprocess
import sys
import time

from support.endpoint import MODEL
from support.project import front_matter
from worklore.wiki.source_states import sync_states

POLICY = (
    "# Policy\n\nRefunds are accepted within 30 days of delivery. Shipping is never refunded.\n"
)
CLAIM = 'Refunds close after 30 days [src: policy "within 30 days of delivery"].'
SHIPPING = 'We keep the shipping fee [src: policy "Shipping is never refunded"].'


def page(kind, body, source_ids=("policy",), **fields):
    """A page's text as a model would write it."""
    stamps = {"last_maintained_at": None, "last_maintained_by": "manual"}
    named = {"title": "Refunds", "kind": kind, "source_ids": list(source_ids)}
    return front_matter(named | stamps | fields, body)


def wiki_bytes(project):
    files = (file for file in (project.root / "wiki").rglob("*") if file.is_file())
    return {file.relative_to(project.root).as_posix(): file.read_bytes() for file in files}


def statuses(project):
    return {key: state.status for key, state in sync_states(project.read()).items()}


def eventually(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)


class Maintainer:
    def __init__(self, project, endpoint, home):
        self.project, self.home, self.temporary = project, home, home / "tmp"
        self.temporary.mkdir(parents=True)
        needed = ("PATH", "SYSTEMROOT", "PATHEXT", "COMSPEC")
        self.env = {
            **{name: os.environ[name] for name in needed if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE"), str(home)),
            **dict.fromkeys(("TMPDIR", "TEMP"), str(self.temporary)),
            "CLAUDE_CONFIG_DIR": str(home / "claude"),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": endpoint.url,
        }

    def settings(self, **values):
        values.setdefault("model", MODEL)  # An alias would change its price with the SDK.
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in values.items())
        self.project.write("worklore.toml", "[maintainer]\n" + "".join(lines))

    def start(self, *arguments, program=("-m", "worklore.cli.maintainer")):
        return subprocess.Popen(
            [sys.executable, *program, *map(str, arguments)],
            cwd=self.project.path,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )

    def run(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        stdout, stderr = process.communicate()
        assert "Traceback" not in stderr, stderr
        assert process.returncode == status, stdout + stderr
        return subprocess.CompletedProcess(process.args, status, stdout, stderr)

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def worklore(self, *arguments):
        """`worklore` itself, with Claude configured."""
        done = self.run(*arguments, program=("-m", "worklore"))
        return done.stdout + done.stderr

    def staging_folders(self):
        return list(self.temporary.glob("worklore-*"))
