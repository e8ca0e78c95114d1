"""Lists as a sentence gives them."""

from collections.abc import Iterable


def listed(items: Iterable[object], joint: str = "and", limit: int | None = None) -> str:
    """Gives "A, B and C" or, past `limit` items, "A, B and 3 more"."""
    some = [str(item) for item in items]
    if limit is not None and len(some) > limit:
        return f"{', '.join(some[:limit])} and {len(some) - limit:,} more"
    return f"{', '.join(some[:-1])} {joint} {some[-1]}" if len(some) > 1 else "".join(some)
