"""Who is asking. On a shared dashboard that decides what may be read and changed."""

from dataclasses import dataclass

from core.errors import InputError


@dataclass(frozen=True, slots=True)
class Visitor:
    """`id` owns the runs that this visitor submits. One who is not `trusted` is a guest, and can only query."""

    id: str
    trusted: bool

    def must_be_trusted(self, action: str) -> None:
        if not self.trusted:
            raise InputError(f"Visitors to a shared dashboard can't {action}.")


OWNER = Visitor("", trusted=True)
