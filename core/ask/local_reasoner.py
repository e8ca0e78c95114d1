"""The keyless reasoner: the parser reads the question, and an open one is answered by quoting records."""

from collections.abc import Callable, Sequence

from core.ask.answer.records import record_text
from core.ask.parser.lexicon import Lexicon
from core.ask.parser.mentions import Mention
from core.ask.parser.parse import Reading, read
from core.context import Context

QUOTED = 3


class LocalReasoner:
    def __init__(self, context: Context, lexicon: Lexicon) -> None:
        self._context = context
        self._lexicon = lexicon

    def read(self, question: str, mentions: tuple[Mention, ...]) -> Reading:
        reading = read(mentions, self._lexicon)
        for mention in mentions if reading.query else ():
            if mention.corrected:
                self._context.notice(f"I read “{mention.text}” as “{mention.corrected}”.")
        return reading

    def describe(
        self, question: str, narrow: Sequence[str], wide: Sequence[str], on_text: Callable[[str], None] | None
    ) -> tuple[str, Sequence[str]]:
        with self._context.stage("quote", records=len(narrow)):
            said = [f"{record_text(id, self._lexicon)} [{n}]" for n, id in enumerate(narrow[:QUOTED], 1)]
            return " ".join(said), narrow[:QUOTED]
