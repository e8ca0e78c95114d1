"""Markdown runbooks: a document is a workflow, with its sections and numbered lists as the steps."""

import re
from pathlib import PurePosixPath

from core.errors import InputError
from core.readers.contents import Contents
from core.readers.files.source import Source
from core.readers.structured.loose import as_text, filled
from core.readers.tabular.cells import slug
from core.readers.workflows import prose
from core.readers.workflows.fields import fields_of, make_workflow
from core.readers.workflows.markdown import Document, is_markdown, read_document

DESCRIPTION_CHARS = 500
_ABOUT_THE_FOLDER = re.compile(
    r"readme|_?index|summary|licen[cs]e|notice|change(?:log|s)|contribut(?:ing|ors)|code.of.conduct|security|support|"
    r"authors|credits|sources|agents|claude|(?:.*[_-])?template",
    re.IGNORECASE,
)
_NAMED_BY_FOLDER = ("readme", "index", "runbook")
_OVERVIEW = re.compile(r"overview|summary|purpose|description|meaning|about|goal|objective|when to use", re.IGNORECASE)
_FIELDS_FROM_TEXT = ("workflow_id", "title", "description", "steps")


def recognises(source: Source) -> bool:
    return is_markdown(source)


def read(source: Source) -> Contents:
    path, document = PurePosixPath(source.path), read_document(source)
    steps = document.body.steps()
    # `restore-a-backup/README.md` is a runbook, but the README at the top of what was imported is not.
    by_folder = path.stem.lower() in _NAMED_BY_FOLDER and len(path.parts) > 2 and bool(steps)
    if not source.named and not by_folder and _ABOUT_THE_FOLDER.fullmatch(path.stem):
        raise InputError(f"{source.name}: taken for a note about its folder. To import it as a runbook, name it.")
    name = path.parent.name if by_folder else path.stem
    known = fields_of(tuple(document.front_matter))
    front = {field: document.front_matter[key] for key, field in known.items()}
    title = as_text(front.get("title")) or document.title or prose.title_from(name)
    description = as_text(front.get("description")) or _opening(document)
    if not (description or steps):
        raise InputError(f"{source.name}: the document has no text.")
    fields = {key: value for key, value in front.items() if key not in _FIELDS_FROM_TEXT} | {
        "workflow_id": as_text(front.get("workflow_id")) or slug(name) or title,
        "title": title,
        "description": description or prose.sentence(title),
        "steps": steps,
    }
    return Contents([(source.name, make_workflow(filled(fields), source.name))], ids="derived")


def _opening(document: Document) -> str:
    """The introduction and any overview, then the other sections until there is enough to search by."""
    sections = sorted(document.body.parts, key=lambda section: not _OVERVIEW.match(section.heading))
    paragraphs = [*document.body.paragraphs, *(text for section in sections for text in section.all_paragraphs())]
    return prose.shortened(" ".join(paragraphs), DESCRIPTION_CHARS)
