"""From a query's vaults or paths to the parts that it searches, fresh and allowed."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from beadgrep_pg import deadline
from beadgrep_pg.access.caller import Caller, Role
from beadgrep_pg.errors import BeadGrepError, invalid, not_found, require_text
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice
from beadgrep_pg.options.dates import looks_like_date
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.where import Where
from beadgrep_pg.replace.destinations.pending import pending_warnings
from beadgrep_pg.search.scope import listed_files
from beadgrep_pg.search.scope.parts import Part, Scope
from beadgrep_pg.service import retention
from beadgrep_pg.service.freshness import Freshness, SourceError
from beadgrep_pg.service.paths import Paths, completed
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.sources import revisions
from beadgrep_pg.sources.branch import Commit
from beadgrep_pg.sources.excludes import ignore_config
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.log import shallow_ends
from beadgrep_pg.store import vaults
from beadgrep_pg.store.upkeep import tidy
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.sync import marker
from beadgrep_pg.sync.run import LongSync, load_revision
from beadgrep_pg.sync.source import open_source, tip_of

NO_REVISIONS = "The folder is not in a git repository, so it has no revisions."


def stale_parts(parts: Sequence[Part]) -> list[Part]:
    """The parts that must be synced or found again before a search. Either the vault has been
    retired since the scope was made, or another caller's global ignore file chose its files."""
    by_id = {part.vault.id: part.vault for part in parts}
    removed = {key for key, vault in by_id.items() if vault.is_removed}
    differing = {key for key, vault in by_id.items() if _has_other_ignores(vault)}
    return [
        part
        for part in parts
        if part.vault.id in removed
        or (part.vault.id in differing and not (part.commit or (part.disk and part.disk.is_all)))
    ]


def _has_other_ignores(vault: VaultRow) -> bool:
    return vault.kind == "folder" and vault.ignore_config != ignore_config()


class Scoping:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller
        self._freshness = Freshness(runtime, caller)
        self._paths = Paths(runtime, caller)

    def scope(self, options: Where, sync: bool = True, *, waits: bool = True) -> Scope:
        """Where `options` say to look, with each vault synced. Without `waits`, a folder whose sync
        would be long is read from disk, while the caller syncs it in the background."""
        began = time.perf_counter()
        parts, is_named = self._parts(options, "reader"), options.vault or options.paths
        by_id = {part.vault.id: part.vault for part in parts}
        # By id: each vault once it is fresh, and the commit to search if not its current one.
        ready: dict[int, tuple[VaultRow, str | None]] = {}
        warnings: list[str] = []
        for vault in by_id.values():
            try:
                if not vault.is_stored:
                    ready[vault.id] = vault, None
                    continue
                if sync or vault.synced_at is None or _has_other_ignores(vault):
                    vault = self._fresh(vault, waits or bool(options.at))
            except SourceError as error:
                if is_named:
                    raise
                warnings.append(_left_out(vault, error.message))
                continue
            if vault.last_error:
                warnings.append(_behind(vault))
            if vault.unsettled:
                with self._runtime.connection() as conn:
                    warnings += pending_warnings(conn, vault, self._caller)
            if not options.at:
                version = self._listed_version(vault, options)
                ready[vault.id] = (
                    self._loaded(vault, self.commit_named(vault, version))
                    if version
                    else (vault, None)
                )
            elif commit := self.commit_at(vault, options, len(by_id)):
                ready[vault.id] = self._loaded(vault, commit)
            elif not vault.commit:
                warnings.append(_left_out(vault, NO_REVISIONS))
        parts = [
            part._replace(vault=state[0], commit=state[1])
            if part.vault.is_stored and (state[0] is not part.vault or state[1])
            else part
            for part in parts
            if (state := ready.get(part.vault.id))
        ]
        parts = self._with_uris_read(parts, options)
        for index, part in enumerate(parts):
            if part.named is not None or part.vault.synced_at is None:
                parts[index] = completed(part, options, self._runtime.settings.home)
        spent = round((time.perf_counter() - began) * 1000, 1)
        return Scope(parts, self._caller, options, warnings=warnings, freshness_ms=spent)

    def _listed_version(self, vault: VaultRow, options: Where) -> str | None:
        if not listed_files.has_uris(options):
            return None
        with self._runtime.connection() as conn:
            return listed_files.version_named(conn, Part(vault), options, self._caller)

    def _with_uris_read(self, parts: list[Part], options: Where) -> list[Part]:
        if not listed_files.has_uris(options):
            return parts
        with self._runtime.connection() as conn:
            return [listed_files.with_uris_read(conn, p, options, self._caller) for p in parts]

    def scope_as_last_seen(self, options: Where) -> Scope | None:
        """The scope of one whole vault, found without the database. It is fresh if the vault's row
        has not changed, which the search must check. None if it takes `scope` to tell."""
        vault = self._runtime.vault_as_last_seen(self._caller, words(options.vault))
        if not vault or _has_other_ignores(vault) or not self._freshness.is_fresh(vault):
            return None
        return Scope([Part(vault)], self._caller, options)

    def resynced(self, scope: Scope, stale: Sequence[Part]) -> Scope:
        """`scope`, after syncing the vaults of its `stale` parts again."""
        if any(part.vault.is_removed for part in stale):
            again = self.scope(scope.options)
            return self.with_sources(again) if scope.sources else again
        by_id = {part.vault.id: part.vault for part in stale}
        synced = {key: self._freshness.sync(vault).vault for key, vault in by_id.items()}
        parts = [part._replace(vault=synced.get(part.vault.id, part.vault)) for part in scope.parts]
        return replace(scope, parts=parts)

    def _fresh(self, vault: VaultRow, waits: bool) -> VaultRow:
        """The vault once it is synced. If that is left to the background, it has no `synced_at`,
        which makes the search read its folder."""
        defer, home = self._caller.defer, self._runtime.settings.home
        # The files of an unsettled campaign may be half written.
        if waits or not defer or vault.kind != "folder" or vault.unsettled:
            return self._freshness.fresh(vault)
        if vault.synced_at is None:
            with self._freshness.reporting(vault):
                is_large = Folder(Path(vault.source), home).is_large()
            if not is_large:
                return self._freshness.fresh(vault)
        elif marker.read(home, vault) and not vault.lacks_trigram_index:
            return vault._replace(synced_at=None, last_error=None)
        else:
            with suppress(LongSync):
                vault = Freshness(self._runtime, self._caller, must_be_quick=True).fresh(vault)
                if vault.lacks_trigram_index:  # Whoever was building it may have died.
                    defer(vault.name)
                return vault
        defer(vault.name)
        return vault._replace(synced_at=None, last_error=None)

    def writable(self, options: Where) -> list[Part]:
        """The parts of the one vault that a replace is to change."""
        parts = self._parts(options, "writer")
        if not (parts or (self._caller.owns_all and self._caller.can_write)):
            remedy = "Ask the operator for the role writer."
            raise BeadGrepError("permission_denied", "The token may write to no vault.", remedy)
        if len({part.vault.id for part in parts}) != 1:
            remedy = "Name it; a campaign file takes several."
            if options.paths:
                remedy = "Name one folder that holds them, and narrow it with globs."
            raise invalid("A replace works on one vault.", remedy)
        if listed_files.has_uris(options) and parts[0].vault.is_stored:
            vault = self._freshness.fresh(parts[0].vault)
            if self._listed_version(vault, options):
                remedy = "To change today's files, leave @COMMIT out of the listed URIs."
                raise invalid("A past version cannot be changed.", remedy)
            return self._with_uris_read([part._replace(vault=vault) for part in parts], options)
        return parts

    def _parts(self, options: Where, need: Role) -> list[Part]:
        """The parts that `options` name, in the order of their results."""
        if options.paths:
            self._caller.must("names_paths")
            retention.sweep_if_due(self._runtime)
            parts = self._paths.parts(options, writes=need == "writer")
        else:
            names: Sequence[str] | None = words(options.vault) or None
            if not names and options.files_from is not None:
                names = listed_files.vaults_named(options)
            found = [] if names == [] else self._runtime.vaults(self._caller, names or (), need)
            parts = list(map(Part, found))
        retention.mark_used(self._runtime, (part.vault for part in parts))
        return listed_files.narrowed_to_list(parts, options, self._caller)

    def with_sources(self, scope: Scope) -> Scope:
        """`scope` with its vaults' repositories, and warnings of those that lack commits."""
        sources, warnings = {}, list(scope.warnings)
        for vault in {part.vault.id: part.vault for part in scope.parts}.values():
            if not (source := self._in_git(vault) if vault.is_stored else None):
                warnings.append(_not_in_git(vault))
                continue
            sources[vault.id] = source
            if shallow_ends(source.git):
                warnings.append(_shallow(vault))
        return replace(scope, sources=sources, warnings=warnings)

    def _in_git(self, vault: VaultRow) -> Commit | None:
        with self._freshness.reporting(vault):
            return tip_of(vault, open_source(vault, self._runtime.settings.home))

    def commit_named(self, vault: VaultRow, revision: str) -> Commit:
        if not (source := self._in_git(vault)):
            raise invalid(NO_REVISIONS, "Leave the revision out.")
        if not self._caller.owns_all:
            revisions.require_plain(revision)
        git = source.git
        # HEAD is the vault's own branch, whichever one a bare repository has as its default.
        name = re.sub(r"^(?:HEAD|@)(?=$|[~^])", vault.commit or "HEAD", revision)
        commit = git.resolve(require_text("revision", name)) if len(name) < 1000 else None
        if not commit and looks_like_date(revision):
            commit = revisions.as_of(git, vault.commit, revision)
        revisions.check_reflog(git, revision, bool(commit))
        if commit and (
            self._caller.owns_all or git.is_ancestor(commit, vault.commit or f"{commit}^")
        ):
            return Commit(git, commit, source.prefix, source.only_file)
        cause = f"{vault.name} has no commit {revision[:100]!r}."
        raise not_found(cause, "Name a commit on its branch, or a date like 2024-03-01.")

    def commit_at(self, vault: VaultRow, options: Where, vault_count: int) -> Commit | None:
        """The commit that `options.at` names. Among several vaults, one may have none at a date."""
        revision = str(options.at)
        if vault_count == 1:
            return self.commit_named(vault, revision)
        if not looks_like_date(revision):
            if options.vault or options.paths:
                return self.commit_named(vault, revision)
            raise invalid("A revision belongs to one vault.", "Name the vault, or give a date.")
        try:
            return self.commit_named(vault, revision) if vault.commit else None
        except BeadGrepError as error:
            if error.code != "not_found":
                raise
            return None

    def _loaded(self, vault: VaultRow, commit: Commit) -> tuple[VaultRow, str | None]:
        # Like a sync, a load that was cut short whenever a call ran out of time might never finish.
        with deadline.exempt(), self._runtime.connection() as conn:
            statement = "UPDATE revisions SET loaded_at = now() WHERE vault = %s AND commit = %s"
            if not conn.execute(statement, [vault.id, commit.state()]).rowcount:
                with conn.transaction():
                    vault = load_revision(
                        conn, vaults.get(conn, vault, lock=True), commit, self._runtime.progress
                    )
                tidy(conn, vault)
            return vaults.get(conn, vault), commit.state()


def _left_out(vault: VaultRow, cause: str) -> Notice:
    template = "The vault {vault} was left out. {cause}"
    return Notice(NoticeCode.VAULT_LEFT_OUT, template, vault=vault.name, cause=cause)


def _behind(vault: VaultRow) -> Notice:
    return Notice(
        NoticeCode.VAULT_BEHIND,
        "The vault {vault} may be behind: its last sync failed. It is as of {synced_at}.",
        vault=vault.name,
        synced_at=f"{vault.synced_at:%Y-%m-%d %H:%M %Z}",
    )


def _not_in_git(vault: VaultRow) -> Notice:
    template = "{vault} is not in git, so it has no commits."
    return Notice(NoticeCode.NOT_IN_GIT, template, vault=vault.name or "The input")


def _shallow(vault: VaultRow) -> Notice:
    return Notice(
        NoticeCode.SHALLOW_CLONE,
        "{vault} is a shallow clone: its oldest commit seems to have added every line. "
        "`git fetch --unshallow` gets the rest.",
        vault=vault.name,
    )
