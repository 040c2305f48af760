"""Checks of everything that bead-grep depends on, each with what to do if it fails."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from beadgrep_pg.errors import BeadGrepError, unavailable
from beadgrep_pg.replies import Check
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.sources import remote
from beadgrep_pg.store import citus, vaults
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync.source import default_branch, on_wanted_branch, open_source

OLDEST_GIT = (2, 36)
_MIN_FREE_BYTES = 2**30
_MAX_WATCHES_FILE = Path("/proc/sys/fs/inotify/max_user_watches")


def checks(runtime: Runtime) -> Iterator[Check]:
    yield _checked("git", _git)
    yield _checked("disk space", partial(_disk, runtime.settings.home))
    yield (database := _checked("database", partial(_database, runtime)))
    if database["ok"]:
        yield _checked("watches", partial(_watches, runtime))
        with runtime.connection() as conn:
            listed = vaults.registered(conn)
            workers = citus.workers_in_use(conn)
        for worker in workers:
            yield _checked(f"worker {worker.host}:{worker.port}", partial(_worker, runtime, worker))
        if workers:
            yield _checked("workers' rows", partial(_marks, runtime, listed))
        with ThreadPoolExecutor(16) as threads:
            yield from threads.map(
                lambda v: _checked(f"vault {v.name}", partial(_source, v, runtime.settings.home)),
                listed,
            )


def _checked(name: str, check: Callable[[], str]) -> Check:
    try:
        return {"name": name, "ok": True, "found": check(), "remedy": None}
    except BeadGrepError as error:
        return {"name": name, "ok": False, "found": error.message, "remedy": error.hint}


def _git() -> str:
    remedy = "Install git {}.{} or later.".format(*OLDEST_GIT)
    if not shutil.which("git"):
        raise unavailable("Git is not installed.", remedy)
    version = subprocess.run(["git", "version"], capture_output=True, text=True).stdout.strip()
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
        raise unavailable(f"It is {version or 'not working'}.", remedy)
    return version


def _disk(home: Path) -> str:
    nearest_existing = next(filter(os.path.exists, (home, *home.parents)))
    free = shutil.disk_usage(nearest_existing).free
    found = f"{free / 2**30:.1f} GiB are free for {home}."
    if free < _MIN_FREE_BYTES:
        raise unavailable(found, "Make room, or run `bead-vault prune`.")
    return found


def _database(runtime: Runtime) -> str:
    """Connecting refuses an old server, a wrong encoding or locale, and missing extensions."""
    with runtime.connection() as conn:
        [facts] = conn.execute(queries("doctor")["database"])
    return "PostgreSQL {}, locale {}, {}".format(*facts)


def _worker(runtime: Runtime, worker: citus.CitusWorker) -> str:
    with runtime.connection() as conn:
        if not citus.answers(conn, worker):
            remedy = "Start it, or point citus_update_node at its standby."
            raise unavailable("The coordinator cannot reach it.", remedy)
    return f"It holds {worker.shards} of the shards."


def _marks(runtime: Runtime, listed: list[VaultRow]) -> str:
    with runtime.connection() as conn:
        conn.execute("SELECT require_marks(%s::int[])", [[vault.id for vault in listed]])
    return "They have each vault's last sync."


def _watches(runtime: Runtime) -> str:
    if not _MAX_WATCHES_FILE.exists():
        return "There is no inotify here, so searches check the files' stats."
    with runtime.connection() as conn:
        ids = [v.id for v in vaults.registered(conn) + vaults.automatic(conn) if v.kind == "folder"]
        [(folders,)] = conn.execute(queries("doctor")["folders"], [ids])
    limit = int(_MAX_WATCHES_FILE.read_text())
    found = f"{folders:,} folders, of {limit:,} that may be watched."
    if 2 * folders > limit:  # The daemon and a server each watch every folder.
        raise unavailable(found, f"Raise fs.inotify.max_user_watches to {4 * folders}.")
    return found


def _source(vault: VaultRow, home: Path) -> str:
    vault = on_wanted_branch(stored := vault)
    if vault.kind == "url":
        remote.branch_tip(vault.source, str(vault.branch))
    else:
        open_source(vault, home).state()
    if vault.last_error:
        remedy = f"Its source can be reached now: run `bead-vault sync {vault.name}`."
        raise unavailable(f"Its last sync failed: {vault.last_error}", remedy)
    if vault.kind == "url" and stored.branch not in (None, vault.branch):
        cause = f"It is on {stored.branch}, and its source's default branch is now {vault.branch}."
        raise unavailable(cause, f"Run `bead-vault sync {vault.name}`.")
    is_undecided = vault.kind != "folder" and vault.follows_default is None
    if is_undecided and (default := default_branch(vault)):
        raise unavailable(
            f"It is on {vault.branch}, and its source's default branch is {default}.",
            f"Run `bead-vault set {vault.name} --branch` with {vault.branch} to stay there, or "
            "with HEAD to follow the default.",
        )
    return "Its source can be read."
