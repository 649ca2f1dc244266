"""Runs a program beside a scripted model on loopback, which speaks three vendors' protocols.

`python scripted_model.py PORT FILE PROGRAM...`. FILE holds the steps: each a tool call, as its name
and arguments, or closing words. Afterwards it holds the requests that offered tools.
"""

import json
import os
import socket
import struct
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        step = "Done."
        if body.get("tools"):
            self.server.requests.append(json.dumps(body, ensure_ascii=False))
            step = self.server.steps.pop(0) if self.server.steps else step
        number = os.urandom(6).hex()
        if "/responses" in self.path:
            events = _openai(step, number)
        elif "/messages" in self.path:
            events = _anthropic(step, number)
        else:
            events = _google(step)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())


def _anthropic(step, number):
    if isinstance(step, str):
        block, reason = {"type": "text", "text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": step}
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step[1])}
        reason = "tool_use"
    usage = {"input_tokens": 100, "output_tokens": 10}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": []}
    return [
        {"type": "message_start", "message": {**message, "model": "scripted", "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(step, number):
    if isinstance(step, str):
        content = [{"type": "output_text", "text": step}]
        item = {"type": "message", "role": "assistant", "id": f"msg_{number}", "content": content}
    elif isinstance(step[1], str):
        item = {"type": "custom_tool_call", "call_id": number, "name": step[0], "input": step[1]}
    else:
        item = {"type": "function_call", "call_id": number, "name": step[0]}
        item["arguments"] = json.dumps(step[1])
    return [
        {"type": "response.created", "response": {"id": number}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": number}},
    ]


def _google(step):
    is_text = isinstance(step, str)
    part = {"text": step} if is_text else {"functionCall": {"name": step[0], "args": step[1]}}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


def _raise_loopback():
    """It is down in a new network namespace."""
    with suppress(ImportError, OSError), socket.socket() as handle:
        import fcntl

        set_flags, up_and_running = 0x8914, 0x41
        fcntl.ioctl(handle, set_flags, struct.pack("16sh14x", b"lo", up_and_running))


def main(port, file, *program):
    if os.environ.get("IS_UNSHARED"):
        _raise_loopback()
    server = ThreadingHTTPServer(("127.0.0.1", int(port)), _Handler)
    server.steps, server.requests = json.loads(Path(file).read_bytes()), []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    status = subprocess.call(program, timeout=240)
    Path(file).write_text(json.dumps(server.requests))
    return status or (server.steps and f"These steps were never asked for: {server.steps}") or 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
