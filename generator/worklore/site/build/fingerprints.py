"""Digests of Python values, equal in two builds only if the values are."""

import datetime
import hashlib
import marshal
import re
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from functools import cache, partial
from operator import attrgetter
from types import FunctionType, MethodType, ModuleType, NoneType
from typing import Any

from pydantic import BaseModel

from worklore.model.sources import Item

SCALARS = frozenset({str, int, float, bool, NoneType})
_SEQUENCES = list, tuple
# A shorter list is quicker to go through again than to remember.
_WORTH_REMEMBERING = 8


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

    def _each(self, values: Iterable[Any]) -> list[Any]:
        return [each if type(each) in SCALARS else self._one(each) for each in values]

    def _one(self, value: Any) -> Any:
        if (known := self._known.get(id(value))) is None:
            kind: Any = type(value)
            if kind is partial:
                return self._each((value.func, *value.args, value.keywords or None))
            if isinstance(value, _SEQUENCES) and len(value) < _WORTH_REMEMBERING:
                return kind.__name__, self._each(value)
            if isinstance(value, Item) and "fingerprint" in value.__dict__:
                return value.__dict__["fingerprint"]
            # Opaque until it is done, so a value that reaches itself is opaque too.
            self._known[id(value)] = value, None
            digest = _hash((kind.__name__, self._each(_parts_of(kind)(value))))
            known = self._known[id(value)] = value, digest
            if isinstance(value, Item):
                # Kept like a cached property, so that it is saved with the parsed item.
                value.__dict__["fingerprint"] = digest
        if known[1] is None:
            raise OpaqueError
        return known[1]


def _parts_of_function(function: FunctionType) -> Iterable[Any]:
    """Code counts by its name, since a build is keyed by all of it, and by what it holds."""
    name = function.__module__, function.__qualname__, function.__code__.co_firstlineno
    closure = [cell.cell_contents for cell in function.__closure__ or ()]
    return *name, *closure, function.__defaults__, function.__kwdefaults__


_PARTS: dict[Any, Callable[[Any], Iterable[Any]]] = {
    list | tuple | range: iter,
    dict: lambda table: (*table, *table.values()),
    set | frozenset: lambda values: sorted(values, key=repr),
    BaseModel: lambda model: (*vars(model).values(), model.__pydantic_extra__ or None),
    str | bytes | datetime.date | datetime.timedelta: lambda value: [repr(value)],
    re.Pattern: attrgetter("pattern", "flags"),
    FunctionType: _parts_of_function,
    MethodType: attrgetter("__func__", "__self__"),
    type | ModuleType: lambda code: (getattr(code, "__module__", ""), code.__name__),
}


@cache
def _parts_of(kind: Any) -> Callable[[Any], Iterable[Any]]:
    """How to take a value of this kind apart. Raises OpaqueError."""
    if is_dataclass(kind):
        names = [field.name for field in fields(kind)]
        return lambda value: [getattr(value, name) for name in names]
    for kinds, parts in _PARTS.items():
        if issubclass(kind, kinds):
            return parts
    if kind.__module__.startswith("worklore.") and kind.__dictoffset__:
        return lambda value: [vars(value)]
    raise OpaqueError


def _hash(plain: Any) -> bytes:
    # From version 3 on, the bytes also depend on which values are one object.
    return hashlib.sha256(marshal.dumps(plain, 2)).digest()[:16]
