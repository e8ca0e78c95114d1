import tomllib
from unittest.mock import patch

import pytest

from core.paths import APP
from core.services.catalogue import Catalogue


@pytest.fixture
def flags(planscope):
    """What `planscope ARGUMENTS` starts Streamlit with. No server is started."""

    def start(*arguments):
        with patch("streamlit.web.cli.main") as streamlit, patch.object(Catalogue, "ensure_samples") as samples:
            assert planscope(*arguments).code == 0
        samples.assert_called_once()
        verb, script, *flags = streamlit.call_args.args[0]
        assert (verb, script) == ("run", str(APP))
        return flags

    return start


def test_with_no_arguments_the_config_file_alone_decides(flags):
    assert flags() == []
    config = tomllib.loads((APP.parent / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False
    assert config["client"]["showErrorDetails"] == "none"


def test_loopback_keeps_to_local_host_names(flags):
    assert flags("serve", "--host", "localhost", "--port", 9000) == ["--server.address=localhost", "--server.port=9000"]


def test_a_shared_dashboard_takes_any_host_name_unless_the_operator_lists_them(flags, monkeypatch):
    assert "--server.allowedHosts=*" in flags("serve", "--host", "0.0.0.0")
    monkeypatch.setenv("PLANSCOPE_SHARED", "1")
    assert flags("serve") == ["--server.allowedHosts=*"]
    monkeypatch.setenv("STREAMLIT_SERVER_ALLOWED_HOSTS", "planscope.example")
    assert flags("serve") == []
