"""A web server and a proxy on loopback, whose replies a test sets."""

import select
import socket
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


class Site:
    """With a `tls` context it serves HTTPS. As a proxy it answers whole addresses itself, and tunnels to `tunnel`."""

    def __init__(self, tls=None, tunnel=None):
        self.replies, self.requests, self.handlers = {}, [], {}
        site = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self):
                site.requests.append((self.path, dict(self.headers), time.monotonic()))
                if self.path in site.handlers:
                    with suppress(OSError):
                        site.handlers[self.path](self)
                    return
                waiting = site.replies.get(self.path) or [(404, {}, b"", 0)]
                status, headers, body, pause = waiting.pop(0) if len(waiting) > 1 else waiting[0]
                time.sleep(pause)
                self.reply(body, status, headers)

            def reply(self, body="", status=200, headers=None):
                body, headers = body.encode() if isinstance(body, str) else body, headers or {}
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

            def do_CONNECT(self):
                site.requests.append((self.path, dict(self.headers), time.monotonic()))
                with socket.create_connection(tunnel.server.server_address) as far, suppress(OSError):
                    self.send_response(200)
                    self.end_headers()
                    other = {far: self.connection, self.connection: far}
                    while ready := select.select(list(other), [], [], 5)[0]:
                        if not (data := ready[0].recv(1 << 16)):
                            break
                        other[ready[0]].sendall(data)
                self.close_connection = True

            def log_message(self, *args):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.handle_error = lambda *args: None
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server.server_port}"

    def add(self, path, body="", status=200, headers=None, pause=0):
        """Queue a reply; the last one of a path repeats. Returns its address."""
        content = body.encode() if isinstance(body, str) else body
        self.replies.setdefault(path, []).append((status, headers or {}, content, pause))
        return self.url + path

    def handle(self, path, handler):
        """Answer a path by a function of the request, which has `headers`, `reply` and `wfile`. Returns its address."""
        self.handlers[path] = handler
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
