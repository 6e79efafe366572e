"""A small JSON service for programs on this machine, with the standard library alone.

    python examples/web_service.py --port 8000
    curl -H 'Content-Type: application/json' http://127.0.0.1:8000/predict \\
        -d '{"texts": ["I am furious because they lost my bag"]}'

It has no authentication, so it listens on loopback only.
"""

import argparse
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import ecpe_fast

MOST_BYTES = 1_000_000


class Handler(BaseHTTPRequestHandler):
    timeout = 30  # seconds, so that a silent client does not hold a thread

    def do_POST(self):
        self.reply(*self.answer())

    def answer(self):
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal():
            return 411, {"error": "give a Content-Length"}
        if len(length) > 9 or int(length) > MOST_BYTES:
            return 413, {"error": f"send at most {MOST_BYTES} bytes"}
        body = self.rfile.read(int(length))
        if self.path != "/predict":
            return 404, {"error": "POST to /predict"}
        # A web page can reach loopback too, but not under these names with this type.
        if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
            return 403, {"error": "call this service as 127.0.0.1 or localhost"}
        if self.headers.get_content_type() != "application/json":
            return 415, {"error": "send application/json"}
        try:
            match json.loads(body):
                case {"texts": list(texts)}:
                    found = self.server.model.predict_many(texts)
                    return 200, {"predictions": [one.to_dict() for one in found]}
            return 400, {"error": 'send {"texts": [...]}'}
        except (ValueError, RecursionError) as error:  # bad JSON, or ecpe_fast.InputError
            return 400, {"error": str(error)}

    def reply(self, status, answer):
        body = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
    options = parser.parse_args()
    with ThreadingHTTPServer(("127.0.0.1", options.port), Handler) as server:
        # Each request has a thread of its own, and all share the model.
        server.model = ecpe_fast.load(options.model, threads=1)
        print(f"Listening on http://127.0.0.1:{server.server_port}/predict", flush=True)
        server.serve_forever()
