"""A PostgreSQL server on loopback, for the tests that need several."""

import os
import socket
import subprocess

HOST = "127.0.0.1"
# PostgreSQL does not run as root.
RUN_AS = {} if os.geteuid() else {"user": 65534, "group": 65534, "extra_groups": [], "cwd": "/"}


def hand_over(*paths):
    for path in paths if RUN_AS else ():
        os.chown(path, RUN_AS["user"], RUN_AS["group"])


class Server:
    def __init__(self, programs, data, env=None):
        self._programs, self.data, self._env = programs, data, env or {}

    def run(self, program, *args, check=True):
        env = self._env | {"PGDATA": str(self.data)}
        command = [self._programs / program, *args]
        subprocess.run(command, env=env, stdout=subprocess.DEVNULL, check=check, **RUN_AS)

    def configure(self, settings):
        """Give a data folder that is new, or a copy, a free port and these settings."""
        with socket.create_server((HOST, 0)) as free:
            port = free.getsockname()[1]
        (self.data / "port").write_text(str(port))
        hand_over(self.data / "port")
        listening = {"port": port, "listen_addresses": HOST, "unix_socket_directories": ""}
        with open(self.data / "postgresql.conf", "a") as file:
            for name, value in (settings | listening).items():
                file.write(f"{name} = '{value}'\n")

    @property
    def port(self):
        return int((self.data / "port").read_text())

    @property
    def pid(self):
        return int((self.data / "postmaster.pid").read_text().split()[0])

    def start(self):
        """It may be running already."""
        self.run("pg_ctl", "start", "--log", f"{self.data}.log", check=False)
        return self

    def stop(self, mode="fast"):
        """The mode `immediate` is a crash: nothing is written, and no client is told in time."""
        if (self.data / "postmaster.pid").exists():
            self.run("pg_ctl", "stop", "--mode", mode, check=False)
