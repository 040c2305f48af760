"""A server as a process, and a client that keeps its connection."""

import json
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode

from bench.common import BIN


class Client(HTTPConnection):
    def __init__(self, port, token, headers=None):
        super().__init__("127.0.0.1", port)
        self._token = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self._token |= headers or {}
        self._used = time.monotonic()

    def call(self, method, path, body=None):
        if time.monotonic() - self._used > 3:  # The server closes an idle connection.
            self.close()
        self.request(method, path, body and json.dumps(body), self._token)
        response = self.getresponse()
        reply, self._used = json.load(response), time.monotonic()
        assert response.status == 200, reply
        return reply

    def grep(self, pattern, regex=False, **more):
        asked = {"q": pattern, "regex": regex, "vault": "tree", "include_text_files": True}
        return self.call("GET", f"/api/v1/grep?{urlencode(asked | more)}")


@contextmanager
def server(bench):
    log = bench.work / "server.log"
    with (
        open(log, "wb") as file,
        subprocess.Popen([BIN / "bead-vault", "serve", "--port", "0"], stderr=file) as process,
    ):
        try:
            while "\n" not in log.read_text():
                time.sleep(0.1)
            yield int(log.read_text().split("\n")[0].rpartition(":")[2]), process.pid
        finally:
            process.terminate()
