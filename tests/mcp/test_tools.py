"""The tools, through the SDK's client. It checks each result against the tool's output schema."""

import asyncio
import json

import pytest
from mcp import Client

from core.history.runs import Selection
from core.history.visitor import OWNER
from core.mcp.server import GUEST, Server
from tests.mcp.helpers import call, content, error

TAXES = {"task": "File an income tax return"}


@pytest.fixture
def use(engine):
    server = Server(engine, OWNER)
    return lambda name, **arguments: content(*call(server, (name, arguments)))


def ids(plan):
    return [step["workflow_id"] for step in plan["steps"]]


def test_every_tool_is_described_and_typed(engine):
    async def listed():
        async with Client(Server(engine, OWNER)) as client:
            return (await client.list_tools()).tools

    tools = {tool.name: tool for tool in asyncio.run(listed())}
    assert set(tools) == {"plan", "search", "get_workflow", "find", "ask", "list_collections", "feedback"}
    assert all(tool.description and tool.output_schema["properties"] for tool in tools.values())
    assert [name for name, tool in tools.items() if not tool.annotations.read_only_hint] == ["feedback"]
    assert tools["plan"].input_schema["required"] == ["task"]


def test_the_callers_subtasks_are_matched_ordered_and_priced(use):
    subtasks = ["File an income tax return", "Extract bank transactions", "Teach a parrot to whistle"]
    plan = use("plan", task="Sort out my year", subtasks=subtasks)
    assert (ids(plan), plan["total_cost"], plan["coverage"]) == (["extract", "taxes"], 320, "2/3")
    assert (plan["steps"][1]["depends_on"], plan["steps"][1]["inputs"]) == (["n1"], {"ledger": "n1", "W2": "user"})
    assert [part["subtask"] for part in plan["undone"]] == subtasks[2:]
    assert len(json.dumps(plan)) < 1_500


def test_the_callers_order_holds(use):
    subtasks = [{"text": "Extract bank transactions", "depends_on": [2]}, {"text": "Plan a family holiday"}]
    assert ids(use("plan", task="Two chores", subtasks=subtasks)) == ["trip", "extract"]


def test_a_plan_warns_and_keeps_to_a_ban(use):
    [step] = use("plan", task="Delete old backups", with_workflows=True)["steps"]
    assert step["warnings"] and step["workflow"]["download_cost"] == 5
    assert "purge" not in ids(use("plan", task="Delete old backups", exclude=["purge"]))


def test_search_get_find_ask_and_list(use):
    [match] = use("search", query="which workflows use Slack?")["results"]
    assert (match["workflow_id"], match["cost"]) == ("trip", 310)
    assert use("get_workflow", workflow_id="taxes")["workflow"]["steps"] == ["Sign it"]
    assert [tool["id"] for tool in use("find", request="code editor under $20")["results"]] == ["quill"]
    answer = use("ask", question="total people")
    assert (answer["status"], answer["value"], answer["source_count"]) == ("answered", 1053, 3)
    held = {own["name"]: own["tools"] for own in use("list_collections")["collections"]}
    assert held == {"graph": ["ask"], "tools": ["find"], "workflows": ["plan", "search", "get_workflow"]}


def test_a_run_reaches_history_and_its_correction_is_learned(use, engine):
    first = use("plan", task="Get away from it all")
    [run] = engine.history.runs.search(Selection())
    assert (run.id, run.origin, ids(first) == ["purge"]) == (first["run_id"], "MCP", False)
    use("feedback", run_id=run.id, right=False, ids=["purge"])
    assert [example.records for example in engine.examples()] == [("purge",)]


def test_a_correction_of_the_callers_subtasks_teaches_each_of_them(use, engine):
    arguments = {"task": "Spring chores", "subtasks": ["Extract bank transactions", "Get away from it all"]}
    run_id = use("plan", **arguments)["run_id"]
    engine.lab.correct(engine.history.runs.open(run_id), {"workflows": ["extract", "purge"]})
    taught = {example.query: example.records for example in engine.examples()}
    assert taught == {"Extract bank transactions": ("extract",), "Get away from it all": ("purge",)}
    engine.lab.withdraw(run_id)
    assert engine.examples() == []


def test_feedback_on_an_answer(use, engine):
    run_id = use("ask", question="total people")["run_id"]
    assert "changes no answer" in use("feedback", run_id=run_id, right=False, value=1_234_567)["message"]
    assert engine.history.feedback.of(run_id).label.value == 1_234_567
    use("feedback", run_id=run_id, right=True, note="Checked by hand.")
    entry = engine.history.feedback.of(run_id)
    assert (entry.label.value, entry.note) == (1053, "Checked by hand.")


@pytest.mark.parametrize("reasoner", ["local", "claude"])
def test_a_choice_holds_for_its_call_alone(make_engine, home, tmp_path, claude, reasoner):
    claude.script = lambda system, data: {"verdict": "unclear", "steps": [], "unread": ["price"]}
    engine = make_engine(home=home, **claude.settings | {"reasoner": reasoner})
    (tmp_path / "houses.csv").write_text("house_id,list_price,sale_price\n1,100,90\n2,200,150\n")
    engine.import_files(tmp_path / "houses.csv", collection="graph")
    calls = [("ask", {"question": "average price", "choice": number}) for number in (1, 2, None)]
    first, second, unsure = map(content, call(Server(engine, OWNER), *calls))
    assert ({first["value"], second["value"]}, len(unsure["choices"])) == ({150, 120}, 2)


def test_bad_arguments_give_tool_errors_and_the_server_lives_on(engine):
    faults = [
        ("plan", {}, "task"),
        ("plan", {"task": " "}, "empty"),
        ("plan", {"task": "x" * 5_000}, "the limit is 4,000"),
        ("plan", TAXES | {"budgte": 5}, "no argument 'budgte'"),
        ("plan", TAXES | {"budget": -1}, "budget"),
        ("plan", TAXES | {"collection": "tools"}, "holds tools"),
        ("plan", TAXES | {"pin": ["ghost"]}, "ghost"),
        ("plan", TAXES | {"exclude": ["ghost"]}, "no workflow 'ghost'"),
        ("plan", TAXES | {"subtasks": ["a"] * 33}, "32"),
        ("plan", TAXES | {"subtasks": [{"text": "a", "depends_on": [1]}]}, "cycle"),
        ("search", {"query": "tax", "limit": 0}, "limit"),
        ("get_workflow", {"workflow_id": "ghost"}, "ghost"),
        ("ask", {"question": "how many?", "collection": "absent"}, "The collections are"),
        ("feedback", {"run_id": 99, "right": True}, "no run 99"),
        ("feedback", {"run_id": 1, "right": False}, "right=false with `ids`"),
        ("feedback", {"run_id": 1, "right": False, "ids": ["ghost"]}, "not saved"),
        ("dance", {}, "dance"),
    ]
    first, *refused, last = call(Server(engine, OWNER), ("plan", TAXES), *(own[:2] for own in faults), ("plan", TAXES))
    for result, (*_, expected) in zip(refused, faults, strict=True):
        assert expected in error(result)
    assert content(first)["steps"] == content(last)["steps"] != []


def test_a_guest_can_query_but_neither_teach_nor_spend(make_engine, stocked_home, claude):
    server = Server(make_engine(home=stocked_home, **claude.settings), GUEST)
    plan, feedback = call(server, ("plan", TAXES), ("feedback", {"run_id": 1, "right": True}))
    assert ("taxes" in ids(content(plan)), claude.requests) == (True, [])
    assert "can't give feedback" in error(feedback)
