"""Digests of Python values, equal in two builds only if the values are."""

import datetime
import hashlib
import marshal
import re
from dataclasses import fields
from functools import cache, partial
from types import FunctionType, MethodType, ModuleType, NoneType
from typing import Any

from pydantic import BaseModel

from worklore.model.sources import Item

SCALARS = frozenset({str, int, float, bool, NoneType})
# A shorter list is quicker to go through again than to remember.
_WORTH_REMEMBERING = 12


class OpaqueError(Exception):
    """A value may depend on more than can be seen in it, as a path does on the disk."""


class Fingerprints:
    """The digests of one build's values, each covering all that the value reaches.

    That is its fields, its items, or a function's closure. Values must not change afterwards, since
    each is looked at once.
    """

    def __init__(self) -> None:
        # The value is kept so that its id is not used again. None marks an opaque one.
        self._known: dict[int, tuple[object, bytes | None]] = {}

    def assume(self, value: object, name: str) -> None:
        """Has `value` count by its name alone, where something else vouches for its content."""
        self._known[id(value)] = value, name.encode()

    def digest(self, *values: Any) -> str:
        """Raises OpaqueError."""
        try:
            return _hash(self._each(values)).hex()
        except RecursionError:
            raise OpaqueError from None

    def can_digest(self, value: Any) -> bool:
        try:
            self._each([value])
        except (OpaqueError, RecursionError):
            return False
        return True

    def _each(self, values: Any) -> list[Any]:
        return [each if type(each) in SCALARS else self._one(each) for each in values]

    def _one(self, value: Any) -> Any:
        kind = type(value)
        if (kind is list or kind is tuple) and len(value) < _WORTH_REMEMBERING:
            return self._each(value) if value else []
        if isinstance(value, Item):
            # Kept like a cached property, so that it is saved with the parsed item.
            if "fingerprint" not in (attributes := value.__dict__):
                attributes["fingerprint"] = _hash((kind.__name__, self._parts(value)))
            return attributes["fingerprint"]
        known = self._known.get(id(value))
        if known is None:
            # Opaque until it is done, so a value that reaches itself is opaque too.
            self._known[id(value)] = value, None
            known = self._known[id(value)] = value, _hash((kind.__name__, self._parts(value)))
        if known[1] is None:
            raise OpaqueError
        return known[1]

    def _parts(self, value: Any) -> Any:
        kind: Any = type(value)
        match value:
            case tuple() | list() | range():
                return self._each(value)
            case dict():
                return self._each(value), self._each(value.values())
            case _ if hasattr(kind, "__dataclass_fields__"):
                return self._each([getattr(value, name) for name in _field_names(kind)])
            case BaseModel():
                return self._each([*vars(value).values(), value.__pydantic_extra__ or None])
            case set() | frozenset():
                return sorted(map(_hash, self._each(value)))
            case str() | bytes() | datetime.date() | datetime.timedelta():
                return repr(value)
            case re.Pattern():
                return value.pattern, value.flags
            case _ if kind.__module__.startswith("worklore.") and hasattr(value, "__dict__"):
                return self._parts(vars(value))
        return self._code_parts(value)

    def _code_parts(self, value: Any) -> Any:
        """Code counts by its name, since a build is keyed by all of it, and by what it holds."""
        match value:
            case partial():
                return self._each((value.func, value.args, value.keywords or None))
            case FunctionType():
                closure = [cell.cell_contents for cell in value.__closure__ or ()]
                given = self._each((closure, value.__defaults__, value.__kwdefaults__))
                return value.__module__, value.__qualname__, value.__code__.co_firstlineno, given
            case MethodType():
                return self._each((value.__func__, value.__self__))
            case type() | ModuleType():
                return getattr(value, "__module__", ""), value.__name__
        raise OpaqueError


@cache
def _field_names(kind: Any) -> list[str]:
    return [field.name for field in fields(kind)]


def _hash(plain: Any) -> bytes:
    # From version 3 on, the bytes also depend on which values are one object.
    return hashlib.sha256(marshal.dumps(plain, 2)).digest()[:16]
