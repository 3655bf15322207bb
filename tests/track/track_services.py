"""A stand-in on loopback for the comments of GitHub's and GitLab's APIs."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "a-token"
GITHUB, GITLAB = "/repos/own/project/issues", "/api/v4/projects/3/merge_requests/7/notes"
PULLS = "/repos/own/project/pulls"
BOT = {"id": 1, "type": "Bot"}


class Handler(BaseHTTPRequestHandler):
    def serve(self):
        comments, url = self.server.comments, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        request = f"{self.command} {url.path}"
        self.server.requests.append(request)
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return 403, {}
        if fault := self.server.faults.get(request):
            status, self.extra, message = fault.pop(0)
            if message == "arrived":
                comments.append({"id": len(comments), "user": BOT, **body})
            return status, {"message": message}
        described = {"number": 7, "sha": self.server.tip, "head": {"sha": self.server.tip}}
        if request in (f"GET {PULLS}/7", f"GET {GITLAB.removesuffix('/notes')}"):
            return 200, described
        if request == f"GET {PULLS}":
            return 200, [described] * (parse_qs(url.query)["head"] == ["fork:topic"])
        if request == "GET /api/v4/user":
            return 200, BOT
        if request in (f"GET {GITHUB}/7/comments", f"GET {GITLAB}"):
            size, page = (int(parse_qs(url.query)[key][0]) for key in ("per_page", "page"))
            return 200, comments[size * (page - 1) : size * page]
        if request in (f"POST {GITHUB}/7/comments", f"POST {GITLAB}"):
            comments.append({"id": len(comments), "user": BOT, "author": BOT, **body})
            return 201, comments[-1]
        if edit := re.fullmatch(rf"(?:PATCH {GITHUB}/comments|PUT {GITLAB})/(\d+)", request):
            comments[int(edit[1])] |= body
            return 200, {}
        return 403, {}

    def answer(self):
        self.extra = {}
        status, content = self.serve()
        self.send_response(status)
        for header in self.extra.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    do_GET = do_POST = do_PATCH = do_PUT = answer

    def log_message(self, *_):
        pass


@contextmanager
def service():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.comments, server.requests = [], []
        server.tip = ""  # the request's latest commit
        server.faults = {}  # for each request, its next answers: a status, headers and a message
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
