"""Agent Skills: a `SKILL.md` is a workflow, and the files in its folder belong to it."""

from collections.abc import Sequence
from pathlib import PurePath

from core.errors import InputError
from core.readers.contents import Contents
from core.readers.files.source import Source
from core.readers.files.walk import Entry
from core.readers.structured.loose import as_text, filled
from core.readers.workflows import prose
from core.readers.workflows.fields import make_workflow
from core.readers.workflows.markdown import is_markdown, read_document

_KEPT_KEYS = ("license", "compatibility", "allowed-tools", "metadata")


def recognises(source: Source) -> bool:
    if not is_markdown(source):
        return False
    return _is_skill_file(source.name) or {"name", "description"} <= read_document(source).front_matter.keys()


def read(source: Source) -> Contents:
    document = read_document(source)
    front = document.front_matter
    name = as_text(front.get("name")) or PurePath(source.name).parent.name or document.title
    description = " ".join(as_text(front.get("description")).split()) or next(document.body.all_paragraphs(), "")
    if not (name and description):
        raise InputError(f"{source.name}: a skill needs a name and a description, between two lines of `---`.")
    fields = {
        "workflow_id": name,
        "title": name if " " in name else prose.title_from(name),
        "description": description,
        "tags": front.get("tags"),
        "steps": document.body.steps(),
        **{key: front.get(key) for key in _KEPT_KEYS},
    }
    return Contents([(source.name, make_workflow(filled(fields), source.name))], ids="derived")


def without_bundled_files(entries: Sequence[Entry]) -> list[Entry]:
    """A skill's references, scripts and templates are no workflows of their own, unless the user named them."""
    folders = {PurePath(entry.name).parent for entry in entries if _is_skill_file(entry.name) and not entry.named}
    if not folders:
        return list(entries)
    return [
        entry
        for entry in entries
        if entry.named or _is_skill_file(entry.name) or folders.isdisjoint(PurePath(entry.name).parents)
    ]


def _is_skill_file(name: str) -> bool:
    return PurePath(name).name.lower() == "skill.md"
