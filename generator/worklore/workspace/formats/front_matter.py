"""Reads and writes front matter, and JSON, with errors that name the line."""

import json
import re
from typing import Any, NoReturn

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from worklore.diagnostics import InvalidFileError, problem
from worklore.model.limits import MAX_NESTING, MAX_YAML_CHARS
from worklore.model.text import Part, shorten
from worklore.workspace.formats.validation import syntax_remedy

_OPENING = re.compile(r"\s*+---[ \t]*+\n")
# Prettier takes JSON front matter for YAML. It adds trailing commas, and may change a string's
# quotation marks or wrap it. A YAML parser would read that too, but many times more slowly.
_STRING_OR_LAST_COMMA = re.compile(
    r"""(?P<double>"(?:[^"\\]|\\.)*+")|'(?P<single>(?:[^']|'')*+)'|,(?=\s*+[}\]])""", re.DOTALL
)
_WRAP = re.compile(r"\n[ \t]++")
_LAST_COMMA = ",\n}\n---"
_TRAILING_COMMA = "JSON allows no trailing comma.", "Remove it."
_TOO_DEEP = f"Values are nested more than {MAX_NESTING} deep"


class _RepeatedKeyError(ValueError):
    """Its text is the key."""


class _TextLoader(yaml.BaseLoader):
    """Keeps `0123456`, `no` and dates as typed. Only null is read as more than text."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise ValueError("YAML aliases are not supported")
        return super().compose_node(parent, index)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        _unique([(str(key.value), None) for key, _ in node.value])
        return super().construct_mapping(node, deep)

    def construct_scalar(self, node: Any) -> Any:
        if node.style is None and node.value in ("", "~", "null", "Null", "NULL"):
            return None
        # YAML leaves an escaped surrogate pair as two halves.
        return node.value.encode("utf-16", "surrogatepass").decode("utf-16")


class _Handler(YAMLHandler):
    """Reads JSON or YAML between `---` lines, and writes JSON."""

    FM_BOUNDARY = re.compile(r"^---[ \t]*$", re.MULTILINE)

    def load(self, fm: str, **kwargs: object) -> Any:
        if fm.lstrip().startswith(("{", "[")):
            try:
                return _load_json(fm, _STRICT_DECODER)
            except json.JSONDecodeError:
                return _load_json(_STRING_OR_LAST_COMMA.sub(_as_json, fm))
        if len(fm) > MAX_YAML_CHARS:
            raise ValueError(f"YAML front matter is limited to {MAX_YAML_CHARS:,} characters")
        return super().load(fm, Loader=_TextLoader) or {}

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        return json.dumps(metadata, ensure_ascii=False, indent=2)


_HANDLER = _Handler()


def has_front_matter(text: str) -> bool:
    return _OPENING.match(text) is not None


def is_reformatted(text: str) -> bool:
    """Whether JSON front matter ends as Prettier leaves it, and as Worklore never writes it."""
    return text.find(_LAST_COMMA) + len(",\n}") == text.find("\n---", 3) and _LAST_COMMA in text


def read_front_matter(text: str, path: str) -> tuple[dict[str, Any], Part]:
    """The fields and the body, neither of them masked. Raises InvalidFileError."""
    opening = _OPENING.match(text)
    if opening is None:
        _refuse(path, 1, "There is no front matter.", "Start the file with a line of `---`.")
    line = text.count("\n", 0, opening.end())
    try:
        header, rest = _HANDLER.split(text[opening[0].index("---") :])
    except ValueError:
        _refuse(path, line, "The front matter never ends.", "Close it with a line of `---`.")
    body = rest.lstrip("\n")
    body_line = line + header.count("\n") + len(rest) - len(body)
    return _read_object(header, path, line, json_only=False), Part(
        path, body_line, body.rstrip(), "notes"
    )


def read_json_object(text: str, path: str) -> dict[str, Any]:
    """The object, not masked. Raises InvalidFileError."""
    if not text.strip():
        _refuse(path, 1, "This file is empty.", "Restore it from git, or remove it.")
    return _read_object(text, path, 1, json_only=True)


def with_front_matter(fields: dict[str, Any], body: str = "") -> str:
    """The text of a file that has `fields` as JSON front matter."""
    post = frontmatter.Post(body)
    post.metadata.update(fields)
    return frontmatter.dumps(post, handler=_HANDLER) + "\n"


def _read_object(text: str, path: str, line: int, *, json_only: bool) -> dict[str, Any]:
    try:
        value = _load_json(text) if json_only else _HANDLER.load(text)
        if text.count("[") + text.count("{") + text.count("- ") > MAX_NESTING or "{" not in text:
            _check_depth(value, 1)
    except json.JSONDecodeError as error:
        before = text[: error.pos].rstrip()
        # Python 3.13 names a trailing comma, and points at it. Earlier ones point past it.
        if error.msg.startswith("Illegal trailing comma"):
            _refuse(path, line + error.lineno - 1, *_TRAILING_COMMA)
        if before.endswith(",") and text[error.pos : error.pos + 1] in ("}", "]"):
            _refuse(path, line + before.count("\n"), *_TRAILING_COMMA)
        what = f"This is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}."
        remedy = "Use straight double quotes, commas between items, and `\\\\` for a backslash."
        _refuse(path, line + error.lineno - 1, what, syntax_remedy(text[error.pos :], remedy))
    except yaml.YAMLError as error:
        # YAML's own line numbers count U+2028 and its like as line ends.
        mark = getattr(error, "problem_mark", None)
        offset = mark.index if mark else getattr(error, "position", 0)
        what = f"This is not valid YAML: {getattr(error, 'problem', 'a control character')}."
        remedy = "Indent with spaces, and put a value that holds `: ` or `#` in double quotes."
        _refuse(path, line + text.count("\n", 0, offset), what, remedy)
    except _RepeatedKeyError as error:
        key = rf"""(?:^|["']){re.escape(str(error))}["']?[ \t]*+:"""
        last = max((found.start() for found in re.finditer(key, text, re.MULTILINE)), default=0)
        what = f"The key `{shorten(str(error), 200)}` appears twice."
        _refuse(path, line + text.count("\n", 0, last), what, "Keep one of them.")
    except (ValueError, OverflowError, RecursionError) as error:
        # What YAML's call of `chr` raises depends on the escape, and on the version of Python.
        if isinstance(error, UnicodeError | OverflowError) or str(error).startswith("chr()"):
            what = "A `\\u` escape is half of a pair, or is no character."
            _refuse(path, line, what, "Type the character itself.")
        what = _TOO_DEEP if isinstance(error, RecursionError) else str(error)
        _refuse(path, line, f"{what}.", "Write plain values.")
    if not isinstance(value, dict):
        what = "The fields are not an object."
        _refuse(path, line + (not json_only), what, 'Write them as {"key": "value", …}.')
    return value


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        repeated = next(
            key for (key, _), kept in zip(pairs, [*fields, None], strict=False) if key != kept
        )
        raise _RepeatedKeyError(repeated)
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_unique, parse_constant=str, strict=False)
_STRICT_DECODER = json.JSONDecoder(object_pairs_hook=_unique, parse_constant=str)


def _as_json(match: re.Match[str]) -> str:
    """Line ends move to after the string, so that a later error keeps its line."""
    if match[0] == ",":
        return " "
    string, wraps = _WRAP.subn(" ", match["double"] or match["single"])
    if not match["double"]:
        string = json.dumps(string.replace("''", "'"), ensure_ascii=False)
    return string + "\n" * wraps


def _load_json(text: str, decoder: json.JSONDecoder = _DECODER) -> Any:
    value = decoder.decode(text)
    if "\\ud" in text or "\\uD" in text:
        json.dumps(value, ensure_ascii=False).encode()
    return value


def _check_depth(value: Any, depth: int) -> None:
    if isinstance(value, dict | list):
        if depth > MAX_NESTING:
            raise ValueError(_TOO_DEEP)
        for item in value.values() if isinstance(value, dict) else value:
            _check_depth(item, depth + 1)


def _refuse(path: str, line: int, what: str, remedy: str) -> NoReturn:
    raise InvalidFileError(problem("bad-front-matter", path, line, what, remedy)) from None
