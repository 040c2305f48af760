"""`campaign check`: where a campaign file's rules match, in vaults, in files or in git's index."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import invalid, not_found
from beadgrep_pg.options.query import Query
from beadgrep_pg.replace.checks import cautions
from beadgrep_pg.replace.planning import preview
from beadgrep_pg.replace.planning.changes import Changes
from beadgrep_pg.replace.planning.plan import make_plan
from beadgrep_pg.replace.planning.preview import OnDiff
from beadgrep_pg.replace.rules import CampaignSpec
from beadgrep_pg.replies import Finding, VaultPlan
from beadgrep_pg.search.engine.matcher import compile_match
from beadgrep_pg.search.results import advice
from beadgrep_pg.search.scope import conditions, unindexed
from beadgrep_pg.search.scope.bead_places import with_bead
from beadgrep_pg.search.scope.parts import Disk, Part, Scope
from beadgrep_pg.service.campaign_run import digest
from beadgrep_pg.service.outcomes import unwritten
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.service.write_scope import writable_scope
from beadgrep_pg.service.write_session import WriteSession, in_write_session
from beadgrep_pg.sources import staged
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.snapshot import Source
from beadgrep_pg.store import vaults
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.uri import is_within

_MAX_OVER_HTTP = 20_000


class CampaignCheck:
    def __init__(
        self, runtime: Runtime, caller: Caller, campaign: CampaignSpec, on_diff: OnDiff | None
    ) -> None:
        self._runtime, self._caller = runtime, caller
        self._campaign, self._on_diff = campaign, on_diff

    def of_vault(self, part: Part) -> VaultPlan:
        work = partial(self._in_session, part)
        return in_write_session(
            self._runtime, self._caller, part.vault, work, dry_run=True, need="reader"
        )

    def _in_session(self, part: Part, session: WriteSession) -> VaultPlan:
        scope = writable_scope(session, [part._replace(vault=session.vault)], self._campaign)
        result = self._checked(session.conn, scope, session.source)
        if not (result["findings"] or advice.has_files(session.conn, scope)):
            result["warnings"].append(advice.EMPTY_SCOPE)
        if self._caller.sees_host and isinstance(session.source, Folder):
            result["folder"] = str(session.source.root / part.root)
        return result

    def of_files(self, paths: Sequence[str], is_staged: bool) -> VaultPlan:
        """Check these paths, or what is staged of them. Nothing is indexed, so a hook leaves
        nothing behind. The file's globs start at the working folder."""
        self._caller.must("names_paths")
        places = list(map(os.path.realpath, paths))
        for path in paths if not is_staged else ():
            if not os.path.exists(path):
                raise not_found(f"There is no folder or file {path}.", "Check the path.")
        top = Path(os.path.commonpath([os.getcwd(), *places]))
        inner = ["/".join(Path(place).relative_to(top).parts) for place in places]
        listing = self._staged(top, inner) if is_staged else self._on_disk(top, inner)
        with (
            listing as disk,
            self._runtime.database.snapshot(
                self._runtime.settings.timeout_ms, scratch=True
            ) as conn,
        ):
            part = Part(vaults.unregistered(str(disk.folder.root)), disk=disk)
            scope = Scope([part], self._caller, self._campaign.where)
            tests = next(
                (rule.match.where for rule in self._campaign.rules if rule.match.where), None
            )
            # A matcher that uses no index narrows nothing, so every file's text is loaded.
            everything = Query("*", where=tests)
            matcher = compile_match(conn, everything, use_index=False)
            unindexed.load(conn, scope, everything, matcher)
            result = self._checked(conn, with_bead(conn, scope), disk.folder)
        result["folder"] = str(top)
        return result

    @contextmanager
    def _on_disk(self, top: Path, paths: list[str]) -> Iterator[Disk]:
        folder = Folder(top, self._runtime.settings.home)
        walk = folder.walk([path for path in paths if (top / path).is_dir()])
        for path in paths:
            walk.add_file(path)  # One that is named counts, even if git ignores it.
        yield Disk(folder, walk.entries, True)

    @contextmanager
    def _staged(self, top: Path, paths: list[str]) -> Iterator[Disk]:
        home = self._runtime.settings.home
        source = Folder(top, home)
        if not source.repository:
            raise invalid(
                f"{top} is not in a git repository, so nothing is staged.", "Run it in one."
            )
        with tempfile.TemporaryDirectory() as scratch:
            copies = Folder(Path(scratch), home)
            walk = copies.walk([])
            for path, data in staged.files(source.repository, source.prefix):
                if not paths or any(is_within(path, each) for each in paths):
                    (copies.root / path).parent.mkdir(parents=True, exist_ok=True)
                    (copies.root / path).write_bytes(data)
                    walk.add_file(path)
            yield Disk(copies, walk.entries, True)

    def _checked(self, conn: Connection, scope: Scope, source: Source) -> VaultPlan:
        rules, part = self._campaign.rules, scope.parts[0]
        with closing(Changes()) as changes:
            progress = self._runtime.progress
            # The file's exclusions do not count: a check reports every match, wanted or not.
            plan = make_plan(
                conn, scope, source, rules, changes, progress, (), lists_forbidden=True
            )
            planned = preview.described(part.vault.name, plan, part.shown, self._on_diff)
            findings = [
                Finding(
                    path=part.shown(path),
                    line=hit.line,
                    col=hit.col,
                    rule=hit.rule + 1,
                    message=rules[hit.rule].finding(hit.old, hit.new),
                )
                for path in changes.paths_with_hits
                for hit in changes.hits(path)
                if hit.rule is not None
            ]
        warnings = advice.skipped_files(conn, scope, True) + list(cautions.backspaces(rules))
        warnings += cautions.wrapped_hits(conn, scope, rules)
        if match := next((rule.match for rule in rules if rule.match.where), None):
            warnings += conditions.warnings(conn, scope, match)
        planned["findings"] = findings if self._caller.sees_host else findings[:_MAX_OVER_HTTP]
        return {
            "vault": part.vault.name,
            "plan_id": digest(changes.digest.hexdigest()),
            "rules": list(map(preview.counted, rules, plan.tallies)),
            "warnings": warnings,
            **unwritten(is_complete=False),
            **planned,
        }
