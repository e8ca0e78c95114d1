"""Licences, platforms, vendors, and any field by its key."""

import re
from collections.abc import Iterable

from core.find.constraints import LICENCE_FAMILIES, TEXT_FIELDS, licence_parts
from core.find.inventory import Inventory
from core.find.names import squash, tokens
from core.find.parser.request import MarkedRequest
from core.find.parser.wording import CUES, GLUE, IGNORED, pattern
from core.find.types import Condition
from core.language.words import singular
from core.records.tool import OPEN_SOURCE

_LICENSED = r"licen[sc](?:ed?|es|ing)"
_FAMILIES = {name.lower(): name for name in LICENCE_FAMILIES}
_BY_KEY = {"category": "category", "vendor": "vendor", "tag": "features", "feature": "features"}
_BY_KEY |= {name: name for name in TEXT_FIELDS}
_ENDS = re.compile(r" ?(?:$|[,;])")
_PLAIN_WORDS = re.compile(r"[\w+#-]+(?:[ ./][\w+#-]+)*")
_READ_LATER = {"platform", "os", "licence", "license", "price"}


def one_of(phrases: Iterable[str]) -> str:
    spelt = sorted({"[ ./-]?".join(map(re.escape, tokens(phrase))) for phrase in phrases} - {""}, key=len, reverse=True)
    return f"(?:{'|'.join(spelt) or '(?!)'})"


def read_licences(request: MarkedRequest, inventory: Inventory) -> None:
    def mark(found: re.Match[str], *values: str, negated: bool = False, label: str = "") -> None:
        request.mark(found.span(), Condition(field="license", values=values, negated=negated), label=label)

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
        plain = name in IGNORED | CUES or re.fullmatch(GLUE, name) or inventory.is_common(name)
        if name in listed or not (plain or name.endswith("ed")):  # An "approved licence" names none.
            mark(found, name)


def read_platforms(request: MarkedRequest, inventory: Inventory) -> None:
    """A platform that the ontology doesn't list counts after a word such as "on", as its name may be any word."""
    # As one item of a list of wishes, any platform's bare name will do: "receipt scanner, android, under $10".
    for found in request.find(rf"(?<=[,;] )({one_of(inventory.platforms)})(?: only)?(?= ?(?:$|[,;.]))"):
        name = next(name for name in inventory.platforms if squash(name) == squash(found[1]))
        request.mark(found.span(), Condition(field="platforms", values=(name,)))
    known = inventory.ontology.platforms
    for name, platform in known.items():
        for hard, phrases in ((True, one_of(platform.says)), (False, one_of(platform.hints))):
            said = rf"(?:on|platforms? ?[:=]) ?{one_of([name])}|{phrases}" if hard else phrases
            for found in request.find(rf"(?:(?:runs?|works?) (?=on ))?(?:{said})(?: 1[01])?(?: support)?"):
                request.mark(found.span(), Condition(field="platforms", values=(name,)), hard=hard)
                # A terminal or a browser is also a kind of tool, where an operating system is not.
                request.keep(*found.span(), wanted=bool(platform.categories or platform.hints))
    for name in sorted(inventory.platforms - known.keys()):
        own = one_of([name])
        for found in request.find(rf"(?:(?<=on )|(?<=or )|(?<=and )|(?<=not )){own}|{own} (?:app|support)"):
            request.mark(found.span(), Condition(field="platforms", values=(name,)))
    for name in sorted(known.keys() & inventory.platforms):  # In a list of platforms: "on Linux and Android".
        for found in request.find(rf"(?:and|or) ({one_of([name])})"):
            if any(mark.end + 1 == found.start() and mark.condition.field == "platforms" for mark in request.marks):
                request.mark(found.span(1), Condition(field="platforms", values=(name,)))
    for found in request.find(r"(?:platforms?|os) ?[:=] ?(\w+)"):
        request.mark(found.span(), Condition(field="platforms", values=(found[1],)))


def read_vendors(request: MarkedRequest, inventory: Inventory) -> None:
    """By a vendor's whole name or its first word."""
    names = {" ".join(tokens(vendor)[:size]): vendor.split()[:size] for vendor in inventory.vendors for size in (1, 9)}
    vendor = one_of(name for name in names.keys() - IGNORED - CUES if not inventory.is_common(name))
    made_by = r"(?:made|built|developed|owned) by"
    for found in request.find(rf"(?:{made_by}|by|from) ({vendor}(?:(?:,| or| nor) (?:by |from )?{vendor})*)"):
        if not re.search(rf"(?:{pattern('instead')}|{pattern('versus')}) $", request.text[: found.start(1)]):
            said = [" ".join(tokens(name)) for name in re.findall(vendor, found[1])]
            request.mark(
                found.span(), Condition(field="vendor", values=tuple(" ".join(names.get(n, [n])) for n in said))
            )
    listed = one_of(inventory.vendors)
    for found in request.find(rf"(?:{made_by}|by(?= {listed}\b)) ([a-z]\w+)"):
        if found[1] not in IGNORED and (found[1] in names or not inventory.is_common(found[1])):
            request.mark(found.span(), Condition(field="vendor", values=(" ".join(names.get(found[1], [found[1]])),)))


def read_key_values(request: MarkedRequest, inventory: Inventory) -> None:
    """A field and a value that no tool need have, as in "language: cobol or ada". It comes after the known values."""
    value = r"[\w+#-]+(?:\.\w+)*"
    for found in request.find(rf"([a-z]\w+)(:(?=\w)| ?= ?|: )({value}(?: or {value})*)"):
        key, values = singular(found[1]), tuple(found[3].split(" or "))
        field = _BY_KEY.get(key) or inventory.field_named(found[1])
        is_sentence = found[2] == ": " and (values[0] in CUES or not _ENDS.match(request.rest, found.end()))
        if key in _READ_LATER or (not field and (found[1] in IGNORED | CUES or is_sentence)):
            continue
        if field in TEXT_FIELDS and (words := _PLAIN_WORDS.match(request.rest, found.start(3))):
            request.mark((found.start(), words.end()), Condition(field=field, values=tuple(words[0].split(" or "))))
        elif field and (field not in inventory.columns or inventory.columns[field].kind == "text"):
            request.mark(found.span(), Condition(field=field, values=values))
        elif not field:
            texts = [column for column in inventory.columns.values() if column.values]
            request.unknown_column(found.span(), (found.start(), found.end(2)), texts, inventory.lacks(found[1]))
            request.keep(*found.span(3))  # The value may still help the search.
