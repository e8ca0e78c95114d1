"""The keyless reasoner: the parser reads the question, and an open one is answered by quoting records."""

from collections.abc import Callable, Sequence

from core.ask.answer.records import record_text
from core.ask.executor.execute import execute
from core.ask.executor.selection import Selector
from core.ask.parser.lexicon import Lexicon
from core.ask.parser.linking import Picks
from core.ask.parser.parse import Reading, read
from core.ask.parser.senses import Mention
from core.ask.query import Query
from core.context import Context
from core.store.base import Vectors

QUOTED = 3


class LocalReasoner:
    def __init__(self, context: Context, lexicon: Lexicon, picks: Picks) -> None:
        self._context = context
        self._lexicon = lexicon
        self._picks = picks

    def read(self, question: str, mentions: tuple[Mention, ...]) -> Reading:
        return read(mentions, self._lexicon, self._picks, self._embed, self._value_of)

    def _embed(self, texts: Sequence[str]) -> Vectors:
        searcher = self._context.searcher
        return searcher.remember(
            "words", tuple(texts), lambda: searcher.embedder.embed(texts, "query"), records_only=True
        )[0]

    def _value_of(self, query: Query) -> object:
        selector = Selector(self._context.searcher.index, self._lexicon.schema)
        return selector.schema.memo.one("outcome", query, lambda: execute(selector, query))[0].value

    def describe(
        self, question: str, narrow: Sequence[str], wide: Sequence[str], on_text: Callable[[str], None] | None
    ) -> tuple[str, Sequence[str]]:
        with self._context.stage("quote", records=len(narrow)):
            said = [f"{record_text(id, self._lexicon)} [{n}]" for n, id in enumerate(narrow[:QUOTED], 1)]
            return " ".join(said), narrow[:QUOTED]
