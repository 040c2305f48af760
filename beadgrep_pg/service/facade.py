"""The public calls, each handed to the part that does the work."""

import dataclasses
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from copy import copy
from datetime import timedelta
from functools import partial, wraps
from pathlib import Path
from typing import Any, Self, TypeVar, Unpack, cast

from beadgrep_pg import replies
from beadgrep_pg.access.caller import OPERATOR, Caller
from beadgrep_pg.access.identities import Identity
from beadgrep_pg.deadline import Deadline, exempt
from beadgrep_pg.errors import invalid
from beadgrep_pg.events import Batch, Event
from beadgrep_pg.options.calls import usable
from beadgrep_pg.options.declare import Words, taken_by
from beadgrep_pg.options.keywords import (
    CampaignKeywords,
    MoveKeywords,
    RankKeywords,
    ReplaceKeywords,
    ScopeKeywords,
    SearchKeywords,
)
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.where import Where
from beadgrep_pg.options.writing import Writing
from beadgrep_pg.progress import Progress
from beadgrep_pg.replace.planning.preview import OnDiff
from beadgrep_pg.replace.rules import Move
from beadgrep_pg.search.documents.links import LinkQuery
from beadgrep_pg.search.results import stream
from beadgrep_pg.service.accounts import Accounts, TokenKeywords
from beadgrep_pg.service.audit import AuditLog
from beadgrep_pg.service.campaign_files import CampaignFiles
from beadgrep_pg.service.campaigns import CampaignHistory
from beadgrep_pg.service.history_search import Histories
from beadgrep_pg.service.maintenance import Maintenance
from beadgrep_pg.service.mover import Mover
from beadgrep_pg.service.paths import Paths
from beadgrep_pg.service.polling import Polling
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.service.searcher import Searcher
from beadgrep_pg.service.tenants import Tenants
from beadgrep_pg.service.vault_options import VaultKeywords, given_options
from beadgrep_pg.service.vaults import VaultManager
from beadgrep_pg.service.writer import Replacer
from beadgrep_pg.settings import Settings
from beadgrep_pg.store.citus import CitusWorker
from beadgrep_pg.store.database import Database
from beadgrep_pg.store.standbys import Standbys
from beadgrep_pg.sync.watch import Watcher

_Call = TypeVar("_Call", bound=Callable[..., Any])


def _time_limited(call: _Call) -> _Call:
    """Run a call of the service under its deadline."""

    @wraps(call)
    def limited(self: "Service", *args: Any, **kwargs: Any) -> Any:
        with self._deadline_for_call().enforced():
            return call(self, *args, **kwargs)

    return cast(_Call, limited)


class Service:
    """Search, replace and administration, as the operator. It is safe to share between threads."""

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        progress: Progress | None = None,
        pool_size: int = 0,
        watch: bool = False,
    ) -> None:
        """`watch` suits a long-lived process: the kernel then says what changed in a folder."""
        settings, progress = settings or Settings(), progress or Progress()
        database = Database(settings, pool_size, progress)
        watcher = Watcher.if_available() if watch else None
        runtime = Runtime(settings, progress, database, Standbys(settings), watcher)
        self.audit_log = AuditLog(runtime)
        self._deadline: Deadline | None = None
        self._bind(runtime, OPERATOR)

    def _bind(self, runtime: Runtime, caller: Caller) -> None:
        """Make the parts that do the work, all acting as `caller`."""
        self.settings = runtime.settings
        self.progress = runtime.progress
        self.database = runtime.database
        self.caller = caller
        self.polling = Polling(runtime, caller)
        self._runtime = runtime
        self._searcher = Searcher(runtime, caller)
        self._histories = Histories(runtime, caller)
        self._replacer = Replacer(runtime, caller)
        self._mover = Mover(runtime, caller)
        self._campaigns = CampaignHistory(runtime, caller)
        self._campaign_files = CampaignFiles(runtime, caller)
        self._vaults = VaultManager(runtime, caller)
        self._tenants = Tenants(runtime, caller)
        self._accounts = Accounts(runtime, caller)
        self._maintenance = Maintenance(runtime, caller)

    def acting_as(self, caller: Caller, cancel: Deadline | None = None) -> Self:
        """The same service and connections, for a caller from `authenticate`. Its calls share the
        deadline `cancel`, with which another thread can end them. Otherwise each has its own."""
        runtime = self._runtime
        if caller.timeout:
            settings = dataclasses.replace(self.settings, timeout=caller.timeout)
            runtime = dataclasses.replace(runtime, settings=settings)
        other = copy(self)
        other._deadline = cancel or self._deadline
        other._bind(runtime, caller)
        return other

    def _deadline_for_call(self) -> Deadline:
        return self._deadline or Deadline(self.settings.timeout)

    def close(self) -> None:
        """Close the connections, as leaving a `with` block does."""
        self._runtime.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @_time_limited
    def grep(
        self, pattern: Words | Query, **options: Unpack[SearchKeywords]
    ) -> replies.Hits | replies.Counts | replies.Files | replies.History:
        """Exact totals, and as many hits as a reply may hold. `options` are those of `Query`."""
        query = self._query(pattern, options)
        return self._histories.grep(query) if query.history else self._searcher.grep(query)

    def stream(
        self,
        pattern: Words | Query,
        *,
        offsets: bool = False,
        max_files: int | None = None,
        **options: Unpack[SearchKeywords],
    ) -> Generator[Event]:
        """Every hit in up to `max_files` files, from one snapshot. `offsets` adds each line's byte
        offset and ending. It holds a connection until it ends or is closed."""
        read = partial(stream.events, limit=max_files, offsets=offsets)
        yield from self._stream(self._query(pattern, options), read, max_files, offsets)

    def batches(
        self,
        pattern: Words | Query,
        *,
        separator: str | None = None,
        max_files: int | None = None,
        **options: Unpack[SearchKeywords],
    ) -> Generator[Event | Batch]:
        """As `stream`, and far faster for many hits: where it can, it gives a `Batch` of files,
        with no context or spans. A `separator` puts each hit's line number, and that, before it."""
        read = partial(stream.batches, limit=max_files, separator=separator)
        yield from self._stream(self._query(pattern, options), read, max_files)

    def _stream(
        self, query: Query, read: Callable[..., Any], max_files: int | None, offsets: bool = False
    ) -> Generator[Any]:
        if query.history:
            items = self._histories.stream(query, max_files)
        else:
            items = self._searcher.stream(query, read, offsets)
        # The operator's stream goes on for as long as it gives hits, as ripgrep's output does.
        return self._deadline_for_call().enforced_on(items, renews=self.caller.user is None)

    @_time_limited
    def rank(self, text: str, **options: Unpack[RankKeywords]) -> replies.Ranked:
        """Ranked keyword search over documents, which allows for word endings and typos."""
        if not text.strip():
            raise invalid("The query is empty.", "Give some keywords.")
        return self._searcher.rank(
            text, self._query(" ".join(text.split()), usable("rank", options))
        )

    @_time_limited
    def read(
        self,
        uri: str,
        *,
        version: str | None = None,
        start_line: int | None = None,
        end_line: int | None = None,
        section: str | None = None,
    ) -> replies.Document:
        """A document as of the commit `version`, or its lines `start_line` to `end_line`, or the
        `section` under a heading, which is named by its text or anchor."""
        first = 1 if start_line is None else start_line
        return self._searcher.read(uri, version, first, end_line, section)

    @_time_limited
    def drill_down(
        self,
        uri: str,
        *,
        mode: str = "sections",
        section: str | None = None,
        pattern: str | None = None,
    ) -> replies.Drilled:
        """A document's `outline`, or its `sections`: those under the heading `section`, or part of
        one, that hold the text `pattern`."""
        return self._searcher.drill_down(uri, mode, section, pattern)

    @_time_limited
    def links(
        self,
        vault: str | None = None,
        *,
        path: str | Path | None = None,
        to: str | None = None,
        broken: bool = False,
        orphans: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> replies.Links:
        """The links in a vault, or in a `path` on this machine: all, those `to` a file, a folder or
        a wiki name, or those that are `broken`. Or the `orphans`, to which nothing links."""
        return self._searcher.links(vault, path, LinkQuery(to, broken, orphans, limit, offset))

    @_time_limited
    def browse(
        self,
        vault: str,
        *,
        collection: str | None = None,
        depth: int = 1,
        filter: str = "",
        where: Words | None = None,
        limit: int = 100,
        offset: int = 0,
    ) -> replies.Listing:
        """A folder's collections and documents, `depth` levels down, or all with -1. `filter` is
        text that a path or title must hold."""
        query = Query("*", vault=[vault], collection=collection, where=where, limit=limit)
        return self._searcher.browse(query, depth, filter, offset)

    @_time_limited
    def properties(self, **options: Unpack[ScopeKeywords]) -> list[replies.Property]:
        """The commonest keys of front matter, and their commonest values. `options` say where."""
        return self._searcher.properties(Where(**usable("scope", options)))

    @_time_limited
    def history(self, uri: str, *, limit: int = 20) -> replies.DocumentHistory:
        """The commits that changed a document, newest first and across renames."""
        return self._histories.commits(uri, limit)

    @_time_limited
    def diff(self, uri: str, commit: str) -> replies.DocumentDiff:
        """What one commit changed in a document, as a patch."""
        return self._histories.diff(uri, commit)

    @_time_limited
    def replace(
        self,
        pattern: Words | Query,
        replace: str | None = None,
        *,
        on_diff: OnDiff | None = None,
        **options: Unpack[ReplaceKeywords],
    ) -> replies.Replaced:
        """Rewrite every match in one vault, or none. `options` are those of `Query` and of
        writing. `on_diff` takes a preview's diffs one by one, however many they are."""
        given = usable("replace", options)
        query, writing = self._query(pattern, taken_by(Query, given)), taken_by(Writing, given)
        usable("replace", query.chosen_options())
        # A pager or a person may be slow to take a diff, and that time is not the call's.
        on_diff = on_diff and exempt()(on_diff)
        return self._replacer.replace(query, replace, Writing(**writing), on_diff)

    @_time_limited
    def move(
        self,
        old: str,
        new: str,
        *,
        vault: str | None = None,
        on_diff: OnDiff | None = None,
        **options: Unpack[MoveKeywords],
    ) -> replies.Moved:
        """Move a file or a folder, and mend the links to it and inside it, in one commit. The paths
        are from the root of `vault`, or without one, on this machine."""
        given = usable("move", options)
        page, writing = Query("*", **taken_by(Query, given)), Writing(**taken_by(Writing, given))
        on_diff = on_diff and exempt()(on_diff)
        return self._mover.move(vault, Move(str(old), str(new)), page, writing, on_diff)

    @_time_limited
    def edit(
        self,
        uri: str,
        old_string: str,
        new_string: str,
        *,
        replace_all: bool = False,
        message: str | None = None,
        base_commit: str | None = None,
        expected_content_hash: str | None = None,
    ) -> replies.Edited:
        """Replace an exact passage in one document, and commit it. It is refused if the file has
        changed since `base_commit`, or lacks `expected_content_hash`."""
        return self._replacer.edit(
            uri,
            old_string,
            new_string,
            replace_all=replace_all,
            writing=Writing(message=message),
            base_commit=base_commit,
            content_hash=expected_content_hash,
        )

    def plan_campaign(
        self,
        file: str | Path,
        *,
        on_diff: OnDiff | None = None,
        **options: Unpack[CampaignKeywords],
    ) -> replies.CampaignPlan:
        """What a campaign file would change today, by vault and by rule. Nothing is written.
        `options` are those of writing, and take the place of the file's."""
        return self._campaign_files.plan(Path(file), on_diff, usable("campaign", options))

    def check_campaign(
        self,
        file: str | Path,
        *,
        paths: Sequence[str | Path] = (),
        staged: bool = False,
        on_diff: OnDiff | None = None,
    ) -> replies.CampaignPlan:
        """Where a campaign file's rules match, as `findings`, excluded hits too. With `paths` or
        `staged`, it reads those files or what git would commit, in place of the file's vaults."""
        return self._campaign_files.check(Path(file), list(map(str, paths)), staged, on_diff)

    @_time_limited
    def check_campaign_text(
        self, text: str, *, name: str = "campaign.toml", tables: Mapping[str, str] | None = None
    ) -> replies.CampaignPlan:
        """Check a campaign file that is given as text, and that must name vaults. `tables` has each
        CSV's, by name."""
        return self._campaign_files.check_text(name, text, tables or {})

    def apply_campaign(
        self,
        file: str | Path,
        *,
        plan_id: str | None = None,
        again: bool = False,
        **options: Unpack[CampaignKeywords],
    ) -> replies.CampaignPlan:
        """Plan every vault, then write each. One that already has this campaign is passed over,
        unless `again`."""
        return self._campaign_files.apply(Path(file), plan_id, again, usable("campaign", options))

    def campaigns(self, vault: str | None = None, *, limit: int = 100) -> list[replies.Campaign]:
        """The journal, newest first."""
        return self._campaigns.listed(vault, limit)

    @_time_limited
    def campaign(self, campaign_id: str, *, start: int = 0) -> replies.CampaignDetail:
        """One entry of the journal, with its rules, and its commits from number `start` on."""
        return self._campaigns.detail(campaign_id, start)

    @_time_limited
    def write_outcome(self, vault: str, write_id: str) -> replies.CampaignDetail:
        """The campaign that the caller named `write_id`, once any write to the vault has ended. It
        is `not_found` if that write changed nothing."""
        return self._campaigns.named(vault, write_id)

    @_time_limited
    def campaign_diffs(self, campaign_id: str, *, start: int = 0) -> replies.Diffs:
        """What a campaign changed, from its document number `start` on."""
        return self._campaigns.diffs(campaign_id, start)

    @_time_limited
    def undo(self, campaign_id: str) -> replies.Outcome:
        """Add commits that take a campaign back, all or nothing."""
        return self._campaigns.undo(campaign_id)

    def add_vault(
        self,
        name: str,
        source: str | Path,
        *,
        branch: str | None = None,
        documents: Sequence[str] = (),
        poll: float | None = None,
        max_bytes: int | None = None,
        dialect: str | None = None,
    ) -> replies.Synced:
        """Register a folder, a bare repository or a git URL, and sync it. A repeat is harmless.
        `documents` are globs, and `poll` is the seconds between a URL's fetches."""
        options = given_options(documents or None, poll, max_bytes, dialect)
        return self._vaults.add(name, str(source), branch, options)

    def set_vault(
        self,
        name: str,
        *,
        source: str | Path | None = None,
        branch: str | None = None,
        documents: Sequence[str] | None = None,
        poll: float | None = None,
        max_bytes: int | None = None,
        dialect: str | None = None,
    ) -> replies.Synced:
        """Change a vault, keeping its grants and index. Empty `documents` restores the default."""
        options = given_options(documents, poll, max_bytes, dialect)
        return self._vaults.set(name, source, branch, options)

    def put_vault(
        self, name: str, *, create_only: bool = False, **given: Unpack[VaultKeywords]
    ) -> replies.VaultState:
        """Create or change a vault on an allowed git URL, and leave its sync to a server. `given`
        is as for `set_vault`, but None restores a default. `create_only` refuses a taken name."""
        return self._tenants.put(name, given, create_only)

    def vault_states(self, name: str | None = None) -> list[replies.VaultState]:
        """Whether each vault, or the one named, is syncing, ready or failed."""
        return self._tenants.states(name)

    def new_hook_secret(self, name: str) -> str:
        """A secret for the vault's push webhook. The one before stops working."""
        return self._tenants.new_secret(name)

    def receive_hook(self, name: str, headers: Mapping[str, str], body: bytes) -> None:
        """Ask for a sync, if a forge has signed the request with the vault's secret."""
        self._tenants.receive(name, headers, body)

    def sync_vault(self, name: str, *, rebuild: bool = False) -> replies.Synced:
        """Sync now; for a git URL, fetch first. `rebuild` reads everything again."""
        return self._vaults.sync(name, rebuild)

    def sync_due(
        self, *, local: bool = False, names: Sequence[str] = ()
    ) -> Iterator[replies.Synced | replies.Failed]:
        """Fetch each git URL whose time has come, and with `local` check the other vaults too.
        Yields each vault that changed, or that has begun to fail."""
        return self.polling.round(local, names)

    def vault_names(self, *, automatic: bool = False) -> list[str]:
        """The names of the vaults that the caller may read, with those made for paths if
        `automatic`."""
        return [vault.name for vault in self._vaults.readable(automatic)]

    def vault_at(self, path: str | Path) -> str | None:
        """The name of the folder vault that holds a path on this machine, if one does."""
        vault = Paths(self._runtime, self.caller).holding(Path(path).resolve())
        return vault and vault.name

    def list_vaults(self, *, automatic: bool = False, fresh: bool = False) -> list[replies.Vault]:
        """The vaults that the caller may read, with their counts. `fresh` brings each up to date
        first."""
        return self._vaults.listed(automatic, fresh)

    def status(self, name: str) -> replies.Status:
        """A vault as `list_vaults` shows it, with each skipped file and its reason."""
        return self._vaults.status(name)

    def verify(self, name: str) -> list[replies.Difference]:
        """Where the index differs from its source, after the check that any search would make."""
        return self._vaults.verify(name)

    def remove_vault(self, name: str) -> None:
        """Purge a vault's text, clone, grants, tokens and journal. Its source is never touched."""
        self._vaults.remove(name)

    def prune(self) -> replies.Pruned:
        """Remove automatic vaults whose folder is gone, and lines that no file uses."""
        return self._vaults.prune()

    def authenticate(self, token: str) -> Caller:
        """The bearer of a token, for `acting_as`."""
        return self._accounts.authenticate(token)

    def authenticate_identity(self, identity: Identity) -> Caller:
        """The caller for someone whom an issuer has vouched for. A new subject becomes a user."""
        return self._accounts.authenticate_identity(identity)

    def open_session(self, identity: Identity) -> str:
        """A short-lived token for someone who has just signed in at the issuer."""
        return self._accounts.open_session(identity)

    def grant(self, user: str, vault: str, role: str) -> None:
        """Set a user's role in a vault, creating the user if need be, or that of `group:NAME`."""
        self._accounts.grant(user, vault, role)

    def revoke(self, user: str, vault: str) -> None:
        """Take a user's role in a vault away."""
        self._accounts.revoke(user, vault)

    def list_users(self) -> list[replies.User]:
        """Every user, and every group that has a role, with their grants."""
        return self._accounts.list_users()

    def set_user(self, user: str, *, name: str | None = None, email: str | None = None) -> None:
        """Set the name or the email that a user's commits have. An empty one is removed."""
        self._accounts.set_user(user, name, email)

    def remove_user(self, user: str) -> None:
        """End a user's grants, tokens and database role."""
        self._accounts.remove_user(user)

    def create_token(
        self,
        user: str,
        *,
        vault: str | None = None,
        collection: str | None = None,
        bead: str | None = None,
        read_only: bool = False,
        expires: timedelta | None = None,
        admin: bool = False,
        note: str | None = None,
    ) -> str:
        """A token with the user's roles, narrowed by the options. Only its hash is kept."""
        return self._accounts.create_token(
            user,
            vault=vault,
            collection=collection,
            bead=bead,
            read_only=read_only,
            expires=expires,
            admin=admin,
            note=note,
        )

    def set_token(self, token_id: str, **given: Unpack[TokenKeywords]) -> None:
        """Change a token's `note`, or how long from now it lasts. `expires=None` is for ever."""
        self._accounts.set_token(token_id, given)

    def list_tokens(self) -> list[replies.Token]:
        """Each token's id and scope."""
        return self._accounts.list_tokens()

    def revoke_token(self, token_id: str) -> None:
        """End a token at once."""
        self._accounts.revoke_token(token_id)

    def invite_first_user(self) -> str | None:
        """Until someone can sign in, a one-time invitation for an owner of every vault."""
        return self._accounts.invite_first_user()

    def redeem(self, invitation: str) -> str:
        """A token, in exchange for an invitation that is then spent."""
        return self._accounts.redeem(invitation)

    def sign_out(self, token: str) -> replies.SignedOut:
        """End a token that `redeem` gave. Any other may be in use elsewhere, and stays."""
        return {"ended": self._accounts.sign_out(token)}

    def database_login(self, user: str) -> str:
        """A URL for a database role that sees only the user's vaults. Earlier ones stop working."""
        return self._accounts.database_login(user)

    def audit(
        self,
        *,
        user: str | None = None,
        vault: str | None = None,
        since: str | None = None,
        cursor: str | None = None,
        admin_changes: bool = False,
    ) -> replies.Audit:
        """A page of the calls over the network, newest first."""
        return self.audit_log.read(self.caller, user, vault, since, cursor, admin_changes)

    def health(self) -> dict[str, float]:
        """Counts of vaults and of waiting syncs, and the oldest sync's age. It names no vault."""
        return self._maintenance.health()

    def backup(self, file: str | Path) -> None:
        """Save what exists only in the database to a file that only its owner may read."""
        self._maintenance.backup(Path(file))

    def restore(self, file: str | Path) -> None:
        """Load a backup into an empty database, all or nothing."""
        self._maintenance.restore(Path(file))

    def distribute(self, *isolate: str) -> list[CitusWorker]:
        """Spread the vaults over Citus workers, and give each of `isolate` a shard of its own."""
        return self._maintenance.distribute(isolate)

    def doctor(self) -> Iterator[replies.Check]:
        """Check git, disk space, the database, watches and each source."""
        return self._maintenance.checks()

    def _query(self, pattern: Words | Query, options: Mapping[str, Any]) -> Query:
        if isinstance(pattern, Query):
            query = dataclasses.replace(pattern, **options) if options else pattern
        else:
            query = Query(pattern, **options)
        self.caller.trail.pattern = "\n".join(query.patterns)
        return query
