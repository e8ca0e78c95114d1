import errno
import json
from unittest.mock import Mock

import pytest

from planscope import Engine, InputError

WORKFLOWS = [
    {
        "workflow_id": "mow",
        "title": "Mow [red]the[/red] lawn",
        "description": "Cut the grass",
        "token_cost": 5,
        "execution_tokens": 7,
    },
    {"workflow_id": "bread", "title": "Bake bread", "description": "Bake a loaf of bread", "download_cost": 0},
]


@pytest.fixture
def imported(planscope, tmp_path):
    (tmp_path / "chores.json").write_text(json.dumps(WORKFLOWS))
    assert planscope("import", tmp_path / "chores.json", "--collection", "chores").code == 0


def test_with_nothing_imported_the_sample_workflows_answer(planscope):
    ran = planscope("plan", "Forecast our sales", "--json")
    assert [node["workflow_id"] for node in json.loads(ran.out)["nodes"]] == ["sales_forecast"]
    assert "sample data" in ran.err
    assert [collection.name for collection in Engine().collections()] == ["workflows"]


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        (b"PLANSCOPE_MIN_MATCH=abc", "PLANSCOPE_MIN_MATCH: Input should be a valid number"),
        (b"\xef\xbb\xbfSCORE_THRESHOLD_GOOD=7", "SCORE_THRESHOLD_GOOD: Input should be less"),
        (b"# caf\xe9", "is not UTF-8"),
    ],
)
def test_a_bad_env_file_is_one_clear_line(planscope, tmp_path, monkeypatch, saved, said):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_bytes(saved)
    ran = planscope("doctor")
    assert ran.code == 1 and said in " ".join(ran.err.split())


@pytest.mark.usefixtures("imported")
class TestPlan:
    def test_a_batch_prints_one_object_a_line_and_no_plan_is_no_error(self, planscope, tmp_path):
        lines = [{"id": 1, "query": "mow the lawn, then bake bread"}, {"id": "b", "query": "renew my passport"}]
        (tmp_path / "batch.jsonl").write_text("\n".join(map(json.dumps, lines)))
        ran = planscope("plan", "--batch", tmp_path / "batch.jsonl", "--collection", "chores", "--json")
        both, nothing = map(json.loads, ran.out.splitlines())
        assert (ran.code, both["id"], nothing["id"], nothing["plan_type"]) == (0, 1, "b", "none")
        assert [(node["workflow_id"], node["depends_on"]) for node in both["nodes"]] == [("mow", []), ("bread", ["n1"])]
        assert (both["pricing"]["total_download_cost"], both["pricing"]["total_cost_tokens"]) == (5, None)
        assert both["trace"] and both["elapsed_ms"] > 0

    def test_the_terminal_shows_titles_as_text(self, planscope):
        out = planscope("plan", "mow the lawn", "-c", "chores").out
        assert "Mow [red]the[/red] lawn scores" in out
        assert "price in tokens 12 (download 5, execution 7)" in out

    def test_a_flag_wins_over_the_environment_and_that_over_the_env_file(self, planscope, tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        (tmp_path / ".env").write_text("SCORE_THRESHOLD_GOOD=0.1\nSCORE_IMPROVEMENT_EPSILON=0.1\nMAX_RECURSION_DEPTH=1")
        monkeypatch.setenv("SCORE_THRESHOLD_GOOD", "0.2")
        monkeypatch.setenv("SCORE_IMPROVEMENT_EPSILON", "0.2")
        options = json.loads(planscope("plan", "mow", "-c", "chores", "--tau", "0.3", "--json").out)["options"]
        assert (options["tau"], options["epsilon"], options["max_depth"]) == (0.3, 0.2, 1)

    @pytest.mark.parametrize(
        ("arguments", "said"),
        [
            (["mow", "-c", "garden"], "The collections are: chores"),
            (["mow", "-c", "chores", "--tau", "7"], "tau: Input should be less than or equal to 1"),
            (["mow", "-c", "chores", "--reasoner", "claude"], "Set ANTHROPIC_API_KEY"),
            ([" ", "-c", "chores"], "empty"),
            (["x" * 5000, "-c", "chores"], "the limit is 4,000"),
            (["-c", "chores"], "Give a request"),
        ],
    )
    def test_bad_input_is_one_clear_line(self, planscope, arguments, said):
        ran = planscope("plan", *arguments)
        assert (ran.code, ran.out) == (1, "")
        assert said in ran.err

    def test_samples_are_not_mixed_in_once_there_are_workflows(self, planscope):
        assert "The collections are: chores." in planscope("plan", "mow").err

    def test_a_full_disk_behind_standard_output_is_one_clear_line(self, planscope, monkeypatch):
        with monkeypatch.context() as patched:
            patched.setattr(
                "sys.stdout", Mock(**{"flush.side_effect": OSError(errno.ENOSPC, "No space left on device")})
            )
            ran = planscope("export", "chores")
        assert ran.code == 1 and "No space left on device" in ran.err

    def test_the_library_does_the_same(self):
        assert Engine().plan("cut the grass", "chores", tau=0.5).nodes[0].workflow_id == "mow"
        with pytest.raises(InputError, match="Unknown option 'taus'"):
            Engine().plan("cut the grass", "chores", taus=0.5)
