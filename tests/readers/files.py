"""Small files, made in memory."""

import io
import json
import zipfile

import openpyxl

from core.readers.draft import read_draft


def flow(id, **fields):
    return {"workflow_id": id, "title": f"Title of {id}", "description": f"Does {id}."} | fields


def upload(name, content):
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    return name, content.encode() if isinstance(content, str) else content


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(*upload(name, content))
    return out.getvalue()


def records(name, content, **options):
    """What an import of this one file would store, but for the file's name."""
    documents = read_draft([upload(name, content)], **options).update(None).documents
    return list(map(_sourceless, documents))


def stored(engine, collection):
    return {document.id: _sourceless(document) for document in engine.workspace.index(collection).scan()}


def by_id(name, content, **options):
    return {record["workflow_id"]: record for record in records(name, content, **options)}


def _sourceless(document):
    return {key: value for key, value in document.payload.items() if key != "source_file"}
