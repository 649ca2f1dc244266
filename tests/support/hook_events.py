"""Plays an agent: does the work in a repository, and sends the hook the events for it."""

import json
import os
import subprocess
import sys


def send(folder, payload, *arguments, env=None):
    """The hook's reply. It must always end quietly, with status 0."""
    done = subprocess.run(
        [sys.executable, "-m", "worklore", "hook", *(arguments or ["claude"])],
        cwd=folder,
        input=payload if isinstance(payload, bytes) else json.dumps(payload).encode(),
        capture_output=True,
        env={**os.environ, **(env or {})},
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout) if done.stdout else {}


def captured(project):
    return [session.record for session in project.read().sessions if session.is_captured]


class ClaudeSession:
    def __init__(self, project, id="one", **fields):
        self.project = project
        self._fields = {"session_id": id, "cwd": str(project.path), **fields}

    def _reply(self, name, **fields):
        return send(self.project.path, {**self._fields, "hook_event_name": name, **fields})

    def event(self, name, **fields):
        """The context that the model gets."""
        return (
            self._reply(name, **fields).get("hookSpecificOutput", {}).get("additionalContext", "")
        )

    def tool(self, name, response="", **arguments):
        fields = {"tool_name": name, "tool_input": arguments, "tool_response": response}
        return self.event("PostToolUse", **fields)

    def prompt(self, text):
        return self.event("UserPromptSubmit", prompt=text)

    def read(self, path):
        return self.tool("Read", file_path=str(self.project.path / path))

    def edit(self, path):
        file = self.project.path / path
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("a") as stream:
            stream.write("# changed\n")
        self.tool("Edit", file_path=str(file))

    def shell(self, command):
        done = subprocess.run(
            ["sh", "-c", command], cwd=self.project.path, capture_output=True, text=True, check=True
        )
        self.tool("Bash", {"stdout": done.stdout}, command=command)

    def stop(self, words="Capped the retry delay."):
        """What the user is told."""
        return self._reply("Stop", last_assistant_message=words).get("systemMessage", "")
