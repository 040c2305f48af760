"""Two real OpenID Connect issuers on loopback: npm's oidc-provider, and Gitea."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager, suppress
from functools import cache

import httpx2
from joserfc.jwk import RSAKey

from tests.support import ROOT, eventually, need

AUDIENCE = "https://grep.example.org"
PASSWORD = "open-sesame-1"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@cache
def signing_key(name):
    return RSAKey.generate_key(2048, {"kid": name})


class Provider:
    """oidc-provider. It signs with the first of its keys, and publishes all of them."""

    def __init__(self, folder, *keys):
        need("oidc-provider")
        self._keys_file, self._port = folder / f"keys-{keys[0]}.json", 0
        self.start(*keys)

    def start(self, *keys):
        private = [signing_key(name).as_dict(private=True) for name in keys]
        self._keys_file.write_text(json.dumps({"keys": private}))
        script = ROOT / "tests" / "access" / "oidc_provider.js"
        self._process = subprocess.Popen(
            [need("node"), script, str(self._port), self._keys_file],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.url = next(line for line in self._process.stdout if line.startswith("http")).strip()
        self._port = int(self.url.rpartition(":")[2])

    def stop(self):
        self._process.terminate()
        self._process.wait()
        self._process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def register(self, **metadata):
        """A new client's id and secret."""
        client = httpx2.post(f"{self.url}/reg", json=metadata).raise_for_status().json()
        return client["client_id"], client["client_secret"]

    def access_token(self, audience=AUDIENCE, lasts=600, **claims):
        """The token of a new subject."""
        client = self.register(
            grant_types=["client_credentials"], response_types=[], redirect_uris=[]
        )
        reply = httpx2.post(
            f"{self.url}/token",
            auth=client,
            params={"claims": json.dumps(claims), "lasts": lasts},
            data={"grant_type": "client_credentials", "resource": audience},
        )
        return reply.raise_for_status().json()["access_token"]

    @property
    def settings(self):
        return {"BEAD_GREP_OIDC_ISSUER": self.url, "BEAD_GREP_OIDC_AUDIENCE": AUDIENCE}


_GITEA_SETTINGS = """
WORK_PATH = {folder}
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://localhost:{port}/
LOCAL_ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = MEMORY
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
JWT_SIGNING_ALGORITHM = ES256
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Error
"""


class Gitea:
    """It is on `localhost`, which to a browser is another site than 127.0.0.1."""

    def __init__(self, port):
        self.url = f"http://localhost:{port}"

    def api(self, method, route, body=None):
        """A call by its administrator."""
        url = f"{self.url}/api/v1/{route}"
        reply = httpx2.request(method, url, json=body, auth=("boss", PASSWORD), timeout=60)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def is_up(self):
        with suppress(httpx2.TransportError):
            return httpx2.get(f"{self.url}/api/healthz").is_success


@contextmanager
def running_gitea(folder):
    program, port = need("gitea"), free_port()
    (folder / "app.ini").write_text(_GITEA_SETTINGS.format(folder=folder, port=port))
    options = {"cwd": folder, "env": {"HOME": str(folder), "PATH": os.defpath, "USER": "nobody"}}
    if not os.geteuid():  # It refuses to run as root.
        options |= {"user": 65534, "group": 65534, "extra_groups": []}
        for path in (folder, folder / "app.ini"):
            os.chown(path, 65534, 65534)
    command, gitea = [program, "--config", folder / "app.ini"], Gitea(port)
    with subprocess.Popen([*command, "web"], **options) as process:
        try:
            eventually(lambda: process.poll() is not None or gitea.is_up(), 120)
            boss = ["--username", "boss", "--email", "boss@example.org", "--password", PASSWORD]
            subprocess.run(
                [*command, "admin", "user", "create", "--admin", *boss], check=True, **options
            )
            yield gitea
        finally:
            process.kill()
