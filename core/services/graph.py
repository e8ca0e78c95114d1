"""Questions to a graph, and what the Ask page needs around them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from core import limits
from core.ask import pipeline
from core.ask.answer.evidence import Evidence, SourceRow
from core.ask.answer.wording import Wording
from core.ask.executor import traversal
from core.ask.executor.execute import execute
from core.ask.executor.selection import Selector
from core.ask.parser.english import parse_synonyms
from core.ask.parser.lexicon import Lexicon
from core.ask.parser.loading import SYNONYM_FILE, load_lexicon, own_synonyms
from core.ask.types import Answer, AskOptions, Subgraph
from core.errors import InputError, StoreError
from core.files import write_whole
from core.retrieval.indexing import check_fit
from core.services.merging import merged_lines
from core.services.options import resolve
from core.services.schemas import load_schema
from core.services.workspace import DEFAULT_COLLECTIONS, Workspace
from core.store.base import Index
from core.trace import SpanListener

NEIGHBOURS_SHOWN = 25


class GraphService:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._home = workspace.settings.home

    def options(self, **overrides: Any) -> AskOptions:
        return resolve(AskOptions, self._workspace.settings, overrides)

    def ask(
        self,
        question: str,
        collection: str | None = None,
        *,
        reasoner: str | None = None,
        on_span: SpanListener | None = None,
        on_text: Callable[[str], None] | None = None,
        max_calls: int | None = None,
        **options: Any,
    ) -> Answer:
        """`on_text` is called with each piece of an open answer as the model writes it."""
        question, chosen = limits.checked_query(question), self.options(**options)
        known = self._lexicon(collection).schema.types  # Loaded before the clock starts, like the model.
        for wanted, valid in ((chosen.entity_types, set(known)), (chosen.domains, {t.domain for t in known.values()})):
            if unknown := sorted(set(wanted) - valid):
                raise InputError(f"The collection has no {unknown[0]!r}. Choose from: {', '.join(sorted(valid))}.")
        context = self._workspace.context("graph", collection, reasoner=reasoner, on_span=on_span, max_calls=max_calls)
        lexicon = load_lexicon(load_schema(context.searcher.index), self._home)
        return self._workspace.record(pipeline.ask(question, context, lexicon, chosen, on_text))

    def rows(self, answer: Answer) -> Iterator[SourceRow]:
        """All of an answer's source rows, where it holds only the first."""
        if answer.typed_query is None or answer.source_count == len(answer.sources):
            return iter(answer.sources)
        index = self._index(answer.provenance.collection)
        if index.collection.version != answer.provenance.collection_version:
            raise InputError("The collection has changed since this answer. Ask the question again.")
        selector = Selector(index, load_schema(index))
        return Evidence(selector, answer.typed_query, execute(selector, answer.typed_query)).rows()

    def expand(self, answer: Answer, ids: Sequence[str]) -> Subgraph:
        """The answer's subgraph with some neighbours of each of these nodes."""
        lexicon = self._lexicon(answer.provenance.collection)
        schema = lexicon.schema
        hops = {node.id: node.hop for node in answer.subgraph.nodes if node.id in schema.entities}
        left_out = answer.subgraph.left_out
        for id in filter(hops.__contains__, ids):
            # A region has hundreds of months and dozens of counties: the rarer kinds come first.
            near = sorted(schema.adjacent(id), key=lambda found: len(found[1]))
            some = [other for hop, rows in near for other in hop.end.ids_of(rows[: NEIGHBOURS_SHOWN + len(hops)])]
            new = [other for other in dict.fromkeys(some) if other not in hops]
            left_out += len(new[NEIGHBOURS_SHOWN:]) + sum(len(rows) for _, rows in near) - len(some)
            hops |= dict.fromkeys(new[:NEIGHBOURS_SHOWN], hops[id] + 1)
        return traversal.subgraph(schema, lexicon.noun, hops, len(hops) + left_out, first=hops)

    def contents(self, collection: str | None = None) -> list[dict[str, Any]]:
        """What can be asked about: each type, how many there are, and its attributes."""
        lexicon = self._lexicon(collection)
        words = Wording(lexicon)
        return [
            {
                "type": type.name,
                "called": words.nouns(type.name),
                "domain": type.domain,
                "count": type.count,
                "attributes": [name.replace("_", " ") for name in type.attributes if name != "label"],
                "joined to": [words.nouns(other) for other in sorted(type.joins)],
            }
            for type in lexicon.schema.types.values()
        ]

    def synonyms(self) -> str:
        return own_synonyms(self._home)

    def save_synonyms(self, text: str, opened: str | None = None) -> None:
        """Given the text as an editor `opened` it, what others have changed since is kept."""
        self._workspace.visitor.must_be_trusted("edit synonyms")
        parse_synonyms(text, "The synonyms")
        text = text if opened is None else merged_lines(opened, text, self.synonyms())
        try:
            self._home.mkdir(parents=True, exist_ok=True)
            write_whole(self._home / SYNONYM_FILE, text.encode(errors="replace"))
        except OSError as error:
            raise StoreError(f"Can't write {self._home / SYNONYM_FILE}: {error.strerror}.") from None

    def _index(self, collection: str | None) -> Index:
        index = self._workspace.index(collection or DEFAULT_COLLECTIONS["graph"])
        check_fit(index.collection, "graph", self._workspace.embedder)
        return index

    def _lexicon(self, collection: str | None) -> Lexicon:
        return load_lexicon(load_schema(self._index(collection)), self._home)
