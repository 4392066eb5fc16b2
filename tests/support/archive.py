"""A server on loopback that gives ranges of files as Common Crawl does, and is as often too busy to."""

import re
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from threading import Thread


class Archive:
    """`busy` and `broken` are the shares of requests that get the `refusal`, and only half of their bytes."""

    def __init__(self, files, *, busy=0.0, broken=0.0, ranges=True, seed=1, refusal=503):
        self.files, self.busy, self.broken, self.ranges = files, busy, broken, ranges
        self.sent, self.requests, self.refusal = 0, [], refusal
        self._random = Random(seed)
        archive = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_GET(self):
                with suppress(OSError):
                    archive._answer(self)

            do_HEAD = do_GET

            def log_message(self, *args):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *args: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def _answer(self, request):
        body, headers = self.files.get(request.path), {"Accept-Ranges": "bytes"} if self.ranges else {}
        status = self.refusal if self._random.random() < self.busy else 404 if body is None else 200
        asked = re.fullmatch(r"bytes=(\d+)-(\d+)", request.headers.get("Range", ""))
        if status == 200 and asked and self.ranges:
            first, last = int(asked[1]), min(int(asked[2]), len(body) - 1)
            status, headers["Content-Range"] = 206 if first <= last else 416, f"bytes {first}-{last}/{len(body)}"
            body = body[first : last + 1]
        body = body if status < 300 else b""
        self.requests.append((status, time.monotonic()))
        request.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            request.send_header(name, value)
        request.end_headers()
        if request.command == "GET":
            if self._random.random() < self.broken:
                body, request.close_connection = body[: len(body) // 2], True
            self.sent += len(body)
            request.wfile.write(body)

    @property
    def refused(self):
        return sum(status == self.refusal for status, _ in self.requests)

    def __enter__(self):
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()
