import pytest

from tests.app_runner import button, html_of, opened


def test_the_empty_page_says_what_can_be_asked(graphs):
    with opened("ask", graphs) as app:
        assert "start depth" in html_of(app)


@pytest.mark.parametrize(
    ("question", "said", "views"),
    [
        ("how many curves does 15/9-13 have", "21 curves.", ["Graph", "Sources", "Retrieval", "Metadata", "Timings"]),
        ("is mean GR higher in 31/2-7 or 32/2-1", "next is", ["Comparison", "Series", "Graph", "Sources"]),
        ("<b>capital</b> city of Uzbekistan", "outside this collection", ["Nearest records", "Retrieval", "Metadata"]),
    ],
)
def test_every_view_draws(graphs, question, said, views):
    with opened("ask", graphs, question=question) as app:
        for view in views:
            assert view in app.segmented_control("ask_view").options
            app.segmented_control("ask_view").set_value(view).run()
            assert not app.exception and not app.error
            assert app.get("plotly_chart") or app.dataframe or "query_expanded" in html_of(app)
            assert said in html_of(app) and "<b>capital" not in html_of(app)


def test_a_suggestion_asks_again(graphs):
    with opened("ask", graphs, question="how many curves in 15/9-1") as app:
        assert "21 curves." in html_of(app.button(key="ask_near_0").click().run())


@pytest.mark.parametrize(("address", "offered"), [("127.0.0.1", True), ("0.0.0.0", False)])
def test_only_the_owner_edits_synonyms(graphs, address, offered):
    with opened("ask", graphs, address=address) as app:
        assert any(one.key == "synonyms" for one in app.button) == offered


def test_a_corrected_value_is_not_said_to_be_learned(engine, tmp_path):
    (tmp_path / "towns.csv").write_text("city,people\nOslo,709\nBergen,291\n")
    engine.import_files(tmp_path / "towns.csv", collection="graph")
    with opened("ask", engine, question="total people") as app:
        button(button(app, "Correct it").click().run(), "Save the correction").click().run()
        assert "changes no answer" in app.toast[0].value
