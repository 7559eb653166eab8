"""A stand-in for the publishers: a loopback server that serves files under their paths."""

import hashlib
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from workers.settings import Settings

BASES = ("legislators_url", "voteview_url", "govinfo_url", "hansard_url", "uk_members_url", "uk_motions_url")


class Publishers(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        #: Content by path.
        self.files = {}
        #: Answers to give first, by path: (status, headers, body).
        self.faults = defaultdict(list)
        #: (path, status, request headers) for each request.
        self.log = []
        self.paths = {name: urlsplit(Settings.model_fields[name].default).path for name in BASES}
        self.urls = {name: self.url + path for name, path in self.paths.items()}
        self.environment = {f"WHIPGRAPH_{name.upper()}": url for name, url in self.urls.items()}
        self.environment["WHIPGRAPH_FETCH_DELAY"] = 0

    def publish(self, base, address, content):
        path = f"{self.paths[base]}/{address}"
        self.files[path] = content.encode() if isinstance(content, str) else content
        return path

    def asked(self, base):
        prefix = self.paths[base] + "/"
        return [path.removeprefix(prefix) for path, _, _ in self.log if path.startswith(prefix)]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = 404, {}, b"<html>Not here</html>"
        if self.server.faults[self.path]:
            status, headers, body = self.server.faults[self.path].pop(0)
        elif self.path in self.server.files:
            body = self.server.files[self.path]
            headers = {"ETag": f'"{hashlib.sha256(body).hexdigest()}"'}
            status, body = (304, b"") if self.headers["If-None-Match"] == headers["ETag"] else (200, body)
        self.server.log.append((self.path, status, self.headers))
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def publishers():
    with Publishers() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
