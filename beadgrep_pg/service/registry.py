"""Adding, syncing, describing and removing vaults."""

import os
import shutil
import socket
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from psycopg.rows import dict_row

from beadgrep_pg.errors import BeadGrepError, require_text
from beadgrep_pg.search.query import Query, words
from beadgrep_pg.search.scope import Part, Scope
from beadgrep_pg.service.freshness import Freshness, SourceError
from beadgrep_pg.sources.git import redact
from beadgrep_pg.sources.stats import StatList
from beadgrep_pg.store import vaults
from beadgrep_pg.store.queries import queries
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.sync import run, tables
from beadgrep_pg.sync.blobs import document_test
from beadgrep_pg.sync.source import clone_path, describe_source
from beadgrep_pg.uri import check_vault_name

DEFAULT_POLL_SECONDS = 60.0
_MAX_COLLECTIONS = 1000


class Registry(Freshness):
    def add_vault(
        self,
        name: str,
        source: str | Path,
        *,
        branch: str | None = None,
        documents: Sequence[str] = (),
        poll: float | None = None,
    ) -> dict[str, Any]:
        """Register a folder, a bare repository or a git URL, and sync it. A repeat is harmless."""
        self._require_operator()
        wanted = describe_source(str(source), branch) | _options(documents or None, poll)
        with self.database.connection() as conn:
            is_new = vaults.insert(
                conn,
                name=check_vault_name(name),
                host=socket.gethostname(),
                automatic=False,
                **wanted,
            )
            [vault] = vaults.named(conn, [name])
        if vault.automatic or any(
            getattr(vault, key) != value
            for key, value in wanted.items()
            if key != "branch" or branch
        ):
            raise BeadGrepError(
                "conflict",
                f"The vault {name} exists, with another source or other options.",
                f"Change it with `bead-vault set {name}`.",
            )
        try:
            return _synced(self._sync(vault))
        except SourceError:
            if is_new:
                self._purge(vault)
            raise

    def set_vault(
        self,
        name: str,
        *,
        source: str | Path | None = None,
        branch: str | None = None,
        documents: Sequence[str] | None = None,
        poll: float | None = None,
    ) -> dict[str, Any]:
        """Change a vault, keeping its grants and index. Empty `documents` restores the default."""
        self._require_operator()
        [vault] = self._vaults([name])
        changes = _options(documents, poll)
        if source is not None or branch is not None:
            changes |= describe_source(
                str(vault.source if source is None else source), branch, vault.branch
            )
        if vault.unsettled:
            with suppress(SourceError):
                self._sync(vault)
        # The change holds only if the sync from the new source does.
        with self._holding(vault, changes=changes | {"state": None}) as (conn, vault, opened):
            run.reclassify(conn, vault)
            synced = run.sync(conn, vault, opened, self.database, self.progress)
        with self.database.connection() as conn:
            tables.tidy(conn, synced.vault)
        return _synced(synced)

    def sync_vault(self, name: str, *, rebuild: bool = False) -> dict[str, Any]:
        """Sync now; for a git URL, fetch first. `rebuild` reads everything again."""
        if rebuild:
            self._require_operator()
        synced = self._sync(self._vaults([name], "writer")[0], rebuild=rebuild)
        return (
            {"name": name, "commit": synced.vault.commit}
            if self.caller.is_narrowed
            else _synced(synced)
        )

    def sync_due(
        self, *, local: bool = False, names: Sequence[str] = ()
    ) -> Iterator[dict[str, Any]]:
        """Fetch each git URL whose time has come, and with `local` check the other vaults too.

        Yields each vault that changed, or that has begun to fail.
        """
        self._require_operator()
        with self.database.connection() as conn:
            due = {row[0] for row in conn.execute(queries("vaults")["due"], [DEFAULT_POLL_SECONDS])}
            registered = vaults.registered(conn)
            if self._watcher:
                self._watcher.keep_only(registered + vaults.automatic(conn))
        for vault in (vault for vault in registered if not names or vault.name in names):
            try:
                now = (
                    self._sync(vault).vault
                    if vault.id in due
                    else self._fresh(vault)
                    if local or vault.unsettled
                    else vault
                )
                if now.generation != vault.generation:
                    yield {"name": vault.name, "commit": now.commit}
            except SourceError as error:
                if error.message != vault.last_error:
                    yield {"name": vault.name, "error": str(error)}

    def vault_names(self, *, automatic: bool = False) -> list[str]:
        return [vault.name for vault in self._vaults() + (self._automatic() if automatic else [])]

    def list_vaults(self, *, automatic: bool = False, fresh: bool = False) -> list[dict[str, Any]]:
        """The vaults that the caller may read. `fresh` brings each up to date first."""
        listed = self._vaults()
        if fresh:
            for vault in listed:
                with suppress(SourceError):
                    self._fresh(vault)
            listed = self._vaults()
        if automatic:
            listed += self._automatic()
        return self._described(listed)

    def status(self, name: str) -> dict[str, Any]:
        """A vault as `list_vaults` shows it, with each skipped file and its reason."""
        [vault] = self._vaults([name])
        with suppress(SourceError):
            self._fresh(vault)
        [vault] = self._vaults([name])
        files = Scope([Part(vault)], Query("-"), self.caller).files("f.path, f.problem")
        with self.database.connection() as conn:
            rows = conn.execute(
                f"SELECT path, problem FROM ({files}) f WHERE problem IS NOT NULL ORDER BY path"
            )
            skipped = [{"path": path, "reason": reason} for path, reason in rows]
        return self._described([vault])[0] | {"skipped": skipped}

    def verify(self, name: str) -> list[dict[str, str]]:
        """Where the index differs from its source, after the check that any search would make."""
        from beadgrep_pg.sync.verify import differences

        self._require_operator()
        [vault] = self._vaults([name])
        self._sync(vault) if vault.kind == "url" or vault.unsettled else self._fresh(vault)
        with self._holding(vault) as (conn, vault, source):
            return [
                {"path": path, "fault": fault}
                for path, fault in differences(conn, vault, source, self.progress)
            ]

    def remove_vault(self, name: str) -> None:
        """Purge a vault's text, clone, grants, tokens and journal. Its source is never touched."""
        self._require_operator()
        [vault] = self._vaults([name])
        if vault.unsettled:  # Only the journal knows how to finish that.
            with suppress(SourceError):
                self._sync(vault)
        self._purge(vault)

    def prune(self) -> dict[str, Any]:
        """Remove automatic vaults whose folder is gone, and lines that no file uses."""
        self._require_operator()
        automatic = self._automatic()
        gone = [
            v for v in automatic if v.host == socket.gethostname() and not os.path.lexists(v.source)
        ]
        for vault in gone:
            self._purge(vault)
        blobs = 0
        with self.database.connection() as conn:
            for vault in vaults.registered(conn) + vaults.automatic(conn):
                while True:
                    with conn.transaction():
                        vault = vaults.get(conn, vault, lock=True)
                        tables.drop_orphans(conn, vault)
                        blobs += tables.collect(conn, vault, "0")
                    if not conn.execute(queries("vaults")["has_unused"], [vault.id]).rowcount:
                        break
        return {"removed_vaults": [vault.name for vault in gone], "removed_blobs": blobs}

    def _purge(self, vault: Vault) -> None:
        with self.database.connection() as conn, conn.transaction():
            vault = vaults.get(conn, vault, lock=True)
            tables.forget_files(conn, vault)
            conn.execute("DELETE FROM vaults WHERE id = %s", [vault.id])
            tables.drop_own(conn, vault)
        shutil.rmtree(clone_path(vault, self.settings.home), ignore_errors=True)
        StatList(self.settings.home, Path(vault.source)).path.unlink(missing_ok=True)

    def _described(self, listed: list[Vault]) -> list[dict[str, Any]]:
        if not listed:
            return []
        files = Scope(list(map(Part, listed)), Query("-"), self.caller).files("f.*")
        statement = queries("vaults")["sizes"].format(files=files, collections=_MAX_COLLECTIONS)
        with self.database.connection() as conn:
            sizes = {
                row.pop("rank"): row
                for row in conn.cursor(row_factory=dict_row).execute(statement, prepare=False)
            }
        empty = {
            "documents": 0,
            "text_files": 0,
            "skipped_files": 0,
            "lines": 0,
            "bytes": 0,
            "collections": [],
        }
        described = []
        for rank, vault in enumerate(listed):
            row = {
                "name": vault.name,
                "role": self.caller.role(vault.id),
                "kind": vault.kind,
                "branch": vault.branch,
                "commit": vault.commit,
                "synced_at": vault.synced_at and vault.synced_at.isoformat(timespec="seconds"),
                "last_error": vault.last_error and "The last sync failed.",
            } | sizes.get(rank, empty)
            if self.caller.is_operator:
                row |= {
                    "source": redact(vault.source),
                    "automatic": vault.automatic,
                    "last_error": vault.last_error,
                    "document_globs": vault.documents,
                    "poll": vault.poll_seconds,
                }
            described.append(row)
        return described


def _options(documents: Sequence[str] | None, poll: float | None) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if documents is not None:
        options["documents"] = [require_text("glob", glob) for glob in words(documents)] or None
        document_test(options["documents"])
    if poll is not None:
        if not poll >= 1:
            raise BeadGrepError(
                "invalid_argument", f"The poll interval is {poll} seconds.", "Use 1s or more."
            )
        options["poll_seconds"] = poll
    return options


def _synced(synced: run.Synced) -> dict[str, Any]:
    return {
        "name": synced.vault.name,
        "commit": synced.vault.commit,
        "written": synced.written,
        "removed": synced.removed,
    }
