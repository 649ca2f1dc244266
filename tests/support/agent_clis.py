"""The agents' real CLIs, with an emptied environment, a fresh home, and no network but loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_MODEL = Path(__file__).with_name("scripted_model.py")


@cache
def _isolation():
    """A network namespace of its own, where the system allows one."""
    unshare = ["unshare", "--net", "--map-root-user", "env", "IS_UNSHARED=1"]
    works = shutil.which("unshare") and not subprocess.call([*unshare, "true"])
    return unshare if works else []


class Cli:
    """One agent in one repository. `read`, `edit` and `shell` give that agent's tool calls."""

    def __init__(self, folder, home):
        self.folder, self.home = folder, home
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        home.mkdir(exist_ok=True)
        (home / ".gitconfig").write_text("[user]\nname = Ana\nemail = ana@example.invalid\n")

    @classmethod
    def program(cls):
        return shutil.which(cls.name)

    def run(self, prompt, *steps, flags=()):
        """Returns the requests that the model got."""
        script = self.home / "script.json"
        script.write_text(json.dumps(steps))
        arguments, variables = self.prepare(prompt)
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        command = [self.program(), *arguments, *flags]
        done = subprocess.run(
            [*_isolation(), sys.executable, _MODEL, str(self.port), script, *command],
            cwd=self.folder,
            env={"PATH": path, "HOME": str(self.home), "LANG": "C.UTF-8", **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(script.read_bytes())


class Claude(Cli):
    name = "claude"

    @classmethod
    def program(cls):
        sdk = find_spec("claude_agent_sdk")
        return sdk and shutil.which("claude", path=Path(sdk.origin).with_name("_bundled"))

    def prepare(self, prompt):
        trust = {"hasTrustDialogAccepted": True, "enabledMcpjsonServers": ["worklore"]}
        if not (state := self.home / ".claude.json").exists():
            state.write_text(json.dumps({"projects": {str(self.folder): trust}}))
        allowed = ["--permission-mode", "default", "--allowedTools", "Read,Edit,Write,Bash,Agent"]
        return ["-p", prompt, *allowed], {
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def read(self, path):
        return "Read", {"file_path": str(self.folder / path)}

    def edit(self, path, old, new):
        return "Edit", {"file_path": str(self.folder / path), "old_string": old, "new_string": new}

    def shell(self, command):
        return "Bash", {"command": command}


class Codex(Cli):
    name = "codex"

    def prepare(self, prompt):
        (self.home / ".codex").mkdir(exist_ok=True)
        (self.home / ".codex/config.toml").write_text(
            'model = "gpt-5.5"\nmodel_provider = "scripted"\ncheck_for_update_on_startup = false\n'
            "[analytics]\nenabled = false\n[features]\nplugins = false\n"
            f'[model_providers.scripted]\nname = "scripted"\nbase_url = "{self.url}/v1"\n'
            'wire_api = "responses"\nenv_key = "DUMMY_KEY"\n'
            f'[projects.{json.dumps(str(self.folder))}]\ntrust_level = "trusted"\n'
        )
        # Nobody is there to approve the hooks, and the sandbox would refuse to write to .git.
        flags = ["--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"]
        return ["exec", *flags, prompt], {"DUMMY_KEY": "dummy"}

    def read(self, path):
        return self.shell(f"sed -n '1,200p' {path}")

    def edit(self, path, old, new):
        patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n"
        return "apply_patch", patch

    def shell(self, command):
        return "exec_command", {"cmd": command, "login": False, "yield_time_ms": 30_000}


class Gemini(Cli):
    name = "gemini"

    def prepare(self, prompt):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        (self.home / ".gemini").mkdir(exist_ok=True)
        (self.home / ".gemini/settings.json").write_text(json.dumps(settings))
        return ["--yolo", "--model", "gemini-2.5-pro", "--prompt", prompt], {
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def read(self, path):
        return "read_file", {"file_path": path}

    def edit(self, path, old, new):
        change = {"old_string": old, "new_string": new, "instruction": "Change it."}
        return "replace", {"file_path": path, **change}

    def shell(self, command):
        return "run_shell_command", {"command": command}


class Copilot(Cli):
    name = "copilot"

    def prepare(self, prompt):
        return ["--prompt", prompt, "--allow-all-tools", "--no-auto-update"], {
            "COPILOT_OFFLINE": "true",
            "COPILOT_ALLOW_ALL": "true",
            "COPILOT_PROVIDER_BASE_URL": self.url,
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "claude-sonnet-4.5",
        }

    def read(self, path):
        return "view", {"path": str(self.folder / path)}

    def edit(self, path, old, new):
        return "edit", {"path": str(self.folder / path), "old_str": old, "new_str": new}

    def shell(self, command):
        return "bash", {"command": command, "description": "Run it"}
