"""Tells one installation of Worklore from another, so that no cache outlives the code behind it."""

import hashlib
import os
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def code_stamp() -> str:
    """From the files' sizes and times: quick enough for every command, but true to one machine.

    Taken once, so that a server that outlives an upgrade never marks its cache as the new code's.
    """
    stamps = [(f.path, f.stat().st_mtime_ns, f.stat().st_size) for f in _files_of("worklore")]
    return hashlib.sha256(repr(stamps).encode()).hexdigest()


@cache
def code_digest() -> str:
    """From the content of the code and the theme, and the versions of Python and every library.

    It is the same wherever they are installed, so CI can keep a cache from run to run.
    """
    installed = {found.name for folder in sys.path for found in Path(folder).glob("*.dist-info")}
    digest = hashlib.sha256(repr([sys.version_info[:2], sorted(installed)]).encode())
    for file in (*_files_of("worklore"), *_files_of("worklore_theme")):
        with open(file, "rb") as stream:  # noqa: PTH123
            digest.update(file.name.encode() + stream.read())
    return digest.hexdigest()


def _files_of(package: str) -> Iterator[os.DirEntry[str]]:
    spec = find_spec(package)
    folders = list(spec.submodule_search_locations or ()) if spec else []
    while folders:
        for entry in sorted(os.scandir(folders.pop()), key=lambda entry: entry.name):
            if entry.is_file():
                yield entry
            elif entry.name != "__pycache__":
                folders.append(entry.path)
