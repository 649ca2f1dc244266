"""Reads a shell command well enough to tell which files it reads and writes, and what it runs.

Nothing is expanded or run. A word with a variable or a pattern in it names no file.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

_MAX_CHARS = 50_000
# Compiling a pattern is a fair part of a hook's time, so each waits until a command needs it.
_HEREDOC = r"""(?<!<)<<-?[ \t]*+['"\\]?([A-Za-z_]\w*+)['"]?"""
_QUOTED = r"""'[^']*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = (
    r"(?s)\\\n|#[^\n]*+|(?P<redirect>[\d&]?>[>|]?(?:&[\d-])?|<+)|(?P<end>[;&|()\n]+)"
    rf"""|(?P<word>(?:[^\s'"\\;&|()<>]++|\\.|{_QUOTED})++)"""
)
_PREFIXES = {"do", "then", "else", "if", "!", "{", "time", "env", "sudo", "nice", "command", "exec"}
_READERS = {"cat", "head", "tail", "sed", "nl", "less", "bat", "type", "get-content"}
# Programs that write nothing, or whose writes `files_written` knows.
_KNOWN_PROGRAMS = _READERS | {
    *("cd", "ls", "pwd", "echo", "printf", "grep", "rg", "find", "fd", "wc", "diff", "stat"),
    *("file", "tree", "sort", "uniq", "cut", "jq", "which", "test", "[", "sleep", "git", "gh"),
    *("awk", "true", "exit", "mkdir", "worklore", "cp", "select-string", "get-childitem"),
}


class Command(NamedTuple):
    """One simple command of a script.

    `folder` is where it runs, after any `cd`, and `input` is its here-document. It
    `decides_status` if its failure would be the script's, because only `&&` comes after it.
    """

    words: list[str]
    typed: str
    folder: str
    redirects: list[str]
    input: str
    decides_status: bool

    @property
    def program(self) -> str:
        return posixpath.basename(self.words[0]).lower().removesuffix(".exe")

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words[1:] if not word.startswith("-")]

    def paths(self, names: list[str]) -> list[str]:
        """The files that these words name, less those that a shell would expand."""
        plain = (name for name in names if name and not re.search(r"[$*?`\n]|^~", name))
        return [join_path(self.folder, name) for name in plain]


def join_path(folder: str, path: str) -> str:
    """With forward slashes, since a transcript may come from another system."""
    folder, path = _as_path(folder), _as_path(path)
    if path[1:3] == ":/" or path.startswith("~"):
        folder = ""
    joined = posixpath.normpath(posixpath.join(folder, path))
    return joined[0].upper() + joined[1:] if joined[1:2] == ":" else joined


def is_printable(path: str) -> bool:
    """Python's own test refuses the wide and narrow spaces that file names do have."""
    return path.isprintable() or re.sub(r"[^\S\0-\x9f\u2028\u2029]", " ", path).isprintable()


def commands(script: str, folder: str) -> Iterator[Command]:
    script, documents = _without_heredocs(script)
    script = script[:_MAX_CHARS].strip().rstrip(";") + "\n"
    tokens = [token for token in re.finditer(_TOKEN, script) if token.lastgroup]
    # After any separator but `&&`, the script goes on although a command has failed.
    separators = (t for t in tokens[:-1] if t["end"] and t["end"].strip("()\n") != "&&")
    last_separator = max((token.start() for token in separators), default=-1)
    typed: list[str] = []
    redirects: list[str] = []
    # Where the script was when each open subshell began.
    outer: list[str] = []
    arrow, start = "", 0
    for token in tokens:
        if token["word"] and arrow:
            redirects += [_unquoted(token[0])] if ">" in arrow else []
        elif token["word"] and (typed or not _is_prefix(token[0])):
            typed.append(token[0])
        elif token["end"]:
            has_input = documents and re.search(_HEREDOC, script[start : token.end()])
            document = documents.pop(0) if has_input else ""
            if typed:
                words = [_unquoted(word) for word in typed]
                decides = token.start() > last_separator
                yield Command(words, " ".join(typed), folder, redirects, document, decides)
                if words[0] in ("cd", "pushd"):
                    folder = _entered(folder, [*words, "~"][1])
            for mark in token["end"]:
                if mark == "(":
                    outer.append(folder)
                elif mark == ")" and outer:
                    folder = outer.pop()
            typed, redirects, start = [], [], token.end()
        arrow = token[0] if token["redirect"] and "&" not in token[0][1:] else ""


def git_call(command: Command) -> Command | None:
    """The command from git's verb on, in the folder that `-C` gives."""
    if command.program != "git":
        return None
    words, folder = command.words[1:], command.folder
    while words and words[0].startswith("-"):
        if words[0] == "-C" and words[1:]:
            folder = join_path(folder, words[1])
        words = words[2 if words[0] in ("-C", "-c") else 1 :]
    return command._replace(words=words, folder=folder) if words else None


def commit_subject(commit: Command) -> str:
    """The first line of the message that a `git commit` was given, if it can be seen."""
    message = commit.input
    for flag, value in zip(commit.words, [*commit.words[1:], ""], strict=True):
        if given := re.fullmatch(r"(?s)(?:-[a-z]*?m|--message=?)(.*)", flag):
            text = given[1] or value
            message = message if text.startswith("$") else text
            break
    return message.strip().partition("\n")[0].strip()


def files_read(command: Command) -> list[str]:
    if command.program not in _READERS or _is_in_place(command):
        return []
    # sed's first operand is its script.
    names = command.operands[1:] if command.program == "sed" else command.operands
    return command.paths([name for name in names if not name.isdigit()])


def files_written(command: Command) -> list[str]:
    command = git_call(command) or command
    names, program = command.operands, command.program
    if _is_in_place(command):
        # The script, and on macOS an empty suffix, come before the files.
        names = [name for name in names if name][1:]
        names = [name for name in names if re.fullmatch(r"(?!s/)[\w./@()\[\] -]*\w", name)]
    elif program in ("cp", "mv") and len(names) == 2:
        inside = f"{names[1]}/{posixpath.basename(names[0])}"
        is_there = posixpath.exists(join_path(command.folder, inside))
        names = [inside if is_there or names[1].endswith(("/", ".")) else names[1]]
    elif program not in ("tee", "touch"):
        names = []
    return command.paths([*names, *command.redirects])


def files_removed(command: Command) -> list[str]:
    command = git_call(command) or command
    if command.program == "mv":
        return command.paths(command.operands[:-1])
    return command.paths(command.operands) if command.program == "rm" else []


def files_named(command: Command) -> list[str]:
    """What a program that might write anything was pointed at, in its words or its input.

    A name may be a pattern such as `src/*.py`.
    """
    if command.program in _KNOWN_PROGRAMS and not _is_in_place(command):
        return []
    text = " ".join([*command.words[1:], command.input[:_MAX_CHARS]])
    names = (name for name in re.findall(r"[\w./*-]++", text) if "." in name.strip("."))
    return [join_path(command.folder, name) for name in dict.fromkeys(names)]


def _as_path(text: str) -> str:
    path = text.removeprefix("file://").replace("\\", "/")
    return path[1:] if path[:1] == "/" and path[2:4] == ":/" else path


def _entered(folder: str, name: str) -> str:
    """The folder after `cd name`, where `~` stands for one that cannot be known."""
    if "rev-parse --show-toplevel" in name:
        return folder
    target = join_path(folder, "~" if re.search(r"[$`]|^-$", name) else name)
    # Claude Code's hooks are told the folder that a command ended in.
    is_there = folder.endswith(f"/{posixpath.normpath(name)}") and not posixpath.isdir(target)
    return folder if is_there else target


def _is_in_place(command: Command) -> bool:
    flags = (word for word in command.words if re.match(r"-[0Enpr]*i|--in-place", word))
    return command.program in ("sed", "gsed", "perl") and any(flags)


def _is_prefix(word: str) -> bool:
    return word in _PREFIXES or ("=" in word and word.partition("=")[0].isidentifier())


def _unquoted(word: str) -> str:
    def plain(match: re.Match[str]) -> str:
        text = match[0]
        if text[0] == '"':
            return re.sub(r'\\(["\\$`])', r"\1", text[1:-1])
        return text[1:-1] if text[0] == "'" else text[1]

    if not {*word} & {*"'\"\\"}:
        return word
    # Any other backslash is kept, as in a Windows path.
    return re.sub(rf"""(?s){_QUOTED}|\\[ '"()]""", plain, word)


def _without_heredocs(script: str) -> tuple[str, list[str]]:
    """The script's own lines, and the text of each here-document in order."""
    kept: list[str] = []
    documents: list[list[str]] = []
    end = None
    for line in script.split("\n"):
        if end is None:
            kept.append(line)
            if "<<" in line and (opening := re.search(_HEREDOC, line)):
                end = opening[1]
                documents.append([])
        elif line.strip() == end:
            end = None
        else:
            documents[-1].append(line)
    return "\n".join(kept), ["\n".join(lines) for lines in documents]
