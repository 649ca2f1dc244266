"""JSON Schemas for the stored formats, generated from the models."""

import json
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import AfterValidatorFunctionSchema, BeforeValidatorFunctionSchema

from worklore.model.record import Record
from worklore.model.wiki_page import DETAIL_PREFIXES, TOPIC_DEFAULTS, PageFields

_ISO_8601 = (
    r"^\d{4}-\d{2}-\d{2}(?:[T ]\d{2}:\d{2}(?::\d{2}(?:[.,]\d+)?)?(?:Z|[+-]\d{2}(?::?\d{2})?)?)?$"
)
# pydantic cannot see into validator functions, so what each one does is said here, by its name.
_NARROWS = {"_timestamp": {"pattern": _ISO_8601}, "_not_blank": {"pattern": r"\S"}}
_ALSO_TAKES = {
    "strings_in": {"type": "string"},
    "_ours_or_none": {},
    "_null_as_empty": {"type": "null"},
    "_bare_hash_as_commit": {"type": "string", "pattern": r"\S"},
}


class _Generator(GenerateJsonSchema):
    def function_after_schema(self, schema: AfterValidatorFunctionSchema) -> JsonSchemaValue:
        name = schema["function"]["function"].__name__
        return super().function_after_schema(schema) | _NARROWS.get(name, {})

    def function_before_schema(self, schema: BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        name = schema["function"]["function"].__name__
        return {"anyOf": [super().function_before_schema(schema), _ALSO_TAKES[name]]}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def record_schema() -> dict[str, Any]:
    """A record's front matter, or the whole of its `.json` form."""
    schema = _schema(Record, "Worklore session record")
    notes = "Markdown notes, in the .json form only."
    schema["properties"]["body"] = {"description": notes, "type": ["string", "null"]}
    return schema | {
        "if": {"properties": {"created_at": {"type": "null"}}},
        "then": {"required": ["origin"], "properties": {"origin": {"type": "object"}}},
    }


def wiki_page_schema() -> dict[str, Any]:
    """A wiki page's front matter."""
    schema = _schema(PageFields, "Worklore wiki page")
    is_topic = {"properties": {"kind": {"const": "topic"}}}
    return schema | {
        "required": [key for key in schema["required"] if key not in TOPIC_DEFAULTS],
        "anyOf": [is_topic, {"required": list(TOPIC_DEFAULTS)}],
        "if": {"properties": {"kind": {"enum": list(DETAIL_PREFIXES)}}},
        "then": {"properties": {"source_ids": {"type": "array", "minItems": 1}}},
    }


def schema_files() -> dict[str, str]:
    """The text of each published schema, by its file name."""
    schemas = {"record.json": record_schema(), "wiki-page.json": wiki_page_schema()}
    return {name: json.dumps(schema, indent=2) + "\n" for name, schema in schemas.items()}


def _schema(model: type[BaseModel], title: str) -> dict[str, Any]:
    generated = model.model_json_schema(schema_generator=_Generator)
    return {"$schema": _Generator.schema_dialect, **generated, "title": title}
