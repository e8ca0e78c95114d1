"""The way to a cluster: its address, certificate, proxy and credentials."""

import ssl
from base64 import b64encode
from typing import Any
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from elastic_transport import NodeConfig, Urllib3HttpNode
from elastic_transport.client_utils import url_to_node_config
from elasticsearch import Elasticsearch

from core.errors import InputError
from core.settings import Settings


def connect(settings: Settings) -> Elasticsearch:
    node = _node(settings)
    return Elasticsearch(
        [node],
        node_class=_ProxiedNode if proxy_for(node) else Urllib3HttpNode,
        # This mode sends plain JSON with no version pinned, which self-managed clusters take too.
        server_mode="serverless",
        request_timeout=settings.elasticsearch_timeout,
        max_retries=2,
        retry_backoff_base=0.1,
        **_credentials(settings),
    )


def proxy_for(node: NodeConfig) -> urllib3.util.Url | None:
    """HTTPS_PROXY, unless NO_PROXY names the cluster. A cluster without TLS is reached directly."""
    url = getproxies().get("https") if node.scheme == "https" else None
    if not url or proxy_bypass(f"{node.host}:{node.port}"):
        return None
    try:
        proxy = urllib3.util.parse_url(url if "://" in url else f"http://{url}")
    except ValueError:  # Its text quotes the URL, which may hold a password.
        proxy = None
    if not (proxy and proxy.host and proxy.scheme in ("http", "https")):
        raise InputError("HTTPS_PROXY is not an HTTP proxy's address. It looks like http://proxy.example.com:3128.")
    return proxy


class _ProxiedNode(Urllib3HttpNode):
    """The client's default node ignores proxies, and its `requests` node loses the CA file behind one."""

    def __init__(self, config: NodeConfig) -> None:
        super().__init__(config)
        proxy = proxy_for(config)
        assert proxy
        manager = urllib3.ProxyManager(
            proxy._replace(auth=None).url,
            proxy_headers=urllib3.make_headers(proxy_basic_auth=proxy.auth and unquote(proxy.auth)),
            ssl_context=config.ssl_context or ssl.create_default_context(),
            ca_certs=self.pool.ca_certs if isinstance(self.pool, urllib3.HTTPSConnectionPool) else None,
            maxsize=config.connections_per_node,
        )
        self.pool = manager.connection_from_host(config.host, config.port, config.scheme)


def _node(settings: Settings) -> NodeConfig:
    try:
        url = settings.elasticsearch_url.get_secret_value().strip() if settings.elasticsearch_url else ""
        node = url_to_node_config(url, use_default_ports_for_scheme=True)
    except ValueError:  # Its text quotes the URL, which may hold a password.
        node = None
    if node is None or node.scheme not in ("http", "https"):
        raise InputError("ELASTICSEARCH_URL is not an address. It looks like https://example.com:9200.")
    if not (settings.elasticsearch_ca_file and node.scheme == "https"):
        return node
    try:
        return node.replace(ssl_context=ssl.create_default_context(cafile=settings.elasticsearch_ca_file))
    except OSError:
        raise InputError(
            f"PLANSCOPE_ELASTICSEARCH_CA_FILE: {settings.elasticsearch_ca_file} is not a PEM certificate file."
        ) from None


def _credentials(settings: Settings) -> dict[str, Any]:
    if settings.elasticsearch_api_key:
        key = settings.elasticsearch_api_key.get_secret_value().strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError("ELASTICSEARCH_API_KEY holds characters that no key has. Copy it again.")
        id, colon, secret = key.partition(":")  # Kibana offers both the encoded form and id:secret.
        return {"api_key": (id, secret) if colon else key}
    if settings.elasticsearch_password:
        pair = f"{settings.elasticsearch_user or 'elastic'}:{settings.elasticsearch_password.get_secret_value()}"
        return {"basic_auth": b64encode(pair.encode()).decode()}  # The client would encode ASCII alone.
    return {}
