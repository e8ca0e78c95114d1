"""Credentials, TLS, and clusters that are down, slow or refusing. A scripted server is enough for these."""

import base64
import ssl
import traceback
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from core.errors import InputError, StoreError
from core.settings import load_settings
from core.store.elastic.store import ElasticStore
from tests.loopback import Loopback, Reply, closed_port
from tests.store.transport import PRODUCT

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


def test_a_self_signed_cluster_needs_its_ca_file(tmp_path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    now, day = datetime.now(UTC), timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, ca_file, key_file = serialization.Encoding.PEM, tmp_path / "ca.crt", tmp_path / "key"
    ca_file.write_bytes(certificate.public_bytes(pem))
    key_file.write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(ca_file, key_file)
    with Loopback(lambda _: NO_COLLECTION, tls) as server:
        with pytest.raises(StoreError, match="set PLANSCOPE_ELASTICSEARCH_CA_FILE"):
            connect(server.url).open("c")
        for wrong in (key_file, tmp_path / "missing"):
            with pytest.raises(InputError, match="is not a PEM certificate file"):
                connect(server.url, ca_file=wrong).open("c")
        assert server.requests == []
        assert connect(server.url, ca_file=ca_file).open("c") is None
