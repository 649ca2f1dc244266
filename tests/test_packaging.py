import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]


def canonical(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-").replace(".", "-")


def imported_packages():
    for file in (CHECKOUT / "generator").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module.partition(".")[0]


def test_every_library_that_is_imported_is_declared():
    extras = [each for extra in PROJECT["optional-dependencies"].values() for each in extra]
    declared = set(map(canonical, PROJECT["dependencies"] + extras))
    # pydantic pins its own core, whose types it hands out.
    others = set(imported_packages()) - {*sys.stdlib_module_names, "worklore", "pydantic_core"}
    providers = packages_distributions()

    assert "markupsafe" in others
    assert [
        name
        for name in sorted(others & providers.keys())
        if declared.isdisjoint(map(canonical, providers[name]))
    ] == []
