"""A question cut into phrases, each with every sense that it could have. The longest phrase at each place wins."""

import re
from dataclasses import dataclass, replace

from core.ask.parser import literals
from core.ask.parser.lexicon import (
    LIKELY,
    MAX_PHRASE,
    PARTIAL,
    SURE,
    Lexicon,
    Meaning,
    Phrase,
    Sense,
    is_plain,
    language,
)
from core.ask.parser.tokens import Token, phrase, spelt_out, tokenise
from core.ask.query import Period
from core.language import dates
from core.language.typos import corrected
from core.language.words import singular
from core.text import STOP_WORDS, stem

_Match = tuple[int, list[Sense]]
"""The token after a phrase, and its senses."""
_POSSESSIVE = re.compile(r"['’]s\b")


@dataclass(frozen=True)
class Mention:
    """With no senses it was not understood, and `fault` may say why. `corrected` is its spelling, if it had a typo."""

    text: str
    senses: tuple[Sense, ...] = ()
    plural: bool = False
    comma: bool = False
    corrected: str = ""
    fault: str = ""

    @property
    def names_data(self) -> bool:
        cheapest = min(self.senses, key=lambda sense: sense.cost, default=None)
        meanings = cheapest.meanings if cheapest else ()
        return any(meaning.kind in ("type", "attribute", "value", "relation") for meaning in meanings)


def find_mentions(question: str, lexicon: Lexicon) -> tuple[Mention, ...]:
    return tuple(_Scanner(question, lexicon).mentions())


class _Scanner:
    def __init__(self, question: str, lexicon: Lexicon) -> None:
        self._lexicon, self._question = lexicon, question
        self._lower = "".join(c.lower() if len(c.lower()) == 1 else c for c in question)
        self._typed = tokenise(question)
        self._tokens = [token._replace(word=self._corrected(token)) for token in self._typed]

    def mentions(self) -> list[Mention]:
        mentions: list[Mention] = []
        at = 0
        while at < len(self._tokens):
            fault = ""
            matches = [self._known(at), self._part_of_name(at), self._quantity(at), self._prefixed(at)]
            try:
                matches.append(self._date(at))
            except dates.Unclear as unclear:
                fault = str(unclear) if not matches[0][1] or matches[0][0] == at + 1 else ""
            end = max(end for end, _ in matches)
            senses = [] if fault else [sense for stop, some in matches if stop == end for sense in some]
            senses = [sense for sense in senses if not self._is_one_of_several(sense, senses)]
            if not senses or self._has_suffix(end, senses):
                end, senses = self._chunk_end(end if senses else at), []
            mentions.append(self._mention(at, end, senses, fault))
            at = end
        return mentions

    def _mention(self, at: int, end: int, senses: list[Sense], fault: str) -> Mention:
        tokens, before = self._tokens[at:end], self._question[self._tokens[at - 1].end if at else 0 :]
        gap = before[: len(before) - len(self._question) + tokens[0].start]
        typo = any(token.word != typed.word for token, typed in zip(tokens, self._typed[at:end], strict=True))
        return Mention(
            self._question[tokens[0].start : tokens[-1].end],
            tuple(dict.fromkeys(senses)),
            plural=(one := singular(tokens[-1].word)) != tokens[-1].word and self._lexicon.knows(one),
            comma=bool(re.search(r"[,:;?(/]", gap)),
            corrected=" ".join(token.word for token in tokens) if typo and senses else "",
            fault=fault,
        )

    def _is_one_of_several(self, sense: Sense, senses: list[Sense]) -> bool:
        """One well is named just "Johan Sverdrup", but the "Johan Sverdrup wells" are all whose name holds that."""
        whole = sense.meanings[0]
        if whole.attribute != "name" or whole.words or not any(s.meanings[0].words for s in senses):
            return False
        plurals = (singular(token.word) for token in self._tokens if singular(token.word) != token.word)
        nouns = (s.meanings[-1] for word in plurals for s in self._lexicon.senses.get((word,), ()))
        return Meaning("type", whole.type) in nouns

    def _chunk_end(self, at: int) -> int:
        end = at + 1
        while not self._ends_chunk(end):
            end += 1
        return end

    def _ends_chunk(self, end: int) -> bool:
        return end >= len(self._tokens) or not self._tokens[end].glued

    def _has_suffix(self, end: int, senses: list[Sense]) -> bool:
        """15/9-13 A is another well than 15/9-13, though "a" could pass for a word of the sentence."""
        if end == len(self._tokens) or not self._tokens[end - 1].glued or senses[0].meanings[0].kind != "value":
            return False
        token = self._tokens[end]
        if len(token.word) > 1 or not token.word.isalpha() or token.start - self._tokens[end - 1].end != 1:
            return False
        following = self._tokens[end + 1].word if end + 1 < len(self._tokens) else "the"
        return token.word != "a" or self._question[token.start] == "A" or is_plain(following) or following[-1] == "s"

    def _known(self, at: int) -> _Match:
        best: _Match = (at, [])
        typed: Phrase = ()
        for end in range(at + 1, min(at + MAX_PHRASE, len(self._tokens)) + 1):
            typed += (self._tokens[end - 1].word,)
            bare = tuple(map(singular, typed))
            if typed not in self._lexicon.starts and bare not in self._lexicon.starts:
                break
            if self._ends_chunk(end) and (senses := self._senses(typed, bare, self._tokens[at])):
                if _POSSESSIVE.search(self._question, self._tokens[at].start, self._tokens[end - 1].start):
                    senses = [s for s in senses if s.meanings[0].kind != "type"]  # A "well's log" is two nouns.
                best = (end, senses) if senses else best
        word = self._tokens[at].word
        if self._ends_chunk(at + 1) and best[0] <= at + 1 and word not in STOP_WORDS:
            # "Hired" names the hire date, and "reported" the relation reports_to.
            kinds = {sense.meanings[0].kind for sense in best[1]}
            if kinds <= {"has", "filler", "points"} and (more := self._lexicon.stems.get(stem(word))):
                best = at + 1, best[1] + [s for s in more if not kinds or s.meanings[0].kind == "relation"]
        return best

    def _prefixed(self, at: int) -> _Match:
        """“Q16” and "HUC05050004" are a value with the start of its attribute's name joined on."""
        word = self._tokens[at].word
        if not word.isalpha() or self._ends_chunk(at + 1) or not self._tokens[at + 1].word.isdigit():
            return at, []
        end, senses = self._known(at + 1)
        senses = [s for s in senses if s.meanings[0].attribute.startswith(word) and s.meanings[0].attribute != "label"]
        return (end if senses else at), senses

    def _senses(self, typed: Phrase, bare: Phrase, first: Token) -> list[Sense]:
        senses = list(self._lexicon.senses.get(typed, ()))
        if bare != typed:
            others = self._lexicon.senses.get(bare, ())
            senses += [s for s in others if not senses or s.meanings[-1].kind in ("type", "attribute", "relation")]
        # The states IN and OR are meant only where they stand out in capitals.
        shouted = self._question[first.start : first.end].isupper() and not self._question.isupper() and first.start
        if len(typed) == 1 and (typed[0] in STOP_WORDS or (len(typed[0]) < 3 and typed in language())):
            values = [s for s in senses if s.meanings[0].kind == "value"]
            senses = values if shouted and values and len(typed[0]) > 1 else [s for s in senses if s not in values]
        return self._joined(senses)

    def _joined(self, senses: list[Sense]) -> list[Sense]:
        """“Resistivity” names several curves at once: one sense, for any of them."""
        joined: dict[object, Sense] = {}
        for sense in senses:
            last = sense.meanings[-1]
            series = last.kind == "value" and last.attribute == "label" and self._lexicon.schema.types[last.type].axes
            key = (sense.meanings[:-1], last.type) if series else sense.meanings
            if old := joined.get(key):
                values = tuple(dict.fromkeys(old.meanings[-1].values + last.values))
                meanings = (*sense.meanings[:-1], replace(last, values=values))
                sense = Sense(meanings, min(old.cost, sense.cost), old.canonical or sense.canonical)
            joined[key] = sense
        return list(joined.values())

    def _part_of_name(self, at: int) -> _Match:
        """Words in a row from a longer text, as "French Broad" is from a station's name."""
        best: _Match = (at, [])
        word = self._tokens[at].word
        initial = len(word) == 1 and spelt_out((word,)) != word  # As in "N F Holston River".
        if is_plain(word) and not initial:
            return best
        for type, name in sorted(self._lexicon.in_names.get(word, ())):
            attribute = self._lexicon.schema.types[type].attributes[name]
            for end in range(at + 1, min(at + MAX_PHRASE, len(self._tokens)) + 1):
                words = tuple(token.word for token in self._tokens[at:end])
                if not (values := attribute.holding(words)):
                    break
                if (
                    end >= best[0]
                    and self._ends_chunk(end)
                    and _can_name(words)
                    and (len(words) > 2 or not is_plain(word))
                ):
                    sense = Sense((_named(type, name, values, words),), PARTIAL)
                    best = end, [*best[1], sense] if end == best[0] else [sense]
        if best[0] == at + 1 and any(s.meanings[0].kind != "value" for s in self._known(at)[1]):
            return best[0], [replace(sense, cost=2 * PARTIAL) for sense in best[1]]
        # Of two attributes of one type that hold the words, such as a name and a part of it, the fuller list wins.
        ranked = sorted(best[1], key=lambda sense: self._reach(sense.meanings[0]))
        return best[0], list({sense.meanings[0].type: sense for sense in ranked}.values())

    def _reach(self, meaning: Meaning) -> tuple[int, bool]:
        schema, wanted = self._lexicon.schema, set(meaning.values)
        holders = (
            not wanted.isdisjoint(schema.entities[id].texts(meaning.attribute)) for id in schema.types[meaning.type].ids
        )
        return sum(holders), meaning.attribute in ("name", "label")

    def _date(self, at: int) -> _Match:
        if found := dates.period_at(self._spelt(at), 0):
            return self._after(at, found[1]), [Sense((Meaning("period", period=Period(**found[0]._asdict())),), LIKELY)]
        return at, []

    def _spelt(self, at: int) -> str:
        """The rest of the question, with a misspelt month put right. Its length may differ from the typed text's."""
        token = self._tokens[at]
        if token.word in dates.MONTHS:
            return token.word + self._lower[token.end :]
        return self._lower[token.start :]

    def _after(self, at: int, length: int) -> int:
        """The first token past the first `length` characters of `_spelt(at)`."""
        stop = len(self._lower) - len(self._spelt(at)) + length
        return next((n for n in range(at + 1, len(self._tokens)) if self._tokens[n].start >= stop), len(self._tokens))

    def _quantity(self, at: int) -> _Match:
        start = self._tokens[at].start
        start -= bool(re.search(r"(?<![\w.])\.$", self._lower[:start]))
        if not (found := literals.quantity_at(self._lower, start)):
            return at, []
        first, stop = found
        if re.search(r"(?<![\w%])[-−]$", self._lower[:start]):
            first = replace(first, number=-first.number, words=())
        meanings: tuple[Meaning, ...] = (first,)
        joint = re.match(r" ?[-–] ?(?=\d)", self._lower[stop:])
        if joint and (other := literals.quantity_at(self._lower, stop + joint.end())):
            if first.words and other[0].number <= 12 and not other[0].unit:  # 2021-12 is a month.
                return at, []
            meanings, stop = (Meaning("between"), first, Meaning("to"), other[0]), other[1]
        elif self._lower[stop : stop + 1] == "+":
            meanings = (first, Meaning("or_more"))
        end = next((n for n in range(at + 1, len(self._tokens)) if self._tokens[n].start >= stop), len(self._tokens))
        whole = self._ends_chunk(end) and not re.match(r",\d", self._lower[stop:])
        return (end, [Sense(meanings, SURE if self._lower[start] != "o" else PARTIAL)]) if whole else (at, [])

    def _corrected(self, token: Token) -> str:
        """The one known word that is a slip of the finger away. Short words, codes and real words stay as typed."""
        word, lexicon = token.word, self._lexicon
        if token.glued or word in dates.MONTHS or word == "sept":
            return word
        if lexicon.knows(word) or lexicon.knows(singular(word)) or stem(word) in lexicon.stems:
            return word
        return corrected(word, [*lexicon.words, *dates.MONTHS])


def _named(type: str, attribute: str, values: list[str], words: Phrase) -> Meaning:
    """“Little Creek near Chelyan” is the name that starts so, not "Right Fork Little Creek near Chelyan" too."""
    spelt = spelt_out(words)
    if len(values) > 1 and {"at", "near"} & set(spelt.split()):
        starting = [value for value in values if f"{spelt_out(phrase(value))} ".startswith(f"{spelt} ")]
        if len(starting) == 1:
            return Meaning("value", type, attribute, tuple(starting))
    return Meaning("value", type, attribute, tuple(values), words)


def _can_name(words: Phrase) -> bool:
    """A name may end in a plain word, as Kanawha Falls does, but not in one that only leads on."""
    leads_on = words[-1] in STOP_WORDS or spelt_out(words[-1:]) in ("near", "above", "below")
    return not leads_on and words not in language() and len("".join(words)) > 2
