"""Starts one of Worklore's modules as a process that outlives this one and its terminal."""

import subprocess
import sys
from typing import Any


def detach(module: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    else:
        options["start_new_session"] = True
    # Without -P, a file in the user's repository could take the place of a module.
    return subprocess.Popen([sys.executable, "-P", "-m", module, *arguments], **options)
