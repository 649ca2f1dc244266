"""A made-up repository in a temporary folder, and the real `worklore` command run inside it."""

import json
import os
import subprocess
import sys

from worklore.checks.run import check_workspace
from worklore.repo.root import find_root
from worklore.workspace.reader import read_workspace


def front_matter(fields, body=""):
    return f"---\n{json.dumps(fields, ensure_ascii=False, indent=2)}\n---\n\n{body}\n"


def journal_block(number, title, *, date="2026-03-02", summary="Did the work.", commit="a1b2c3d"):
    return (
        f"\n## Session {number}: {title}\n\n**Date**: {date}\n**Task**: {title}\n"
        f"**Branch**: `main`\n\n### Summary\n\n{summary}\n\n### Git Commits\n\n"
        f"| Hash | Message |\n|------|---------|\n| `{commit}` | (see git log) |\n\n"
        "### Status\n\n[OK] **Completed**\n\n### Next Steps\n\n- None - task complete\n"
    )


class Project:
    """`path` is the repository and `root` its ROOT. Names given to methods are relative to ROOT."""

    def __init__(self, path, root_name=".worklore"):
        self.path = path
        self.root = path / root_name
        self.root.mkdir(parents=True, exist_ok=True)

    def write(self, name, content):
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def record(self, id, body="", **fields):
        fields = {
            "schema_version": 1,
            "id": id,
            "developer": "ana",
            "title": f"Session {id}",
            "created_at": "2026-03-02T09:00:00Z",
            **fields,
        }
        name = f"workspace/{fields['developer']}/sessions/{id}.md"
        return self.write(name, front_matter(fields, body))

    def journal(self, *blocks, developer="ana", number=1):
        header = f"# Journal - {developer} (Part {number})\n\n---\n"
        return self.write(f"workspace/{developer}/journal-{number}.md", header + "".join(blocks))

    def task(self, folder, prd=None, **fields):
        name = folder.rpartition("/")[2]
        fields = {"id": name, "title": f"Task {name}", "createdAt": "2026-03-01", **fields}
        if prd is not None:
            self.write(f"tasks/{folder}/prd.md", prd)
        return self.write(f"tasks/{folder}/task.json", json.dumps(fields, indent=2))

    def page(self, slug, body, source_ids=(), **fields):
        prefixes = ("entity", "term", "rule", "conflict")
        kind = next((prefix for prefix in prefixes if slug.startswith(f"{prefix}-")), slug)
        fields = {
            "title": slug,
            "kind": "open_question" if slug.startswith("open-question-") else kind,
            "source_ids": list(source_ids),
            "last_maintained_at": None,
            "last_maintained_by": "manual",
            **fields,
        }
        return self.write(f"wiki/pages/{slug}.md", front_matter(fields, body))

    def read(self):
        return read_workspace(find_root(self.root))

    def check(self):
        return check_workspace(self.read())

    def run(self, *arguments, status=0, stdin=None, env=None):
        """Runs `worklore` as a process, and checks its exit status unless `status` is None."""
        done = subprocess.run(
            [sys.executable, "-m", "worklore", *map(str, arguments)],
            cwd=self.path,
            input=stdin or "",
            capture_output=True,
            encoding="utf-8",
            env={**os.environ, **(env or {})},
            check=False,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def git(self, *arguments):
        done = subprocess.run(
            ["git", *arguments], cwd=self.path, capture_output=True, encoding="utf-8", check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def commit(self, message="Save"):
        self.git("add", "-A")
        self.git("commit", "--quiet", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")
