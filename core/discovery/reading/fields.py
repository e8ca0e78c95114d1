"""Licences, platforms, vendors, dates and the catalogue's own fields."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

from core.discovery.constraints import LICENCE_FAMILIES, licence_parts
from core.discovery.inventory import Inventory
from core.discovery.names import tokens
from core.discovery.ontology import stems
from core.discovery.reading.prices import AFTERWARD, BOUND, NUMBER, bounded, number
from core.discovery.reading.sheet import Mark, Sheet
from core.discovery.reading.wording import CUES, EMPTY, pattern, word_set
from core.discovery.types import Condition
from core.records.tool import OPEN_SOURCE

_LICENSED = r"licen[sc](?:ed?|es|ing)"
_FAMILIES = {name.lower(): name for name in LICENCE_FAMILIES}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = rf"20\d\d(?:[-/]\d\d?){{0,2}}|(?:{_DAY} )?{_MONTH}(?: {_DAY},?)? 20\d\d|(?:{_DAY} )?{_MONTH}(?: {_DAY})?"
_CHECKED = r"updated|checked|verified|priced|prices?|pricing|dated|data|current"
_OTHER_EVENT = r"released|launched|founded|created|published|added|started|built|made"
_OWN_FIELDS = {"licens": "license", "licenc": "license", "platform": "platforms", "os": "platforms", "price": "price"}


def one_of(phrases: Iterable[str]) -> str:
    spelt = sorted({"[ ./-]?".join(map(re.escape, tokens(phrase))) for phrase in phrases} - {""}, key=len, reverse=True)
    return f"(?:{'|'.join(spelt) or '(?!)'})"


def read_licences(sheet: Sheet, inventory: Inventory) -> None:
    def mark(found: re.Match[str], *values: str, negated: bool = False, label: str = "") -> None:
        sheet.mark(found, Condition(field="license", values=values, negated=negated), label=label)

    for group, families in inventory.ontology.licences.items():
        for found in sheet.find(rf"{one_of([group])}(?:ly)?(?: {_LICENSED})?"):
            mark(found, *families, label=f"{group} licence")
    version = r"(?:[ -]?v?(\d)(?:\.\d)?(?![\d$])(?:[ -](?:clause|only|or later))?\+?)?"
    for found in sheet.find(rf"(?:gnu )?({'|'.join(_FAMILIES)})(?: {_LICENSED})?{version}(?: {_LICENSED})?"):
        mark(found, f"{_FAMILIES[found[1]]} {found[2] or ''}".strip())
    for found in sheet.find(rf"(?:open source|oss|open (?={_LICENSED}))(?: ?{_LICENSED})?|source code available"):
        mark(found, OPEN_SOURCE)
    for found in sheet.find(rf"(?:proprietary|closed source|closed(?! loop)|commercial)(?: {_LICENSED})?"):
        mark(found, OPEN_SOURCE, negated=True)
    listed = {family for tool in inventory.tools for family, _ in licence_parts(tool.license or "")}
    for found in sheet.find(rf"([a-z]+){version} {_LICENSED}|{_LICENSED} ?[:=] ?([a-z]+)"):
        name = found[1] or found[3]
        if name in listed or not (name in EMPTY or name in CUES or inventory.is_common(name)):
            mark(found, name)


def read_platforms(sheet: Sheet, inventory: Inventory) -> None:
    """A platform that the ontology doesn't list counts after a word such as "on", as its name may be any word."""
    known = inventory.ontology.platforms
    for name, platform in known.items():
        for hard, phrases in ((True, one_of(platform.says)), (False, one_of(platform.hints))):
            said = rf"(?:on|platforms? ?[:=]) ?{one_of([name])}|{phrases}" if hard else phrases
            for found in sheet.find(rf"(?:(?:runs?|works?) (?=on ))?(?:{said})(?: 1[01])?(?: support)?"):
                sheet.mark(found, Condition(field="platforms", values=(name,)), hard=hard)
                # A terminal or a browser is also a kind of tool, where an operating system is not.
                sheet.keep(*found.span(), wanted=bool(platform.categories or platform.hints))
    for name in sorted(inventory.platforms - known.keys()):
        for found in sheet.find(
            rf"(?:(?<=on )|(?<=or )|(?<=and )|(?<=not )|platforms? ?[:=] ?){one_of([name])}|{one_of([name])} (?:app|support)"
        ):
            sheet.mark(found, Condition(field="platforms", values=(name,)))
    for found in sheet.find(r"(?:platforms?|os) ?[:=] ?(\w+)"):
        sheet.mark(found, Condition(field="platforms", values=(found[1],)))


def read_vendors(sheet: Sheet, inventory: Inventory) -> None:
    """By a vendor's whole name or its first word."""
    names = {" ".join(tokens(vendor)[:size]): vendor.split()[:size] for vendor in inventory.vendors for size in (1, 9)}
    vendor = one_of(name for name in names.keys() - EMPTY - CUES if not inventory.is_common(name))
    lead = r"(?:(?:made|built|developed|owned) )?by|(?<!switch )(?<!switching )(?<!away )(?<!ing )(?<!move )(?<!migrate )from"
    for found in sheet.find(rf"(?:{lead}) ({vendor}(?:(?:,| or| nor) (?:by |from )?{vendor})*)"):
        said = [" ".join(tokens(name)) for name in re.findall(vendor, found[1])]
        sheet.mark(found, Condition(field="vendor", values=tuple(" ".join(names.get(n, [n])) for n in said)))


def read_dates(sheet: Sheet, inventory: Inventory, today: date) -> None:
    """The one date that a tool has is when its price was checked."""
    for found in sheet.find(
        rf"(?:(?:(?P<other>{_OTHER_EVENT})|(?P<own>{_CHECKED})) (?:(?:{_CHECKED}|was|were|is|are) )*)?"
        rf"(?:(?P<way>since|after|before|until|in|during|from|as of|between|newer than|older than) (?P<first>{_DATE})"
        rf"(?: (?:and|to|until) (?P<last>{_DATE})| or later)?"
        r"|(?:(?:in|within|from) )?(?:the )?(?P<which>last|past|this) (?:(?P<count>\d{1,3}) )?(?P<unit>day|week|month|year)s?"
        r"|(?P<recent>recently))|(?P<lately>recently) (?:updated|checked|verified)"
    ):
        said = found["own"] or found["other"] or found["lately"]
        if not said and not (found["way"] in ("since", "after", "before", "as of") and "20" in found["first"]):
            continue
        try:
            since, until = _period(found, today)
        except (ValueError, OverflowError):
            sheet.cannot_apply(found, "that is not a date")
            continue
        if not found["other"]:
            sheet.mark(found, Condition(field="as_of", since=since, until=until))
        elif field := inventory.field_named(found["other"]):
            sheet.mark(found, Condition(field=field, since=since, until=until))
        else:
            sheet.cannot_apply(found, "the catalogue has no such date, only the day on which each price was checked")


def _period(found: re.Match[str], today: date) -> tuple[date | None, date | None]:
    if found["which"] == "this" and found["unit"] in ("year", "month"):
        return today.replace(day=1, month=1 if found["unit"] == "year" else today.month), None
    if not found["way"]:
        count, unit = int(found["count"] or (1 if found["unit"] else 6)), found["unit"] or "month"
        days = {"day": count, "week": 7 * count}.get(unit, 0)
        return today - relativedelta(days=days, months={"month": count, "year": 12 * count}.get(unit, 0)), None
    (start, end), day = _days(found["first"], today), timedelta(days=1)
    if found["last"]:
        return start, _days(found["last"], today)[1]
    return {
        "after": (end + day, None),
        "newer than": (end + day, None),
        "before": (None, start - day),
        "older than": (None, start - day),
        "until": (None, end),
        "in": (start, end),
        "during": (start, end),
    }.get(found["way"], (start, None))


def _days(text: str, today: date) -> tuple[date, date]:
    """The first and last day of a year, a month or a day. With no year, it is the latest one."""
    start, end = (parser.parse(text, default=datetime(today.year, *day)).date() for day in ((1, 1), (12, 31)))
    back = relativedelta(years=int(start > today and not re.search(r"20\d\d", text)))
    return start - back, end - back


def read_other_fields(sheet: Sheet, inventory: Inventory) -> None:
    """ "rating above 4", "10k+ stars" and "language: rust" filter on that field, or are reported if there is none."""
    field = one_of([*word_set("measures"), *inventory.extra_fields.values()])
    amount, unit = rf"(?P<n>{NUMBER})", r"(?: ?(?:ms|gb|mb|[bm%]|seconds?|stars?)(?![a-z]))?"
    for expression in (
        rf"(?P<field>{field}|[a-z]+_\w+) ?(?:of |is |: ?)?(?P<before>{BOUND})? ?"
        rf"{amount}(?! ?(?:\$|buck|dollar|usd|/|a month|per)){unit}(?: ?(?P<after>{AFTERWARD}))?",
        rf"(?:(?P<before>{BOUND}) ?)?(?<![$\d.]){amount}{unit}(?: ?(?P<after>{AFTERWARD}))? (?:of )?(?:github )?(?P<field>{field}s?)",
    ):
        for found in sheet.find(expression):
            if name := inventory.field_named(found["field"]):
                sheet.mark(found, bounded(name, found["before"], found["after"], number(found["n"]), "at least"))
            else:
                sheet.cannot_apply(found, inventory.lacks(found["field"]))
    for name in inventory.extra_fields.values():
        values = inventory.extra_values(name)
        for found in sheet.find(rf"{one_of([name])}(?: ?[:=] ?| is | of | )({one_of(values)})"):
            value = next(value for value in values if re.fullmatch(one_of([value]), found[1]))
            sheet.mark(found, Condition(field=name, values=(value,)))
        if values <= {"yes", "no", "true", "false"} and values:
            for found in sheet.find(rf"{one_of([name])}(?: compliant| certified)?"):
                sheet.mark(found, Condition(field=name, values=("yes",)))
    for found in sheet.find(r"([a-z]\w+)(:(?=\w)| ?= ?|: (?=[\w.+#-]+ ?(?:$|[,;])))([\w.+#-]+)"):
        key = " ".join(stems(found[1]))
        own = {"categori": "category", "vendor": "vendor", "tag": "features", "featur": "features"}.get(key)
        if name := own or inventory.field_named(found[1]):
            sheet.mark(found, Condition(field=name, values=(found[3],)))
        elif key not in _OWN_FIELDS and found[1] not in EMPTY | CUES and not (found[2] == ": " and found[3] in CUES):
            sheet.cannot_apply(found, inventory.lacks(found[1]))
    for found in sheet.find(pattern("attributes")):
        sheet.cannot_apply(found, "the catalogue has no field for it")
        sheet.keep(*found.span())


def read_leftovers(sheet: Sheet, inventory: Inventory) -> None:
    """What is ruled out or bounded, but is no field, must not pass in silence."""
    for found in sheet.find(rf"{BOUND} ?{NUMBER} ?[a-z%]*"):
        if not re.match(r"about|around|past|within|over \d+ [a-z]+s$", found[0]):
            sheet.cannot_apply(found, "the catalogue has no field for it")
    ruled_out = r"(?<!do )(?<!does )(?<!will )(?:no|non|without|not|except|excluding) (?:an? |any |the |in |for |on )*"
    for found in sheet.find(rf"{ruled_out}([a-z][\w+#]*)(?: ([a-z]+))?"):
        if found[1] in EMPTY or found[1] in CUES or found[1].endswith("ing"):  # "without uploading" is a purpose.
            continue
        for end in (found.end(), found.end(1)):
            words = sheet.text[found.start(1) : end]
            size = len(stems(words))
            spans = [
                (field, name)
                for field, phrases in (
                    ("category", inventory.category_phrases),
                    ("features", inventory.feature_phrases),
                )
                for first, last, name in phrases.spans(stems(words))
                if (first, last) == (0, size) and size == len(words.split())
            ]
            if spans:
                sheet.take(found.start(1), end)
                sheet.marks.append(Mark(found.start(1), end, Condition(field=spans[0][0], values=(spans[0][1],))))
                break
        else:
            said = sheet.text[found.start() : found.end(1)]
            sheet.unapplied.append(f"“{said}” was not applied: the catalogue has no field for it.")
            sheet.take(found.start(), found.end(1))
