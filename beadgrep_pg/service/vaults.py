"""Adding, syncing, describing and removing vaults."""

import os
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

from psycopg.rows import dict_row

from beadgrep_pg import deadline, replies
from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.replace.git.target import refusal
from beadgrep_pg.replies import Synced
from beadgrep_pg.search.scope.parts import Part, Scope
from beadgrep_pg.service import retention
from beadgrep_pg.service.freshness import Freshness, SourceError
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.service.vault_options import VaultOptions, option_columns
from beadgrep_pg.sources.git import find_repository
from beadgrep_pg.store import upkeep, vaults
from beadgrep_pg.store.encodings import not_utf8
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync import marker, run, tables
from beadgrep_pg.sync.source import describe_source
from beadgrep_pg.sync.verify import differences
from beadgrep_pg.uri import check_vault_name, redact

_MAX_COLLECTIONS = 1000
_FAILED = "The last sync failed."
_EMPTY = replies.Sizes(documents=0, text_files=0, skipped_files=0, lines=0, bytes=0, collections=[])


class VaultManager:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller
        self._freshness = Freshness(runtime, caller)

    def add(
        self,
        name: str,
        source: str,
        branch: str | None,
        options: VaultOptions,
    ) -> Synced:
        self._caller.must("names_paths")
        self._caller.must("administers")
        wanted = describe_source(source, branch) | option_columns(options)
        with self._runtime.connection() as conn:
            row = {"name": check_vault_name(name), "host": socket.gethostname(), "automatic": False}
            is_new = vaults.insert(conn, **row, **wanted)
            [vault] = vaults.named(conn, [name])
        # A repeat must ask for the same vault. If it names no branch, any branch will do.
        compared = wanted.keys() - {"follows_default"} - (set() if branch else {"branch"})
        if vault.automatic or any(getattr(vault, key) != wanted[key] for key in compared):
            cause = f"The vault {name} exists, with another source or other options."
            raise BeadGrepError("conflict", cause, f"Change it with `bead-vault set {name}`.")
        try:
            return _synced(self._freshness.sync(vault))
        except SourceError:
            if is_new:
                retention.purge(self._runtime, vault)
            raise

    @deadline.exempt()
    def set(
        self,
        name: str,
        source: str | Path | None,
        branch: str | None,
        options: VaultOptions,
    ) -> Synced:
        self._caller.must("names_paths")
        vault = self._removed(name) or self._administered(name)
        changes = option_columns(options)
        if source is not None:
            changes["guarded"] = False  # The operator's own URL may redirect. See `GuardedUrl`.
        if source is not None or branch is not None:
            changes |= describe_source(
                vault.source if source is None else str(source), branch, vault
            )
        if source is not None and vault.kind == "url":
            # A server may be waiting for the old URL, with the clone locked. It cannot see the new
            # one until the transaction below commits, so tell it to stop.
            with self._runtime.connection() as conn:
                conn.execute(queries("tenants")["interrupt"], [vault.id])
        # One transaction holds the change and its sync, so a source that fails changes nothing.
        holding = self._freshness.holding(vault, changes=changes | {"state": None})
        with holding as (conn, vault, opened):
            run.reclassify(conn, vault)
            synced = run.sync(conn, vault, opened, self._runtime.database, self._runtime.progress)
        with self._runtime.connection() as conn:
            upkeep.tidy(conn, synced.vault)
        self._freshness.follow_history(synced.vault, opened, insist=True)
        return _synced(synced)

    def sync(self, name: str, rebuild: bool) -> Synced:
        if rebuild:
            self._caller.must("administers")
        [vault] = self._runtime.vaults(self._caller, [name], "writer")
        synced = self._freshness.sync(vault, rebuild=rebuild, insist=True)
        if self._caller.is_narrowed:  # The counts would include files outside its scope.
            return {"name": name, "commit": synced.vault.commit}
        return _synced(synced)

    def readable(self, automatic: bool) -> list[VaultRow]:
        runtime, caller = self._runtime, self._caller
        return runtime.vaults(caller) + (runtime.automatic(caller) if automatic else [])

    def listed(self, automatic: bool, fresh: bool) -> list[replies.Vault]:
        if automatic and self._caller.names_paths:
            retention.sweep(self._runtime)
        if fresh:
            for vault in self.readable(automatic=False):
                with suppress(SourceError):
                    self._freshness.fresh(vault)
        return self._described(self.readable(automatic))

    def status(self, name: str) -> replies.Status:
        [vault] = self._runtime.vaults(self._caller, [name])
        if not (indexing := marker.read(self._runtime.settings.home, vault)):
            with suppress(SourceError):
                self._freshness.fresh(vault)
            [vault] = self._runtime.vaults(self._caller, [name])
        scope = Scope([Part(vault)], self._caller)
        files = scope.files("f.*")
        with self._runtime.connection() as conn:
            rows = conn.execute(
                f"SELECT path, problem_text(problem) FROM ({files}) f "
                "WHERE problem IS NOT NULL ORDER BY path"
            )
            skipped: list[replies.Skipped] = [{"path": path, "reason": why} for path, why in rows]
            encoded: list[replies.Encoded] = [
                {"path": file.path, "encoding": file.encoding}
                for file in not_utf8(conn, files, blobs=scope.blobs)
            ]
        return {
            **self._described([vault])[0],
            "indexing": indexing,
            "skipped": skipped,
            "not_utf8": encoded,
        }

    def verify(self, name: str) -> list[replies.Difference]:
        self._caller.must("sees_host")
        vault, freshness = self._administered(name), self._freshness
        if vault.kind == "url":
            freshness.sync(vault)
        else:
            freshness.fresh(vault)
        with freshness.holding(vault) as (conn, vault, source):
            found = differences(conn, vault, source, self._runtime.progress)
            return [{"path": path, "fault": fault} for path, fault in found]

    def remove(self, name: str) -> None:
        if vault := self._removed(name):
            retention.purge(self._runtime, vault)
            self._runtime.progress.note(f"The journal of {name} is deleted.")
        elif (vault := self._administered(name)).automatic:
            self.drop_index(vault, reports=True)
        elif vault.unsettled and not vault.last_error and os.path.exists(vault.source):
            cause = f"A campaign is pending in {name}, and only its journal can finish it."
            raise refusal(cause, "See `bead-vault campaign list`, and mend what stops it first.")
        else:
            retention.purge(self._runtime, vault)

    def drop_index(self, vault: VaultRow, *, reports: bool = False) -> None:
        """Remove an automatic vault, but not its journal. Nobody asked for such a vault, so nobody
        expects its removal to end their undo."""
        campaigns = retention.purge(self._runtime, vault, keeps_journal=True)
        if campaigns and reports:
            self._runtime.progress.note(
                f"The journal of {vault.name} is kept, so that its {campaigns} campaign(s) can be "
                f"undone. It holds the text that they changed. To delete it too, run `bead-vault "
                f"remove {vault.name}` again."
            )

    def prune(self) -> replies.Pruned:
        self._caller.must("administers")
        automatic = self._runtime.automatic(self._caller)
        gone = [
            v for v in automatic if v.host == socket.gethostname() and not os.path.lexists(v.source)
        ]
        for vault in gone:
            self.drop_index(vault, reports=True)
        retention.sweep(self._runtime)
        blobs = 0
        with self._runtime.connection() as conn:
            for vault in vaults.registered(conn) + vaults.automatic(conn):
                while True:
                    with conn.transaction():
                        vault = vaults.get(conn, vault, lock=True)
                        tables.drop_orphans(conn, vault)
                        blobs += tables.collect(conn, vault, "0")
                    if not conn.execute(queries("vaults")["has_unused"], [vault.id]).rowcount:
                        break
        return {"removed_vaults": [vault.name for vault in gone], "removed_blobs": blobs}

    def _administered(self, name: str) -> VaultRow:
        """The vault, after settling any interrupted campaign while its journal is still there."""
        vault = self._runtime.administered(self._caller, name)
        if vault.unsettled:
            with suppress(SourceError):
                return self._freshness.sync(vault).vault
        return vault

    def _removed(self, name: str) -> VaultRow | None:
        """The automatic vault of this name, if only its journal is left."""
        self._caller.must("administers")
        with self._runtime.connection() as conn:
            removed = vaults.removed(conn) if self._caller.names_paths else []
        return next((vault for vault in removed if vault.name == name), None)

    def _described(self, listed: list[VaultRow]) -> list[replies.Vault]:
        if not listed:
            return []
        scope = Scope(list(map(Part, listed)), self._caller)
        statement = queries("vaults")["sizes"].format(
            files=scope.files("f.*"), blobs=scope.blobs, collections=_MAX_COLLECTIONS
        )
        with self._runtime.connection() as conn:
            rows = conn.cursor(row_factory=dict_row).execute(statement, prepare=False)
            sizes: dict[int, Any] = {row.pop("part_index"): row for row in rows}
        return [self._row(vault, sizes.get(index, _EMPTY)) for index, vault in enumerate(listed)]

    def _row(self, vault: VaultRow, sizes: replies.Sizes) -> replies.Vault:
        sees_host = self._caller.sees_host
        on_host: replies.OnHost = {
            "source": redact(vault.source),
            "automatic": vault.automatic,
            "document_globs": vault.documents,
            "poll": vault.poll_seconds,
            "max_bytes": vault.max_bytes,
        }
        return {
            "name": vault.name,
            "role": self._caller.role(vault.id),
            "kind": vault.kind,
            "branch": vault.branch,
            "commits_to": _commits_to(vault),
            "commit": vault.commit,
            "synced_at": vault.synced_at.isoformat(timespec="seconds") if vault.synced_at else None,
            # The cause may name a place on this machine.
            "last_error": vault.last_error and (vault.last_error if sees_host else _FAILED),
            **sizes,
            **(on_host if sees_host else replies.OnHost()),
        }


def _commits_to(vault: VaultRow) -> str | None:
    if vault.kind != "folder":
        return vault.branch
    with suppress(BeadGrepError, OSError):  # The folder may be gone, or on another host.
        git = find_repository(Path(vault.source))
        if git and (ref := git.head_ref()):
            return ref.removeprefix("refs/heads/")
    return None


def _synced(synced: run.SyncResult) -> Synced:
    vault, written, removed = synced
    return {"name": vault.name, "commit": vault.commit, "written": written, "removed": removed}
