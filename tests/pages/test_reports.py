"""Find and ask runs, shown to others: one stage at a time, and as a file."""

import json

import pytest

from core.report import ask_sections, find_sections
from core.report.document import document
from tests.app_runner import html_of, opened

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture
def stocked(engine, tmp_path):
    tools = [
        {"name": f"{name} {HOSTILE}", "description": f"An editor {HOSTILE}", "price": price}
        for name, price in (("Alpha", 5), ("Beta", 50))
    ]
    (tmp_path / "tools.json").write_text(json.dumps(tools))
    (tmp_path / "books.csv").write_text(f"id,name,pages\nb1,{HOSTILE},100\nb2,Emma,300\n")
    engine.import_files(tmp_path / "tools.json")
    engine.import_files(tmp_path / "books.csv", collection="graph")
    return engine


@pytest.mark.parametrize(
    ("page", "request_", "slides"),
    [
        (
            "find",
            {"request": "editor under $10"},
            ["under $10 a month", "only as unknown", "Searched for", "✓ matches", "Round 1", "is the best match"],
        ),
        ("ask", {"question": "mean pages of the books"}, ["read into this query", "Diamonds", "2 rows", "✓ Exact"]),
    ],
)
def test_the_presentation_steps_to_the_answer_and_leaves(stocked, page, request_, slides):
    with opened(page, stocked, **request_) as app:
        app.button("present").click().run()
        for said in slides:
            assert said in html_of(app) and "<img" not in html_of(app)
            forward = next(button for button in app.button if button.label == "Next")
            assert forward.disabled == (said == slides[-1])
            if not forward.disabled:
                forward.click().run()
        next(button for button in app.button if button.label == "Exit").click().run()
        assert app.segmented_control(f"{page}_view") and not app.exception


@pytest.mark.parametrize(
    ("pipeline", "sections", "text", "said"),
    [
        ("find", find_sections, "editor under $10", "Alpha &lt;img"),
        ("find", find_sections, "editor under $1", "No tool meets this"),
        ("ask", ask_sections, "which book has the fewest pages", "&lt;img"),
        ("ask", ask_sections, f"{HOSTILE} weather on Mars", "&lt;img"),
    ],
)
def test_the_report_opens_with_the_answer_and_keeps_text_as_text(stocked, pipeline, sections, text, said):
    result = getattr(stocked, pipeline)(text)
    page = document(result, sections.everything(result)).partition("<script")[0]
    assert page.partition("<h2>")[2].startswith("The answer")
    assert said in page and "<img" not in page
