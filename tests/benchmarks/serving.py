"""How long `mkdocs serve` keeps a reader waiting: at the start, and after a file is saved."""

import contextlib
import http.client
import socket
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

import psutil

from benchmarks.measure import Results, failure, process_tree, program, settle, start

EDITS = 3
PATIENCE = 300
# A faster poll would keep the server busy rendering the old page.
POLL_INTERVAL = 0.025
WITHOUT_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def time_serve(results: Results, project: Path, newest_record: Path) -> None:
    address = f"127.0.0.1:{free_port()}"
    command = [program("mkdocs"), "serve", "--livereload", "--dev-addr", address]
    original = newest_record.read_bytes()
    with tempfile.TemporaryFile() as output:
        settle()
        began = time.perf_counter()
        server = start(command, project, output)
        try:
            with results.watching("serve start", server.pid):
                wait_for(f"http://{address}/", newest_record.stem, server, output)
                results.add("serve start", time.perf_counter() - began)
            for edit in range(EDITS):
                time.sleep(1)
                marker = f"savedmarker{edit}"
                with results.watching("serve edit", server.pid):
                    began = time.perf_counter()
                    newest_record.write_bytes(original + f"\n{marker}\n".encode())
                    url = f"http://{address}/sessions/{newest_record.stem}/"
                    wait_for(url, marker, server, output)
                    results.add("serve edit", time.perf_counter() - began)
        finally:
            stop(server)
            newest_record.write_bytes(original)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(url: str, text: str, server: subprocess.Popen, output) -> None:
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        with (
            contextlib.suppress(OSError, http.client.HTTPException),
            WITHOUT_PROXY.open(url, timeout=PATIENCE) as response,
        ):
            if text.encode() in response.read():
                return
        time.sleep(POLL_INTERVAL)
    raise failure(f"{url} never showed {text}", output)


def stop(server: subprocess.Popen) -> None:
    """End the server and its indexer, which would otherwise slow the next measurement."""
    processes = process_tree(server.pid)
    server.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        server.wait(10)
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
    server.wait()
