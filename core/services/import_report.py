"""What an import understood, and what it changed or would change."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.charts.words import count
from core.errors import InputError
from core.language.lists import listed
from core.language.words import plural, singular
from core.readers.draft import Draft, Skipped
from core.readers.mapping import Column
from core.records.outline import Outline
from core.results import Frozen
from core.retrieval.indexing import Update
from core.services.browsing import RecordSummary, summarise
from core.services.reimport import Differences, Policy, revision
from core.store.base import Document, Index, Kind

EXAMPLES = 8


class ImportReport(Frozen):
    """`contents` counts what the files hold, and `total` the collection's records afterwards.

    `version` is the collection's after the import, and None for a preview.
    """

    collection: str
    kind: Kind
    version: str | None = None
    files: int
    contents: dict[str, int]
    added: int
    replaced: int
    unchanged: int
    embedded: int
    total: int
    columns: tuple[Column, ...] = ()
    examples: tuple[RecordSummary, ...] = ()
    notes: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    outline: Outline = Outline()
    """The tables and joins that a graph has afterwards."""
    removed: int = 0
    differences: Differences = Differences()
    cost_unit: str | None = None
    """None if nothing in the files has a price."""
    encodings: tuple[str, ...] = ()
    matches: str | None = None
    """Another collection, of which the files seem to be a new version."""
    undoable: bool = False

    @property
    def stored(self) -> bool:
        return self.version is not None

    @property
    def found(self) -> str:
        """What the files hold, in words."""
        if self.kind == "graph":
            held = ", ".join(f"{n:,} {_noun(name, n)}" for name, n in self.contents.items())
        else:
            first, *rest = [count(n, name.removesuffix("s")) for name, n in self.contents.items()] or [""]
            held = f"{first} with {' and '.join(rest)}" if rest else first
        return f"{held} from {count(self.files, 'file')}"

    @property
    def summary(self) -> str:
        changes = f"{self.added:,} new, {self.replaced:,} replaced, {self.unchanged:,} unchanged"
        changes += f", {self.removed:,} removed" if self.removed else ""
        return f"{'Imported' if self.stored else 'Would import'} {self.found} into “{self.collection}”: {changes}."

    @property
    def assumed(self) -> str:
        """The unit of the costs, and the encoding of the text."""
        costs = self.cost_unit and f"Costs are in {self.cost_unit}."
        encoding = f"Text was read as {listed(self.encodings)}." if self.encodings else ""
        return " ".join(filter(None, [costs, encoding]))

    @property
    def guessed_graph(self) -> bool:
        """Any table passes for graph entities, so a sheet of workflows with unusual headers may have."""
        return self.kind == "graph" and self.files == 1 and bool(self.columns)


def _noun(name: str, number: int) -> str:
    noun = singular(name.replace("_", " "))
    return noun if number == 1 else plural(noun)


def prepared(
    draft: Draft, index: Index | None, policy: Policy, *, preview: bool = False
) -> tuple[Update, dict[str, object]]:
    """What to write over this version of the collection, and the report's fields that don't count changes."""
    if draft.kind != "graph":
        if draft.foreign_keys:
            raise InputError(f"Only a graph's tables have foreign keys, and these files hold {draft.kind}.")
        new = revision(draft, index, policy, preview=preview)
        facts = _file_facts(draft, new.update.documents, len(new.update.examples), new.notes, new.skipped)
        own = {"removed": len(new.update.removed), "differences": new.differences, "cost_unit": new.cost_unit}
        return new.update, facts | own
    if policy.sync:
        raise InputError("Only workflows and tools can be synced. To replace a graph, delete it and import it again.")
    from core.services.schemas import checked_outline

    built = draft.graph(index)
    tables = [table for file in draft.files if file.part for table in file.part.tables][:EXAMPLES]
    rows = [row for one in tables for row in one.entities(np.arange(min(len(one), EXAMPLES // len(tables))))]
    facts = _file_facts(draft, [*(row.document() for row in rows), *built.update.documents[:EXAMPLES]], 0)
    total = len(built.entities) + sum(map(len, built.tables))
    return built.update, facts | {"total": total, "outline": checked_outline(built, draft.foreign_keys)}


def _file_facts(
    draft: Draft,
    documents: Sequence[Document],
    examples: int,
    notes: Sequence[str] = (),
    skipped: Sequence[Skipped] = (),
) -> dict[str, object]:
    contents = Counter[str]()
    if draft.kind == "graph":
        for file in draft.files:
            contents.update(file.part.summary() if file.part else {})
    else:
        contents.update({draft.kind: len(documents), "steps": sum(len(document.children) for document in documents)})
    contents["examples"] += examples
    return {
        "kind": draft.kind,
        "files": len(draft.files),
        "contents": +contents,
        "columns": draft.columns,
        "examples": [summarise(draft.kind, document) for document in documents[:EXAMPLES]],
        "notes": [*draft.notes, *notes],
        "encodings": draft.encodings,
        "skipped": [*sorted(draft.skipped, key=lambda one: one.file), *skipped],
    }
