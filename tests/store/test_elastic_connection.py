"""Credentials, TLS, and clusters that are down, slow or refusing. A scripted server is enough for these."""

import base64
import ssl
import traceback
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from core.errors import InputError, StoreError
from core.settings import load_settings
from core.store.elastic.store import ElasticStore
from tests.loopback import Loopback, Reply, Tunnel, closed_port
from tests.store.transport import PRODUCT

PEM = serialization.Encoding.PEM
SECRET = "s3cret-value"
NO_COLLECTION = Reply({"found": False}, 404, PRODUCT)
WHOLE = {"timed_out": False, "_shards": {"total": 2, "successful": 2, "failed": 0}, "hits": {"hits": []}}


def connect(url, **settings):
    named = {f"elasticsearch_{name}": value for name, value in settings.items()}
    return ElasticStore(load_settings(elasticsearch_url=url, **named))


def refusal(status, type):
    return Reply({"error": {"root_cause": [{"type": type, "reason": "the reason"}], "type": type}}, status, PRODUCT)


def encoded(text):
    return base64.b64encode(text.encode()).decode()


@pytest.mark.parametrize(
    ("userinfo", "settings", "header"),
    [
        ("", {}, None),
        ("", {"api_key": f" {SECRET}\n"}, f"ApiKey {SECRET}"),
        ("", {"api_key": f"id:{SECRET}"}, f"ApiKey {encoded(f'id:{SECRET}')}"),
        ("", {"user": "reader", "password": "pä:ss"}, f"Basic {encoded('reader:pä:ss')}"),
        ("", {"password": SECRET}, f"Basic {encoded(f'elastic:{SECRET}')}"),
        ("reader:p%40ss@", {}, f"Basic {encoded('reader:p@ss')}"),
        ("reader:pass@", {"api_key": SECRET, "password": "other"}, f"ApiKey {SECRET}"),
    ],
)
def test_credentials(userinfo, settings, header):
    with Loopback(lambda _: NO_COLLECTION) as server:
        assert connect(server.url.replace("//", f"//{userinfo}"), **settings).open("c") is None
        assert [request.headers["authorization"] for request in server.requests] == [header]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (refusal(401, "security_exception"), "refused the credentials. Check ELASTICSEARCH_API_KEY"),
        (refusal(403, "security_exception"), r"privileges on planscope-\*"),
        (refusal(429, "cluster_block_exception"), "its disk is full"),
        (refusal(503, "no_shard_available_action_exception"), "a disk above its watermark"),
        (refusal(429, "circuit_breaking_exception"), r"overloaded or not ready \(429\)"),
        (refusal(400, "parsing_exception"), r"refused the request \(400\).*the reason"),
        (Reply(b"<h1>Bad gateway</h1>", 502, {"content-type": "text/html"}), r"not ready \(502\)"),
        (Reply(b"<h1>Kibana</h1>", 200, {"content-type": "text/html"}), "is not Elasticsearch"),
        (Reply(b"<h1>Not found</h1>", 404, {"content-type": "text/html"}), "is not Elasticsearch"),
        (Reply({"error": "Not Found"}, 404), "is not Elasticsearch"),
        (Reply(b"{cut", 200, PRODUCT), "a reply that can't be read"),
        (Reply(delay=60), "did not answer in time"),
        (None, "can't be reached"),
    ],
)
def test_a_fault_is_named_and_no_secret_is(reply, message):
    with Loopback(lambda _: reply) as server:
        timeout = 0.1 if reply and reply.delay else 30
        store = connect(server.url.replace("//", f"//reader:{SECRET}@"), api_key=SECRET, timeout=timeout)
        for read in (store.collections, lambda: store.open("c")):
            with pytest.raises(StoreError, match=message) as error:
                read()
            assert server.url in str(error.value)
            assert SECRET not in "".join(traceback.format_exception(error.value))
        assert len(server.requests) <= 6


def test_a_cluster_that_is_down_ends_a_command_with_a_message(planscope, monkeypatch):
    with closed_port() as url:
        monkeypatch.setenv("ELASTICSEARCH_URL", url)
        ran = planscope("plan", "file my taxes")
    assert (ran.code, ran.out) == (1, "")
    assert ran.err.startswith(f"Error: Elasticsearch at {url} can't be reached.")


def test_a_passing_fault_is_tried_again():
    replies = iter([None, refusal(503, "unavailable"), Reply(WHOLE, 200, PRODUCT)])
    with Loopback(lambda _: next(replies)) as server:
        assert connect(server.url).collections() == []


@pytest.mark.parametrize("url", ["no address", "://", f"reader:{SECRET}@", "http://"])
def test_what_is_not_an_address_is_refused_without_being_quoted(url):
    with pytest.raises(InputError, match="ELASTICSEARCH_URL is not an address") as error:
        connect(url).collections()
    assert SECRET not in str(error.value)


def test_a_key_with_a_line_break_is_refused():
    with closed_port() as url, pytest.raises(InputError, match="Copy it again"):
        connect(url, api_key="first\nsecond").collections()


def tls_of(folder):
    """A server's context, and its CA's file. Like the CAs that Elasticsearch 8 made, this one has no key usage."""
    key, now, day = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC), timedelta(days=1)
    ca_name, own_name = (x509.Name.from_rfc4514_string(name) for name in ("CN=ca", "CN=node"))
    identifiers = (
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(key.public_key()),
    )

    def certificate(name, extension, critical):
        builder = x509.CertificateBuilder(ca_name, name, key.public_key(), 1 + critical, now - day, now + day)
        for identifier in identifiers:
            builder = builder.add_extension(identifier, critical=False)
        return builder.add_extension(extension, critical).sign(key, hashes.SHA256()).public_bytes(PEM)

    name = x509.IPAddress(ip_address("127.0.0.1"))
    secret = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "ca.crt").write_bytes(certificate(ca_name, x509.BasicConstraints(ca=True, path_length=None), True))
    (folder / "node.pem").write_bytes(secret + certificate(own_name, x509.SubjectAlternativeName([name]), False))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "node.pem")
    return tls, folder / "ca.crt"


@pytest.fixture(autouse=True)
def strictness(monkeypatch):
    """No proxy, and the certificate checks of Python 3.12. Set `flags` for those of 3.13."""
    for name in ("HTTPS_PROXY", "NO_PROXY", "https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
    make, chosen = ssl.create_default_context, SimpleNamespace(flags=ssl.VERIFY_DEFAULT)

    def context(*arguments, **more):
        made = make(*arguments, **more)
        made.verify_flags = chosen.flags
        return made

    monkeypatch.setattr(ssl, "create_default_context", context)
    return chosen


def test_a_self_signed_cluster_needs_its_ca_file(tmp_path):
    tls, ca_file = tls_of(tmp_path)
    (text := tmp_path / "text").write_text("no certificate")
    with Loopback(lambda _: NO_COLLECTION, tls) as server:
        with pytest.raises(StoreError, match="set PLANSCOPE_ELASTICSEARCH_CA_FILE"):
            connect(server.url).open("c")
        for wrong in (text, tmp_path / "missing"):
            with pytest.raises(InputError, match="is not a PEM certificate file"):
                connect(server.url, ca_file=wrong).open("c")
        assert server.requests == []
        assert connect(server.url, ca_file=ca_file).open("c") is None


def test_an_old_ca_that_strict_checks_refuse_is_named_as_the_cause(tmp_path, strictness):
    (tls, ca_file), strictness.flags = tls_of(tmp_path), ssl.VERIFY_X509_STRICT
    with Loopback(lambda _: NO_COLLECTION, tls) as server, pytest.raises(StoreError, match=r"Python 3\.13.*key usage"):
        connect(server.url, ca_file=ca_file).open("c")


def test_https_proxy_is_honoured_with_its_password_and_the_clusters_ca(tmp_path, monkeypatch):
    tls, ca_file = tls_of(tmp_path)
    with Loopback(lambda _: NO_COLLECTION, tls) as server, Tunnel(server.server_port) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url.replace("//", "//me:p%40ss@"))
        assert connect(server.url, ca_file=ca_file, api_key=SECRET).open("c") is None
        [(target, headers)] = proxy.tunnels
        assert (target, headers["proxy-authorization"]) == (server.url[8:], f"Basic {encoded('me:p@ss')}")
        assert (headers["authorization"], server.requests[0].headers["proxy-authorization"]) == (None, None)
        with pytest.raises(StoreError, match="set PLANSCOPE_ELASTICSEARCH_CA_FILE"):
            connect(server.url).open("c")
        proxy.tunnels.clear()
        monkeypatch.setenv("NO_PROXY", "example.org, 127.0.0.1")
        assert (connect(server.url, ca_file=ca_file).open("c"), proxy.tunnels) == (None, [])


def test_a_proxy_that_is_down_or_no_proxy_is_named_without_its_password(monkeypatch):
    with closed_port() as proxy, closed_port() as cluster:
        for url, message in ((proxy, f"through the proxy at {proxy[7:]}"), ("socks5://127.0.0.1", "not an HTTP proxy")):
            monkeypatch.setenv("HTTPS_PROXY", url.replace("//", f"//me:{SECRET}@"))
            with pytest.raises((StoreError, InputError), match=message) as error:
                connect(cluster.replace("http", "https")).open("c")
            assert SECRET not in "".join(traceback.format_exception(error.value))
