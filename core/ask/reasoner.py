"""What ask needs from a reasoner. No method fails: where a model does, the local reasoner stands in and says so."""

from collections.abc import Callable, Sequence
from typing import Protocol

from core.ask.parser.parse import Reading
from core.ask.parser.senses import Mention


class Reasoner(Protocol):
    def read(self, question: str, mentions: tuple[Mention, ...]) -> Reading:
        """The question's typed query, or the reason why it has none."""

    def describe(
        self, question: str, narrow: Sequence[str], wide: Sequence[str], on_text: Callable[[str], None] | None
    ) -> tuple[str, Sequence[str]]:
        """The answer to an open question, and the entities that it cites, in order.

        It is drawn from the `narrow` entities or, failing that, the `wide` ones. It is empty if they say too little.
        """
