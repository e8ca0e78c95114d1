"""The collection that some files are a new version of."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from core.errors import InputError
from core.readers.draft import Draft, Input, read_draft
from core.readers.files.source import Choices
from core.readers.files.walk import entries
from core.readers.tabular.cells import slug
from core.readers.tabular.ends import top
from core.store.base import Index, Store

SAMPLE = 200
SAMPLED_FILES = 20
SAMPLED_BYTES = 5_000_000


def sampled(inputs: Iterable[Input]) -> list[Draft]:
    """The first files, read as workflows and as tools. A list of ids and prices would otherwise pass for a graph."""
    drafts = [Draft("workflows"), Draft("tools")]
    for entry in entries(inputs)[:SAMPLED_FILES]:
        for draft in drafts:
            with suppress(InputError):  # The import itself will say what is wrong.
                if len(data := top(entry.load()).data) <= SAMPLED_BYTES:
                    lenient = Choices(skip_bad_rows=True)
                    draft.files += read_draft([(entry.name, data)], kind=draft.kind, choices=lenient).files
    return drafts


def matching_collection(store: Store, *drafts: Draft) -> str | None:
    """The one that has the most of the files' records, if that is at least half. Of equals, the newest."""
    ranked = (
        (_share(draft, index), one.updated, one.name)
        for one in store.collections()
        for draft in drafts
        if one.kind == draft.kind != "graph" and (index := store.open(one.name))
    )
    share, _, name = max(ranked, default=(0.0, "", ""))
    return name if share >= 0.5 else None


def _share(draft: Draft, index: Index) -> float:
    """Any two sheets may number their rows alike, so a whole record must share its title or description too."""
    if draft.partial:
        patches = [patch for file in draft.files for patch in file.contents.patches][:SAMPLE]
        return len(index.get([slug(one.name) if one.by_title else one.name for one in patches])) / len(patches)
    records = islice((record for file in draft.files for _, record in file.contents.records), SAMPLE)
    documents = [record.document() for record in records]
    stored = index.get([one.id for one in documents])
    pairs = [(one.payload, stored[one.id].payload) for one in documents if one.id in stored]
    same = sum(any(new.get(key, ...) == old.get(key) for key in ("title", "name", "description")) for new, old in pairs)
    return same / max(len(documents), 1)
