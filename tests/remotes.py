"""A git host on loopback: `git http-backend`, behind a password."""

import base64
import os
import socket
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USER, PASSWORD = "ana", "open-sesame"


class _Quiet(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def _on_loopback(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def redirecting(target):
    """The URL of a host whose `/r.git` has moved to `target`."""

    class Handler(_Quiet):
        def do_GET(self):
            self.send_response(302)
            self.send_header("Location", target + self.path.removeprefix("/r.git"))
            self.end_headers()

    with _on_loopback(Handler) as host:
        yield f"http://{host}"


@contextmanager
def silent():
    """A listening socket whose connections get no answer, and its `host:port`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        yield listener, f"127.0.0.1:{listener.getsockname()[1]}"


@contextmanager
def hosted(bare, login=f"{USER}:{PASSWORD}", on_request=lambda: None):
    """The URL of a bare repository, with the password in it."""
    expected = "Basic " + base64.b64encode(login.encode()).decode()

    class Handler(_Quiet):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            on_request()
            if self.headers.get("Authorization") != expected:
                self.send_response(401)
                self.send_header("WWW-Authenticate", 'Basic realm="git"')
                return self.end_headers()
            path, _, query = self.path.partition("?")
            env = {
                "GIT_PROJECT_ROOT": str(bare.parent),
                "GIT_HTTP_EXPORT_ALL": "1",
                "REMOTE_USER": USER,
                "REQUEST_METHOD": self.command,
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
                "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            }
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
            with subprocess.Popen(["git", "http-backend"], env=os.environ | env, **pipes) as cgi:
                cgi.stdin.write(body)
                cgi.stdin.close()
                self.send_response(200)
                self.flush_headers()
                while some := cgi.stdout.read(65536):
                    with suppress(OSError):  # Like a real host, it goes on without its client.
                        self.wfile.write(some)

        do_POST = do_GET

    with _on_loopback(Handler) as host:
        yield f"http://{login}@{host}/{bare.name}"
