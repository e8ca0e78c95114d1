"""Quantities, as people type them in a question."""

import re

from core.ask import units
from core.ask.parser.senses import Meaning
from core.ask.query import Period
from core.text import fold

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = ["first", "second", "third", "fourth", "fifth"]
_ORDINAL = re.compile(rf"(?:(\d{{1,3}})(?:st|nd|rd|th)|{'|'.join(_ORDINALS)})\b")
_SIZES = {"hundred": 1e2, "k": 1e3, "thousand": 1e3, "million": 1e6, "mil": 1e6, "mn": 1e6, "billion": 1e9, "bn": 1e9}
_NUMBER = re.compile(
    r"(?:(?P<sign>[$€£]) ?)?(?P<digits>(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,14}|0|(?=\.\d))(?:\.\d+)?(?:e\d\d?)?(?!\d)"
    rf"|(?:{'|'.join(_SMALL)})\b|(?:half )?an?(?= (?:hundred|thousand|million|billion)\b))"
    rf"(?: ?(?P<size>{'|'.join(_SIZES)}|mm?(?= (?:bbl|barrels|bpd|b/d|mcf)))\b)?"
)
_UNIT = re.compile(rf" ?({'|'.join(map(re.escape, sorted(units.spellings(), key=len, reverse=True)))})(?![\w/])")


def quantity_at(text: str, start: int) -> tuple[Meaning, int] | None:
    """The number that starts here, with its unit. If it could be a year, it has that period too."""
    if not (found := _NUMBER.match(text, start)) or not (digits := found["digits"]):
        return None
    if digits[-1].isdigit():
        number = float(digits.replace(",", ""))
    else:
        number = _SMALL.index(digits) if digits in _SMALL else 0.5 if digits.startswith("half") else 1
    number *= _SIZES.get(found["size"], 1e6) if found["size"] else 1
    end, unit = found.end(), found["sign"] or ""
    after = _UNIT.match(text, end)
    # "In" and "min" are units only where no sentence can go on from them.
    goes_on = after and text[end] == " " and (text[after.end() :].strip(" ?.") or number >= 100)
    if after and not (after[1] in ("in", "min") and goes_on):
        end, unit = after.end(), after[1]
    years = [Period(first=year, last=year) for year in re.findall(r"^(?:1[5-9]\d\d|20[0-4]\d)$", text[start:end])]
    return Meaning("number", number=number, unit=fold(unit), periods=tuple(years)), end


def ordinal_at(text: str, start: int) -> tuple[Meaning, int] | None:
    if not (found := _ORDINAL.match(text, start)):
        return None
    return Meaning("ordinal", number=int(found[1] or _ORDINALS.index(found[0]) + 1)), found.end()
