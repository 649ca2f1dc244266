#!/usr/bin/env python3
# Written by `worklore connect trellis`, which replaces any edit. Undo it with --remove.
"""Runs Trellis's own script, get_context_trellis.py, and ends its text with Worklore's briefing."""

from __future__ import annotations  # Trellis runs on older Pythons than Worklore does.

import argparse
import os
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

# Trellis's extension for Pi drops all output of a script that takes 1.5 s.
WAIT_SECONDS = 1.0
GRACE_SECONDS = 0.2
LATE = b"# Worklore briefing\n\nNot ready in time. Run `worklore context` to read it.\n"


def prints_default_text() -> bool:
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--json", "-j", action="store_true")
    parser.add_argument("--help", "-h", action="store_true")
    parser.add_argument("--mode", "-m", default="default")
    flags, _ = parser.parse_known_args()
    return flags.mode == "default" and not flags.json and not flags.help


def start_briefing(answer_by: float, into: list[bytes]) -> Thread | None:
    """Adds Worklore's output to `into` as it comes. Without Worklore, an agent starts anyway."""
    program = shutil.which("worklore")
    if not program and not find_spec("worklore"):
        return None
    command = [program, "context"] if program else [sys.executable, "-m", "worklore", "context"]
    try:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            env={**os.environ, "WORKLORE_ANSWER_BY": str(int(answer_by * 1000))},
        )
    except OSError:
        return None
    reader = Thread(target=into.extend, args=[process.stdout], daemon=True)
    reader.start()
    return reader


def main() -> int:
    answer_by = time.time() + float(os.environ.get("WORKLORE_BRIEFING_SECONDS") or WAIT_SECONDS)
    lines: list[bytes] = []
    reader = start_briefing(answer_by, lines) if prints_default_text() else None
    original = Path(__file__).with_name("get_context_trellis.py")
    status = subprocess.call([sys.executable, str(original), *sys.argv[1:]])
    if status == 0 and reader:
        reader.join(answer_by + GRACE_SECONDS - time.time())
        if text := b"".join(lines) or (LATE if reader.is_alive() else b""):
            sys.stdout.buffer.write(b"\n" + text)
    return status


if __name__ == "__main__":
    sys.exit(main())
