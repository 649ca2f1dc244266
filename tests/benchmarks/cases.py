"""What is measured. Each case sets up its own starting state, so cases can run in any order."""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from datetime import datetime, timedelta
from importlib.metadata import distribution
from pathlib import Path
from uuid import uuid4

import pagefind_bin

from benchmarks import rivals, workspace
from benchmarks.measure import BenchmarkError, Results, program, run_untimed
from benchmarks.serving import time_serve
from worklore.model.settings import HistorySettings

SCALE = 10
# About one record in eight holds this word.
QUERY = "checksum"
QUESTION = "Why does the worker retry an upload when the checksum of its payload is wrong?"
GIT_SETTINGS = {
    "user.name": "Benchmark",
    "user.email": "benchmark@example.invalid",
    "commit.gpgsign": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
}


def delete(*folders: Path) -> None:
    for folder in folders:
        if folder.exists():
            shutil.rmtree(folder)


def digests(site: Path) -> set[tuple[str, bytes]]:
    return {
        (file.relative_to(site).as_posix(), hashlib.sha256(file.read_bytes()).digest())
        for file in site.rglob("*")
        if file.is_file()
    }


def hugo_binary() -> Path:
    """The binary itself: the `hugo` command would add Python's start-up to Hugo's time."""
    return next(Path(distribution("hugo").locate_file("hugo/binaries")).glob("hugo*"))


class Bench:
    """One generated repository, the other tools' copies of its pages, and their results."""

    def __init__(self, folder: Path, sessions: int, seed: int, *, history: bool = False) -> None:
        self.history = history
        self.folder = folder
        self.sessions = sessions
        self.seed = seed
        self.project = folder / "worklore"
        self.root = self.project / ".worklore"
        self.site = self.project / "site"
        self.results = Results()
        self.expected_pages: dict[str, int] = {}

    def prepare(self) -> None:
        workspace.generate(self.project, self.sessions, seed=self.seed, history=self.history)
        git = program("git")
        run_untimed([git, "init", "--initial-branch=main"], self.project)
        for key, value in GIT_SETTINGS.items():
            run_untimed([git, "config", key, value], self.project)
        run_untimed([program("worklore"), "init", "--developer", "ada"], self.project)
        self.commit("Add the workspace")

    def commit(self, message: str) -> None:
        run_untimed([program("git"), "add", "--all"], self.project)
        run_untimed([program("git"), "commit", "--quiet", "--message", message], self.project)

    def make_cold(self) -> None:
        delete(self.root / ".cache", self.site)

    def worklore(self, name: str, *arguments: str) -> None:
        self.results.run(name, [program("worklore"), *arguments], self.project)

    def count_pages(self, name: str, site: Path, at_least: int) -> None:
        pages = self.results.pages[name] = sum(1 for _ in site.rglob("*.html"))
        if pages < at_least:
            raise BenchmarkError(f"`{name}` wrote {pages} pages, not the {at_least} it was given.")

    def rival(self, tool: str, command: list) -> float:
        folder = self.folder / tool
        if tool not in self.expected_pages:
            self.expected_pages[tool] = rivals.write_project(tool, self.root, folder)
        delete(folder / "site", folder / ".cache", folder / "resources")
        seconds = self.results.run(tool, command, folder)
        self.count_pages(tool, folder / "site", self.expected_pages[tool])
        return seconds

    def hugo(self) -> float:
        return self.rival("hugo", [hugo_binary(), "build", "--destination", "site"])

    def hugo_and_pagefind(self) -> None:
        seconds = self.hugo()
        command = [pagefind_bin.get_executable(), "--site", "site"]
        seconds += self.results.run("pagefind", command, self.folder / "hugo")
        self.results.add("hugo + pagefind", seconds)
        peak = self.results.peak
        peak["hugo + pagefind"] = max(peak.get("hugo", 0), peak.get("pagefind", 0))

    def mkdocs(self) -> None:
        self.rival("mkdocs", [program("mkdocs"), "build"])

    def zensical(self) -> None:
        self.rival("zensical", [program("zensical"), "build"])

    def build_without_search(self) -> None:
        self.make_cold()
        self.worklore("build --no-search", "build", "--no-search", "--site-dir", "site")
        self.count_pages("build --no-search", self.site, self.sessions)
        self.results.largest_page = max(
            (file.stat().st_size, file.relative_to(self.site).as_posix())
            for file in self.site.rglob("*.html")
        )

    def build_cold_and_after_a_record(self) -> None:
        self.make_cold()
        self.worklore("build", "build", "--site-dir", "site")
        self.count_pages("build", self.site, self.sessions)
        self.add_record()
        self.worklore("build after a record", "build", "--site-dir", "site")
        if not self.results.timing:
            rebuilt = digests(self.site)
            self.make_cold()
            run_untimed([program("worklore"), "build", "--site-dir", "site"], self.project)
            self.results.rebuild_differences |= {path for path, _ in rebuilt ^ digests(self.site)}

    def newest_record(self) -> Path:
        records = list(self.root.glob("workspace/*/sessions/*.md"))
        last_day = max(file.name for file in records)[: len("s-yyyymmdd")]
        return max(
            (file for file in records if file.name.startswith(last_day)),
            key=lambda file: rivals.read_page(file)[0]["created_at"],
        )

    def add_record(self) -> None:
        """Commits one more session, a minute after the last, on the same task and files."""
        newest = self.newest_record()
        record, notes = rivals.read_page(newest)
        time = datetime.fromisoformat(record["created_at"]) + timedelta(minutes=1)
        record |= {"id": f"s-{time:%Y%m%d-%H%M%S}", "created_at": time.isoformat(), "commits": []}
        text = f"---\n{workspace.to_json(record)}\n---\n{notes}"
        newest.with_stem(record["id"]).write_bytes(text.encode())
        self.commit("Record a session")

    def serve(self) -> None:
        self.make_cold()
        time_serve(self.results, self.project, self.newest_record())

    def check(self) -> None:
        self.make_cold()
        self.worklore("check", "check")

    def first_search(self) -> None:
        self.make_cold()
        self.worklore("first search", "search", QUERY)

    def warm_recall(self) -> None:
        grep = [program("grep"), "-rli", QUERY, self.root / "workspace"]
        self.results.run("grep", grep, self.project)
        for arguments in (["search", QUERY, "--mode", "words"], ["list"], ["context"]):
            run_untimed([program("worklore"), *arguments], self.project)
            self.worklore(arguments[0], *arguments)

    def questions(self) -> None:
        """Each from a new process, which has to load the model."""
        script = Path(__file__).with_name("stand_in_vectors.py")
        if subprocess.run([sys.executable, script, self.root], check=False).returncode:
            raise BenchmarkError("The workspace could not be given vectors.")
        self.worklore("search", "search", QUERY, "--mode", "words")
        for command, mode in (("search", "words"), ("search", "meaning"), ("evidence", "meaning")):
            self.worklore(f"{command} by {mode}", command, QUESTION, "--mode", mode)

    def hooks(self) -> None:
        """Each event is a new session's, since a hook recalls nothing twice."""
        run_untimed([program("worklore"), "search", QUERY], self.project)
        self.worklore("search", "search", QUERY, "--mode", "words")
        self.results.run("python", [sys.executable, "-c", "pass"], self.project)
        record = rivals.read_page(self.newest_record())[0]
        file = self.project / record["paths"][0]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        shell = {"tool_name": "Bash", "tool_input": {"command": "git status --short"}}
        read = {"tool_name": "Read", "tool_input": {"file_path": str(file)}}
        for name, event, fields in (
            ("hook after a command", "PostToolUse", shell),
            ("hook on thanks", "UserPromptSubmit", {"prompt": "thanks"}),
            ("hook at a turn's end", "Stop", {}),
            ("hook on a prompt", "UserPromptSubmit", {"prompt": record["title"]}),
            ("hook on a read", "PostToolUse", read),
            ("hook at the start", "SessionStart", {}),
        ):
            with tempfile.TemporaryFile("w+") as stdin:
                json.dump({"session_id": uuid4().hex, "hook_event_name": event, **fields}, stdin)
                stdin.seek(0)
                self.results.run(name, [program("worklore"), "hook", "claude"], self.project, stdin)
        # A hook exits with 0 whatever happens.
        for failed in self.project.glob(".git/worklore/runs/*.failed"):
            raise BenchmarkError(f"A hook failed: {failed.read_text()}")

    def root_without_records(self, max_commits: int) -> list[str]:
        """The option for a new workspace beside the generated one, as on a team's first day."""
        root = self.project / f".first-day-{max_commits}"
        root.mkdir(exist_ok=True)
        (root / ".gitignore").write_text("*\n")
        if not (settings := root / "worklore.toml").exists():
            settings.write_text(f"[history]\nmax_commits = {max_commits}\n")
        return ["--root", str(root)]

    def first_search_of_commits(self) -> None:
        root = self.root_without_records(self.sessions * workspace.COMMITS_PER_SESSION)
        delete(Path(root[1], ".cache"))
        self.results.run("git log", [program("git"), "log", "--name-status"], self.project)
        self.worklore("first search of commits", "search", QUERY, *root)

    def warm_recall_of_commits(self) -> None:
        """With the default limit on commits."""
        without, root = map(self.root_without_records, (0, HistorySettings().max_commits))
        for each in (without, root):
            run_untimed([program("worklore"), "search", QUERY, *each], self.project)
        self.worklore("search without commits", "search", QUERY, *without)
        search = self.results.run(
            "search of commits", [program("worklore"), "search", QUERY, *root], self.project
        )
        file = str(min((self.project / "src").rglob("*.py")))
        blame = self.results.run("git blame", [program("git"), "blame", file], self.project)
        self.results.add("two blames and a search", 2 * blame + search)
        self.worklore("why", "why", file, *root)


Case = Callable[[Bench], object]

SCALED_CASES: list[Case] = [Bench.build_without_search, Bench.check, Bench.first_search]
GROUPS: dict[str, list[Case]] = {
    "build": [Bench.hugo, Bench.build_without_search],
    "index": [Bench.hugo_and_pagefind, Bench.build_cold_and_after_a_record],
    "serve": [Bench.hugo, Bench.serve],
    "check": [Bench.hugo, Bench.check],
    "recall": [Bench.warm_recall],
    "meaning": [Bench.questions],
    "hooks": [Bench.hooks],
    "mkdocs": [Bench.hugo, Bench.mkdocs],
    "zensical": [Bench.hugo, Bench.zensical],
    "scale": SCALED_CASES,
}


# These run in a second repository, which has five commits for each session.
HISTORY_GROUPS: dict[str, list[Case]] = {
    "history": [Bench.build_without_search, Bench.build_cold_and_after_a_record],
    "commits": [Bench.first_search_of_commits, Bench.warm_recall_of_commits],
}


def cases_for(groups: list[str], known: dict[str, list[Case]] = GROUPS) -> list[Case]:
    cases = list(dict.fromkeys(case for group in groups for case in known.get(group, ())))
    if Bench.hugo_and_pagefind in cases and Bench.hugo in cases:
        cases.remove(Bench.hugo)  # The longer case times Hugo alone too.
    return cases
