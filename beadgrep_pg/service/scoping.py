"""From a query's vaults or paths to the parts that it searches, fresh and allowed."""

import hashlib
import os
import re
import socket
import time
from pathlib import Path

from beadgrep_pg.access.caller import Caller, Role
from beadgrep_pg.beads.layout import COMMONS
from beadgrep_pg.errors import BeadGrepError, invalid, not_found, require_text
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.where import Where
from beadgrep_pg.search.scope import Part, Scope
from beadgrep_pg.service.freshness import Freshness, SourceError
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.sources.branch import Commit
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.store import vaults
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.sync.run import load_revision
from beadgrep_pg.sync.source import open_source
from beadgrep_pg.sync.tables import tidy


class Scoping:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller
        self._freshness = Freshness(runtime, caller)

    def scope(self, where: Where, sync: bool = True) -> Scope:
        began = time.perf_counter()
        parts, is_named = self._parts(where, "reader"), where.vault or where.paths
        if where.at and len({part.vault.id for part in parts}) > 1 and not is_named:
            raise invalid("A revision belongs to one vault.", "Name the vault.")
        ready: dict[int, tuple[Vault, str | None]] = {}
        warnings = []
        for vault in {part.vault.id: part.vault for part in parts}.values():
            try:
                if sync or vault.synced_at is None:
                    vault = self._freshness.fresh(vault)
            except SourceError as error:
                if is_named:
                    raise
                warnings.append(f"The vault {vault.name} was left out. {error.message}")
                continue
            if vault.last_error:
                warnings.append(
                    f"The vault {vault.name} may be behind: its last sync failed. It is as "
                    f"of {vault.synced_at:%Y-%m-%d %H:%M %Z}."
                )
            ready[vault.id] = self._at(vault, where.at) if where.at else (vault, None)
        parts = [
            part if state == (part.vault, None) else part._replace(vault=state[0], commit=state[1])
            for part in parts
            if (state := ready.get(part.vault.id))
        ]
        spent = round((time.perf_counter() - began) * 1000, 1)
        return Scope(parts, self._caller, where, warnings=warnings, freshness_ms=spent)

    def writable(self, where: Where) -> list[Part]:
        """The parts of the one vault that a replace is to change."""
        parts = self._parts(where, "writer")
        if not parts and not self._caller.owns_all:
            remedy = "Ask the operator for the role writer."
            raise BeadGrepError("permission_denied", "The token may write to no vault.", remedy)
        if len({part.vault.id for part in parts}) != 1:
            remedy = "Name it; a campaign file takes several."
            if where.paths:
                remedy = "Name one folder that holds them, and narrow it with globs."
            raise invalid("A replace works on one vault.", remedy)
        return parts

    def _parts(self, where: Where, need: Role) -> list[Part]:
        """In the order of their results."""
        if where.paths:
            return self._named_parts(where)
        return list(map(Part, self._runtime.vaults(self._caller, words(where.vault), need)))

    def commit_named(self, vault: Vault, revision: str) -> Commit:
        with self._freshness.reporting(vault):
            source = open_source(vault, self._runtime.settings.home)
        git = source.repository
        if not git:
            cause = "The folder is not in a git repository, so it has no revisions."
            raise invalid(cause, "Leave the revision out.")
        # HEAD is the vault's own branch, whichever one a bare repository has as its default.
        name = re.sub(r"^(?:HEAD|@)(?=$|[~^])", vault.commit or "HEAD", revision)
        commit = git.resolve(require_text("revision", name)) if len(name) < 1000 else None
        if commit and (
            self._caller.owns_all or git.is_ancestor(commit, vault.commit or f"{commit}^")
        ):
            only_file = source.only_file if isinstance(source, Folder) else None
            return Commit(git, commit, source.prefix, only_file)
        cause = f"{vault.name} has no commit {revision[:100]!r}."
        raise not_found(cause, "Name a commit on its branch.")

    def _at(self, vault: Vault, revision: str) -> tuple[Vault, str | None]:
        commit = self.commit_named(vault, revision)
        with self._runtime.connection() as conn:
            statement = "UPDATE revisions SET loaded_at = now() WHERE vault = %s AND commit = %s"
            if not conn.execute(statement, [vault.id, commit.state()]).rowcount:
                with conn.transaction():
                    vault = load_revision(
                        conn, vaults.get(conn, vault, lock=True), commit, self._runtime.progress
                    )
                tidy(conn, vault)
            return vaults.get(conn, vault), commit.state()

    def _named_parts(self, where: Where) -> list[Part]:
        self._caller.must("names_paths")
        real: dict[Path, int] = {}
        for index, path in enumerate(words(where.paths)):
            if not os.path.isdir(path) and not os.path.isfile(path):
                raise not_found(f"There is no folder or file {path}.", "Check the path.")
            real.setdefault(Path(require_text("path", os.path.realpath(path))), index)
        parts: list[Part] = []
        # A folder comes before what it holds, and leaves that out, so that it counts once.
        for place in sorted(real, key=lambda place: str(place) + "/" * place.is_dir()):
            vault = self._vault_holding(place)
            inner = "/".join(place.relative_to(vault.source).parts)
            file = None if place.is_dir() else inner or place.name
            for index, part in enumerate(parts):
                if not part.file and place.is_relative_to(Path(part.vault.source, part.root)):
                    own = "/".join(place.relative_to(part.vault.source).parts)
                    parts[index] = part._replace(outside=(*part.outside, own))
            root = file.rpartition("/")[0] if file else inner
            # By the name that was given, since `.agents` may be a link.
            is_commons = where.commons or Path(words(where.paths)[real[place]]).name == COMMONS
            parts.append(Part(vault, root, file, real[place], is_commons and not file))
        return parts

    def _vault_holding(self, place: Path) -> Vault:
        host, settings = socket.gethostname(), self._runtime.settings
        with self._runtime.connection() as conn:
            for vault in vaults.on_folders(conn, host, list(map(str, (place, *place.parents)))):
                inner = place.relative_to(vault.source).parts
                # From inside `uploads`, its files are documents; from above, they are not.
                if vault.automatic and "uploads" in inner:
                    continue
                if not inner or Folder(Path(vault.source), settings.home).holds("/".join(inner)):
                    return vault
            if self._caller.is_remote:
                cause = f"{place} is not indexed yet."
                raise BeadGrepError("not_found", cause, details={"unindexed": True})
            slug = "-".join(re.findall(r"[a-z0-9]+", place.name.lower()[:60])) or "folder"
            name = f"{slug}-{hashlib.sha256(f'{host}:{place}'.encode()).hexdigest()[:10]}"
            row = {"name": name, "kind": "folder", "source": str(place), "host": host}
            if vaults.insert(conn, **row, automatic=True):
                kept = "the database at BEAD_GREP_DATABASE_URL" if settings.database_url else None
                self._runtime.progress.note(
                    f"Indexing {place}. Its text is kept in {kept or settings.home}, until "
                    f"`bead-vault remove {name}`."
                )
            return vaults.named(conn, [name])[0]
