"""A web server on loopback, whose replies a test sets."""

import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


class Site:
    def __init__(self):
        self.replies, self.requests = {}, []
        site = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def do_GET(self):
                site.requests.append((self.path, dict(self.headers), time.monotonic()))
                waiting = site.replies.get(self.path) or [(404, {}, b"", 0)]
                status, headers, body, pause = waiting.pop(0) if len(waiting) > 1 else waiting[0]
                time.sleep(pause)
                if "Transfer-Encoding" in headers:
                    body = b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body)
                else:
                    headers = {**headers, "Content-Length": len(body)}
                with suppress(OSError):
                    self.send_response(status)
                    for name, value in {"Content-Type": "text/html", **headers}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)

            def log_message(self, *args):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *args: None
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def add(self, path, body="", status=200, headers=None, pause=0):
        """Queue a reply; the last one of a path repeats. Returns its address."""
        content = body.encode() if isinstance(body, str) else body
        self.replies.setdefault(path, []).append((status, headers or {}, content, pause))
        return self.url + path

    @property
    def paths(self):
        return [path for path, _, _ in self.requests]

    def __enter__(self):
        Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.server.shutdown()
        self.server.server_close()
