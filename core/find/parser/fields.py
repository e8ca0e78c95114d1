"""Licences, platforms, vendors and the catalogue's own fields."""

import re
from collections.abc import Iterable
from itertools import product

from core.find.constraints import LICENCE_FAMILIES, licence_parts
from core.find.inventory import Inventory
from core.find.names import tokens
from core.find.parser.prices import AFTERWARD, BOUND, bounded
from core.find.parser.request import Mark, MarkedRequest
from core.find.parser.wording import CUES, GLUE, IGNORED, pattern, word_set
from core.find.types import Condition
from core.language.money import NUMBER, number
from core.records.tool import OPEN_SOURCE

_LICENSED = r"licen[sc](?:ed?|es|ing)"
_FAMILIES = {name.lower(): name for name in LICENCE_FAMILIES}
_BY_KEY = {"category": "category", "vendor": "vendor", "tag": "features", "feature": "features"}
_VERDICT = re.compile(rf"(?:{pattern('refuses_after')}|{pattern('indifferent_after')})\b")  # "Windows not needed"
_READ_LATER = {"platform", "os", "licence", "license", "price"}


def one_of(phrases: Iterable[str]) -> str:
    spelt = sorted({"[ ./-]?".join(map(re.escape, tokens(phrase))) for phrase in phrases} - {""}, key=len, reverse=True)
    return f"(?:{'|'.join(spelt) or '(?!)'})"


def read_licences(request: MarkedRequest, inventory: Inventory) -> None:
    def mark(found: re.Match[str], *values: str, negated: bool = False, label: str = "") -> None:
        request.mark(found, Condition(field="license", values=values, negated=negated), label=label)

    for group, families in inventory.ontology.licences.items():
        for found in request.find(rf"{one_of([group])}(?:ly)?(?: {_LICENSED})?"):
            mark(found, *families, label=f"{group} licence")
    version = r"(?:[ -]?v?(\d)(?:\.\d)?(?![\d$])(?:[ -](?:clause|only|or later))?\+?)?"
    for found in request.find(rf"(?:gnu )?({'|'.join(_FAMILIES)})(?: {_LICENSED})?{version}(?: {_LICENSED})?"):
        mark(found, f"{_FAMILIES[found[1]]} {found[2] or ''}".strip())
    for found in request.find(rf"(?:open source|oss|open (?={_LICENSED}))(?: ?{_LICENSED})?|source code available"):
        mark(found, OPEN_SOURCE)
    for found in request.find(rf"(?:proprietary|closed source|closed(?! loop)|commercial)(?: {_LICENSED})?"):
        mark(found, OPEN_SOURCE, negated=True)
    listed = {family for tool in inventory.tools for family, _ in licence_parts(tool.license or "")}
    for found in request.find(rf"([a-z]+){version} {_LICENSED}|{_LICENSED} ?[:=] ?([a-z]+)"):
        name = found[1] or found[3]
        if name in listed or not (
            name in IGNORED or name in CUES or re.fullmatch(GLUE, name) or inventory.is_common(name)
        ):
            mark(found, name)


def read_platforms(request: MarkedRequest, inventory: Inventory) -> None:
    """A platform that the ontology doesn't list counts after a word such as "on", as its name may be any word."""
    known = inventory.ontology.platforms
    for name, platform in known.items():
        for hard, phrases in ((True, one_of(platform.says)), (False, one_of(platform.hints))):
            said = rf"(?:on|platforms? ?[:=]) ?{one_of([name])}|{phrases}" if hard else phrases
            for found in request.find(rf"(?:(?:runs?|works?) (?=on ))?(?:{said})(?: 1[01])?(?: support)?"):
                request.mark(found, Condition(field="platforms", values=(name,)), hard=hard)
                # A terminal or a browser is also a kind of tool, where an operating system is not.
                request.keep(*found.span(), wanted=bool(platform.categories or platform.hints))
    for name in sorted(inventory.platforms - known.keys()):
        own = one_of([name])
        for found in request.find(rf"(?:(?<=on )|(?<=or )|(?<=and )|(?<=not )){own}|{own} (?:app|support)"):
            request.mark(found, Condition(field="platforms", values=(name,)))
    for found in request.find(r"(?:platforms?|os) ?[:=] ?(\w+)"):
        request.mark(found, Condition(field="platforms", values=(found[1],)))


def read_vendors(request: MarkedRequest, inventory: Inventory) -> None:
    """By a vendor's whole name or its first word."""
    names = {" ".join(tokens(vendor)[:size]): vendor.split()[:size] for vendor in inventory.vendors for size in (1, 9)}
    vendor = one_of(name for name in names.keys() - IGNORED - CUES if not inventory.is_common(name))
    made_by = r"(?:made|built|developed|owned) by"
    for found in request.find(rf"(?:{made_by}|by|from) ({vendor}(?:(?:,| or| nor) (?:by |from )?{vendor})*)"):
        if not re.search(rf"(?:{pattern('instead')}|{pattern('versus')}) $", request.text[: found.start(1)]):
            said = [" ".join(tokens(name)) for name in re.findall(vendor, found[1])]
            request.mark(found, Condition(field="vendor", values=tuple(" ".join(names.get(n, [n])) for n in said)))
    listed = one_of(inventory.vendors)
    for found in request.find(rf"(?:{made_by}|by(?= {listed}\b)) ([a-z]\w+)"):
        if found[1] not in IGNORED and (found[1] in names or not inventory.is_common(found[1])):
            request.mark(found, Condition(field="vendor", values=(" ".join(names.get(found[1], [found[1]])),)))


def read_measures(request: MarkedRequest, inventory: Inventory) -> None:
    """A bound such as "rating above 4" or "10k+ stars" filters on that field, or is reported if there is none."""
    field = one_of([*word_set("measures"), *inventory.extra_fields.values()])
    before, after = rf"(?:(?P<before>{BOUND}) ?)?", rf"(?: ?(?P<after>{AFTERWARD}))?"
    amount = rf"(?<![$\d.])(?P<n>{NUMBER})(?! ?(?:\$|buck|dollar|usd|/|a month|per))"
    unit = r"(?: ?(?:ms|gb|mb|[bm%]|seconds?|stars?)(?![a-z]))?"
    for expression in (
        rf"(?P<field>{field}|[a-z]+_\w+) ?(?:of |is |: ?)?{before}{amount}{unit}{after}",
        rf"{before}{amount}{unit}{after} (?:of )?(?:github )?(?P<field>{field}s?)",
    ):
        for found in request.find(expression):
            if name := inventory.field_named(found["field"]):
                request.mark(found, bounded(name, found["before"], found["after"], number(found["n"]), "at least"))
            else:
                request.cannot_apply(found, inventory.lacks(found["field"]))


def read_values(request: MarkedRequest, inventory: Inventory) -> None:
    """A field with its value, as in "language: rust", or a yes-or-no field by its name alone."""
    for name in inventory.extra_fields.values():
        values = inventory.extra_values(name)
        for found in request.find(rf"{one_of([name])}(?: ?[:=] ?| is | of | )({one_of(values)})"):
            value = next(value for value in values if re.fullmatch(one_of([value]), found[1]))
            request.mark(found, Condition(field=name, values=(value,)))
        if values <= {"yes", "no", "true", "false"} and values:
            for found in request.find(rf"{one_of([name])}(?: compliant| certified)?"):
                request.mark(found, Condition(field=name, values=("yes",)))
    for found in request.find(r"([a-z]\w+)(:(?=\w)| ?= ?|: (?=[\w.+#-]+ ?(?:$|[,;])))([\w.+#-]+)"):
        key = found[1].removesuffix("s") if len(found[1]) > 2 else found[1]
        if key in _READ_LATER or found[1] in IGNORED | CUES or (found[2] == ": " and found[3] in CUES):
            continue
        if field := _BY_KEY.get(key) or inventory.field_named(found[1]):
            request.mark(found, Condition(field=field, values=(found[3],)))
        else:
            request.cannot_apply(found, inventory.lacks(found[1]))
            request.keep(*found.span(3))  # The value may still help the search.
    for found in request.find(pattern("attributes")):
        request.cannot_apply(found, "the catalogue has no field for it")
        request.keep(*found.span())


def read_leftovers(request: MarkedRequest, inventory: Inventory) -> None:
    """What is ruled out or bounded, but is no field, must not pass in silence."""
    for found in request.find(rf"{BOUND} ?{NUMBER} ?[a-z%]*"):
        if not re.match(r"about|around|past|within|over \d+ [a-z]+s$", found[0]):
            request.cannot_apply(found, "the catalogue has no field for it")
    ruled_out = r"(?<!do )(?<!does )(?<!will )(?:no|non|without|not|except|excluding) (?:an? |any |the |in |for |on )*"
    for found in request.find(rf"{ruled_out}([a-z][\w+#]*)(?: ([a-z]+))?"):
        if found[1] in IGNORED or found[1] in CUES or found[1].endswith("ing"):  # "without uploading" is a purpose.
            continue
        if _VERDICT.match(request.rest, found.start()):
            continue
        kinds = (("category", inventory.category_phrases), ("features", inventory.feature_phrases))
        for end, (field, phrases) in product((found.end(), found.end(1)), kinds):
            if name := phrases.whole(request.text[found.start(1) : end]):
                request.take(found.start(1), end)
                request.marks.append(Mark(found.start(1), end, Condition(field=field, values=(name,))))
                break
        else:
            said = request.text[found.start() : found.end(1)]
            request.unapplied.append(f"“{said}” was not applied: the catalogue has no field for it.")
            request.take(found.start(), found.end(1))
