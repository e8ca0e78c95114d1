import json
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.find.constraints import verdict
from core.find.types import Found
from core.paths import SAMPLE_DATA

LABELS = [json.loads(line) for line in (SAMPLE_DATA / "labelled_finds.jsonl").read_text().splitlines()]


def ids(found):
    return [match.id for match in found.results]


@pytest.mark.parametrize("label", [label for label in LABELS if label["kind"] != "topical"], ids=lambda x: x["id"])
def test_labelled_requests(finder, label):
    found = finder.find(label["query"])
    assert label["allowed"] is None or set(ids(found)) <= set(label["allowed"])
    assert ids(found)[0] in label["relevant"] if label["relevant"] else not found.results
    assert Found.model_validate_json(found.model_dump_json()) == found


def test_a_reference_gives_differences_provenance_and_citations(finder):
    found = finder.find("like Cursor but cheaper")
    trae = next(match for match in found.results if match.id == "trae")
    assert (trae.difference.price, "code review" in trae.difference.unlisted) == (-10, True)
    assert {"reference", "neighbours"} <= trae.source_ranks.keys()
    assert all(f"{c.tool.name} [{c.number}]" in found.answer for c in found.citations) and len(found.citations) == 4


def test_filters_count_what_is_only_unknown(finder, inventory):
    (count,) = finder.find("editor on linux").filters
    listing = [tool for tool in inventory.tools if "linux" in tool.platforms]
    assert (count.left, count.removed) == (len(listing), len(inventory.tools) - len(listing))
    assert count.unknown == sum(not tool.platforms for tool in inventory.tools)


def test_nothing_fits_so_the_nearest_is_offered(finder):
    found = finder.find("AGPL code editor for Windows under $10")
    assert (found.outcome, found.results, found.offers[0].without) == ("blocked", (), ("AGPL licence",))
    assert "“AGPL licence” is in the way" in found.answer
    assert all(tool.budget_price < 10 and "windows" in tool.platforms for tool in found.offers[0].tools)
    assert found.offers[0].tools[0].id in ids(finder.find(found.query, drop=["AGPL licence"]))


def test_the_nearest_price_is_offered_first(finder):
    assert finder.find("code editor between $300 and $400").offers[0].tools[0].id == "antigravity"


def test_names_that_are_misspelt_or_unknown(finder):
    assert "Did you mean LangChain?" in finder.find("alternative to langchian").answer
    found = finder.find("alternative to Windserfing")
    assert (found.outcome, found.results) == ("unknown_tool", ())
    assert "Did you mean Windsurf?" in found.answer
    assert found.intent.unknown_names[0].replaced_in(found.query, "Windsurf") == "alternative to Windsurf"
    assert ids(finder.find("zed vs blorptron")) == ["zed"]


@pytest.mark.parametrize("request_", ["cheap hotel in Tokyo", "who won the world cup", "roast goose with plums", "?"])
def test_other_subjects_get_no_results(finder, request_):
    found = finder.find(request_)
    assert (found.outcome, found.results) == ("off_topic", ())


def test_a_missing_field_is_reported_in_the_answer(finder):
    found = finder.find("vector database with more than 10k stars")
    assert found.results and "no field “stars”" in found.answer


def test_a_comparison_keeps_the_order_and_still_obeys_constraints(finder):
    assert ids(finder.find("Weaviate vs Qdrant vs Milvus")) == ["weaviate", "qdrant", "milvus"]
    found = finder.find("cursor vs zed", require=["open source"])
    assert ids(found) == ["zed"] and "Cursor does not meet “open source”" in found.answer


def test_constraints_alone_list_tools_without_an_embedding(finder):
    found = finder.find("top 3 cheapest paid tools for linux")
    assert found.rounds[0].plan.strategy == "metadata only" and "embed" not in [span.name for span in found.trace]
    assert [match.tool.cost for match in found.results] == [20, 20, 20]


def test_chips_can_be_dropped_and_added(finder):
    found = finder.find(
        "free vector database for postgres", drop=["free", "postgres"], require=["under $60", "not chroma"]
    )
    assert [chip.label for chip in found.intent.chips] == [
        "under $60 a month",
        "not Chroma",
        "Database",
        "vector database",
    ]
    assert "postgres" not in found.intent.topic and "weaviate" in ids(found)
    assert found.intent.required == {"under $60 a month": "under $60", "not Chroma": "not chroma"}


def test_the_loop_loosens_a_preference_but_never_a_constraint(finder):
    found = finder.find("vector database under $10, ideally on windows")
    assert [round.change for round in found.rounds[:2]] == ["first search", "loosen preferences"]
    assert found.rounds[1].quality.score > found.rounds[0].quality.score
    assert "qdrant" in ids(found) and all(match.tool.budget_price < 10 for match in found.results)
    assert "Too few tools met “preferably on windows”" in found.answer


@pytest.mark.parametrize(
    ("options", "rounds", "why"),
    [
        ({"quality_threshold": 0.1}, 1, "accepted"),
        ({"quality_threshold": 1, "max_cycles": 1}, 1, "budget of 1 round"),
        ({"quality_threshold": 1, "time_budget_ms": 0}, 1, "budget of 0 ms"),
        ({"quality_threshold": 1}, 2, "nothing left to try"),
    ],
)
def test_budgets_stop_the_loop(finder, options, rounds, why):
    found = finder.find("like Cursor", **options)
    assert len(found.rounds) == rounds and why in found.rounds[-1].decision


def test_a_new_threshold_embeds_nothing(finder):
    finder.find("tracing for agents")
    assert "embed" not in [span.name for span in finder.find("tracing for agents", quality_threshold=1).trace]


def test_bad_options_are_refused(finder):
    with pytest.raises(InputError, match="reranker"):
        finder.find("editor", reranker="best")


def test_cues_for_the_router(finder):
    cues = finder.tools.cues("like Zed on linux")
    assert (cues.tools, cues.constraints, cues.comparison) == (("Zed",), ("on linux",), True)


PARTS = "like cursor|zed vs aider|editor|agent|free|paid|not|or|mit|no gpl|under $20|$5-50|cheaper|linux|ideally|cli|,"


@given(st.lists(st.sampled_from(PARTS.split("|")), max_size=6).map(" ".join) | st.text(max_size=30))
def test_hard_constraints_hold_and_the_answer_is_true(finder, request_):
    with suppress(InputError):
        found = finder.find(request_)
        assert all(verdict(c, m.tool) for c in found.intent.constraints if c.hard for m in found.results)
        assert all(claim.supported for claim in found.claims)


OWN = """Tool,Description,Price,Platform,Stars,Language,SSO
Plankton,Kanban boards for small teams,$8/mo,iOS; Mac,1200,Go,yes
Gantty,Timelines and Gantt charts for projects,$240/year,Android,15000,Rust,no
Ledgerly,Bookkeeping and invoices for freelancers,Free,,,,
Boardroom,Task boards and sprint planning for teams,30,Mac,900,Rust,yes
"""


@pytest.fixture
def own(engine, tmp_path):
    (tmp_path / "own.csv").write_text(OWN)
    engine.import_files(tmp_path / "own.csv")
    return engine


def test_a_catalogue_of_other_tools_with_its_own_fields(own):
    for request, expected in {
        "invoicing": ["ledgerly"],
        "like Boardroom but cheaper": ["plankton"],
        "more than 10k stars": ["gantty"],
        "boards on macOS, language: rust": ["boardroom"],
        "boards for iOS": ["plankton"],
        "boards with SSO under $10": ["plankton"],
    }.items():
        found = own.find(request)
        assert ids(found)[:1] == expected and not found.intent.unapplied, request
    assert ids(own.find("boards for iOS")) == ["plankton"]


def test_the_users_ontology_is_read_at_once(own):
    path = own.tools.start_ontology()
    assert not own.find("boards for my pixel").intent.constraints
    path.write_text(
        "platforms:\n  android: {says: [android, pixel]}\nfeatures:\n  planning: {says: [gantt, roadmap]}\n"
    )
    found = own.find("roadmap for my pixel")
    assert (ids(found), found.intent.features) == (["gantty"], ("planning",))
    path.write_text("features:\n  planning: {synonyms: [gantt]}\n")
    with pytest.raises(InputError, match=r"ontology\.yaml: features\.planning\.synonyms"):
        own.find("roadmap")


def test_a_missing_extra_is_named(make_engine, tools_home, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(InputError, match=r"planscope\[rerank\]"):
        make_engine(home=tools_home).find("editor", reranker="cross-encoder")


def test_the_command(planscope, tools_home, monkeypatch):
    monkeypatch.setenv("PLANSCOPE_HOME", str(tools_home))
    ran = planscope("find", "like Cursor", "--require", "open source", "--top-k", "2", "--json")
    assert sorted(match["id"] for match in json.loads(ran.out)["results"]) == ["visual-studio-code", "zed"]
    assert "Read as: like Cursor · on linux" in planscope("find", "like Cursor on linux").out


@pytest.mark.rerank
def test_the_real_cross_encoder_reorders_within_the_constraints(finder):
    request = "open source vector database written in Rust"
    plain, crossed = (finder.find(request, reranker=name, max_cycles=1) for name in ("features", "cross-encoder"))
    assert ids(crossed)[0] == "qdrant" and crossed.results[0].score > plain.results[0].score
    assert all(match.tool.open_source for match in crossed.results)
