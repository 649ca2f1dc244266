"""Validates a file's fields against a model, and says what is wrong in the file's own terms."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from worklore.diagnostics import InvalidFileError, problem
from worklore.model.text import Part

Model = TypeVar("Model", bound=BaseModel)


def validate(model: type[Model], fields: dict[str, Any], file: Part, code: str) -> Model:
    """Raises InvalidFileError, with one diagnostic for each wrong field."""
    try:
        return model.model_validate(fields)
    except ValidationError as failure:
        errors = failure.errors(include_url=False)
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
    message = error["msg"].removeprefix("Value error, ")
    for subject in ("Input ", "String "):
        message = message.removeprefix(subject)
    return f"{name} {message}.", "Correct the value."


def _line(file: Part, error: ErrorDetails) -> int:
    keys = [step for step in error["loc"] if isinstance(step, str)]
    if file.path.endswith(".toml"):
        lines = [line.strip().lstrip("[") for line in file.text.split("\n")]
        return next((n for n, line in enumerate(lines, 1) if keys and line.startswith(keys[-1])), 1)
    return file.line_of_key(keys[0]) if keys else file.line
