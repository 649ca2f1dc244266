"""A scripted stand-in for the Messages API on loopback. The SDK and its CLI are the real ones."""

import json
import re
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "claude-sonnet-4-5"
STOP = []


class Request:
    """One call from the CLI. `turn` counts the answers that this conversation has had."""

    def __init__(self, body):
        self.body = body
        self.turn = sum(message["role"] == "assistant" for message in body["messages"])
        self.text = "\n".join(_strings(body["messages"]))
        self.folder = re.search(r"Your working folder is (.+)\.\n", self.text)[1]
        batch = re.search(r"The source ids in this batch: (.+)", self.text)
        self.source_ids = batch[1].split(", ") if batch else []

    @property
    def results(self):
        """The tool results so far, as `(text, is_error)`."""
        contents = (m["content"] for m in self.body["messages"] if isinstance(m["content"], list))
        return [
            ("\n".join(_strings(block["content"])), block.get("is_error", False))
            for content in contents
            for block in content
            if block["type"] == "tool_result"
        ]


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, dict):
        yield from _strings([value.get("text"), value.get("content")])


def call(name, **arguments):
    """A tool call. `{folder}` in a `file_path` is the staging folder."""
    return {"type": "tool_use", "name": name, "input": arguments}


def read(slug):
    return call("Read", file_path=f"{{folder}}/pages/{slug}.md")


def write(slug, content):
    return call("Write", file_path=f"{{folder}}/pages/{slug}.md", content=content)


def edit(slug, old, new):
    return call("Edit", file_path=f"{{folder}}/pages/{slug}.md", old_string=old, new_string=new)


def tool(name, **arguments):
    return call(f"mcp__worklore__{name}", **arguments)


class Endpoint:
    """Answers with `script(request)`: tool calls, STOP, an HTTP status, "cut" or "hang".

    `(status, message)` is a refusal in those words.
    """

    def __init__(self):
        self.script = lambda request: STOP
        self.requests = []
        self.input_tokens = 1_000
        self.hanging, self.released = threading.Event(), threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def play(self, *steps):
        """Each conversation gets these answers in order, and then STOP."""
        self.script = lambda request: steps[request.turn] if request.turn < len(steps) else STOP

    def close(self):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_POST(self):
        endpoint = self.server.endpoint
        request = Request(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        endpoint.requests.append(request)
        answer = endpoint.script(request)
        if answer == "hang":
            endpoint.hanging.set()
            endpoint.released.wait()
            answer = STOP
        with suppress(ConnectionError):
            if isinstance(answer, int):
                self._refuse(answer)
            elif isinstance(answer, tuple):
                self._refuse(*answer)
            else:
                self._stream(request, answer)

    def _refuse(self, status, message="Scripted failure"):
        kind = {401: "authentication_error", 429: "rate_limit_error"}.get(status, "api_error")
        self._start(status, "application/json")
        error = {"type": "error", "error": {"type": kind, "message": message}}
        self.wfile.write(json.dumps(error).encode())

    def _start(self, status, content_type):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()

    def _stream(self, request, answer):
        endpoint = self.server.endpoint
        number = len(endpoint.requests)
        self._start(200, "text/event-stream")
        usage = {"input_tokens": endpoint.input_tokens, "output_tokens": 0}
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": MODEL}
        self._event("message_start", message={**message, "content": [], "usage": usage})
        if answer == "cut":
            self._block(0, {"type": "text", "text": ""}, {"type": "text_delta", "text": "I wi"})
            return
        for index, block in enumerate(answer):
            arguments = dict(block["input"])
            if "file_path" in arguments:
                arguments["file_path"] = arguments["file_path"].replace("{folder}", request.folder)
            delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
            self._block(index, {**block, "id": f"toolu_{number}_{index}", "input": {}}, delta)
            self._event("content_block_stop", index=index)
        if not answer:
            self._block(0, {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."})
            self._event("content_block_stop", index=0)
        reason = "tool_use" if answer else "end_turn"
        self._event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": 100})
        self._event("message_stop")

    def _block(self, index, block, delta):
        self._event("content_block_start", index=index, content_block=block)
        self._event("content_block_delta", index=index, delta=delta)

    def _event(self, kind, **fields):
        data = json.dumps({"type": kind, **fields})
        self.wfile.write(f"event: {kind}\ndata: {data}\n\n".encode())
