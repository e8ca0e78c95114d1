from core.evaluation.labels import PlanLabel
from core.evaluation.savings import Saving, savings
from tests.fakes import WordEmbedder
from tests.plan.scripted import Table, parts, stock, workflow


def test_the_share_of_calls_saved_is_worked_out_by_hand(make_engine, home):
    engine = stock(make_engine(WordEmbedder(), home=home), workflow("a"), workflow("b"))
    scores = {("sure", "a"): 0.96, ("wrong", "b"): 0.92, ("x", "a"): 0.9, ("y", "b"): 0.7}
    table = Table(scores, {"both": parts("x", "y")})
    wanted = {"sure": ["a"], "wrong": ["a"], "both": ["a", "b"], "nothing": []}
    runs = [(PlanLabel(id=q, query=q, workflows=ids), table.plan(engine, q, max_depth=0)) for q, ids in wanted.items()]
    by_confidence = {saving.confidence: saving for saving in savings(runs, 0.7)}
    # A direct hit takes one call, the composite three, and the refusal two.
    assert by_confidence[0.95] == Saving(0.95, 4, 1, 1, 1 / 7)
    assert by_confidence[0.8] == Saving(0.8, 4, 2, 1, 2 / 7)
    assert by_confidence[0.7] == Saving(0.7, 4, 3, 2, 5 / 7)
