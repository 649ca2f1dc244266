"""Tells a test run from other commands, and words its result without quoting its output."""

import re

from worklore.recording.capture.shell import Command

_LAUNCHER = (
    r"(?:(?:uv|poetry|pdm|hatch|pipenv|pixi) run(?: --?[\w=-]+)*|bundle exec|npx|bunx|uvx"
    r"|(?:pnpm|yarn)(?: exec)?|timeout \w+|(?:python[\d.]*|py|coverage run) -m) (?:\S*/)?"
)
_RUNNER = (
    r"pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|bats|gotestsum|node --test"
    r"|cargo nextest|python[\d.]* manage\.py test|(?:mvnw?|gradlew?) (?:\S+ )*?\S*(?:test|verify)"
    r"|(?:go|cargo|dotnet|swift|mix|deno|flutter|dart|bazel|sbt|rails|playwright|zig build) test"
    r"|(?:npm|pnpm|yarn|bun|make|just|mise|task|rake|turbo)(?: -\S+(?: \S+)??)*(?: run)?"
    r" test(?:s|[:_-]\S+)?"
)
# Every match of `_RUNNER` holds one of these.
_SIGNS = ("est", "ox", "mocha", "rspec", "phpunit", "bats", "verify")
_COUNT = r"(?<![\w.])(\d{1,7}) (pass|fail|error|skip)(?:ed|ped|ing|ures?|s)?\b"
_WORDS = {"pass": "passed", "fail": "failed", "error": "failed", "skip": "skipped"}
_SUMMARY_CHARS = 4_000


def is_test_run(command: Command) -> bool:
    words = [command.program, *command.words[1:]]
    start = " ".join(words[:12])[:300]
    # Compiling the pattern would be a fair part of a hook's time.
    if not any(sign in start for sign in _SIGNS):
        return False
    pattern = rf"(?:{_LAUNCHER}){{0,3}}(?:{_RUNNER})(?: |$)"
    asks_only = {"--help", "--version", "--collect-only", "--no-run"} & {*words}
    return not asks_only and bool(re.match(pattern, start))


def result_of(output: str, succeeded: bool | None) -> str:
    """Such as `1 failed, 13 passed`, or only `passed`. Empty where nothing shows the result."""
    ending = re.sub(r"\x1b\[[\d;]*m", "", output[-_SUMMARY_CHARS:])
    if succeeded is None and re.search(r"(?m)^(?:-* ?FAIL|not ok |# fail [1-9])", ending):
        succeeded = False
    elif succeeded is None and re.search(r"(?m)^(?:ok\s|OK\b|PASS\b|# fail 0)", ending):
        succeeded = True
    counts = _counts(ending)
    if succeeded is False and "failed" not in counts:
        return "failed"
    said = ", ".join(f"{count} {word}" for word, count in counts.items())
    return said or ("passed" if succeeded else "")


def _counts(output: str) -> dict[str, int]:
    """How many tests passed, failed and were skipped, by the runner's own summary."""
    lines = [line for line in output.split("\n") if re.search(r"\d (?:pass|fail)", line)]
    # cargo sums up each binary by itself, and mocha gives each count a line.
    apart = [line for line in lines if re.match(r"test result:|\s*\d+ (?:pass|fail)ing", line)]
    counts: dict[str, int] = {}
    for number, stem in re.findall(_COUNT, " ".join(apart or lines[-1:])):
        if int(number):
            counts[_WORDS[stem]] = counts.get(_WORDS[stem], 0) + int(number)
    return counts
