"""A scripted Messages API on loopback, for the real anthropic SDK to talk to."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-ant-test-0123456789"


@dataclass
class Scripted:
    """A reply that is not a plain success. `content` is a string, or a value to send as JSON."""

    content: object = ""
    status: int = 200
    stop_reason: str = "end_turn"
    delay: float = 0


class ClaudeServer(ThreadingHTTPServer):
    """Set `script` to a function of (system prompt, the user turn's data) that returns content or a `Scripted`."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = lambda system, data: Scripted(status=500)
        self.requests = []
        self.closing = threading.Event()
        self.settings = {"anthropic_api_key": KEY, "claude_url": f"http://127.0.0.1:{self.server_port}"}
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(body)
        reply = Scripted(status=401)
        if self.headers["authorization"] == f"Bearer {KEY}":
            reply = self.server.script(body["system"], json.loads(body["messages"][0]["content"]))
            reply = reply if isinstance(reply, Scripted) else Scripted(reply)
        self.server.closing.wait(reply.delay)
        text = reply.content if isinstance(reply.content, str) else json.dumps(reply.content)
        message = {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [{"type": "thinking", "thinking": "…", "signature": "s"}, {"type": "text", "text": text}],
            "stop_reason": reply.stop_reason,
            "usage": {"input_tokens": 100, "output_tokens": 20},
        }
        if reply.status != 200:
            self._send(reply.status, json.dumps({"type": "error", "error": {"type": "error", "message": "scripted"}}))
        elif body.get("stream"):
            events = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in _events(message, text))
            self._send(200, "".join(events), "text/event-stream")
        else:
            self._send(200, json.dumps(message))

    def _send(self, status, text, content_type="application/json"):
        with suppress(ConnectionError):  # The client may have timed out and gone.
            self.send_response(status)
            self.send_header("content-type", content_type)
            self.send_header("content-length", len(text.encode()))
            self.send_header("retry-after", 600)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *args):
        pass


def _events(message, text):
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    yield {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}
    for start in range(0, len(text), 12):
        delta = {"type": "text_delta", "text": text[start : start + 12]}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": {"output_tokens": 20}}
    yield {"type": "message_stop"}
