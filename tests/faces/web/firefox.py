"""Firefox, through Marionette: its own protocol of JSON messages, each after its length."""

import json
import os
import socket
import subprocess
from contextlib import contextmanager

from tests.support import eventually, need, write

# It picks a free port, and calls nobody but the page's server.
_PREFERENCES = {
    "marionette.port": 0,
    "network.proxy.type": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
}
DOWN, ENTER = "\ue015", "\ue007"


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._read()
        self.send("NewSession", timeouts={"implicit": 45_000})

    def _read(self):
        size = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(size)))

    def send(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        assert not error, error["message"]
        return result

    def find(self, xpath):
        """The id of an element, once it is there."""
        [found] = self.send("FindElement", using="xpath", value=xpath)["value"].values()
        return found

    def click(self, xpath):
        self.send("ElementClick", id=self.find(xpath))

    def type(self, xpath, text):
        self.send("ElementSendKeys", id=self.find(xpath), text=text)

    def keys(self, text):
        presses = [{"type": way, "value": key} for key in text for way in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": presses}])


@contextmanager
def firefox(folder):
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _PREFERENCES.items())
    port = write(folder, {"user.js": "".join(lines)}) / "MarionetteActivePort"
    command = [
        need("firefox-esr"),
        "--headless",
        "--marionette",
        "--no-remote",
        "--profile",
        folder,
    ]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=os.environ | {"HOME": str(folder)}, **quiet) as process:
        try:
            address = "127.0.0.1", int(eventually(lambda: port.exists() and port.read_text(), 90))
            with socket.create_connection(address, 90) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()
