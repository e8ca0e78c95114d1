"""What looks like a constraint and set none. It is reported, so that no requirement passes in silence."""

import re
from itertools import product

from core.find.inventory import Inventory
from core.find.names import TOKEN
from core.find.parser.columns import QUANTITY, column_names
from core.find.parser.name_finder import is_content
from core.find.parser.prices import AFTERWARD, BOUND
from core.find.parser.request import MarkedRequest
from core.find.parser.wording import CUES, GLUE, IGNORED, NEGATOR, pattern, word_set
from core.find.types import Condition
from core.language.money import NUMBER, number

NO_FIELD = "the catalogue has no field for it"
_VERDICT = re.compile(rf"(?:{pattern('refuses_after')}|{pattern('indifferent_after')})\b")  # "Windows not needed"
_LONG_NEGATOR = re.compile(rf"{NEGATOR}(?: {GLUE})* \0")  # "not interested in" and a constraint
_MEASURES = "|".join(sorted(word_set("measures")))
_WORDS = r"[^\0,;.!?()]*?(?= ?(?:$|[\0,;.!?()]| and | but | or ))"


def read_unknown_measures(request: MarkedRequest, inventory: Inventory) -> None:
    """A bound on something that is no column, such as "rating above 4". It must not be taken for a price."""
    amount = rf"(?![$]){QUANTITY}(?! ?(?:\$|buck|dollar|usd|/|a month|per))"
    for expression in (
        rf"(?P<word>{_MEASURES}|[a-z]+_\w+) ?(?:of |is |: ?)?{amount}(?: ?{AFTERWARD})?",
        rf"{amount}(?: ?{AFTERWARD})? (?:of )?(?:github )?(?P<word>(?:{_MEASURES})s?)",
    ):
        for found in request.find(expression):
            if "$" not in found[0]:
                _unknown_measure(request, inventory, found)


def _unknown_measure(request: MarkedRequest, inventory: Inventory, found: re.Match[str]) -> None:
    """Only a column whose numbers are of that size can be meant."""
    value = number(found["n"].lstrip("$"))
    columns = [c for c in inventory.columns.values() if c.numbers and c.numbers[0] / 2 <= value <= c.numbers[-1] * 2]
    request.unknown_column(found.span(), found.span("word"), columns, inventory.lacks(found["word"]))


def read_leftovers(request: MarkedRequest, inventory: Inventory) -> None:
    for found in request.find(rf"(?={BOUND} ?{NUMBER}){QUANTITY} ?(?P<word>[a-z]*)"):
        if re.match(r"about|around|past|within", found[0]):
            continue
        if is_content(found["word"]):
            _unknown_measure(request, inventory, found)
        else:
            request.cannot_apply((found.start(), found.end("unit" if found["unit"] else "n")), NO_FIELD)
    _read_superlatives(request, inventory)
    _read_demands(request, inventory)


def read_exclusions(request: MarkedRequest, inventory: Inventory) -> None:
    """A category or a feature that is ruled out. Anything else after "no" is reported."""
    ruled_out = r"(?<!do )(?<!does )(?<!will )(?:no|non|without|not|except|excluding) (?:an? |any |the |in |for |on )*"
    for found in request.find(rf"{ruled_out}([a-z][\w+#]*)(?: ([a-z]+))?"):
        if found[1] in IGNORED or found[1] in CUES or found[1].endswith("ing"):  # "without uploading" is a purpose.
            continue
        if _VERDICT.match(request.rest, found.start()) or _LONG_NEGATOR.match(request.rest, found.start()):
            continue
        kinds = (("category", inventory.category_phrases), ("features", inventory.feature_phrases))
        for end, (field, phrases) in product((found.end(), found.end(1)), kinds):
            if name := phrases.whole(request.text[found.start(1) : end]):
                request.mark((found.start(1), end), Condition(field=field, values=(name,)))
                break
        else:
            choices = [f"not description: {found[1]}"] if inventory.mentioning(found[1]) else []
            request.cannot_apply((found.start(), found.end(1)), NO_FIELD, choices)


def _read_superlatives(request: MarkedRequest, inventory: Inventory) -> None:
    """For "highly rated" and "few users", the column's top or bottom quarter is offered."""
    for name in column_names(request, [column for column in inventory.columns.values() if column.numbers]):
        said = re.search(rf"\b(?:(?P<high>{pattern('much')})|{pattern('little')}) $", request.rest[: name.start])
        if said:
            numbers = name.column.numbers
            bound = numbers[len(numbers) * (3 if said["high"] else 1) // 4]
            choice = f"{name.column.name} at {'least' if said['high'] else 'most'} {bound:,.10g}"
            request.cannot_apply((said.start(), name.end), "it names no amount", [choice])


def _read_demands(request: MarkedRequest, inventory: Inventory) -> None:
    """Words after "must", and a word that no tool has after "written in" or the like."""
    for found in request.find(rf"{pattern('demands')} ({_WORDS})"):
        if words := " ".join(filter(is_content, TOKEN.findall(found[1]))):
            features = inventory.feature_phrases.find(words)
            choices = [f"features: {name}" for name in features[:2]] or [
                f"description: {words}"
            ] * inventory.mentioning(words)
            why = "it is no field of the catalogue, so it only affects the ranking"
            request.cannot_apply(found.span(), why, choices)
            request.keep(*found.span(1))
    texts = [column for column in inventory.columns.values() if column.values]
    for found in request.find(
        r"(?P<word>(?:[a-z]{2,}ed|written|built|made) (?:in|with|on|by|under)) (?:the )?([a-z][\w+#]*)"
    ):
        if is_content(found[2]) and not inventory.knows(found[2]):
            request.unknown_column(found.span(), found.span("word"), texts, NO_FIELD)
