"""From a query's vaults or paths to the parts that it searches, fresh and allowed."""

import hashlib
import os
import re
import socket
from pathlib import Path

from beadgrep_pg.beads.layout import COMMONS
from beadgrep_pg.errors import BeadGrepError, require_text
from beadgrep_pg.search.query import Query, words
from beadgrep_pg.search.scope import Part
from beadgrep_pg.service.freshness import Freshness, SourceError
from beadgrep_pg.sources.branch import Commit
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.store import vaults
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.sync.run import load_revision
from beadgrep_pg.sync.source import open_source
from beadgrep_pg.sync.tables import tidy


class Scoping(Freshness):
    def _parts(self, query: Query) -> tuple[list[Part], list[str]]:
        """The parts in the order of their results, and warnings about their vaults."""
        parts = (
            self._named_parts(query)
            if query.paths
            else list(map(Part, self._vaults(words(query.vault))))
        )
        if (
            query.at
            and len({part.vault.id for part in parts}) > 1
            and not (query.vault or query.paths)
        ):
            raise BeadGrepError(
                "invalid_argument", "A revision belongs to one vault.", "Name the vault."
            )
        ready: dict[int, tuple[Vault, str | None] | None] = {}
        warnings = []
        for vault in (part.vault for part in parts):
            if vault.id in ready:
                continue
            try:
                if query.sync or vault.synced_at is None:
                    vault = self._fresh(vault)
            except SourceError as error:
                if query.vault or query.paths:
                    raise
                warnings.append(f"The vault {vault.name} was left out. {error.message}")
                ready[vault.id] = None
                continue
            if vault.last_error:
                warnings.append(
                    f"The vault {vault.name} may be behind: its last sync failed. It is as "
                    f"of {vault.synced_at:%Y-%m-%d %H:%M %Z}."
                )
            ready[vault.id] = self._at(vault, query.at) if query.at else (vault, None)
        return [
            part
            if state[0] is part.vault and not state[1]
            else part._replace(vault=state[0], commit=state[1])
            for part in parts
            if (state := ready[part.vault.id])
        ], warnings

    def _commit_named(self, vault: Vault, revision: str) -> Commit:
        with self._reporting(vault):
            source = open_source(vault, self.settings.home)
        git = source.repository
        if not git:
            raise BeadGrepError(
                "invalid_argument",
                "The folder is not in a git repository, so it has no revisions.",
                "Leave the revision out.",
            )
        # HEAD is the vault's own branch, whichever one a bare repository has as its default.
        name = re.sub(
            r"^(?:HEAD|@)(?=$|[~^])", vault.commit or "HEAD", require_text("revision", revision)
        )
        commit = git.resolve(name) if len(name) < 1000 else None
        if not commit or not (
            self.caller.is_operator or git.is_ancestor(commit, vault.commit or commit + "^")
        ):
            raise BeadGrepError(
                "not_found",
                f"{vault.name} has no commit {revision[:100]!r}.",
                "Name a commit on its branch.",
            )
        return Commit(
            git, commit, source.prefix, source.only_file if isinstance(source, Folder) else None
        )

    def _at(self, vault: Vault, revision: str) -> tuple[Vault, str | None]:
        commit = self._commit_named(vault, revision)
        with self.database.connection() as conn:
            statement = "UPDATE revisions SET loaded_at = now() WHERE vault = %s AND commit = %s"
            if not conn.execute(statement, [vault.id, commit.state()]).rowcount:
                with conn.transaction():
                    vault = load_revision(
                        conn, vaults.get(conn, vault, lock=True), commit, self.progress
                    )
                tidy(conn, vault)
            return vaults.get(conn, vault), commit.state()

    def _named_parts(self, query: Query) -> list[Part]:
        self._require_operator()
        real: dict[Path, int] = {}
        for index, path in enumerate(words(query.paths)):
            if not os.path.isdir(path) and not os.path.isfile(path):
                raise BeadGrepError(
                    "not_found", f"There is no folder or file {path}.", "Check the path."
                )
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
            is_commons = query.commons or Path(words(query.paths)[real[place]]).name == COMMONS
            parts.append(Part(vault, root, file, real[place], is_commons and not file))
        return parts

    def _vault_holding(self, place: Path) -> Vault:
        host = socket.gethostname()
        with self.database.connection() as conn:
            for vault in vaults.on_folders(
                conn, host, [str(folder) for folder in (place, *place.parents)]
            ):
                inner = place.relative_to(vault.source).parts
                # From inside `uploads`, its files are documents; from above, they are not.
                if not inner or (
                    not (vault.automatic and "uploads" in inner)
                    and Folder(Path(vault.source), self.settings.home).holds("/".join(inner))
                ):
                    return vault
            if self.caller.is_remote:
                raise BeadGrepError(
                    "not_found", f"{place} is not indexed yet.", details={"unindexed": True}
                )
            slug = "-".join(re.findall(r"[a-z0-9]+", place.name.lower()[:60])) or "folder"
            name = f"{slug}-{hashlib.sha256(f'{host}:{place}'.encode()).hexdigest()[:10]}"
            if vaults.insert(
                conn, name=name, kind="folder", source=str(place), host=host, automatic=True
            ):
                kept = (
                    "the database at BEAD_GREP_DATABASE_URL"
                    if self.settings.database_url
                    else self.settings.home
                )
                self.progress.note(
                    f"Indexing {place}. Its text is kept in {kept}, until `bead-vault remove "
                    f"{name}`."
                )
            return vaults.named(conn, [name])[0]
