import shutil
from types import SimpleNamespace

import pytest

from core.services import doctor
from core.services.doctor import examine
from core.settings import load_settings
from core.store.embedded.store import EmbeddedStore
from tests.claude_server import Scripted
from tests.loopback import Loopback, Reply, closed_port
from tests.store.helpers import doc, put

KEY = "sk-secret-0123"


@pytest.fixture
def service(monkeypatch):
    """An embedding server that the settings name, so that no test but the first loads the local model."""
    with Loopback(lambda _: Reply({"data": [{"index": 0, "embedding": [1, 2, 3]}]})) as server:
        monkeypatch.setenv("PLANSCOPE_EMBEDDING_PROVIDER", "openai")
        monkeypatch.setenv("PLANSCOPE_EMBEDDING_URL", server.url)
        yield server


def faults(**settings):
    return {finding.subject: finding.message for finding in examine(load_settings(**settings)) if not finding.ok}


def test_a_new_installation_is_well(planscope):
    ran = planscope("doctor")
    assert ran.code == 0
    for said in ("no collections yet", "all-MiniLM-L6-v2 gives 384 dimensions", "local reasoner", "All is well"):
        assert said in ran.out


def test_every_damaged_file_is_named_and_left_alone(planscope, service, home):
    home.mkdir()
    files = [home / name for name in ("store.db", "history.db", "imports.db", "cache.db")]
    for file in files:
        file.write_bytes(b"damaged" * 100)
    ran = planscope("doctor")
    assert (ran.code, ran.out.count("FAULT"), ran.out.count("safe to delete")) == (1, 4, 1)
    assert all(f"{file} is damaged" in ran.out and file.read_bytes() == b"damaged" * 100 for file in files)


def test_a_home_that_is_full_or_no_folder(service, tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    assert "Set PLANSCOPE_HOME" in faults(home=tmp_path / "file")["Home folder"]
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5 * 2**20))
    assert "only 5 MB free" in faults()["Home folder"]


def test_a_collection_of_another_model(service, home):
    put(EmbeddedStore(home), doc("a"))
    assert "'c' was embedded with test/words" in faults()["Embedding model"]


def test_the_embedding_service_itself_is_asked_each_time(service):
    assert faults() == {}
    service.answer = lambda _: Reply({}, 401)
    assert "Check PLANSCOPE_EMBEDDING_API_KEY" in faults()["Embedding model"]


@pytest.mark.parametrize(("subject", "settings"), [("Claude", "settings"), ("Model server", "openai_settings")])
@pytest.mark.parametrize(
    ("replies", "advice"),
    [
        ([{"ready": True}], None),
        ([Scripted(status=401)], "_API_KEY"),
        ([Scripted(status=404)], "_MODEL"),
        ([Scripted(status=529)], "529"),
        ([Scripted("Your credit balance is too low.", 400)], "Your credit balance is too low."),
        ([{"ready": True}, Scripted("The grammar is too large.", 400)], "the schema for judging"),
        (["Yes, I am ready!"], "ignores JSON schemas"),
    ],
)
def test_a_model_gets_real_calls(service, claude, subject, settings, replies, advice):
    claude.script = lambda system, data: replies[min(len(claude.requests), len(replies)) - 1]
    found = faults(**getattr(claude, settings))
    assert advice in found[subject] if advice else found == {}
    assert KEY not in str(found)


def test_a_part_that_is_chosen_but_missing(service, monkeypatch):
    assert "Set ANTHROPIC_API_KEY" in faults(reasoner="claude")["Claude"]
    monkeypatch.setattr(doctor, "find_spec", lambda _: None)
    assert "planscope[rerank]" in faults(reranker="cross-encoder")["Reranker"]


def test_a_cluster_that_is_down_is_one_fault(service):
    with closed_port() as url:
        [(subject, message)] = faults(elasticsearch_url=url).items()
    assert (subject, "can't be reached" in message) == ("Store", True)


@pytest.mark.server
def test_a_cluster_that_is_well(service, server):
    [found] = [finding for finding in examine(load_settings(**server.relayed)) if finding.subject == "Store"]
    assert found.ok
    assert found.message.endswith(f"at {server.relay.url} holds no collections yet")
