import pytest

from core.find.checking import check
from core.records.tool import Tool

QUILL = Tool(
    name="Quill",
    description="An editor for Python.",
    license="MIT",
    platforms=["linux"],
    plans=[{"name": "Hobby", "usd_per_month": 0}, {"usd_per_month": 10}, {"usd_per_month": 30}],
)
INKWELL = Tool(name="Inkwell Pro", description="An editor.", license="Proprietary", plans=[{"usd_per_month": 25}])


def faults(answer):
    claims = check(answer, [QUILL, INKWELL], "an editor", {"editor", "pricing"}.__contains__)
    assert claims
    return [(claim.kind, claim.subject, claim.stated) for claim in claims if not claim.supported]


@pytest.mark.parametrize(
    "answer",
    [
        "Quill [1] is free, then $10 a month, under the MIT licence. It runs on Linux and suits Python.",
        "Quill [1] costs $15 a month less than Inkwell Pro [2], which is $25 and not open source.",
        "Unlike Inkwell Pro, Quill is open source. However, both are editors [1].",
        "Quill is cheaper than Inkwell Pro at $120 a year. Pricing is per user.",
        "Quill [1] and Inkwell Pro [2] are under $26. Inkwell Pro has no free plan.",
    ],
)
def test_true_answers_pass(answer):
    assert faults(answer) == []


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("Quill [1] costs $12 a month.", ("price", "Quill", "$12 a month")),
        ("Quill [1] is good. It costs 25 dollars.", ("price", "Quill", "25 dollars")),
        ("Quill [1] starts at $30.", ("price", "Quill", "$30")),
        ("Quill [1] is $15 more than Inkwell Pro.", ("price", "Quill", "$15 more")),
        ("Quill [1] beats Inkwell Pro's $10 plan.", ("price", "Inkwell Pro", "$10")),
        ("Quill [1] and Inkwell Pro [2] are free.", ("price", "Inkwell Pro", "free")),
        ("Quill [1] is Apache-2.0 licensed.", ("licence", "Quill", "Apache-2.0")),
        ("Inkwell Pro [2] is open-source.", ("licence", "Inkwell Pro", "open-source")),
        ("Quill [1] isn't open source.", ("licence", "Quill", "not open source")),
        ("Quill [1] runs on Windows.", ("platform", "Quill", "Windows")),
        ("Quill [2] is good.", ("tool", "Quill", "is source [2]")),
        ("Quill is good [7].", ("tool", "[7]", "is source [7]")),
        ("Quill [1] is good, and so is CodeZilla.", ("tool", "CodeZilla", "is a tool that was found")),
        ("Scribbler costs $5. Quill [1] is good.", ("tool", "Scribbler", "is a tool that was found")),
        ("Try Quill Ultra [1].", ("tool", "Ultra", "is a tool that was found")),
        ("Quill [1] is good, and so is Editor Pricing.", ("tool", "Editor Pricing", "is a tool that was found")),
    ],
)
def test_errors_are_caught(answer, fault):
    assert faults(answer) == [fault]
