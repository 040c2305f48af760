"""The changes that take a campaign back."""

from beadgrep_pg.replace import journal
from beadgrep_pg.replace.destinations.merged_proposals import merged_files
from beadgrep_pg.replace.git.commits import versions
from beadgrep_pg.replace.git.target import conflict, refusal
from beadgrep_pg.replace.journal import CampaignRecord
from beadgrep_pg.replace.planning.changes import Changes
from beadgrep_pg.replace.planning.merging import without_change
from beadgrep_pg.replace.planning.moves import require_free
from beadgrep_pg.sources.snapshot import Entry, Source
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import queries


def plan_undo(conn: Connection, campaign: CampaignRecord, source: Source, changes: Changes) -> None:
    """Fills `changes`. The index must be equal to `source`."""
    listed = journal.entries(conn, campaign)
    if not campaign.commits:
        left_alone = set(campaign.left_alone or ())
        listed = [entry for entry in listed if entry.path not in left_alone]
    if source.repository:
        listed = merged_files(source.repository, campaign, listed)
    asked = [campaign.vault, [entry.path for entry in listed]]
    only_moved = journal.only_moved(conn, campaign)
    rows = conn.execute(queries("undo")["stamps"], asked, prepare=False)
    stamps = {path: stamp for path, stamp, is_text in rows if is_text or path in only_moved}
    if gone := [entry.path for entry in listed if entry.path not in stamps]:
        remedy = "Put them back, or revert by hand."
        raise conflict("Files have been renamed or deleted since", gone, remedy)
    moves = {entry.path: entry.moved_from for entry in listed if entry.moved_from}
    if moves:
        paths = conn.execute(queries("undo")["paths"], [campaign.vault])
        require_free(list(moves.values()), [path for (path,) in paths])
    overlapping = []
    rewritten = (entry.path for entry in listed if entry.path not in only_moved)
    current = source.read({path: Entry(stamps[path], 0) for path in rewritten})
    for entry, (before, after) in zip(
        listed, versions(conn, source.repository, campaign, listed), strict=True
    ):
        if before is None or after is None:
            cause = f"Git no longer has the campaign's version of {entry.path}."
            raise refusal(cause, "Its commits were pruned, as after a squash: revert by hand.")
        if entry.path in only_moved:
            continue
        restored, (_, now) = None, next(current)
        if isinstance(now, bytes):
            restored = without_change(entry.path, before, after, now)
            if restored is not None and restored != now:
                changes.add(entry.path, entry.is_document, entry.title, now, restored)
        if restored is None:
            overlapping.append(entry.path)
    if overlapping:
        remedy = "Undo those first, or revert by hand."
        raise conflict("Later edits overlap the campaign's", overlapping, remedy)
    changes.settle(moves, {entry.path for entry in listed if entry.is_document})
