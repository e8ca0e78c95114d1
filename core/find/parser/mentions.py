"""Which tools a request names, and what for: to compare, to ask about, to find others like, or to rule out.

A name that is also a word (Continue, Fine, LLM) counts only where the words around it call for a name.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from core.find.inventory import Inventory
from core.find.names import TOKEN
from core.find.parser.name_finder import JOINT, NameFinder, NameSpan, is_content
from core.find.parser.request import MarkedRequest
from core.find.parser.wording import CUES, GLUE, NEGATOR, pattern, word_set
from core.find.types import Named, UnknownName

_ALTERNATIVE, _SIMILAR, _CHEAPER = pattern("alternative"), pattern("similar"), pattern("cheaper")
_INSTEAD = rf"{_ALTERNATIVE} (?:to|for|of)|{pattern('instead')}"
_WANTS_ANOTHER = re.compile(rf"\b(?:{_CHEAPER}|{pattern('cheap')}|{_ALTERNATIVE}|{pattern('another')})\b")
_ALTERNATIVES = re.compile(rf"\b(?:{_ALTERNATIVE}|else|others?|something|anything)\b")
_PRICED = re.compile(rf"\b(?:{_CHEAPER}|less|more|expensive|pricier|dearer|price|cost) $")
_CONTEXT = re.compile(rf"(?<!pay )(?<!paying )\b{pattern('leads_to_context')} $")
_STATES = re.compile(rf" {pattern('states')}\b")
_ANY_VERB = re.compile(r"(?: (?:just|now|still|also|always|never|\w+ly))* (?P<verb>[a-z]{3,}) (?P<next>\w*)")
_STARTS_OBJECT = re.compile(r"my|our|its|me|us|\d+")
_OBJECT = re.compile(
    rf"\b(?<!problem )(?<!issue )(?<!trouble )(?:{pattern('leads_to_context')}|(?<!i )like"
    r"|than|\w+ as|vs|what|much|does|do|is|can|an?) (?:the )?$"
)
_BETWEEN_NAMES = re.compile(
    r",? ?(?:(?:and|or|vs\.?|versus|plus|[/+]) ?)?(?:also |then )?(?:(?:with|to|against) )?(?:the )?"
)
_EDITIONS = 3  # Up to this many tools that share part of a name are taken for editions of one product.
_CLAUSE_END = re.compile(r"[,;.!?()]| but ")
_QUALITIES, _FOLLOWERS = word_set("qualities") | word_set("before_names"), word_set("followers")


@dataclass(frozen=True)
class Mention:
    """Where a tool is named. It `is_subject` where the words after it say something of it: "X is too slow"."""

    tool: Named
    start: int
    end: int
    is_subject: bool


@dataclass
class Mentions:
    """`than` are the tools that a price is set against."""

    compared: list[Named] = field(default_factory=list)
    asked_about: list[Named] = field(default_factory=list)
    references: list[Named] = field(default_factory=list)
    than: list[Named] = field(default_factory=list)
    excluded: list[Named] = field(default_factory=list)
    unknown: list[UnknownName] = field(default_factory=list)
    places: list[Mention] = field(default_factory=list)
    versus: bool = False
    alternative: bool = False


class MentionReader:
    def __init__(self, request: MarkedRequest, inventory: Inventory) -> None:
        self._request, self._inventory = request, inventory
        self._finder = NameFinder(request, inventory)
        self._found = Mentions()

    def read(self) -> Mentions:
        self._read_references()
        self._read_exclusions()
        if not self._found.references:
            self._read_comparison()
        if not (self._found.references or self._found.versus):
            self._read_loose_comparison()
        if self._found.versus:
            self._complete_comparison()
        self._read_than()
        self._read_subjects()
        self._read_uncued()
        self._read_unresolved_alternatives()
        return self._found

    def _read_references(self) -> None:
        request, found = self._request, self._found
        for cue in request.find(rf"(?P<instead>{_INSTEAD})|(?<!not ){_SIMILAR}"):
            if self._fill(found.references, self._finder.after(cue.end()), cue):
                found.alternative |= bool(cue["instead"])
        for cue in request.find(rf"(?P<instead>{_ALTERNATIVE})|like|style|type|esque|ish"):
            if not (found.references or found.unknown):
                self._fill(found.references, self._finder.before(cue.start(), unknown=bool(cue["instead"])), cue)
                found.alternative |= bool(cue["instead"])

    def _read_exclusions(self) -> None:
        """Longest cue first, as a name may start with a word that is otherwise glue."""
        for lead in (rf"(?: like| including| {GLUE})*", ""):
            for cue in self._request.find(rf"(?!cant afford|cant justify)(?:{NEGATOR}|but not){lead}"):
                self._rule_out(self._finder.after(cue.end(), unknown=False), cue)
        for cue in self._request.find(pattern("tried_before")):
            self._set_aside(self._finder.after(cue.end(), unknown=False), cue)
        for cue in self._request.find(pattern("refuses_after")):
            self._set_aside(self._finder.before(cue.start(), unknown=False), cue)

    def _rule_out(self, spans: list[NameSpan], cue: re.Match[str]) -> None:
        self._fill(self._found.excluded, [span for span in spans if not span.generic], cue)

    def _set_aside(self, spans: list[NameSpan], cue: re.Match[str]) -> None:
        """Tools that were tried are ruled out. Where nothing else says what is wanted, it is one like them."""
        rest = self._request.rest
        if not spans:
            return
        if self._found.references or self._inventory.describes(f"{rest[: spans[0].start]}, {rest[spans[-1].end :]}"):
            self._rule_out(spans, cue)
        else:
            self._fill(self._found.references, spans, cue)

    def _read_comparison(self) -> None:
        request, finder = self._request, self._finder
        spans: set[NameSpan] = set()
        cues = []
        asked = re.match(r"(?:is|are|why|which|does)\b", request.text)
        for cue in request.find(pattern("versus") + (r"|(?:\w+er|worse|(?:more|less) \w+) than" if asked else "")):
            before, after = finder.before(cue.start()), finder.after(cue.end())
            if (before or spans) and after:
                spans |= {*before, *after}
                cues.append(cue)
        for cue in request.find(pattern("compare")):
            if listed := finder.after(cue.end()):
                joint = re.compile(r" (?:with|to)\b").match(request.rest, listed[-1].end)
                spans |= {*listed, *(finder.after(joint.end()) if joint else ())}
                cues.append(cue)
        if len(spans) > 1 or any(span.named and not span.common for span in spans):
            self._compare(sorted(spans, key=lambda span: span.start))
            for cue in cues:
                request.take(*cue.span())

    def _read_loose_comparison(self) -> None:
        """The cue need not touch the names: "how do X and Y differ"."""
        cues = list(self._request.find(pattern("weighs")))
        spans = self._finder.with_neighbours(self._finder.anywhere() or self._finder.parts_of_names()) if cues else []
        spans = [span for span in spans if not span.generic]
        if len(spans) > 1 and not all(span.common for span in spans) and not _ALTERNATIVES.search(self._request.rest):
            self._compare(spans)
            for cue in cues:
                self._request.take(*cue.span())

    def _complete_comparison(self) -> None:
        """Every other name in a comparison is compared too, and a word listed among them is an unknown name."""
        request, finder, found = self._request, self._finder, self._found
        for search in (finder.anywhere, finder.parts_of_names):
            spans = [span for span in search() if not span.generic and (not span.common or self._is_listed(span))]
            self._fill(found.compared, [span for span in spans if self._is_listed(span) or not self._is_context(span)])
        for word in TOKEN.finditer(request.rest):
            spans = finder.after(word.start()) if request.is_unread(*word.span()) else []
            if spans and self._is_listed(spans[0]) and self._ends_phrase(spans[0]):
                self._fill(found.compared, spans)
        order = {mention.tool.id: mention.start for mention in reversed(found.places)}
        found.compared.sort(key=lambda tool: order[tool.id])

    def _is_listed(self, span: NameSpan) -> bool:
        """Whether only a comma, "and" or the like parts it from a name that is already read."""
        text = self._request.text
        gaps = (
            text[m.end : span.start] if m.end <= span.start else text[span.end : m.start] for m in self._found.places
        )
        return any(_BETWEEN_NAMES.fullmatch(gap) for gap in gaps)

    def _is_context(self, span: NameSpan) -> bool:
        return bool(_CONTEXT.search(self._request.text, 0, span.start))

    def _read_subjects(self) -> None:
        """A request that says something of a tool wants another like it, unless it only asks: "X is free?"."""
        request, found = self._request, self._found
        asks = re.fullmatch(r"[^,;.!]*\?", request.text) and not (found.places or _WANTS_ANOTHER.search(request.rest))
        role = found.asked_about if asks else found.excluded if found.versus else found.references
        for verb in request.find(pattern("states")):
            spans = self._finder.before(verb.start(), unknown=False)
            if spans and self._is_subject(spans[0].start, spans[-1].end) and not any(span.generic for span in spans):
                opens = not re.search(
                    r"(?<!but)(?<!and) $", _CLAUSE_END.split(request.text[: spans[0].start])[-1].lstrip()
                )
                if opens or not spans[0].common:
                    self._fill(role, spans)
                    found.alternative = True

    def _is_subject(self, start: int, end: int) -> bool:
        text = self._request.text
        verb = _STATES.match(text, end)
        return bool(verb and (verb[0] == " being" or not _OBJECT.search(text, 0, start)))

    def _read_unresolved_alternatives(self) -> None:
        """An alternative to a tool is never that tool, even where its name is read as plain words or is shared."""
        request, found, names = self._request, self._found, self._inventory.names
        said = [tool.typed for tool in found.references if tool.certainty < 1]
        for cue in (
            ()
            if found.references
            else request.find(rf"(?:{_ALTERNATIVE} (?:to|for|of)|instead of) (?:the )?(\w+(?: \w+)?)")
        ):
            said += [
                typed for typed in (cue[1], cue[1].split()[0]) if names.exact(typed) or len(names.sharing(typed)) == 1
            ][:1]
        for typed in said:
            ids = [named.id] if (named := names.exact(typed)) else names.sharing(typed)
            if named or not found.references or len(ids) <= _EDITIONS:
                tools = (Named(id=id, name=self._inventory[id].name, typed=typed) for id in ids)
                found.excluded += [tool for tool in tools if tool.id not in [own.id for own in found.references]]

    def _read_than(self) -> None:
        request, found = self._request, self._found
        for cue in request.find(r"th[ae]n|(?:(?<=price )|(?<=cost ))(?:of|as)"):
            if _PRICED.search(request.text, 0, cue.start()):
                self._fill(found.than, self._finder.after(cue.end()))
            elif cue[0] == "than":
                self._fill(found.references, self._finder.after(cue.end(), unknown=False))

    def _read_uncued(self) -> None:
        """A name with no cue. "Cheaper X" and "X for Linux" ask for tools like X; "GUI for X" only mentions it."""
        request, found = self._request, self._found
        spans = self._finder.anywhere() or self._lone_name()
        if not (spans or found.places) and re.search(rf"\b(?:{_ALTERNATIVE}|{_CHEAPER}|else)\b", request.rest):
            spans = [
                span
                for span in self._finder.parts_of_names()
                if request.has_capital(request.text[span.start : span.end])
            ]
        if any(not span.common for span in spans):
            spans = self._finder.with_neighbours(spans)
        outside = [w[0] for w in TOKEN.finditer(request.rest) if not any(s.start <= w.start() < s.end for s in spans)]
        others = [word for word in outside if is_content(word) and word not in _QUALITIES]
        listed = len(spans) > 1 and all(JOINT.fullmatch(request.text, a.end, b.start) for a, b in pairwise(spans))
        wants_another = _WANTS_ANOTHER.search(request.rest)
        if not listed or all(span.generic for span in spans):
            spans = [span for span in spans if not span.common or not (others or span.generic or len(spans) > 1)]
        described = self._inventory.describes(" ".join(others))
        if len(spans) == 1 and not found.places and self._is_complained_of(spans[0], described):
            found.alternative = self._fill(found.references, spans)
            return
        if not (listed or wants_another) and 2 * sum(map(self._inventory.knows, others)) < len(others):
            spans = [span for span in spans if self._is_well_known(span)]  # Not in "roast goose with plums".
        if not spans:
            return
        vacant = not (found.references or found.compared or found.unknown)
        choosing = re.search(r"\b(?:which|should (?:i|we))\b", request.text)
        alone = self._ends_phrase(spans[-1]) and self._starts_phrase(spans[0], described)
        if vacant and listed and len(spans) > 1 and (choosing or (alone and not wants_another)):
            self._compare(spans)
        elif vacant and not (wants_another or found.than or found.excluded) and self._is_asked_about(spans[0], outside):
            self._fill(found.asked_about, spans)
        else:
            for span in spans:
                # As in "We're on X; anything cheaper?"
                in_use = wants_another and not described and not re.search(r"\bwork\w* with", request.text)
                starts = in_use or self._starts_phrase(span, described and not wants_another)
                ends = self._ends_phrase(span) or (in_use and not _CONTEXT.search(request.text, 0, span.start))
                if vacant and starts and ends:
                    self._fill(found.references, [span])
                    continue
                # X is neither a tool for X nor another than X.
                if span.named and (wants_another or self._is_context(span) or self._is_denied(span)):
                    found.excluded.append(span.named)
                elif span.named and (request.has_capital(span.named.typed) or not (span.common or described)):
                    name = span.named.name
                    why = f"{name} is a tool of the catalogue, but its name was only searched for as a word"
                    request.cannot_apply((span.start, span.end), why, [f"like {name}", f"not {name}"])
                if span.named:
                    found.places.append(Mention(span.named, span.start, span.end, is_subject=False))
                request.take(span.start, span.end, keep=True)

    def _is_complained_of(self, span: NameSpan, described: bool) -> bool:
        """Any verb may say something of a tool ("X hiked its prices"), and so may a negation in its clause."""
        text = self._request.text
        if span.common or not span.named or span.named.certainty < 1 or self._is_context(span):
            return False
        opens = not any(map(is_content, TOKEN.findall(_CLAUSE_END.split(text[: span.start])[-1])))
        if opens and self._has_verb(span) and not re.search(rf"\b{pattern('asks')}\b", text[: span.start]):
            return True
        return self._is_denied(span) and not described and self._is_well_known(span)

    def _has_verb(self, span: NameSpan) -> bool:
        """A verb is known by its object, or by its ending where it can't be a noun as in "X rules generator"."""
        said = _ANY_VERB.match(self._request.rest, span.end)
        if not said:
            return False
        verb, following = said["verb"], said["next"]
        if is_content(verb) and _STARTS_OBJECT.fullmatch(following):
            return True
        may_be_noun = is_content(verb) and self._inventory.knows(verb)
        is_name = self._request.text[span.start : span.end].capitalize() in self._request.typed
        return bool(re.search(r"(?:ed|[^s]s)$", verb)) and not may_be_noun and (is_name or not is_content(following))

    def _lone_name(self) -> list[NameSpan]:
        """Where constraints are all else that a request holds, part of a name will do: "cheaper bolt"."""
        words = [
            word for word in TOKEN.finditer(self._request.rest) if is_content(word[0]) and word[0] not in _QUALITIES
        ]
        constrained = not CUES.isdisjoint(TOKEN.findall(self._request.rest))
        return self._finder.after(words[0].start(), unknown=False) if constrained and len(words) == 1 else []

    def _is_denied(self, span: NameSpan) -> bool:
        """Whether its clause has a negation: "X never worked for us"."""
        text = self._request.text
        clause = _CLAUSE_END.split(text[: span.start])[-1] + _CLAUSE_END.split(text[span.end :])[0]
        return bool(re.search(rf"\b(?:{NEGATOR}|didnt|wasnt|hates|dislikes?)\b", clause))

    def _is_asked_about(self, span: NameSpan, outside: list[str]) -> bool:
        text = self._request.text
        if not any(is_content(word) or word in CUES or word.isdigit() for word in outside):
            return not _CONTEXT.search(text, 0, span.start) or bool(re.search(r"\b(?:about|on) $", text[: span.start]))
        led_up = TOKEN.findall(text[: span.start])
        plain = not any(map(is_content, led_up)) and led_up[-1:] not in (["with"], ["in"]) and "there" not in led_up
        return plain and sum(map(is_content, outside)) < 3 and bool(re.search(rf"\b{pattern('asks')}\b", text))

    def _starts_phrase(self, span: NameSpan, described: bool) -> bool:
        """Where the other words describe no tool, any of them may stand before the name: "a poor man's X"."""
        previous = re.search(r"(\w+) $", self._request.rest[: span.start])
        if not previous or previous[1] in _QUALITIES:
            return True
        return not (_CONTEXT.search(self._request.text, 0, span.start) or (described and is_content(previous[1])))

    def _ends_phrase(self, span: NameSpan) -> bool:
        following = re.compile(r" (\w+)").match(self._request.rest, span.end)
        return not following or following[1] in CUES | _FOLLOWERS or following[1].isdigit()

    def _is_well_known(self, span: NameSpan) -> bool:
        if self._request.text.startswith(" but ", span.end) or self._request.has_capital(
            span.named.typed if span.named else ""
        ):
            return True
        return span.named is not None and (
            " " in span.named.typed or self._inventory.names.mention_counts[span.named.id] > 1
        )

    def _compare(self, spans: list[NameSpan]) -> None:
        self._found.versus = True
        self._fill(self._found.compared, spans)

    def _fill(self, role: list[Named], spans: list[NameSpan], cue: re.Match[str] | None = None) -> bool:
        request = self._request
        for span in spans:
            typed = request.text[span.start : span.end]
            if span.named is None:
                self._found.unknown.append(
                    UnknownName(typed=typed, suggestions=self._inventory.names.suggestions(typed))
                )
            elif span.named.id not in [named.id for named in role]:
                role.append(span.named)
            if span.named:
                self._found.places.append(
                    Mention(span.named, span.start, span.end, self._is_subject(span.start, span.end))
                )
            # A name that only descriptions mention can still be searched for.
            request.take(span.start, span.end, keep=span.named is None and self._inventory.knows(typed))
        if spans and cue:
            request.take(*cue.span())
        return bool(spans)
