"""Streamable HTTP, behind a gate that decides who each caller is."""

import socket
from collections.abc import Sequence
from hmac import compare_digest

from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from core.engine import Engine
from core.errors import InputError
from core.history.visitor import OWNER, PROXY_HEADERS, Visitor, is_loopback
from core.mcp.server import GUEST, Server

MIN_TOKEN_CHARS = 16
MAX_BODY_BYTES = 1024 * 1024
_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")


def http_app(engine: Engine, host: str, allowed_hosts: Sequence[str] = (), guest: bool = False) -> ASGIApp:
    """`allowed_hosts` are the names, besides `host` and loopback's, by which callers reach it."""
    settings, tokens = engine.settings, {}
    for name, visitor in (("mcp_token", GUEST if guest else OWNER), ("mcp_guest_token", GUEST)):
        if secret := getattr(settings, name):
            if len(token := secret.get_secret_value().strip()) < MIN_TOKEN_CHARS:
                raise InputError(f"PLANSCOPE_{name.upper()} needs at least {MIN_TOKEN_CHARS} characters.")
            tokens[token.encode()] = visitor
    if not tokens and not all(map(is_loopback, (host, *allowed_hosts))):
        raise InputError(
            "Beyond this machine the MCP server needs a token. Set PLANSCOPE_MCP_TOKEN for the owner's rights, or "
            "PLANSCOPE_MCP_GUEST_TOKEN for a guest's."
        )
    names = [*_LOOPBACK_NAMES, bracketed(host), *allowed_hosts]
    hosts = [name + port for name in names for port in ("", ":*")]
    origins = [f"{scheme}://{name}" for scheme in ("http", "https") for name in hosts]
    app = Server(engine, GUEST).streamable_http_app(
        json_response=True,
        stateless_http=True,
        max_request_body_size=MAX_BODY_BYTES,
        transport_security=TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins),
    )
    return _Gate(app, tokens, GUEST if guest or settings.shared else OWNER)


def serve(app: ASGIApp, listener: socket.socket) -> None:
    import uvicorn

    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(f"Can't listen on {host}, port {port}: {error.strerror}. Try another --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each reply waits 40 ms for an acknowledgement.
    return listener


def bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


class _Gate:
    """With tokens, every caller needs one. Without, a caller is `local`, or a guest if a proxy passed the call on."""

    def __init__(self, app: ASGIApp, tokens: dict[bytes, Visitor], local: Visitor) -> None:
        self._app = app
        self._tokens = tokens
        self._local = local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif visitor := self._visitor(Headers(scope=scope)):
            await self._app({**scope, "visitor": visitor}, receive, send)
        else:
            refusal = {"error": "Send the server's token, as `Authorization: Bearer TOKEN`."}
            await JSONResponse(refusal, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    def _visitor(self, headers: Headers) -> Visitor | None:
        if not self._tokens:
            return GUEST if any(name in headers for name in PROXY_HEADERS) else self._local
        scheme, _, sent = headers.get("authorization", "").partition(" ")
        known = (who for token, who in self._tokens.items() if compare_digest(token, sent.strip().encode("latin-1")))
        return next(known, None) if scheme.lower() == "bearer" else None
