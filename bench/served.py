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
        self._headers = {"Content-Type": "application/json"} | (headers or {})
        self.use_token(token)
        self._used = time.monotonic()

    def use_token(self, token):
        self._headers["Authorization"] = f"Bearer {token}"

    def call(self, method, path, body=None):
        if time.monotonic() - self._used > 3:  # The server closes an idle connection.
            self.close()
        self.request(method, path, body and json.dumps(body), self._headers)
        response = self.getresponse()
        reply, self._used = json.load(response), time.monotonic()
        assert response.status == 200, reply
        return reply

    def grep(self, pattern, regex=False, **more):
        asked = {"q": pattern, "regex": regex, "vault": "tree", "include_text_files": True}
        return self.call("GET", f"/api/v1/grep?{urlencode(asked | more)}")


@contextmanager
def server(bench, *arguments, env=None):
    command = [BIN / "bead-vault", "serve", "--port", "0", *arguments]
    log = bench.work / "server.log"
    with (
        open(log, "wb") as file,
        subprocess.Popen(command, stderr=file, env=env) as process,
    ):
        try:
            while "\n" not in log.read_text():
                time.sleep(0.1)
            yield int(log.read_text().split("\n")[0].rpartition(":")[2]), process.pid
        finally:
            process.terminate()
