"""What differs between the providers, and which one a request gets."""

import pytest

from core.errors import InputError, ModelError
from core.llm import providers
from core.llm.base import Prompt
from core.llm.claude import Claude
from core.llm.openai_compatible import OpenAICompatible
from core.settings import load_settings
from tests.claude_server import KEY, Scripted

PROMPT = Prompt("Answer.", "{}", {"type": "object", "properties": {}})
SERVER = {"openai_url": "http://127.0.0.1:1", "openai_model": "llama"}


def refusing(claude, *parameters):
    def script(system, data):
        request = claude.requests[-1]
        named = [name for name in parameters if name in request or name in request.get("output_config", ())]
        return Scripted(f"This model does not support the {named[0]} parameter.", 400) if named else "Fine."

    return script


def test_claude_is_asked_for_low_effort_with_room_to_think(claude):
    claude.script = refusing(claude)
    Claude(load_settings(**claude.settings)).complete(PROMPT)
    [request] = claude.requests
    assert (request["stream"], request["max_tokens"], request["output_config"]["effort"]) == (True, 16_000, "low")
    assert request["output_config"]["format"]["type"] == "json_schema"
    assert not {"temperature", "tool_choice", "thinking"} & set(request)


def test_a_claude_model_that_takes_no_effort_is_sent_it_once(claude):
    claude.script, model = refusing(claude, "effort"), Claude(load_settings(**claude.settings))
    assert [model.complete(PROMPT).text for _ in range(2)] == ["Fine."] * 2
    assert len(claude.requests) == 3


def test_parameters_that_a_server_refuses_are_sent_once(claude):
    claude.script = refusing(claude, "max_tokens", "temperature")
    model = OpenAICompatible(load_settings(**claude.openai_settings))
    assert [model.complete(PROMPT).text for _ in range(2)] == ["Fine."] * 2
    assert (len(claude.requests), claude.requests[-1]["max_completion_tokens"]) == (4, 4096)
    assert claude.requests[-1]["response_format"]["json_schema"]["strict"]


def test_thinking_left_in_the_text_is_dropped(claude):
    claude.script = lambda system, data: "<think>Hm,\n{no}</think>{}"
    assert OpenAICompatible(load_settings(**claude.openai_settings)).complete(PROMPT).text == "{}"


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/ ", "/v1/chat/completions"])
def test_an_address_as_people_paste_it(claude, path):
    claude.script = refusing(claude)
    settings = load_settings(**claude.openai_settings | {"openai_url": claude.server.url + path})
    OpenAICompatible(settings).complete(PROMPT)
    assert claude.server.requests[0].path == "/v1/chat/completions"


def test_openais_own_key_never_goes_to_another_server(claude, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(ModelError, match="refused the key"):
        OpenAICompatible(load_settings(**claude.openai_settings | {"openai_api_key": None})).complete(PROMPT)
    assert KEY not in str(claude.server.requests[0].headers)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({}, "needs a model"),
        ({"openai_model": "llama"}, "Set PLANSCOPE_OPENAI_URL"),
        *((SERVER | {"openai_url": url}, "not an address") for url in ("localhost:11434", "http://", "http://a:b")),
    ],
)
def test_a_server_that_is_half_set_up(settings, advice):
    with pytest.raises(InputError, match=advice):
        OpenAICompatible(load_settings(**settings))


@pytest.mark.parametrize(
    ("settings", "reasoner", "expected"),
    [
        ({}, None, None),
        (SERVER, None, "openai"),
        (SERVER, "local", None),
        (SERVER | {"anthropic_api_key": KEY}, None, "claude"),
        (SERVER | {"anthropic_api_key": KEY}, "OpenAI", "openai"),
        (SERVER | {"anthropic_api_key": KEY, "reasoner": "openai"}, "hybrid", "openai"),
    ],
)
def test_which_provider_a_request_gets(settings, reasoner, expected):
    assert providers.chosen(load_settings(**settings), reasoner) == expected


def test_a_reasoner_that_lacks_its_model():
    with pytest.raises(InputError, match="needs a model"):
        providers.chosen(load_settings(), "hybrid")
    with pytest.raises(InputError, match="needs a key"):
        Claude(load_settings())


def test_the_cap_keeps_its_older_name():
    assert load_settings(claude_max_calls=3).call_cap == 3
    assert load_settings(claude_max_calls=3, max_model_calls=0).call_cap == 0
