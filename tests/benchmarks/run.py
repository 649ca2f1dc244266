"""Time Worklore beside other site generators and grep, and print the results as Markdown.

Exits with 1 if something could not be measured. A missed target is a result, not a failure.
"""

import argparse
import random
import sys
import tempfile
import time
from pathlib import Path

# The modules here import each other as `benchmarks.x`, the name that pytest gives them.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks import report
from benchmarks.cases import GROUPS, HISTORY_GROUPS, SCALE, SCALED_CASES, Bench, Case, cases_for
from benchmarks.measure import BenchmarkError
from benchmarks.workspace import COMMITS_PER_SESSION, positive


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--sessions", type=positive, nargs="+", default=[10_000], metavar="N", help="default 10000")
    add("--repeats", type=positive, default=3, metavar="N", help="timed rounds (default 3)")
    add(
        "--only",
        nargs="+",
        choices=[*GROUPS, *HISTORY_GROUPS],
        default=[*GROUPS, *HISTORY_GROUPS],
        metavar="GROUP",
        help="any of %(choices)s. `index` is the build with search, cold and after a new record; "
        "`history` is the builds in a repository with five commits for each session; "
        "`commits` is `search` and `why` there; "
        f"`scale` also generates {SCALE} times the sessions",
    )
    add("--seed", type=int, default=1)
    add("--temp-dir", type=Path, metavar="DIR", help="where to work, if not the system's default")
    return parser.parse_args()


def measure(jobs: list[tuple[Bench, Case]], repeats: int) -> list[str]:
    """Run every job once a round, so that a slow spell of the machine falls on all of them."""
    failures = []
    order = random.Random(0)
    for number in range(repeats + 1):
        for bench, case in order.sample(jobs, len(jobs)):
            name = f"{case.__name__} at {bench.sessions:,} sessions"
            stage = f"round {number} of {repeats}" if number else "memory round"
            bench.results.timing = number > 0
            began = time.monotonic()
            try:
                case(bench)
            except BenchmarkError as error:
                print(error, file=sys.stderr)
                failures.append(name)
                jobs.remove((bench, case))
            print(f"{stage}: {name} ({time.monotonic() - began:.0f} s)", file=sys.stderr)
    return failures


def run_size(folder: Path, sessions: int, args: argparse.Namespace) -> list[str]:
    bench = Bench(folder / "base", sessions, args.seed)
    larger = Bench(folder / "scaled", sessions * SCALE, args.seed)
    committed = Bench(folder / "history", sessions, args.seed, history=True)
    jobs = [(bench, case) for case in cases_for(args.only)]
    jobs += [(committed, case) for case in cases_for(args.only, HISTORY_GROUPS)]
    if "scale" in args.only:
        jobs += [(larger, case) for case in SCALED_CASES]
    for each in dict.fromkeys(each for each, _ in jobs):
        print(f"Generating {each.sessions:,} sessions", file=sys.stderr)
        each.prepare()
    failures = measure(jobs, args.repeats)
    print(report.comparison(f"{sessions:,} sessions", bench.results), flush=True)
    if committed.results.seconds:
        heading = f"{sessions:,} sessions and {sessions * COMMITS_PER_SESSION:,} commits"
        print(report.comparison(heading, committed.results), flush=True)
    if "scale" in args.only:
        print(report.scaling(larger.sessions, bench.results, larger.results), flush=True)
    return failures


def main() -> None:
    args = parse_arguments()
    print(report.conditions(args.repeats, args.seed), flush=True)
    failures = []
    for sessions in args.sessions:
        with tempfile.TemporaryDirectory(prefix="worklore-bench-", dir=args.temp_dir) as folder:
            failures += run_size(Path(folder).resolve(), sessions, args)
    if failures:
        raise BenchmarkError(f"Not measured, because it failed: {'; '.join(failures)}.")


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(str(error))
