import pytest

from core.find.constraints import constraint, verdict
from core.find.types import Condition
from core.records.tool import Tool


def tool(*prices, **fields):
    return Tool(name="T", description="D", plans=[{"usd_per_month": price} for price in prices], **fields)


def pricing(model):
    return {"field": "pricing", "values": [model]}


def licence(name, negated=False):
    return {"field": "license", "values": [name], "negated": negated}


UNDER_20 = {"field": "cost", "high": 20, "strict": True}


@pytest.mark.parametrize(
    ("condition", "record", "expected"),
    [
        (UNDER_20, tool(19, 50), True),
        (UNDER_20, tool(20), False),
        (UNDER_20 | {"strict": False}, tool(20), True),
        (UNDER_20, tool(0, 25), False),
        (UNDER_20, tool(0, None), True),
        (UNDER_20, tool(license="MIT"), True),
        (UNDER_20, tool(None, license="MIT"), None),
        (UNDER_20 | {"negated": True}, tool(), None),
        ({"field": "plan_price", "low": 40, "high": 60}, tool(10, 60), True),
        ({"field": "plan_price", "low": 0, "high": 5}, tool(license="MIT"), None),
        (pricing("free"), tool(0, 25), True),
        (pricing("free"), tool(25, license="MIT"), False),
        (pricing("wholly free"), tool(0, 25), False),
        (pricing("wholly free"), tool(0, None), None),
        (pricing("wholly free"), tool(0), True),
        (pricing("freemium"), tool(0, 25), True),
        (pricing("freemium"), tool(0), False),
        (pricing("paid"), tool(25), True),
        (pricing("paid"), tool(), None),
        (licence("open source"), tool(features=["Open-Source"]), True),
        (licence("open source"), tool(license="Proprietary"), False),
        (licence("open source", negated=True), tool(), None),
        (licence("MIT"), tool(license="Apache-2.0 OR MIT"), True),
        (licence("Apache 2"), tool(license="Apache License, Version 2.0"), True),
        (licence("GPL 2"), tool(license="GPL-3.0-or-later"), False),
        (licence("GPL"), tool(license="AGPL-3.0"), False),
        (licence("GPL", negated=True), tool(license="GNU Affero General Public License v3"), False),
        (licence("AGPL", negated=True), tool(license="GPL-3.0"), True),
        (licence("AGPL", negated=True), tool(features=["open source"]), None),
        ({"field": "platforms", "values": ["linux"], "negated": True}, tool(), None),
        ({"field": "as_of", "since": "2026-05-01"}, tool(as_of="2026-04-30"), False),
        ({"field": "stars", "low": 10}, tool(stars="many"), None),
    ],
)
def test_verdicts(condition, record, expected):
    assert verdict(constraint([Condition(**condition)]), record) is expected
