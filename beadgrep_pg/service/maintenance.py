"""Looking after an installation: its health, and its backups."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import invalid
from beadgrep_pg.replies import Check
from beadgrep_pg.service import doctor
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.store import backup, citus, vaults
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.upkeep import tidy


class Maintenance:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller

    def health(self) -> dict[str, float]:
        with self._runtime.connection() as conn:
            [row] = conn.execute(queries("tenants")["health"])
        keys = ("vaults", "vaults_failing", "oldest_sync_seconds", "syncs_waiting")
        return dict(zip(keys, row, strict=True))

    def checks(self) -> Iterator[Check]:
        self._caller.must("sees_host")
        return doctor.checks(self._runtime)

    def distribute(self, isolate: Sequence[str]) -> list[citus.CitusWorker]:
        self._caller.must("sees_host")
        runtime = self._runtime
        isolated = runtime.vaults(self._caller, isolate) if isolate else []
        try:
            with runtime.connection() as conn:
                citus.distribute(conn, runtime.progress)
                for vault in vaults.registered(conn) + vaults.automatic(conn):
                    tidy(conn, vault)
                for vault in isolated:
                    citus.isolate(conn, vault)
                return citus.workers(conn)
        finally:
            runtime.progress.finish()

    def backup(self, file: Path) -> None:
        """Write beside `file` and then rename, so that a failure keeps the earlier backup."""
        self._caller.must("names_paths")
        try:
            with (
                tempfile.TemporaryDirectory(dir=file.parent) as folder,
                open(Path(folder, "backup"), "x", encoding="utf-8") as draft,
                self._runtime.database.snapshot(0) as conn,
            ):
                os.chmod(draft.name, 0o600)
                draft.writelines(backup.dump(conn))
                draft.flush()
                os.fsync(draft)
                os.replace(draft.name, file)
        except OSError as error:
            raise invalid(f"Cannot write {file}: {error.strerror}.", "Name another file.") from None

    def restore(self, file: Path) -> None:
        self._caller.must("names_paths")
        try:
            with open(file, "rb") as lines, self._runtime.connection() as conn, conn.transaction():
                backup.load(conn, lines)
        except OSError as error:
            raise invalid(f"Cannot read {file}: {error.strerror}.", "Check its name.") from None
