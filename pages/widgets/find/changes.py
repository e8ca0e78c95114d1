"""What the visitor has changed in the reading of a request. It lives in the URL, as JSON, and ends with the request."""

from typing import Any

import streamlit as st
from pydantic import Field, ValidationError

from core.errors import InputError
from core.find.types import Edit, Found
from core.results import Frozen
from pages.widgets.common import actions, address
from pages.widgets.common.session import engine

STANDING = "require"
_PARAMETER = "chips"


class Changes(Frozen):
    """These are fields of `FindOptions`."""

    edits: tuple[Edit, ...] = ()
    read_as: dict[str, str] = Field(default_factory=dict)
    on_topic: bool = False

    @classmethod
    def of(cls, found: Found) -> "Changes":
        return cls(**found.options.model_dump(include=set(cls.model_fields)))

    def in_address(self) -> list[str]:
        return [] if self == Changes() else [self.model_dump_json(exclude_defaults=True)]


def read(request: str, collection: str) -> Changes:
    try:
        changes = Changes.model_validate_json(next(iter(address.read(_PARAMETER, (request, collection))), "{}"))
        engine().tools.options(**dict(changes))
    except (ValidationError, InputError):
        clear()
        raise InputError("The edited chips in this link are damaged, so they were dropped. Press Go.") from None
    return changes


def save(found: Found, **fields: Any) -> None:
    changes = Changes.of(found).model_copy(update=fields)
    engine().tools.options(**dict(changes))  # It refuses more changes than a request may have.
    address.write(_PARAMETER, changes.in_address())


def parameters(found: Found) -> dict[str, list[str]]:
    """For a link that reads the request in the same way. The page has no `drop`, so edits remove those chips."""
    edits = (*(Edit(label=label) for label in found.options.drop), *found.options.edits)
    return {_PARAMETER: Changes.of(found).model_copy(update={"edits": edits}).in_address()}


def clear() -> None:
    address.write(_PARAMETER, [])


def remove(found: Found, *labels: str) -> None:
    own = [label for label in labels if not _drop_standing(found, label)]
    save(found, edits=(*found.options.edits, *(Edit(label=label) for label in own)))


def replace(found: Found, label: str, text: str) -> None:
    """With no `label`, the text is added."""
    if text != label:
        edit = Edit(label=label, text=text)
        engine().tools.check_edit(found, edit)
        save(found, edits=(*found.options.edits, edit))
        _drop_standing(found, label)


def key(found: Found, *parts: object) -> str:
    """For a widget. It changes with every action, so that each popover then closes and each field empties."""
    shown = found.query, found.provenance.collection, found.intent.chips, found.intent.phrases
    return f"find_{actions.fingerprint(shown, parts, st.session_state.get('_actions_done'))}"


def _drop_standing(found: Found, label: str) -> bool:
    """Whether the chip came from a standing preference, which then leaves the sidebar."""
    if phrase := found.intent.required.get(label):
        st.session_state[STANDING] = [kept for kept in st.session_state[STANDING] if kept != phrase]
    return bool(phrase)
