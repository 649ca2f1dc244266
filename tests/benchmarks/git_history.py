"""Gives a generated workspace the git history that a real one has, through `git fast-import`."""

import random
import subprocess
from datetime import datetime
from pathlib import Path

LINES_PER_FILE = 30


class History:
    """Commits to `main` in a new repository. `close` checks the code out."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder = folder
        self.count = 0
        self.rng = random.Random(seed)
        self.code: dict[str, list[str]] = {}
        self.git("init", "--quiet", "--initial-branch=main")
        self.importer = subprocess.Popen(
            ["git", "fast-import", "--quiet"],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def git(self, *arguments: str) -> None:
        subprocess.run(["git", *arguments], cwd=self.folder, check=True)

    def change(self, paths: list[str], message: str, author: str, time: datetime) -> None:
        """Rewrites one line in each of `paths`, so that a file's lines come from many commits."""
        for path in paths:
            lines = self.code.setdefault(path, [f"LINE_{n} = 0\n" for n in range(LINES_PER_FILE)])
            number = self.rng.randrange(LINES_PER_FILE)
            lines[number] = f"LINE_{number} = {self.count + 1}\n"
        self.commit({path: "".join(self.code[path]) for path in paths}, message, author, time)

    def commit(self, files: dict[str, str], message: str, author: str, time: datetime) -> None:
        self.count += 1
        who = f"{author} <{author.encode().hex()}@example.invalid> {time.timestamp():.0f} {time:%z}"
        self.send(f"commit refs/heads/main\nmark :{self.count}\ncommitter {who}\n", message)
        for path, text in files.items():
            self.send(f"M 100644 inline {path}\n", text)

    def latest_hash(self) -> str:
        self.importer.stdin.write(f"get-mark :{self.count}\n".encode())
        self.importer.stdin.flush()
        return self.importer.stdout.readline().decode().strip()

    def send(self, command: str, text: str) -> None:
        data = text.encode()
        self.importer.stdin.write(b"%sdata %d\n%s\n" % (command.encode(), len(data), data))

    def close(self) -> None:
        self.importer.communicate()
        if self.importer.returncode:
            raise subprocess.CalledProcessError(self.importer.returncode, self.importer.args)
        self.git("reset", "--quiet", "--hard")
