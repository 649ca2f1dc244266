"""Digests of Python values, equal in two builds only if the values are."""

import datetime
import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache, partial
from operator import attrgetter
from types import FunctionType, MethodType, ModuleType
from typing import Any

from pydantic import BaseModel

from worklore.model.sources import Item

# A shorter table is quicker to go through again than to remember.
_WORTH_REMEMBERING = 32
_OWN = "fingerprint"


class OpaqueError(Exception):
    """A value may depend on more than can be seen in it, as a path does on the disk."""


class Fingerprints:
    """The digests of one build's values, each covering all that the value reaches.

    That is its fields, its items, or a function's closure. Values must not change afterwards, since
    each is looked at once. The JSON encoder does the walking, since it is written in C.
    """

    def __init__(self) -> None:
        # The value is kept so that its id is not used again. None marks an opaque one.
        self._known: dict[int, tuple[object, str | None]] = {}
        self._encode = json.JSONEncoder(check_circular=False, default=self._as_json).encode

    def assume(self, value: object, name: str) -> None:
        """Has `value` count by its name alone, where something else vouches for its content."""
        self._known[id(value)] = value, name

    def digest(self, *values: Any) -> str:
        """Raises OpaqueError."""
        return self._hash(
            [
                self._remembered(each, each)
                if type(each) in (list, dict) and len(each) > _WORTH_REMEMBERING
                else each
                for each in values
            ]
        )

    def can_digest(self, value: Any) -> bool:
        try:
            self.digest(value)
        except OpaqueError:
            return False
        return True

    def _as_json(self, value: Any) -> Any:
        if (known := self._known.get(id(value))) and known[1]:
            return known[1]
        if isinstance(value, Item):
            # Kept like a cached property, so that it is saved with the parsed item.
            if _OWN not in value.__dict__:
                value.__dict__[_OWN] = self._hash(_parts(value))
            return value.__dict__[_OWN]
        if isinstance(value, partial | BaseModel):
            return _parts(value)
        return self._remembered(value, _parts(value))

    def _remembered(self, value: object, parts: Any) -> str:
        if id(value) not in self._known:
            # Opaque until it is done, so a value that reaches itself is opaque too.
            self._known[id(value)] = value, None
            self._known[id(value)] = value, self._hash(parts)
        if (digest := self._known[id(value)][1]) is None:
            raise OpaqueError
        return digest

    def _hash(self, value: Any) -> str:
        try:
            return hashlib.blake2b(self._encode(value).encode(), digest_size=16).hexdigest()
        except (RecursionError, TypeError):  # JSON refuses a table whose keys are objects.
            raise OpaqueError from None


def _parts(value: Any) -> tuple[str, Any]:
    """Raises OpaqueError."""
    kind: Any = type(value)
    return kind.__name__, _way_to_take_apart(kind)(value)


def _parts_of_function(function: FunctionType) -> Any:
    """Code counts by its name, since a build is keyed by all of it, and by what it holds."""
    name = function.__module__, function.__qualname__, function.__code__.co_firstlineno
    closure = [cell.cell_contents for cell in function.__closure__ or ()]
    return name, closure, function.__defaults__, function.__kwdefaults__


_PARTS: dict[Any, Callable[[Any], Any]] = {
    partial: attrgetter("func", "args", "keywords"),
    set | frozenset: lambda values: sorted(values, key=repr),
    BaseModel: lambda model: (*vars(model).values(), model.__pydantic_extra__),
    bytes | range | datetime.date | datetime.timedelta: repr,
    re.Pattern: attrgetter("pattern", "flags"),
    FunctionType: _parts_of_function,
    MethodType: attrgetter("__func__", "__self__"),
    type | ModuleType: lambda code: (getattr(code, "__module__", ""), code.__name__),
}


@cache
def _way_to_take_apart(kind: Any) -> Callable[[Any], Any]:
    if is_dataclass(kind):
        return attrgetter(*(field.name for field in fields(kind)))
    for kinds, parts in _PARTS.items():
        if issubclass(kind, kinds):
            return parts
    if kind.__module__.startswith("worklore.") and kind.__dictoffset__:
        return vars
    raise OpaqueError
