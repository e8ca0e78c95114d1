"""Faults of a file that the user can get past without changing it. Each surface says how in its own terms."""

from collections.abc import Sequence

from core.errors import InputError

LISTED = 30


class BadRows(InputError):
    """Rows or records that can't be read. They can be skipped. Each of the `faults` starts with its place."""

    def __init__(self, faults: Sequence[str]) -> None:
        self.faults = tuple(faults)
        lines = [f"{len(faults):,} cells or rows can't be read:", *faults[:LISTED]]
        more = [f"and {len(faults) - LISTED:,} more."] if len(faults) > LISTED else []
        super().__init__(faults[0] if len(faults) == 1 else "\n  ".join(lines + more))


class MissingColumn(InputError):
    """No column was taken for a field that is needed. One can be mapped to it."""

    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field
