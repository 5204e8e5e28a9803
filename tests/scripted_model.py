"""An OpenAI-compatible endpoint on this machine, which gives the answers that a test lines up."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def scripted_model(*answers):
    """Yields the URL and the requests so far.

    An answer is a text, the arguments of a `memory` call, or an HTTP error's status.
    """
    requests, remaining = [], iter(answers)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(body | {"authorization": self.headers["Authorization"]})
            answer = next(remaining)
            if isinstance(answer, int):
                self.send_error(answer)
                return
            message = {"role": "assistant", "content": answer}
            if isinstance(answer, dict):
                function = {"name": "memory", "arguments": json.dumps(answer)}
                message |= {
                    "content": None,
                    "tool_calls": [{"id": "1", "type": "function", "function": function}],
                }
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"index": 0, "message": message}]}).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
