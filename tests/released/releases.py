"""What each release left behind, and how to put it back. `record.py` writes these folders."""

import json
import re
import secrets
import socket
import subprocess
from pathlib import Path
from typing import NamedTuple

import psycopg

from tests.support import git, write

HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/surface.txt"))
# What a dump holds in place of the names that differ between machines.
ROOT, HOST, ROLE = "@ROOT@", "@HOST@", "a_tenants_role"


class Restored(NamedTuple):
    url: str
    root: Path
    role: str
    calls: dict
    """The calls that were made to the release, and its replies."""


def surface_of(release, face):
    lines = (release / "surface.txt").read_text("utf-8").splitlines()
    return {line for line in lines if line.startswith(f"{face} ")}


def restore(release, url, root, psql):
    """Put a release's database at `url`, and its repositories and home folder under `root`."""
    calls = json.loads((release / "calls.json").read_text("utf-8"))
    for place, name in calls["repositories"].items():
        repo, is_bare = root / place, place.endswith(".git")
        repo.mkdir(parents=True)
        git(repo, "init", "-q", "-b", "main", *["--bare"] * is_bare)
        stream = (release / f"{name}.fast-import").read_bytes()
        subprocess.run(["git", "fast-import", "--quiet"], cwd=repo, input=stream, check=True)
        if not is_bare:
            git(repo, "reset", "-q", "--hard")
    if uncommitted := calls.get("uncommitted"):
        write(root / "notes", uncommitted["files"])

    role = f"tenant_{secrets.token_hex(4)}"
    with psycopg.connect(url, autocommit=True) as conn:
        conn.execute(f"CREATE ROLE {role}")
    dump = (release / "database.sql").read_text("utf-8")
    for mark, value in ((ROOT, str(root)), (HOST, socket.gethostname()), (ROLE, role)):
        dump = dump.replace(mark, value)
    command = [psql, "-Xq1", "-v", "ON_ERROR_STOP=1", "-d", url, "-f", "-"]
    loaded = subprocess.run(command, input=dump.encode(), capture_output=True)
    assert not loaded.returncode, loaded.stderr.decode()
    return Restored(url, root, role, calls)


def part_of(today, released):
    """`today`, less the keys that `released` lacks: a reply may gain keys, and a URI its commit."""
    if isinstance(today, dict) and isinstance(released, dict):
        return {key: part_of(today[key], released[key]) for key in released if key in today}
    if isinstance(today, list | tuple) and isinstance(released, list):
        return [*map(part_of, today, released), *today[len(released) :]]
    if isinstance(today, str) and today.startswith("akb://"):
        return re.sub(r"@[0-9a-f]{40}\^?$", "", today)
    return today
