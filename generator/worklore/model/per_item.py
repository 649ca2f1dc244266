"""Keeps what follows from one item alone with that item."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from worklore.model.sources import Item

AnyItem = TypeVar("AnyItem", bound=Item)
T = TypeVar("T")


def per_item(work_out: Callable[[AnyItem], T]) -> Callable[[AnyItem], T]:
    """Like `cached_property`, for a function that lies in a higher layer than its item.

    An unchanged file keeps its item, so a preview still has the result after an edit elsewhere, and
    a build that saves the item saves the result too.
    """
    name = f"{work_out.__module__}.{work_out.__name__}"

    @wraps(work_out)
    def kept(item: AnyItem) -> T:
        if name not in item.__dict__:
            item.__dict__[name] = work_out(item)
        result: T = item.__dict__[name]
        return result

    return kept
