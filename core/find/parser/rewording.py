"""A request with some phrases replaced by what they mean, and a record of which."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.find.parser.leftovers import NO_FIELD
from core.find.parser.meaning import Rewrite
from core.find.parser.request import MarkedRequest, Span
from core.find.types import Phrase


@dataclass(frozen=True)
class Wording:
    """`unsure` phrases are to be reported. `plain` ones are part of the topic, and `asides` are passed over.

    `wished` are those that a user has explained: they state a wish, wherever they stand.
    """

    text: str
    phrases: tuple[Phrase, ...] = ()
    unsure: tuple[Rewrite, ...] = ()
    plain: tuple[Span, ...] = ()
    asides: tuple[Span, ...] = ()
    wished: tuple[Span, ...] = ()

    def rewritten(self, rewrites: Sequence[Rewrite], *, taught: bool = False) -> "Wording":
        """`rewrites` are in the text's order. They are made from the last, so that each one's place still holds."""
        wording = self
        for rewrite in reversed(rewrites):
            wording = wording._with(rewrite, taught)
        return wording

    def request(self, typed: str) -> MarkedRequest:
        request = MarkedRequest(self.text, typed, self.wished)
        for span in self.plain:
            request.take(*span)
            request.keep(*span)
        return request

    def report(self, request: MarkedRequest) -> None:
        """Once the grammar has read what it can."""
        for span in self.asides:
            request.take(*span)
        for start, end, _, choices in self.unsure:
            known = [own for own in request.unread if (own.start, own.end) == (start, end)]
            request.unread = [own for own in request.unread if own not in known]
            why = known[0].why if known else "it is not clear what it asks for" if choices else NO_FIELD
            request.cannot_apply(
                (start, end),
                why,
                choices,
                keep=request.is_unread(start, end) and not any(map(str.isdigit, self.text[start:end])),
            )

    def _with(self, rewrite: Rewrite, taught: bool) -> "Wording":
        start, end, reading, choices = rewrite
        phrase = Phrase(text=self.text[start:end], read_as=reading, choices=choices, taught=taught)
        if reading is None:
            return replace(self, unsure=(*self.unsure, rewrite))
        if not reading and taught:
            return replace(self, phrases=(phrase, *self.phrases), plain=(*self.plain, (start, end)))
        if not reading:
            return replace(self, asides=(*self.asides, (start, end)))

        def moved(at: int) -> int:
            return at + len(reading) - (end - start) if at >= end else at

        return Wording(
            self.text[:start] + reading + self.text[end:],
            (phrase, *self.phrases),
            tuple(own._replace(start=moved(own.start), end=moved(own.end)) for own in self.unsure),
            tuple((moved(first), moved(last)) for first, last in self.plain),
            tuple((moved(first), moved(last)) for first, last in self.asides),
            (*((moved(first), moved(last)) for first, last in self.wished), *[(start, start + len(reading))] * taught),
        )
