#!/usr/bin/env python3
# Written by `worklore connect trellis`, which replaces any edit. Undo it with --remove.
"""Records a session with `worklore record`, which takes the flags that this script always took.

Trellis's own script is beside this one, as add_session_trellis.py.
"""

from __future__ import annotations  # Trellis runs on older Pythons than Worklore does.

import os
import shutil
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

INSTALL_FROM = ""

NOT_INSTALLED = """\
Nothing was recorded: this repository records sessions with Worklore, which is not installed.
Install it (Python 3.11 or later), then run the same command again:

    uv tool install "git+{url}"
    # or: pipx install "git+{url}"

Until then, .trellis/scripts/add_session_trellis.py takes the same flags and writes a journal.
"""


def trellis_folder() -> Path:
    """The one that Trellis would use: nearest the current folder, even above a submodule."""
    here = Path.cwd()
    found = (folder / ".trellis" for folder in (here, *here.parents))
    return next((each for each in found if each.is_dir()), Path(__file__).resolve().parents[1])


def active_task() -> str:
    """Trellis knows best which task this agent is on."""
    try:
        return str(import_module("common.paths").get_current_task() or "")
    except Exception:  # Another version of Trellis must not cost anyone a session.
        return ""


def main() -> int:
    program = shutil.which("worklore")
    if not program and not find_spec("worklore"):
        sys.stderr.write(NOT_INSTALLED.format(url=INSTALL_FROM or "<Worklore's git URL>"))
        return 1
    sys.dont_write_bytecode = True
    os.environ.setdefault("WORKLORE_ROOT", str(trellis_folder()))
    os.environ["WORKLORE_ACTIVE_TASK"] = active_task()
    worklore = [program] if program else [sys.executable, "-m", "worklore"]
    return subprocess.call([*worklore, "record", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
