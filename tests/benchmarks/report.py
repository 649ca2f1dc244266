"""The targets, and the results set against them as Markdown."""

import os
import platform
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.measure import MEMORY_KIND, Results

PACKAGES = ["worklore", "hugo", "pagefind-bin", "mkdocs", "mkdocs-material", "zensical"]
BASELINES = {
    "git log": "`git log`",
    "search without commits": "without",
    "two blames and a search": "that sum",
    "hugo": "Hugo",
    "hugo + pagefind": "(Hugo + Pagefind)",
    "grep": "grep",
    "build": "cold",
    "python": "Python",
    "search": "search",
}
MAX_BUILD_MEMORY = 600_000_000
MAX_QUESTION_MEMORY = 500_000_000
MAX_PAGE_SIZE = 150_000
MAX_TIME_GROWTH = 12
MAX_MEMORY_GROWTH = 10


class Row(NamedTuple):
    label: str
    baseline: str | None = None
    limit: float | None = None


ROWS = {
    "hugo": Row("Hugo, bare layout"),
    "hugo + pagefind": Row("Hugo + stock Pagefind", "hugo"),
    "mkdocs": Row("MkDocs + Material, no navigation or search", "hugo"),
    "zensical": Row("Zensical, no navigation or search", "hugo"),
    "build --no-search": Row("Cold `worklore build --no-search`", "hugo", 1.0),
    "build": Row("Cold `worklore build`", "hugo + pagefind", 0.9),
    "build after a record": Row("`worklore build` after one new record", "build", 0.2),
    "serve start": Row("`mkdocs serve`: start to first page", "hugo", 0.4),
    "serve edit": Row("`mkdocs serve`: saved file to updated page", "hugo", 0.15),
    "check": Row("Cold `worklore check`", "hugo", 0.4),
    "first search": Row("First `worklore search`, which builds its cache"),
    "grep": Row("`grep -rli` over the records"),
    "search": Row("Warm `worklore search`", "grep", 4),
    "search by words": Row("A question, by words", "search"),
    "search by meaning": Row("A question, by meaning", "search", 5),
    "evidence by meaning": Row("Evidence for it, by meaning", "search"),
    "list": Row("Warm `worklore list`", "grep", 4),
    "context": Row("Warm `worklore context`", "grep", 4),
    "python": Row("`python -c pass`"),
    "hook after a command": Row("Hook with nothing to do: after `git status`", "python", 3),
    "hook on thanks": Row("Hook with nothing to do: the prompt `thanks`", "python", 3),
    "hook at a turn's end": Row("Hook with nothing to do: a turn's end", "python", 3),
    "hook on a prompt": Row("Hook that recalls: a prompt", "search", 1.5),
    "hook on a read": Row("Hook that recalls: a file's first read", "search", 1.5),
    "hook at the start": Row("Hook that recalls: the briefing", "search", 1.5),
    "git log": Row("`git log --name-status`"),
    "first search of commits": Row("First `worklore search` of every commit", "git log", 3),
    "search without commits": Row("Warm `worklore search`, `max_commits = 0`"),
    "search of commits": Row("Warm `worklore search` of commits", "search without commits", 1.3),
    "git blame": Row("`git blame`"),
    "two blames and a search": Row("2 × `git blame` + warm `search`"),
    "why": Row("Warm `worklore why`", "two blames and a search", 1),
}


def table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines) + "\n" if rows else ""


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def megabytes(size: int | None) -> str:
    return f"{size / 1e6:,.0f} MB" if size else ""


def timing_row(name: str, results: Results) -> list[str]:
    label, baseline, limit = ROWS[name]
    median, samples = results.median(name), results.seconds[name]
    pages = f"{results.pages[name]:,}" if name in results.pages else ""
    ratio = target = ""
    if baseline and results.median(baseline):
        times = median / results.median(baseline)
        ratio = f"{times:.2f} × {BASELINES[baseline]}"
        target = f"at most {limit} ×: {verdict(times <= limit)}" if limit else ""
    spread = f"{min(samples):.2f}–{max(samples):.2f}"
    memory = megabytes(results.peak.get(name))
    return [label, f"{median:.2f} s", spread, memory, pages, ratio, target]


def limit_rows(results: Results) -> list[list[str]]:
    rows = []
    if peak := results.peak.get("build --no-search"):
        target = f"under {megabytes(MAX_BUILD_MEMORY)}: {verdict(peak < MAX_BUILD_MEMORY)}"
        rows.append(["Peak memory of `build --no-search`", megabytes(peak), target])
    if peak := results.peak.get("search by meaning"):
        target = f"under {megabytes(MAX_QUESTION_MEMORY)}: {verdict(peak < MAX_QUESTION_MEMORY)}"
        rows.append(["Peak memory of a question by meaning", megabytes(peak), target])
    if results.largest_page:
        size, path = results.largest_page
        target = f"under {MAX_PAGE_SIZE // 1000} kB: {verdict(size < MAX_PAGE_SIZE)}"
        rows.append(["Largest page", f"{size / 1000:.0f} kB, `{path}`", target])
    if results.median("build after a record"):
        changed = sorted(results.rebuild_differences)
        found = f"{len(changed)} files differ, first `{changed[0]}`" if changed else "identical"
        rows.append(
            [
                "The site after a new record, against a cold build",
                found,
                f"identical: {verdict(not changed)}",
            ]
        )
    return rows


def comparison(heading: str, results: Results) -> str:
    header = ["", "Median", "Range", "Peak memory", "Pages", "Ratio", "Target"]
    timings = table(header, [timing_row(name, results) for name in ROWS if results.median(name)])
    limits = table(["", "Measured", "Target"], limit_rows(results))
    return "\n".join(filter(None, [f"## {heading}\n", timings, limits]))


def growth(factor: float, limit: int) -> str:
    return f"{factor:.1f} ×, at most {limit} ×: {verdict(factor <= limit)}"


def scaling(sessions: int, small: Results, large: Results) -> str:
    rows = [
        [
            row.label,
            f"{large.median(name):.2f} s",
            growth(large.median(name) / small.median(name), MAX_TIME_GROWTH),
            megabytes(large.peak[name]),
            growth(large.peak[name] / small.peak[name], MAX_MEMORY_GROWTH),
        ]
        for name, row in ROWS.items()
        if small.median(name) and large.median(name)
    ]
    header = ["", "Median", "Growth in time", "Peak memory", "Growth in memory"]
    return f"## Ten times as many: {sessions:,} sessions\n\n{table(header, rows)}"


def processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())


def installed(package: str) -> str:
    try:
        return f"{package} {version(package)}"
    except PackageNotFoundError:
        return f"{package} not installed"


def conditions(repeats: int, seed: int) -> str:
    cores = len(os.sched_getaffinity(0)) if psutil.LINUX else os.cpu_count()
    memory = psutil.virtual_memory().total / 2**30
    return (
        f"- Machine: {processor()}, {cores} cores, {memory:.0f} GiB, {platform.system()}; "
        f"load average {psutil.getloadavg()[0]:.1f} at the start.\n"
        f"- Versions: Python {platform.python_version()}, {', '.join(map(installed, PACKAGES))}.\n"
        f"- Method: seed {seed}; wall time of whole processes; interleaved rounds: {repeats}. "
        f"Memory is the process tree's peak {MEMORY_KIND}, sampled in an earlier, untimed round. "
        "Cold means that the tool's cache and site folder were deleted. "
        "The disk is flushed before each run, so that none pays for the one before.\n"
    )
