"""Stage 1: a question is cut into phrases, each with every sense that its spelling allows. The longest phrase wins."""

import re
from dataclasses import replace

from core.ask.parser import literals
from core.ask.parser.english import Phrase, is_glue, language, needed_words, verb_role, verbs
from core.ask.parser.lexicon import MAX_PHRASE, Lexicon
from core.ask.parser.senses import Meaning, Mention, Sense, Trust
from core.ask.parser.tokens import Token, phrase, spelt_out, tokenise
from core.ask.query import Period
from core.language import dates
from core.language.typos import corrected
from core.language.words import singular
from core.text import stem

_Match = tuple[int, list[Sense]]
"""The token after a phrase, and its senses."""
_POSSESSIVE = re.compile(r"(?:['’]s|(?<=s)['’])\s")
_COUNTS = {"single": 1, "once": 1, "twice": 2}
_OPPOSITE = re.compile(r"(?:un|in|non)(\w{4,})")


def find_mentions(question: str, lexicon: Lexicon) -> tuple[Mention, ...]:
    return tuple(_Scanner(question, lexicon).mentions())


class _Scanner:
    def __init__(self, question: str, lexicon: Lexicon) -> None:
        self._lexicon, self._schema, self._question = lexicon, lexicon.schema, question
        self._lower = "".join(c.lower() if len(c.lower()) == 1 else c for c in question)
        self._typed = tokenise(question)
        self._tokens = [token._replace(word=self._corrected(token)) for token in self._typed]

    def mentions(self) -> list[Mention]:
        mentions: list[Mention] = []
        at = 0
        while at < len(self._tokens):
            fault = ""
            matches = [self._known(at), self._unlisted(at), self._part_of_name(at), *self._numbers(at)]
            try:
                matches.append(self._date(at))
            except dates.Unclear as unclear:
                fault = str(unclear) if matches[0][0] <= at + 1 else ""
            end = max(end for end, _ in matches)
            senses = [] if fault else [sense for stop, some in matches if stop == end for sense in some]
            senses = self._whole_or_part(senses)
            if not senses or self._has_suffix(end, senses):
                end, senses = self._chunk_end(end if senses else at), []
            gap = self._question[self._tokens[at - 1].end - 1 : self._tokens[at].start] if at else " "
            if _POSSESSIVE.search(gap):
                mentions.append(Mention("s", (Sense((Meaning("glue"),)),)))
            mentions.append(self._mention(at, end, senses, fault, pause=bool(re.search(r"[,:;?(/]", gap[1:]))))
            at = end
        return mentions

    def _mention(self, at: int, end: int, senses: list[Sense], fault: str, *, pause: bool) -> Mention:
        words = self._words(at, end)
        typo = bool(senses) and words != tuple(token.word for token in self._typed[at:end])
        senses = [replace(s, trust="guess") if typo and s.trust == "sure" else s for s in senses]
        if any(self._names_in_full(sense) for sense in senses):  # A column called "year" comes before the English.
            senses = [s if s.meanings[-1].type or s.kind == "glue" else replace(s, cost=s.cost + 3) for s in senses]
        text = self._question[self._tokens[at].start : self._tokens[end - 1].end]
        plural = singular(words[-1]) != words[-1]
        return Mention(text, tuple(dict.fromkeys(senses)), plural, pause, " ".join(words) * typo, fault)

    def _whole_or_part(self, senses: list[Sense]) -> list[Sense]:
        """One well is named just "Johan Sverdrup", but the "Johan Sverdrup wells" are all whose name holds that."""
        parts = [s for s in senses if s.kind == "value" and s.meanings[0].words]
        wholes = [s for s in senses if s.kind == "value" and s not in parts]
        nouns = {
            s.meanings[-1].type
            for word in self._words(0, len(self._tokens))
            if singular(word) != word
            for s in self._lexicon.senses((word,))
            if s.kind == "type"
        }
        several = [
            s
            for s in parts
            if (m := s.meanings[0]).type in nouns
            and m.attribute in self._schema.types[m.type].traits.names
            and len(m.values) > 1
        ]
        dropped = [s for s in wholes if any(s.meanings[0].attribute == p.meanings[0].attribute for p in several)] or (
            parts if wholes else []
        )
        return [sense for sense in senses if sense not in dropped]

    def _names_in_full(self, sense: Sense) -> bool:
        meaning = sense.meanings[0]
        return meaning.kind == "column" and not sense.cost and "_".join(meaning.words) == meaning.attribute

    def _words(self, at: int, end: int) -> Phrase:
        return tuple(token.word for token in self._tokens[at:end])

    def _ends(self, at: int) -> list[int]:
        """Where a phrase from here may end, the longest first."""
        return [end for end in range(min(at + MAX_PHRASE, len(self._tokens)), at, -1) if self._ends_chunk(end)]

    def _chunk_end(self, at: int) -> int:
        return next(end for end in range(at + 1, len(self._tokens) + 1) if self._ends_chunk(end))

    def _ends_chunk(self, end: int) -> bool:
        """Words can be read apart at a hyphen, but the parts of an id can't."""
        if end >= len(self._tokens) or not self._tokens[end].glued:
            return True
        before, after = self._tokens[end - 1 : end + 1]
        return self._question[before.end : after.start] == "-" and after.word.isalpha() and len(after.word) > 2

    def _has_suffix(self, end: int, senses: list[Sense]) -> bool:
        """15/9-13 A is another well than 15/9-13, though "a" could pass for a word of the sentence."""
        if end == len(self._tokens) or not self._tokens[end - 1].glued or senses[0].kind != "value":
            return False
        token, following = self._tokens[end], (self._words(end + 1, end + 2) or ("the",))[0]
        if len(token.word) > 1 or not token.word.isalpha() or token.start - self._tokens[end - 1].end != 1:
            return False
        return token.word != "a" or self._question[token.start] == "A" or is_glue(following) or following[-1] == "s"

    def _known(self, at: int) -> _Match:
        for end in self._ends(at):
            senses = self._lexicon.senses(self._words(at, end))
            if _POSSESSIVE.search(self._question, self._tokens[at].start, self._tokens[end - 1].start):
                senses = [sense for sense in senses if sense.kind == "value"]  # A "well's log" is two nouns.
            if end > at + 1 and self._words(end - 1, end) == ("of",) and self._is_a_name(at, end - 1):
                continue  # The column "amount", before the English "amount of".
            partial = all(sense.kind == "column" and not sense.canonical and _is_partial(sense) for sense in senses)
            if end > at + 1 and partial and "change" in language().get(self._words(end - 1, end), ()):
                continue  # A change in production, and not part of a longer column's name.
            if self._words(at, end) == ("number", "of") and at and self._is_one_thing(at - 1):
                continue  # The "order number of" something.
            if senses := self._of_one_word(at, senses) if end == at + 1 else senses:
                return end, self._with_series(senses)
        return at, []

    def _is_a_name(self, at: int, end: int) -> bool:
        return any(self._names_in_full(sense) for sense in self._lexicon.senses(self._words(at, end)))

    def _is_one_thing(self, at: int) -> bool:
        word = self._tokens[at].word
        one = singular(word) == word or self._as_typed(at).isupper()
        return one and any(sense.kind == "type" for sense in self._lexicon.senses((word,)))

    def _of_one_word(self, at: int, senses: list[Sense]) -> list[Sense]:
        word = self._tokens[at].word
        if is_glue(word) or (len(word) < 3 and (word,) in language()):
            # The state IN and the deck A are meant only in capitals, or after their column's name.
            named = {s.meanings[0].attribute for s in self._lexicon.senses(self._words(max(at - 1, 0), at))}
            shouted = at and self._as_typed(at).isupper() and not self._question.isupper() and word != "i"
            values = [s for s in senses if s.kind == "value"]
            meant = [s for s in values if shouted or (len(word) == 1 and s.meanings[0].attribute in named)]
            others = [s for s in senses if s not in values]
            others = [replace(s, cost=s.cost + 3) if s.meanings[-1].type else s for s in others]
            return meant + [replace(s, cost=s.cost + 5 * bool(meant)) for s in others]
        if (word,) not in language() and not any(sense.meanings[-1].type for sense in senses):
            senses = [*senses, *self._lexicon.abbreviated(word)]
        if (word,) not in language() and (role := verb_role(word)):
            return [*senses, Sense((Meaning(role),), 4, "guess")]
        if not senses and (opposite := _OPPOSITE.fullmatch(word)):
            found = (s for s in self._lexicon.senses((opposite[1],)) if s.kind in ("value", "column"))
            return [Sense((Meaning("non"), *s.meanings), s.cost, "guess") for s in found]
        return senses

    def _with_series(self, senses: list[Sense]) -> list[Sense]:
        """A curve's name stands for the curve or for its numbers. "Resistivity" names several: any of them."""
        plain, several = [], dict[tuple[object, ...], Sense]()
        for sense in senses:
            *before, last = sense.meanings
            if last.kind == "value" and last.attribute == "label" and self._schema.types[last.type].axes:
                old = several.get(key := (*before, last.type), sense)
                last = replace(last, values=tuple(dict.fromkeys(old.meanings[-1].values + last.values)))
                several[key] = replace(old, meanings=(*before, last))
            else:
                plain.append(sense)
        named = list(several.values())
        return (
            plain
            + named
            + [replace(s, meanings=(*s.meanings[:-1], replace(s.meanings[-1], kind="series"))) for s in named]
        )

    def _unlisted(self, at: int) -> _Match:
        """A value of a column that has too many for the lexicon."""
        ends = {self._as_typed(at, end): end for end in self._ends(at)[-6:] if self._words(at, end) not in language()}
        found = self._schema.lookup([text for text in ends if not text.isdigit()])
        end = max((ends[text] for _, _, text, _ in found), default=at)
        return end, [
            Sense((Meaning("value", type, name, (spelt,)),), 0.5 * (name != "label"))
            for type, name, text, spelt in found
            if ends[text] == end and self._schema.types[type].label_from != (name,)
        ]

    def _part_of_name(self, at: int) -> _Match:
        """Words in a row from a longer text, as "French Broad" is from a station's name."""
        found: list[tuple[int, Sense]] = []
        for type, name in sorted(self._lexicon.in_names.get(self._tokens[at].word, ())):
            attribute = self._schema.types[type].attributes[name]
            for end in reversed(self._ends(at)):
                if not (values := attribute.holding(words := self._words(at, end))):
                    break
                if _can_name(words) and (len(words) == 1 or self._is_more_than_its_words(at, end)):
                    meaning = _named(type, name, values, words)
                    trust = self._trust_in_part(at, end, meaning)
                    cost = 3 + (name not in ("label", *self._schema.types[type].traits.names[:1]))
                    found.append((end, Sense((meaning,), cost, trust)))
        usable = [(end, sense) for end, sense in found if sense.trust != "offer" or end == at + 1]
        last = max((end for end, _ in usable), default=at)
        return last, [sense for end, sense in usable if end == last]

    def _is_more_than_its_words(self, at: int, end: int) -> bool:
        kinds = [{sense.kind for sense in self._lexicon.senses((word,))} for word in self._words(at, end)]
        return not all(own & {"type", "column", "glue"} for own in kinds)

    def _trust_in_part(self, at: int, end: int, meaning: Meaning) -> Trust:
        """An ordinary word is no text filter. A proper name, or a word that the question quotes, is one."""
        type, start = self._schema.types[meaning.type], self._tokens[at].start
        if re.search(r"(?:[\"“‘]|\s'|\b(?:contain|mention)\w* (?:the word )?)$", self._lower[:start]):
            return "sure"
        if end == at + 1 and self._known(at)[1]:
            return "offer"
        if meaning.attribute in type.traits.names:
            return "sure" if end > at + 1 or len(meaning.values) == 1 else "guess"
        capital = at > 0 and self._as_typed(at)[0].isupper()
        naming = meaning.attribute == "label" or not needed_words(meaning.attribute) & {"address", "note", "comment"}
        proper = len(meaning.values) == 1 and meaning.values[0].istitle() and meaning.attribute == "label"
        short = all(len(value.split()) <= 6 for value in meaning.values)
        return "guess" if naming and short and (proper or (capital and len(meaning.values) == 1)) else "offer"

    def _as_typed(self, at: int, end: int = 0) -> str:
        return self._question[self._tokens[at].start : self._tokens[max(end - 1, at)].end]

    def _date(self, at: int) -> _Match:
        token = self._tokens[at]
        rest = token.word + self._lower[token.end :] if token.word in dates.MONTHS else self._lower[token.start :]
        if found := dates.period_at(rest, 0):
            period = Meaning("period", periods=(Period(**found[0]._asdict()),))
            return self._token_at(at, len(self._lower) - len(rest) + found[1]), [Sense((period,))]
        if token.word in dates.MONTHS:  # Of any year.
            return at + 1, [Sense((Meaning("month", number=dates.MONTHS.index(token.word) + 1),), 2)]
        return at, []

    def _token_at(self, at: int, place: int) -> int:
        return next((n for n in range(at + 1, len(self._tokens)) if self._tokens[n].start >= place), len(self._tokens))

    def _numbers(self, at: int) -> list[_Match]:
        start = self._tokens[at].start
        if self._tokens[at].word in _COUNTS:
            return [(at + 1, [Sense((Meaning("number", number=_COUNTS[self._tokens[at].word]),))])]
        if ordinal := literals.ordinal_at(self._lower, start):
            return [(self._token_at(at, ordinal[1]), [Sense(ordinal[:1], 1)])]
        start -= bool(re.search(r"(?<![\w.])\.$", self._lower[:start]))
        if not (found := literals.quantity_at(self._lower, start)):
            return []
        first, stop = found
        if re.search(r"(?<![\w%])[-−]$", self._lower[:start]):
            first = replace(first, number=-first.number, periods=())
        meanings: tuple[Meaning, ...] = (first,)
        joint = re.match(r" ?[-–] ?(?=\d)", self._lower[stop:])
        if joint and (other := literals.quantity_at(self._lower, stop + joint.end())):
            if first.periods and other[0].number <= 12 and not other[0].unit:  # 2021-12 is a month.
                return []
            meanings, stop = (Meaning("between"), first, other[0]), other[1]
        elif self._lower[stop : stop + 1] == "+":
            meanings = (first, Meaning("or_more"))
        end = self._token_at(at, stop)
        whole = self._ends_chunk(end) and not re.match(r",\d", self._lower[stop:])
        return [(end, [Sense(meanings)])] if whole else []

    def _corrected(self, token: Token) -> str:
        """The one known word that is a slip of the finger away. Short words, codes and known words stay as typed."""
        word = token.word
        if token.glued or word in (*dates.MONTHS, "sept") or self._lexicon.knows(word) or stem(word) in verbs():
            return word
        if literals.quantity_at(word, 0) or literals.ordinal_at(word, 0) or self._schema.lookup([word]):
            return word
        return corrected(word, [*self._lexicon.words, *dates.MONTHS])


def _is_partial(sense: Sense) -> bool:
    return bool(needed_words(sense.meanings[-1].attribute) - {*sense.meanings[-1].words})


def _named(type: str, attribute: str, values: list[str], words: Phrase) -> Meaning:
    """“Little Creek near Chelyan” is the name that starts so, not "Right Fork Little Creek near Chelyan" too."""
    spelt = spelt_out(words)
    starting = [value for value in values if f"{spelt_out(phrase(value))} ".startswith(f"{spelt} ")]
    if len(starting) == 1 and {"at", "near"} & set(spelt.split()):
        return Meaning("value", type, attribute, tuple(starting))
    return Meaning("value", type, attribute, tuple(values), words)


def _can_name(words: Phrase) -> bool:
    """A name neither starts nor ends in a word that only leads on."""
    ends = spelt_out(words[:1]), spelt_out(words[-1:])
    leads_on = any(is_glue(word) or word in ("near", "above", "below", "or") for word in ends)
    return not leads_on and len("".join(words)) > 2
