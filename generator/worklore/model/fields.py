"""Field types shared by the stored formats."""

from datetime import UTC, datetime
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

T = TypeVar("T")


def moment(timestamp: str) -> datetime:
    """A bare date is its midnight, and a time with no offset is UTC."""
    parsed = datetime.fromisoformat(timestamp)
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def _timestamp(value: str) -> str:
    try:
        moment(value)
    except ValueError:
        raise ValueError("should be an ISO 8601 time such as 2026-03-02T09:00:00Z") from None
    return value


def _not_blank(value: str) -> str:
    if not value.strip():
        raise ValueError("should not be empty")
    return value


def _null_as_empty(value: Any) -> Any:
    return [] if value is None else value


Timestamp = Annotated[str, AfterValidator(_timestamp)]
Text = Annotated[str, AfterValidator(_not_blank)]
Items = Annotated[list[T], BeforeValidator(_null_as_empty)]


class Stored(BaseModel):
    """Something in a user's file. Keys that this version does not know are kept."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True, defer_build=True)
