"""History, feedback and scoring for the other two pipelines, on the sample data."""

import json

import pytest

from core.evaluation.labels import expected
from core.evaluation.scoring import outcome
from tests.app_runner import button, html_of, opened

CASES = {
    "find": ("tools", "like Cursor but cheaper", "open source alternative to Cursor", "ndcg10"),
    "ask": ("graph", "how many curves does 15/9-13 have?", "which curves does 15/9-13 have?", "accuracy"),
}


@pytest.fixture(scope="module")
def samples(make_engine, tmp_path_factory):
    engine = make_engine(home=tmp_path_factory.mktemp("samples"))
    engine.catalogue.ensure_samples(lambda *progress: None)
    return engine


@pytest.mark.parametrize("collection", ["workflows", "tools", "graph"])
def test_each_sample_collection_has_labels_that_fit_it(samples, collection):
    labels = samples.lab.sample_labels(collection)
    assert 0 < labels.refusals < len(labels.labels)


@pytest.mark.parametrize("pipeline", CASES)
def test_a_run_is_reopened_compared_marked_right_and_scored(samples, pipeline):
    collection, query, other, metric = CASES[pipeline]
    history, lab = samples.history, samples.lab
    result, second = (getattr(samples, pipeline)(text) for text in (query, other))
    id = history.runs.add(result)
    assert history.runs.open(id) == result.model_copy(update={"run_id": id})
    assert {"Request", "Outcome" if pipeline == "ask" else "Tools"} <= {
        fact.section for fact in history.compare(result, second) if fact.changed
    }
    history.feedback.confirm(id, result)
    assert lab.study(lab.feedback_labels(collection), collection).evaluate({}).metrics[metric] == pytest.approx(1)
    example = json.loads(history.training_examples(collection))
    assert [c["id"] for c in example["candidates"] if c["signals"]] == example.get("relevant", [])
    history.feedback.withdraw(id)


@pytest.mark.parametrize("pipeline", CASES)
def test_a_correction_saved_as_offered_keeps_the_outcome_and_its_type(samples, pipeline):
    for query in CASES[pipeline][1:3]:
        result = getattr(samples, pipeline)(query)
        id = samples.history.runs.add(result)
        with opened("history", samples, run=str(id)) as app:
            button(app, "Correct it").click().run()
            button(app, "Save the correction").click().run()
            assert "Corrected" in html_of(app)
        assert expected(samples.history.feedback.of(id).label) == outcome(result)
        samples.history.feedback.withdraw(id)


@pytest.mark.parametrize(("collection", "figure"), [("tools", "Recall@10"), ("graph", "Accuracy")])
def test_the_tuning_page_scores_them_but_has_nothing_to_tune(samples, collection, figure):
    with opened("tuning", samples, collection=collection) as app:
        assert figure in html_of(app)
        assert (len(app.slider), len(app.exception), len(app.error)) == (0, 0, 0)
