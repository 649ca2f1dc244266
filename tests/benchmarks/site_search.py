"""Build a repository's site and measure its search in Chromium, against a plain scan.

Recall and precision are means over the queries, of the full matches. For a sample of them,
`search/?q=` is also opened in a fresh browser context, and the bytes are all that the server sent,
uncompressed, until the first results showed. Exits with 1 on a missed target.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

# The modules here import each other by the names that pytest gives them.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.browser import launch_chromium, serve_folder, watched_page
from support.searching import (
    PlainScan,
    all_results,
    full_matches,
    open_search,
    recall_and_precision,
)
from worklore.repo.root import find_root
from worklore.site.search.collecting import search_documents
from worklore.site.site import Host, Site
from worklore.workspace.reader import read_workspace

RECALL, PRECISION, MOST_BYTES = 0.99, 0.85, 500_000
SAMPLE = 18


class Trial(NamedTuple):
    kind: str
    query: str
    found: list[str]


def run_trials(browser, site: Path, queries: list[tuple[str, str]]) -> list[Trial]:
    trials = []
    with serve_folder(site) as base, watched_page(browser) as page:
        open_search(page, base, "")
        for kind, query in queries:
            page.get_by_role("searchbox").fill(query)
            page.keyboard.press("Enter")
            found = (all_results if kind == "absent" else full_matches)(page, base)
            trials.append(Trial(kind, query, found))
    return trials


def report_bytes(browser, site: Path, queries: list[str]) -> bool:
    sent, sizes = [], []
    with serve_folder(site, sent=sent) as base:
        for query in queries:
            with watched_page(browser) as page:
                sent.clear()
                open_search(page, base, query)
                sizes.append(sum(size for _, size in sent))
    median, most = statistics.median(sizes) / 1000, max(sizes) / 1000
    print(f"kB to the first results, page included: median {median:.0f}, most {most:.0f}")
    return max(sizes) <= MOST_BYTES


def report(trials: list[Trial], scan: PlainScan) -> bool:
    """Print the figures as Markdown, and tell whether every target is met."""
    present = [trial for trial in trials if trial.kind != "absent"]
    scores = {t.query: recall_and_precision(t.found, scan.find(t.query)) for t in present}
    print("| Queries | Count | Recall | Precision |\n|---|---|---|---|")
    for kind in [*dict.fromkeys(trial.kind for trial in present), "all"]:
        rows = [scores[trial.query] for trial in present if kind in (trial.kind, "all")]
        recall, precision = map(statistics.mean, zip(*rows, strict=True))
        print(f"| {kind} | {len(rows)} | {recall:.3f} | {precision:.3f} |")
    invented = [trial.query for trial in trials if trial.kind == "absent" and trial.found]
    print(f"\nAbsent strings with hits: {len(invented)} of {len(trials) - len(present)}", *invented)
    for query, (its_recall, its_precision) in scores.items():
        if its_recall < 1 or its_precision < PRECISION:
            print(f"- {query}: recall {its_recall:.2f}, precision {its_precision:.2f}")
    return recall >= RECALL and precision >= PRECISION and not invented


def measure(site: Path, documents: list, count: int, seed: int) -> bool:
    scan = PlainScan(documents)
    absent = [("absent", query) for query in scan.absent_strings(count // 10, seed)]
    print(f"{len(documents)} documents, {sum(map(len, scan.texts.values())):,} characters\n")
    with launch_chromium() as browser:
        is_light = report_bytes(browser, site, [query for _, query in scan.queries(SAMPLE, seed)])
        trials = run_trials(browser, site, scan.queries(count, seed) + absent) if count else []
    # The scan knows the workspace only, so hand-written pages are left out of the comparison.
    known = [t._replace(found=[url for url in t.found if url in scan.texts]) for t in trials]
    return (not count or report(known, scan)) and is_light


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--queries", type=int, default=300, help="default 300; 0 for only bytes")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder, "site")
        build = [sys.executable, "-m", "worklore", "build", "--site-dir", site]
        if subprocess.run(build, cwd=arguments.repository, check=False).returncode != 0:
            return 1
        workspace = read_workspace(find_root(start=arguments.repository.resolve()))
        documents = search_documents(Site(workspace, Host("benchmark")))
        return 0 if measure(site, documents, arguments.queries, arguments.seed) else 1


if __name__ == "__main__":
    sys.exit(main())
