"""A bounded memory of evidence, shared by all requests."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from threading import Lock
from typing import Any, TypeVar, cast

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Memo:
    """Least recently used goes first. Values are shared between threads, so nobody may change one.

    A `scope` names the kind of evidence and all else that it depends on, such as the model and the collection's
    version. If `make` raises, nothing is kept.
    """

    def __init__(self, capacity: int = 80_000) -> None:
        self._capacity = capacity
        self._values: OrderedDict[tuple[Hashable, Hashable], Any] = OrderedDict()
        self._lock = Lock()

    def __len__(self) -> int:
        return len(self._values)

    def many(self, scope: Hashable, keys: Sequence[K], make: Callable[[list[K]], Sequence[V]]) -> tuple[list[V], bool]:
        """The value for each key, with the missing ones made in one batch; and whether none was missing."""
        found: dict[K, V] = {}
        with self._lock:
            for key in keys:
                if (entry := (scope, key)) in self._values:
                    self._values.move_to_end(entry)
                    found[key] = cast(V, self._values[entry])
        missing = [key for key in dict.fromkeys(keys) if key not in found]
        if missing:
            found.update(zip(missing, make(missing), strict=True))
            with self._lock:
                self._values.update(((scope, key), found[key]) for key in missing)
                while len(self._values) > self._capacity:
                    self._values.popitem(last=False)
        return [found[key] for key in keys], not missing

    def one(self, scope: Hashable, key: Hashable, make: Callable[[], V]) -> tuple[V, bool]:
        values, cached = self.many(scope, [key], lambda _: [make()])
        return values[0], cached

    def clear(self) -> None:
        with self._lock:
            self._values.clear()
