"""The protocol that makes a change all or nothing, whatever its destination."""

import secrets
import socket

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.progress import Progress
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.checks.space import DiskFull, is_disk_full
from beadgrep_pg.replace.destinations.destination import Ending, Job
from beadgrep_pg.replace.destinations.pending import Pending
from beadgrep_pg.replace.destinations.recovery import destination_for
from beadgrep_pg.store.vaults import VaultRow


def apply(job: Job, vault: VaultRow, progress: Progress) -> journal.CampaignRecord:
    """Journal the campaign, then prepare, publish and finish it. See `Destination`."""
    conn, log, changes, intent = job.conn, job.log, job.changes, job.intent
    destination = destination_for(
        vault,
        job.source,
        progress,
        commits=not intent.no_commit,
        proposes=bool(intent.branch),
        has_tree=vault.kind == "folder",
    )
    campaign = journal.begin(
        log,
        vault=vault.id,
        id=intent.id or secrets.token_hex(6),
        kind=intent.kind,
        name=intent.name,
        user_name=intent.caller.user,
        rules=intent.rules,
        scope_digest=intent.scope_digest,
        plan_id=intent.plan_id,
        undoes=intent.undoes,
        # While this transaction lives, others know that the campaign has not lost its writer.
        writer=conn.execute("SELECT pg_current_xact_id()::text").fetchall()[0][0],
        host=socket.gethostname(),
        documents=len(changes.listed),
        reply=intent.reply,
        **destination.journal_columns(job),
    )
    try:
        campaign = destination.prepare(job, campaign)
    except BaseException as error:
        destination.release(campaign)
        journal.forget(log, campaign)
        if is_disk_full(error):
            raise DiskFull from error
        raise
    if refusal := destination.publish(campaign):
        destination.release(campaign)
        journal.close(log, campaign, Ending("abandoned"))
        raise refusal
    try:
        ending = destination.finish(job, campaign)
        progress.start("Finishing")
        return journal.close(conn, campaign, ending)
    except (OSError, BeadGrepError) as error:
        destination.release(campaign)
        raise Pending(campaign, error) from error
