"""The files that a replace may change: those that the same search shows."""

from collections.abc import Sequence

from beadgrep_pg.options.query import Query
from beadgrep_pg.replace.git.target import refusal
from beadgrep_pg.replace.planning.rewriters import rewriter
from beadgrep_pg.replace.rules import CampaignSpec
from beadgrep_pg.search.engine.run import Search
from beadgrep_pg.search.scope.bead_places import with_bead
from beadgrep_pg.search.scope.conditions import narrowed
from beadgrep_pg.search.scope.ignore_files import without_ignored
from beadgrep_pg.search.scope.parts import Part, Scope
from beadgrep_pg.service.paths import completed
from beadgrep_pg.service.write_session import WriteSession


def writable_scope(session: WriteSession, parts: Sequence[Part], campaign: CampaignSpec) -> Scope:
    """`parts` have the session's vault."""
    where, home = campaign.where, session.runtime.settings.home
    shown = [completed(part, where, home) for part in parts]
    if any(part.disk for part in shown):
        _refuse_unindexed_matches(session, Scope(shown, session.caller, where), campaign)
    scope = Scope([part._replace(disk=None) for part in shown], session.caller, where)
    return with_bead(session.conn, without_ignored(session.conn, scope))


def _refuse_unindexed_matches(session: WriteSession, scope: Scope, campaign: CampaignSpec) -> None:
    """A `!` line in `.ignore` shows files that the vault lacks, and that a plan would miss."""
    conn = session.conn
    with conn.transaction(force_rollback=True):  # The rollback drops the temporary tables.
        loaded = Search(conn, scope, Query("x", use_index=False), is_preview=True).scope
        found = [
            file
            for rule in campaign.rules
            for file in rewriter(conn, rule).candidates(narrowed(conn, loaded, rule.match))
        ]
        for file in found:
            part = scope.parts[file.part_index]
            if part.disk and file.path in part.disk.unhidden and loaded.wants(file):
                raise refusal(
                    f"{part.shown(file.path)} matches, but it is hidden or git ignores it: only a "
                    "`!` line in .ignore or .rgignore shows it.",
                    "Leave it out with a glob, and replace in it by naming it as the path.",
                )
