"""An HTTP server on loopback whose replies come from a function."""

import json
import re
import select
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body)

    def lines(self):
        return [json.loads(line) for line in self.body.splitlines()]


@dataclass
class Reply:
    """`body` is bytes, or a value to send as JSON. `pause` is the wait after each paragraph of it."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    pause: float = 0


class Loopback(ThreadingHTTPServer):
    """`answer` turns a `Request` into a `Reply`, or into None to hang up. `tls` is a server's SSL context."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, answer, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.answer = answer
        self.requests = []
        self.closing = threading.Event()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # The client may have timed out, or been killed.
            super().handle()

    def respond(self):
        length = int(self.headers.get("content-length", 0))
        request = Request(self.command, self.path, self.headers, self.rfile.read(length))
        self.server.requests.append(request)
        if len(request.body) < length or self.server.closing.is_set() or not (reply := self.server.answer(request)):
            self.close_connection = True
            return
        self.server.closing.wait(reply.delay)
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in ({"content-type": "application/json", "content-length": len(body)} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            for piece in re.split(rb"(?<=\n\n)", body) if reply.pause else [body]:
                self.wfile.write(piece)
                self.server.closing.wait(reply.pause)

    def do_CONNECT(self):
        self.server.tunnels.append((self.path, self.headers))
        self.close_connection = True
        with socket.create_connection(("127.0.0.1", self.server.port)) as far:
            self.send_response(200)
            self.end_headers()
            other = {far: self.connection, self.connection: far}
            while not self.server.closing.is_set():
                for end in select.select(list(other), [], [], 0.05)[0]:
                    if not (data := end.recv(65_536)):
                        return
                    other[end].sendall(data)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = respond

    def log_message(self, *args):
        pass


class Tunnel(Loopback):
    """An HTTP proxy that joins every CONNECT to one port on loopback. `tunnels` holds each one's target and headers."""

    def __init__(self, port):
        self.port, self.tunnels = port, []
        super().__init__(lambda _: None)


@contextmanager
def closed_port():
    """The URL of a port that is ours, and refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
