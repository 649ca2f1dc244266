"""Checks that Worklore and its extras install from wheels alone, on every system and Python."""

import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.requirements import Requirement

PYPROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
PYTHONS = [
    classifier.rpartition(" ")[2]
    for classifier in PYPROJECT["project"]["classifiers"]
    if classifier.startswith("Programming Language :: Python :: 3.")
]
# pip takes older macOS tags by itself, but not older manylinux ones.
_LINUX = ["manylinux2014", *(f"manylinux_2_{glibc}" for glibc in range(17, 35))]
# By the markers `platform_system`, `sys_platform` and `platform_machine`.
SYSTEMS = {
    ("Windows", "win32", "AMD64"): ["win_amd64"],
    ("Darwin", "darwin", "x86_64"): ["macosx_13_0_x86_64"],
    ("Darwin", "darwin", "arm64"): ["macosx_14_0_arm64"],
    ("Linux", "linux", "x86_64"): [f"{tag}_x86_64" for tag in _LINUX],
}


def requirements(python: str, system: tuple[str, ...]) -> list[str]:
    """Those that apply there. Even with --platform, pip would judge markers by this machine."""
    environment = dict(
        zip(("platform_system", "sys_platform", "platform_machine"), system, strict=True),
        python_version=python,
        python_full_version=f"{python}.0",
    )
    project = PYPROJECT["project"]
    written = PYPROJECT["build-system"]["requires"] + project["dependencies"]
    written += [each for extra in project["optional-dependencies"].values() for each in extra]
    return [
        text.partition(";")[0]
        for text in written
        if (marker := Requirement(text).marker) is None or marker.evaluate(environment)
    ]


def resolves(python: str, system: tuple[str, ...]) -> bool:
    with TemporaryDirectory() as unused:
        command = [sys.executable, "-m", "pip", "install", "--dry-run", "--only-binary=:all:"]
        command += ["--quiet", "--target", unused, "--python-version", python]
        command += [f"--platform={tag}" for tag in SYSTEMS[system]]
        done = subprocess.run(
            command + requirements(python, system), capture_output=True, text=True, check=False
        )
    verdict = f"FAILED\n{done.stdout}{done.stderr}" if done.returncode else "wheels only"
    print(f"Python {python} on {system[0]} {system[2]}: {verdict}", flush=True)
    return not done.returncode


if __name__ == "__main__":
    with ThreadPoolExecutor(3) as pool:
        targets = product(sys.argv[1:] or PYTHONS, SYSTEMS)
        results = list(pool.map(lambda target: resolves(*target), targets))
    sys.exit(not (results and all(results)))
