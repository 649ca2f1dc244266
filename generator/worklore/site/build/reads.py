"""Notes what a page reads from the site, so that the next build can ask the same again.

A build hands its pages a stand-in for the `Site`. That behaves the same, but notes each value it
gives out, with the way to it: `/workspace/task_links` and a session's id, for example.
A page's key is made from those values, so nobody has to list what a page depends on.
"""

import sys
from collections.abc import Callable, Iterator
from functools import cache
from types import MethodType, NoneType
from typing import Any, cast

from worklore.model.sources import Item
from worklore.site.build.fingerprints import Fingerprints
from worklore.site.site import Site

# The way from the site to a value, and the key that was looked up or the arguments of a call.
Read = tuple[str, Any]

# A way ends in one of these unless the value was read whole.
_CALL, _LOOK_UP, _HAS = "()", "[]", "??"
_SHARED = "shared:"
_SCALARS = frozenset({str, int, float, bool, NoneType})
_ABSENT = "\0"
# It has no fingerprint, so a page that read it is rendered by every build.
_UNKNOWN = object()


class Reads:
    """The reads of one build. `site` is the stand-in, and `noted` what it gave since `start`."""

    def __init__(self, site: Site) -> None:
        self.noted: dict[Read, Any] = {}
        self.fingerprints = Fingerprints()
        # Templates follow from the code and the language, which a whole build is keyed by.
        self.fingerprints.assume(site.templates, "templates")
        self.site = cast(Site, _SiteStandIn(self, "", site))
        self._real = site
        self._items = {item.id: item for item in site.workspace.items}
        self._asker = cache(self._asker_for)

    def start(self) -> dict[Read, Any]:
        self.noted = {}
        return self.noted

    def give_up(self) -> None:
        """Leaves the page without a key, so that every build renders it."""
        self.noted["", None] = _UNKNOWN

    def named(self, arguments: tuple[Any, ...]) -> tuple[Any, ...] | None:
        """The arguments as they can be stored, with `(id,)` for an item. None if they cannot."""
        names = []
        for each in arguments:
            if type(each) in _SCALARS:
                names.append(each)
            elif isinstance(each, Item) and self._items.get(each.id) is each:
                names.append((each.id,))
            else:
                return None
        return tuple(names)

    def repeat(self, reads: list[Read]) -> list[Any]:
        """What the reads of an earlier build give now."""
        asker = self._asker
        return [asker(way)(argument) for way, argument in reads]

    def _asker_for(self, way: str) -> Callable[[Any], Any]:
        is_whole = not way.endswith((_CALL, _LOOK_UP, _HAS))
        found, items = self._follow(way if is_whole else way[:-2]), self._items
        if is_whole:
            return lambda _: found
        if way.endswith(_CALL):
            return lambda names: found(*[items[n[0]] if type(n) is tuple else n for n in names])
        return found.__contains__ if way.endswith(_HAS) else lambda key: found.get(key, _ABSENT)

    def _follow(self, way: str) -> Any:
        before, _, step = way.rpartition("/")
        if step.startswith(_SHARED):
            _, module, name = step.split(":")
            return self._real.shared(getattr(sys.modules[module], name))
        return getattr(self._follow(before), step) if way else self._real


class _StandIn:
    """A stand-in for one of the site's objects. A use that it cannot narrow down reads it all."""

    def __init__(self, reads: Reads, way: str, real: Any) -> None:
        # Odd names, since they must hide none of the real object's.
        vars(self).update(_reads_=reads, _way_=way, _real_=real, _values_={})
        reads.fingerprints.assume(self, way)

    def __getattr__(self, name: str) -> Any:
        if name not in self._values_:
            try:
                value = getattr(self._real_, name)
            except AttributeError:
                self._reads_.give_up()
                raise
            way = f"{self._way_}/{name}"
            if (stand_in := self._stand_in_(way, value)) is not None:
                vars(self)[name] = stand_in
                return stand_in
            self._values_[name] = (way, None), value
        read, value = self._values_[name]
        self._reads_.noted[read] = value
        return value

    def _stand_in_(self, way: str, value: Any) -> Any:
        """None for a value that is handed over as it is."""
        if isinstance(value, MethodType) and value.__self__ is self._real_:
            return self._method_(way + _CALL, value)
        if isinstance(value, dict):
            return _TableStandIn(self._reads_, way, value)
        if not type(value).__module__.startswith("worklore."):
            return None
        is_data = isinstance(value, tuple | str | Item) and self._reads_.fingerprints.can_digest(
            value
        )
        return None if is_data else _StandIn(self._reads_, way, value)

    def _method_(self, way: str, method: MethodType) -> Callable[..., Any]:
        reads = self._reads_
        is_data = cache(lambda: reads.fingerprints.can_digest(self._real_))

        def call(*arguments: Any, **options: Any) -> Any:
            if not options and (names := reads.named(arguments)) is not None:
                read = way, names
                reads.noted[read] = _UNKNOWN  # In case it raises.
                result = reads.noted[read] = method(*arguments)
                return result
            if is_data():
                reads.noted[self._way_, None] = self._real_
                return method(*arguments, **options)
            return method.__func__(self, *arguments, **options)

        reads.fingerprints.assume(call, way)
        return call

    def _whole_(self) -> Any:
        self._reads_.noted[self._way_, None] = self._real_
        return self._real_

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._real_)

    def __setattr__(self, name: str, value: Any) -> None:
        self._reads_.give_up()
        self._values_.pop(name, None)
        vars(self).pop(name, None)
        setattr(self._real_, name, value)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self.__getattr__("__call__")(*arguments, **options)

    def __bool__(self) -> bool:
        can_be_false = hasattr(self._real_, "__len__") or hasattr(self._real_, "__bool__")
        return bool(self._whole_()) if can_be_false else True

    def __len__(self) -> int:
        return len(self._whole_())

    def __iter__(self) -> Iterator[Any]:
        yield from self._whole_()

    def __reversed__(self) -> Iterator[Any]:
        yield from reversed(self._whole_())

    def __contains__(self, key: Any) -> bool:
        return key in self._whole_()

    def __getitem__(self, key: Any) -> Any:
        return self._whole_()[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._whole_()[key] = value

    def __or__(self, other: Any) -> Any:
        return self._whole_() | other

    def __eq__(self, other: object) -> bool:
        return bool(self._whole_() == other)

    def __hash__(self) -> int:
        return hash(self._whole_())

    def __str__(self) -> str:
        return str(self._whole_())


class _TableStandIn(_StandIn):
    """A stand-in for a dict. A look-up reads only that key, whether or not it is there."""

    def __init__(self, reads: Reads, way: str, table: dict[Any, Any]) -> None:
        super().__init__(reads, way, table)
        vars(self).update(_look_up_=way + _LOOK_UP, _has_=way + _HAS)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._whole_(), name)

    def get(self, key: Any, default: Any = None) -> Any:
        if type(key) not in _SCALARS:
            return self._whole_().get(key, default)
        found = self._reads_.noted[self._look_up_, key] = self._real_.get(key, _ABSENT)
        return default if found is _ABSENT else found

    def __contains__(self, key: Any) -> bool:
        if type(key) not in _SCALARS:
            return key in self._whole_()
        found = self._reads_.noted[self._has_, key] = key in self._real_
        return found

    def __getitem__(self, key: Any) -> Any:
        found = self.get(key, _ABSENT)
        return self._real_[key] if found is _ABSENT else found


class _SiteStandIn(_StandIn):
    """The stand-in for the `Site`. It notes the reads of a piece for each page that shows it."""

    def __init__(self, reads: Reads, way: str, site: Site) -> None:
        super().__init__(reads, way, site)
        vars(self).update(templates=site.templates, _shared_={}, _pieces_={})

    render = Site.render

    def shared(self, compute: Callable[[Site], Any]) -> Any:
        if compute not in self._shared_:
            way = f"/{_SHARED}{compute.__module__}:{getattr(compute, '__qualname__', '')}"
            value = self._real_.shared(compute)
            self._shared_[compute] = way, value, self._stand_in_(way, value)
        way, value, stand_in = self._shared_[compute]
        if stand_in is not None:
            return stand_in
        self._reads_.noted[way, None] = value
        return value

    def piece(self, make: Callable[[Any, Any], Any], subject: Any, *, keep: bool = True) -> Any:
        key, of_the_page = (make, subject), self._reads_.noted
        if key not in self._pieces_:
            of_the_piece = self._reads_.start()
            try:
                self._pieces_[key] = make(self, subject), of_the_piece
            finally:
                self._reads_.noted = of_the_page
        value, of_the_piece = self._pieces_[key] if keep else self._pieces_.pop(key)
        of_the_page.update(of_the_piece)
        return value
