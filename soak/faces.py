"""The same few calls through the Python API, a server and the commands."""

import json
import re
import select
import subprocess
import sys
import time
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from beadgrep_pg import BeadGrepError
from soak import Fault, require

BIN = Path(sys.executable).parent
PATIENCE = 60
"""Seconds after which a call counts as stuck."""
_ALL = 1000


class Failed(Exception):
    """A call ended in one of the product's own errors, or its process or connection was lost."""

    def __init__(self, code, message):
        super().__init__(f"{code}: {message}")
        self.code = code


def _found(reply):
    """A grep call's reply, as `model.answer` gives it."""
    require(not reply.get("truncated"), "A reply was cut")
    require(not reply.get("warnings"), f"A reply warns: {reply.get('warnings')}")
    if "by_doc" in reply:
        place = re.compile(r"akb://[^/]+/(?:coll/(.*/))?(?:doc|file)/(.*)")
        found = [(place.sub(r"\1\2", uri), count) for uri, count in reply["by_doc"].items()]
        total = sum(count for _, count in found)
    else:
        found = [
            (result["path"], [(match["line"], match["text"]) for match in result["matches"]])
            for result in reply["results"]
        ]
        total = sum(len(hits) for _, hits in found)
    totals = reply["total_docs"], reply["total_matches"]
    require(totals == (len(found), total), f"The totals {totals} are not those of {found}")
    return found


class Python:
    name = "Python"

    def __init__(self, service):
        self._service = service

    def _call(self, method, *args, **options):
        try:
            return getattr(self._service, method)(*args, **options)
        except BeadGrepError as error:
            raise Failed(error.code, str(error)) from error

    def search(self, vault, query, may_warn_of=()):
        reply = self._call("grep", vault=vault, limit=_ALL, **query)
        others = [each for each in reply.get("warnings", ()) if each.code not in may_warn_of]
        return _found(reply | {"warnings": others})

    def replace(self, vault, rule):
        return self._call("replace", vault=vault, max_replacements=_ALL, **rule)

    def undo(self, campaign_id):
        return self._call("undo", campaign_id)

    def sync(self, vault):
        self._call("sync_vault", vault)

    def campaigns(self, vault):
        return self._call("campaigns", vault, limit=5)


class Server:
    name = "server"

    def __init__(self, log: Path, token):
        self._log, self.process = log, None
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def start(self):
        with open(self._log, "wb") as log:
            self.process = subprocess.Popen(
                [BIN / "bead-vault", "serve", "--port", "0"], stderr=log
            )
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(r"Serving on http://(.*):(\d+)\n", self._log.read_text())):
            is_starting = self.process.poll() is None and time.monotonic() < deadline
            require(is_starting, f"The server did not start: {self._log.read_text()}")
            time.sleep(0.02)
        self._connection = HTTPConnection(found[1], int(found[2]), timeout=PATIENCE)
        self._call("GET", "/healthz")

    def stop(self):
        if self.process:
            self._connection.close()
            self.process.terminate()
            self.process.wait(PATIENCE)
            self.process = None

    def _call(self, method, path, body=None):
        connection = self._connection
        if connection.sock and select.select([connection.sock], [], [], 0)[0]:
            connection.close()  # The server ends a connection that idles.
        try:
            connection.request(method, path, body and json.dumps(body).encode(), self._headers)
            response = connection.getresponse()
            text = response.read()
        except (ConnectionError, HTTPException) as error:
            connection.close()
            raise Failed("lost", repr(error)) from None
        if response.status == 500:
            raise Fault(f"The server failed: {text!r} {self._log.read_text().splitlines()[-2:]}")
        reply = json.loads(text)
        if response.status != 200:
            raise Failed(reply["code"], reply)
        return reply

    def search(self, vault, query):
        return _found(self._call("POST", "/api/v1/grep", query | {"vault": vault, "limit": _ALL}))

    def replace(self, vault, rule):
        body = rule | {"vault": vault, "max_replacements": _ALL}
        return self._call("POST", "/api/v1/replace", body)

    def undo(self, campaign_id):
        return self._call("POST", f"/api/v1/campaigns/{campaign_id}/undo")

    def sync(self, vault):
        self._call("POST", f"/api/v1/vaults/{vault}/sync")


class Command:
    name = "command"

    def __init__(self):
        self.process = None

    def run(self, program, *args, fine=(0,)):
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen([BIN / program, *args], text=True, **pipes) as self.process:
            try:
                out, err = self.process.communicate(timeout=PATIENCE)
            except subprocess.TimeoutExpired:
                self.process.kill()
                raise Fault(f"{program} is stuck") from None
        code, self.process = self.process.returncode, None
        require("Traceback" not in err, f"{program} crashed: {err}")
        if code < 0:
            raise Failed("lost", f"signal {-code}")
        if code not in fine:
            raise Failed(json.loads(out)["code"] if out.startswith('{"error"') else "error", err)
        return out

    def _grep(self, vault, given, *more):
        patterns = [given["pattern"]] if isinstance(given["pattern"], str) else given["pattern"]
        args = [f"--regexp={pattern}" for pattern in patterns]
        args += [f"--{name}={given[name]}" for name in ("collection", "glob") if name in given]
        args += ["-F"] * (not given.get("regex")) + ["-s" if given.get("case_sensitive") else "-i"]
        args += ["--no-index"] * (not given.get("use_index", True))
        args += [flag for name, flag in _FLAGS.items() if given.get(name)]
        args += [f"--vault={vault}", "--format=api", f"--limit={_ALL}", *more]
        return json.loads(self.run("bead-grep", *args, fine=(0, 1)))

    def search(self, vault, query):
        return _found(self._grep(vault, query))

    def replace(self, vault, rule):
        more = f"--replace={rule['replace']}", "--write", f"--max-replacements={_ALL}"
        if "branch" in rule:
            more += (f"--branch={rule['branch']}",)
        return self._grep(vault, rule, *more)

    def undo(self, campaign_id):
        return json.loads(self.run("bead-vault", "undo", "--json", campaign_id))

    def sync(self, vault):
        self.run("bead-vault", "sync", vault)


_FLAGS = {
    "word": "-w",
    "invert": "-v",
    "include_text_files": "--all",
    "count_only": "-c",
    "single_commit": "--single-commit",
    "no_commit": "--no-commit",
}
