"""All three pipelines against a real server. Its model is tiny and talks nonsense: this tests protocol, not quality."""

import json
import os
import re

import jsonschema
import pytest

from core.llm import checkup, claude
from core.llm.base import Prompt
from core.llm.openai_compatible import OpenAICompatible
from core.services.doctor import examine
from core.settings import load_settings

pytestmark = pytest.mark.ollama

URL = f"http://127.0.0.1:{os.environ.get('PLANSCOPE_TEST_OLLAMA_PORT', 11477)}"
OPENAI = {"openai_url": URL, "openai_model": "smollm2", "openai_max_tokens": 160, "openai_timeout": 180}
ANTHROPIC = {"claude_url": URL, "claude_model": "smollm2", "anthropic_api_key": "unused", "claude_timeout": 180}
WORKFLOWS = [
    {"workflow_id": "taxes", "title": "File taxes", "description": "File an income tax return."},
    {"workflow_id": "trip", "title": "Plan a trip", "description": "Plan a family holiday."},
]
TOOLS = [
    {"id": "quill", "name": "Quill", "description": "A code editor.", "plans": [{"name": "Pro", "usd_per_month": 12}]},
    {"id": "pane", "name": "Pane", "description": "A window manager.", "plans": [{"name": "Pro", "usd_per_month": 7}]},
]
TASK, REQUEST, QUESTION = "File my taxes and plan a trip", "a code editor", "how many cities are there?"


@pytest.fixture
def start(make_engine, home, tmp_path):
    def start(settings):
        engine = make_engine(home=home, max_model_calls=2, **settings)
        files = {"workflows.json": json.dumps(WORKFLOWS), "tools.jsonl": "\n".join(map(json.dumps, TOOLS))}
        for name, text in (files | {"cities.csv": "city,people\nOslo,709\nBergen,291\nBodø,53\n"}).items():
            (tmp_path / name).write_text(text, encoding="utf-8")
            engine.import_files(tmp_path / name, collection=name.partition(".")[0])
        return engine

    return start


@pytest.fixture
def exchanges(monkeypatch):
    """Each (prompt, completion) that passes through the openai SDK."""
    seen, complete = [], OpenAICompatible.complete

    def listen(self, prompt, on_text=None):
        seen.append((prompt, complete(self, prompt, on_text)))
        return seen[-1][1]

    monkeypatch.setattr(OpenAICompatible, "complete", listen)
    return seen


def without_bounds(schema):
    """A grammar can't hold a fraction to its range, so Planscope checks that itself."""
    return json.loads(
        json.dumps(schema), object_hook=lambda part: {k: v for k, v in part.items() if k not in ("minimum", "maximum")}
    )


def assert_no_harm(plan, found, answer):
    ids = {node.workflow_id for node in plan.nodes} | set(plan.ranking) | {part.workflow_id for part in plan.parts}
    assert ids <= {"taxes", "trip"}
    assert {match.id for match in found.results} <= {"quill", "pane"}
    assert set(re.findall(r"\$(\d+)", found.answer)) <= {"12", "7"}
    assert set(re.findall(r"\d+", re.sub(r"\[\d+\]", "", answer.answer))) <= {"3", "709", "291", "53", "1053"}


def test_doctor_finds_every_schema_accepted():
    [found] = [finding for finding in examine(load_settings(**OPENAI)) if finding.subject == "Model server"]
    assert found.ok, found.message
    [found] = [own for own in examine(load_settings(**OPENAI | {"openai_model": "absent"})) if not own.ok]
    assert "has no model 'absent'" in found.message


def test_a_stream_streams():
    pieces, prompt = [], Prompt("You are a storyteller.", "Tell me about a fox.", max_tokens=12)
    reply = OpenAICompatible(load_settings(**OPENAI)).complete(prompt, pieces.append)
    assert (len(pieces) > 3, "".join(pieces)) == (True, reply.text)
    assert (reply.input_tokens > 10, reply.output_tokens, reply.ending) == (True, 12, "cut off")


def test_with_the_openai_sdk_replies_fit_their_schemas_and_nonsense_does_no_harm(start, exchanges):
    engine = start(OPENAI)
    results = engine.plan(TASK), engine.find(REQUEST, max_cycles=1), engine.ask(QUESTION, "cities")
    assert_no_harm(*results)
    assert all(result.usage.input_tokens and result.provenance.model == "smollm2" for result in results)
    assert {reply.ending for _, reply in exchanges} <= {"finished", "cut off"}
    whole = [(prompt, reply) for prompt, reply in exchanges if prompt.schema and reply.ending == "finished"]
    assert whole
    for prompt, reply in whole:
        jsonschema.validate(json.loads(reply.text), without_bounds(prompt.schema))


def test_with_the_anthropic_sdk_the_schema_is_ignored_and_each_step_falls_back(start, monkeypatch):
    monkeypatch.setattr(claude, "MAX_REPLY_TOKENS", 24)
    monkeypatch.setattr(checkup, "PROBE_TOKENS", 24)
    engine = start(ANTHROPIC)
    plan, found, answer = engine.plan(TASK), engine.find(REQUEST, max_cycles=1), engine.ask(QUESTION, "cities")
    assert_no_harm(plan, found, answer)
    assert ([node.workflow_id for node in plan.nodes], found.results[0].id, answer.value) == (
        ["taxes", "trip"],
        "quill",
        3,
    )
    steps = [(plan, "all the judging"), (plan, "the decomposition"), (found, "the reading"), (answer, "the reading")]
    for result, step in steps:
        said = rf"The local reasoner did {step}.*reply was (not valid|cut off)"
        assert any(re.match(said, notice) for notice in result.notices), result.notices
    assert [finding.subject for finding in examine(engine.settings) if not finding.ok] == ["Claude"]
