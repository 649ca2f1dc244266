#!/usr/bin/env python3
# Written by `worklore connect trellis`, which replaces any edit. Undo it with --remove.
"""Runs Trellis's own script, get_context_trellis.py, and ends its text with Worklore's briefing."""

from __future__ import annotations  # Trellis runs on older Pythons than Worklore does.

import argparse
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

WAIT_SECONDS = 20


def prints_default_text() -> bool:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--json", "-j", action="store_true")
    parser.add_argument("--help", "-h", action="store_true")
    parser.add_argument("--mode", "-m", default="default")
    flags, _ = parser.parse_known_args()
    return flags.mode == "default" and not flags.json and not flags.help


def briefing() -> bytes:
    """Empty if Worklore is missing, fails or is slow: an agent must be able to start anyway."""
    program = shutil.which("worklore")
    if not program and not find_spec("worklore"):
        return b""
    command = [program, "context"] if program else [sys.executable, "-m", "worklore", "context"]
    try:
        return b"\n" + subprocess.check_output(
            command, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=WAIT_SECONDS
        )
    except (OSError, subprocess.SubprocessError):
        return b""


def main() -> int:
    original = Path(__file__).with_name("get_context_trellis.py")
    status = subprocess.call([sys.executable, str(original), *sys.argv[1:]])
    if status == 0 and prints_default_text():
        sys.stdout.buffer.write(briefing())
    return status


if __name__ == "__main__":
    sys.exit(main())
