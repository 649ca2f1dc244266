"""Validates a file's fields against a model, and says what is wrong in the file's own terms."""

import re
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from worklore.diagnostics import InvalidFileError, problem
from worklore.model.text import Part

Model = TypeVar("Model", bound=BaseModel)

# A file with more faults than this has one cause, and each costs a search for its line.
_MOST_ERRORS = 50


def validate(model: type[Model], fields: dict[str, Any], file: Part, code: str) -> Model:
    """Raises InvalidFileError, with one diagnostic for each wrong field."""
    try:
        return model.model_validate(fields)
    except ValidationError as failure:
        errors = failure.errors(include_url=False)[:_MOST_ERRORS]
    if any(e["loc"] == ("schema_version",) and e["type"] == "less_than_equal" for e in errors):
        what = f"This file has schema_version {fields['schema_version']}, from a newer Worklore."
        line = file.line_of_key("schema_version")
        raise InvalidFileError(problem("newer-schema", file.path, line, what, "Upgrade Worklore."))
    raise InvalidFileError(
        *(problem(code, file.path, _line(file, error), *explain(error)) for error in errors)
    )


def explain(error: ErrorDetails) -> tuple[str, str]:
    """What is wrong with one field, and the remedy."""
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in error["loc"])
    name = f"`{''.join(steps).lstrip('.')}`" if error["loc"] else "This"
    if error["type"] == "missing":
        return f"{name} is missing.", "Add it."
    if error["type"] == "extra_forbidden":
        return f"{name} is not a known key.", "Check its spelling, or remove it."
    if error["type"] == "too_short":
        return f"{name} is empty.", "Give it at least one entry."
    if error["type"] in ("model_type", "dict_type"):
        return f"{name} should hold keys and their values.", "Correct the value."
    if error["type"] == "list_type":
        return f"{name} should be a list.", 'Write it as ["one", "two"].'
    message = error["msg"].removeprefix("Value error, ")
    for subject in ("Input ", "String "):
        message = message.removeprefix(subject)
    return f"{name} {message}.", "Correct the value."


def syntax_remedy(rest: str, otherwise: str) -> str:
    """Names what a JSON or TOML parser stopped at, which `rest` starts with."""
    if rest.startswith("```"):
        return "Remove the code fence."
    if rest.startswith(("//", "/*", "#")):
        return "Remove the comment."
    if rest[:1].isspace() and not rest[0].isascii():
        return "Replace the no-break or full-width space there with a plain one."
    return otherwise


def _line(file: Part, error: ErrorDetails) -> int:
    keys = [re.escape(step) for step in error["loc"] if isinstance(step, str)]
    if not keys:
        return file.line
    if file.path.endswith(".toml"):
        offset = 0
        for key in keys:
            written = re.compile(rf"^[^#\n]*?(?<![\w-]){key}[\"' \t]*+[=.\]]", re.MULTILINE)
            offset = found.start() if (found := written.search(file.text, offset)) else offset
        return file.line_at(offset)
    return file.line_of_key(str(error["loc"][0]))
