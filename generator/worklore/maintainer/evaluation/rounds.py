"""Runs the maintainer on each round of cases.toml, in a workspace of its own."""

import json
import tomllib
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any

from worklore.diagnostics import WorkloreError
from worklore.maintainer.evaluation.scoring import Scorer
from worklore.maintainer.run import maintain
from worklore.repo.files import write_file
from worklore.repo.root import SETTINGS_NAME, Root
from worklore.wiki.new_page import create_skeleton
from worklore.workspace.reader import read_workspace


def evaluate(folder: Path, model: str, say: Callable[[str], None]) -> dict[str, Any]:
    """The keys of `evaluate --json`. The workspace is made in `folder`, which must be empty."""
    root = Root(folder / ".worklore", folder)
    write_file(root.path / SETTINGS_NAME, f"[maintainer]\nmodel = {json.dumps(model)}\n")
    create_skeleton(root, "en")
    cases = files("worklore.maintainer.evaluation").joinpath("cases.toml").read_text("utf-8")
    checks, outcomes = [], []
    for number, round_ in enumerate(tomllib.loads(cases)["rounds"], 1):
        for name, text in round_["files"].items():
            write_file(root.path / name, text)
        outcome = maintain(root, trigger="evaluation", say=say)
        # An outage says nothing about the model, so it gets no score.
        if outcome.status == "skipped" or outcome.stopped_by == "failure":
            raise WorkloreError(outcome.error)
        outcomes.append(outcome)
        scorer = Scorer(read_workspace(root))
        for each in round_["expect"]:
            met = getattr(scorer, each["kind"])(each["words"], each.get("sources", []))
            passed = met and outcome.status != "failed"
            checks.append(
                {"round": number, "kind": each["kind"], "words": each["words"], "passed": passed}
            )
    models = [run.model for run in read_workspace(root).runs if run.model]
    return {
        "model": models[-1] if models else model,
        "passed": sum(check["passed"] for check in checks),
        "total": len(checks),
        "cost_usd": round(sum(outcome.cost_usd for outcome in outcomes), 6),
        "errors": [outcome.error for outcome in outcomes if outcome.error],
        "checks": checks,
    }
