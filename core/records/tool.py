"""A tool, what its prices and licence mean, and the document that indexes it."""

import re
from datetime import date
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from core.language import money
from core.records.workflow import Text
from core.results import Frozen
from core.store.base import Document
from core.text import fold, keyword, terms

OPEN_SOURCE = "open source"
_OPEN = re.compile(
    r"(?<![a-z])(?:mit|apache|bsd|[al]?gpl|gnu|mpl|mozilla|epl|eclipse|eupl|isc|cddl|zlib|boost|artistic|psf|python"
    r"|postgresql|php|ruby|ncsa|[aou][fsp]l|ms-pl|cecill|cc0|cc-by(?!-n)|unlicense|wtfpl|public domain"
    r"|open.source|f?oss)(?![a-uw-z])",
    re.IGNORECASE,
)
_CLOSED = re.compile(
    r"proprietary|commercial|closed|eula|all rights reserved|not open|subscription|perpetual|per (?:seat|user)"
    r"|saas|paid|freeware|shareware",
    re.IGNORECASE,
)
_PRICE_IN_NAME = re.compile(
    rf"(?:{money.DOLLARS} ?({money.NUMBER})|(?<![\d.,])({money.NUMBER}) ?{money.DOLLARS})"
    rf"(?:{money.PER}(?:user|seat))?{money.BILLING_PERIOD}"
)
_NOT_THE_PRICE = r"|credit|includ|\boff\b|trial"  # As in "Starter ($5/month of credit)".
# A licence has its own field. Left in the searched text, it makes tools look alike for sharing one.
_LICENCE_SENTENCE = re.compile(r"(?<=\. )(?:[\w./-]+ ){1,3}licen[sc]ed\.?(?= |$)")


@lru_cache(maxsize=1024)  # Filters ask it of every tool, and a catalogue has few licences.
def _is_open(licence: str) -> bool | None:
    if any(_OPEN.search(one) and not _CLOSED.search(one) for one in re.split(r"(?i) or ", licence)):
        return True
    return False if _CLOSED.search(licence) else None


def dollars(amount: float) -> str:
    return f"${amount:,.2f}".removesuffix(".00")


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+[+#]*", fold(name))) or name.strip()


class PricePlan(Frozen):
    """A plan with no price may state one in its name: "Ultimate (169 USD/year)". Otherwise its price is unknown."""

    name: str = "Plan"
    usd_per_month: Annotated[float, Field(ge=0, le=1e9)] | None = None

    @model_validator(mode="before")
    @classmethod
    def _price_in_the_name(cls, plan: Any) -> Any:
        name = (
            str(plan.get("name") or "").lower() if isinstance(plan, dict) and plan.get("usd_per_month") is None else ""
        )
        if (found := _PRICE_IN_NAME.search(name)) and not re.search(money.OTHER_CURRENCY + _NOT_THE_PRICE, name):
            monthly = money.number(found[1] or found[2]) / (money.billing_months(found[0]) or 1)
            return plan | {"usd_per_month": round(monthly, 2)} if monthly <= 1e9 else plan
        return plan


class Tool(BaseModel):
    """Unknown keys are kept, and requests can filter on them. An empty field means unknown, not absent."""

    model_config = ConfigDict(frozen=True, extra="allow", coerce_numbers_to_str=True, allow_inf_nan=False)

    id: Text
    name: Text
    description: Text
    aliases: tuple[str, ...] = ()
    category: str | None = None
    vendor: str | None = None
    url: str | None = None
    license: str | None = None
    platforms: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    plans: tuple[PricePlan, ...] = ()
    source: str | None = None
    as_of: date | None = None

    @model_validator(mode="before")
    @classmethod
    def _name_is_the_default_id(cls, record: Any) -> Any:
        if isinstance(record, dict) and record.get("id") is None:
            return record | {"id": slug(str(record.get("name") or "")) or "unnamed"}
        return record

    @classmethod
    def from_document(cls, document: Document) -> "Tool":
        return cls.model_validate(document.payload)

    @property
    def prices(self) -> list[float]:
        return [plan.usd_per_month for plan in self.plans if plan.usd_per_month is not None]

    @property
    def entry_price(self) -> float | None:
        """The cheapest plan above $0."""
        return min(filter(None, self.prices), default=None)

    @property
    def open_source(self) -> bool | None:
        if OPEN_SOURCE in map(tag, self.features):
            return True
        return _is_open(self.license or "")

    @property
    def free(self) -> bool | None:
        """It has a $0 plan, or is open source and lists no plans."""
        if 0 in self.prices or (self.open_source and not self.plans):
            return True
        return False if self.prices else None

    @property
    def has_unpriced_plan(self) -> bool:
        return len(self.prices) < len(self.plans)

    @property
    def cost(self) -> float | None:
        """The entry price, or 0 if it is wholly free. Unknown where its only other plans state no price."""
        return self.entry_price or (0.0 if self.free and not self.has_unpriced_plan else None)

    @property
    def budget_price(self) -> float | None:
        """What a budget is held against: the entry price or, where no paid plan states one, the free plan."""
        return self.entry_price or (0.0 if self.free else None)

    @property
    def price_label(self) -> str:
        if self.entry_price is None:
            return ("free" if self.cost == 0 else "free plan, paid price unknown") if self.free else "price unknown"
        return f"{'free plan, then ' if self.free else 'from '}{dollars(self.entry_price)} a month"

    @property
    def license_label(self) -> str:
        return self.license or (OPEN_SOURCE if self.open_source else "licence unknown")

    @property
    def tags(self) -> list[str]:
        """What it does, in one spelling."""
        return [feature for feature in dict.fromkeys(map(tag, self.features)) if feature != OPEN_SOURCE]

    @property
    def full_text(self) -> str:
        """What search sees."""
        labels = ", ".join(filter(None, [self.category, *self.tags]))
        return " ".join(f"{self.name}. {_LICENCE_SENTENCE.sub('', self.description)} {labels}".split())

    def document(self) -> Document:
        text = self.full_text
        keywords = {
            "category": [self.category],
            "vendor": [self.vendor],
            "license": [self.license],
            "platforms": self.platforms,
            "features": self.features,
        }
        return Document(
            id=self.id,
            text=text,
            terms=tuple(terms(" ".join([text, *self.aliases, self.vendor or ""]))),
            payload=self.model_dump(mode="json", exclude_defaults=True),
            keywords={name: [keyword(v) for v in values if v] for name, values in keywords.items() if any(values)},
        )


def tag(feature: str) -> str:
    return keyword(feature.replace("-", " "))
