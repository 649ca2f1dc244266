"""Runs MkDocs for `worklore build` and `worklore serve`, with or without a mkdocs.yml."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.__main__ import State
from mkdocs.commands import build as building
from mkdocs.commands import serve as serving
from mkdocs.config import load_config

from worklore.mkdocs_plugin.plugin import WorklorePlugin
from worklore.mkdocs_plugin.scaffold import CONFIG_NAMES, config_text, own_config
from worklore.repo.root import Root

_LOOPBACK, _PORTS = "127.0.0.1", range(8000, 8100)


def build(
    root: Root, *, site_dir: Path | None, site_url: str | None, search: bool, strict: bool
) -> Path:
    """Returns the folder that holds the site."""
    with _config_file(root) as (file, is_ours):
        if site_dir is None and is_ours:
            site_dir = root.make_cache() / "site"
        folder = site_dir and str(site_dir.absolute())
        config = load_config(str(file), site_dir=folder, site_url=site_url, strict=strict or None)
        for plugin in config.plugins.values():
            if isinstance(plugin, WorklorePlugin) and not search:
                plugin.config.search = False
        config.plugins.on_startup(command="build", dirty=False)
        try:
            building.build(config)
        finally:
            config.plugins.on_shutdown()
        return Path(config.site_dir)


def serve(root: Root, *, address: str | None, open_browser: bool) -> None:
    with _config_file(root) as (file, _):
        if address is None and b"dev_addr" not in file.read_bytes():
            address = _free_address()
        serving.serve(str(file), dev_addr=address, open_in_browser=open_browser)


def _free_address() -> str | None:
    """The usual one, or the next where another site is being served."""
    for port in _PORTS:
        with suppress(OSError), socket.create_server((_LOOPBACK, port)):
            return f"{_LOOPBACK}:{port}"
    return None


def use_root(root: Root) -> None:
    """Overrides the plugin's `root`, also in the configurations that `serve` loads later."""
    os.environ["WORKLORE_ROOT"] = str(root.path)


@contextmanager
def _config_file(root: Root) -> Iterator[tuple[Path, bool]]:
    """The configuration to use, and whether Worklore wrote it just now."""
    console = State()  # type: ignore[no-untyped-call]
    console.logger.setLevel(logging.INFO)
    if file := own_config(root):
        yield file, False
        return
    if not root.path.exists():
        root.make_cache()
    use_root(root)
    with TemporaryDirectory(prefix="worklore-") as scratch:
        Path(scratch, "docs").mkdir()
        file = Path(scratch, CONFIG_NAMES[0])
        file.write_text(config_text(root, "docs"), "utf-8")
        yield file, True
