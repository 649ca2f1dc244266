"""Between a page's exact text, with its BOM and line ends, and the clean text that authors edit."""

import json
import re
from difflib import SequenceMatcher
from typing import Any

from worklore.diagnostics import InvalidFileError
from worklore.model.masking import mask, mask_secrets
from worklore.workspace.formats.front_matter import read_front_matter, with_front_matter

_BOM = "\ufeff"
_LINE_END = re.compile(r"\r\n?|\n")


def exact_lines(exact: str) -> list[str]:
    """Each with its line end. Unlike `splitlines`, this splits only where the reader does."""
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", exact)


def clean(exact: str) -> str:
    return with_line_ends(exact.removeprefix(_BOM), "\n")


def with_line_ends(text: str, line_end: str) -> str:
    return _LINE_END.sub(line_end, text)


def line_end_of(exact: str) -> str:
    first = _LINE_END.search(exact)
    return first[0] if first else "\n"


def staged(exact: str) -> str:
    """The page as an author is shown it."""
    return mask(clean(exact))


def restored(exact: str, draft: str) -> str:
    """`draft` in the file's own form, with each line that was not touched as the file has it."""
    line_end, originals = line_end_of(exact), exact_lines(exact.removeprefix(_BOM))
    old, new = staged(exact).split("\n"), mask_secrets(draft).split("\n")
    lines = [line + line_end for line in new]
    for old_at, new_at, size in SequenceMatcher(None, old, new, False).get_matching_blocks():
        for step, original in enumerate(originals[old_at : old_at + size]):
            ended = original.endswith(("\r", "\n"))
            lines[new_at + step] = original if ended else original + line_end
    lines[-1] = lines[-1].rstrip("\r\n")
    return (_BOM if exact.startswith(_BOM) else "") + "".join(lines)


def stamped(text: str, time: str) -> str:
    """With front matter that says that a model maintained it at `time`."""
    return with_fields(text, {"last_maintained_at": time, "last_maintained_by": "subagent"})


def with_fields(text: str, values: dict[str, Any]) -> str:
    """Clean `text` with these keys set, and no other line changed where that can be."""
    try:
        fields, body = read_front_matter(text, "")
    except InvalidFileError:
        return text  # The gate reports it.
    header = "\n".join(text.split("\n")[: body.line - 1])
    rest = text[len(header) :]
    for key, value in values.items():
        header = _with_key(header, key, json.dumps(value, ensure_ascii=False))
    result = header + rest
    try:
        new_fields, new_body = read_front_matter(result, "")
        if new_fields == fields | values and new_body.text == body.text:
            return result
    except InvalidFileError:
        pass
    return with_front_matter(fields | values, body.text)


def _with_key(header: str, key: str, value: str) -> str:
    """A missing key is added as YAML, so that a person's comments and spelling stay."""
    scalar = r'"[^"\n]*"|\[[^\]]*\]|[^\s,}]*'
    if found := re.search(rf'("{key}"\s*:\s*)(?:{scalar})', header):
        return header[: found.end(1)] + value + header[found.end() :]
    if found := re.search(rf"^{key}:[ \t]*(?:(?:\n[ \t]*- .*)+|{scalar})", header, re.MULTILINE):
        return f"{header[: found.start()]}{key}: {value}{header[found.end() :]}"
    above, closing, below = header.rpartition("\n---")
    return f"{above}\n{key}: {value}{closing}{below}"
