"""A language model on 127.0.0.1 that follows a script and records what it is sent."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit

from agents.wire import STREAMS
from memvet.learner_run import OPENING


class Request(NamedTuple):
    path: str
    body: dict

    @property
    def text(self):
        """Every string in the request, wherever its API puts it."""
        return "\n".join(strings(self.body))


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from strings(inner)


class ScriptedModel(ThreadingHTTPServer):
    """Each request that holds `cue` takes the next of `replies`. Any other is answered "Done."."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.review = '{"changes": []}'  # the answer to the learner
        self.script()

    def script(self, *replies, cue=""):
        self.replies, self.cue = list(replies), cue

    def answer(self, request):
        self.requests.append(request)
        if OPENING in request.text:
            return self.review
        return self.replies.pop(0) if self.replies and self.cue in request.text else "Done."


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        path = urlsplit(self.path).path
        stream = next((stream for end, stream in STREAMS.items() if path.endswith(end)), None)
        if stream is None:
            self.send_error(404)
            return
        reply = self.server.answer(Request(path, json.loads(body)))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in stream(reply, len(self.server.requests)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
