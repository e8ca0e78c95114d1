"""Two people edit one record at once: each one's changes are kept, unless both changed the same field."""

from collections.abc import Mapping
from typing import Any

from core.errors import InputError
from core.language.lists import listed


class EditConflict(InputError):
    """Someone else has changed a field that this edit changes too."""


def merged(
    opened: Mapping[str, Any], mine: Mapping[str, Any], stored: Mapping[str, Any], *, overwrite: bool = False
) -> dict[str, Any]:
    """`stored`, with what `mine` changed since the record was `opened`. With `overwrite`, mine wins a conflict."""
    changed = [name for name in {**opened, **mine} if mine.get(name) != opened.get(name)]
    conflicts = [name for name in changed if stored.get(name) not in (opened.get(name), mine.get(name))]
    if conflicts and not overwrite:
        theirs = (f"{name.replace('_', ' ')} is now {str(stored.get(name, 'empty'))[:80]}" for name in conflicts)
        raise EditConflict(f"Nothing was saved, as this was changed while you were editing: {listed(theirs)}.")
    kept = {name: value for name, value in stored.items() if name not in changed}
    return kept | {name: mine[name] for name in changed if name in mine}


def merged_lines(opened: str, mine: str, stored: str) -> str:
    """My text, with the lines that others have added or removed since it was `opened`. Each line stands alone."""
    if stored == opened:
        return mine
    before, own, now = opened.splitlines(), mine.splitlines(), stored.splitlines()
    removed, known = set(before) - set(now), {*before, *own}
    lines = [line for line in own if line not in removed] + [line for line in now if line not in known]
    return "\n".join(lines) + "\n"
