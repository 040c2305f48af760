"""The protocol that makes a change all or nothing, whatever its destination."""

import secrets
import socket

from beadgrep_pg.progress import Progress
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.branches import branch_of
from beadgrep_pg.replace.destination import Intent, Job
from beadgrep_pg.replace.plan import Changes
from beadgrep_pg.replace.target import repository_of
from beadgrep_pg.sources.branch import Branch
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.vaults import Vault


def apply(
    conn: Connection,
    log: Connection,
    vault: Vault,
    source: Folder | Branch,
    changes: Changes,
    intent: Intent,
    progress: Progress,
) -> journal.Campaign:
    job, git = Job(conn, log, source, changes, intent), repository_of(source)
    destination = branch_of(vault, git, bool(git.work_tree), progress)
    campaign = journal.begin(
        log,
        vault=vault.id,
        id=secrets.token_hex(6),
        kind=intent.kind,
        name=intent.name,
        user_name=intent.user,
        rules=intent.rules,
        request=intent.request,
        plan_id=intent.plan_id,
        undoes=intent.undoes,
        host=socket.gethostname(),
        documents=len(changes.listed),
        reply=intent.reply,
        **destination.place(job),
    )
    try:
        campaign = destination.prepare(job, campaign)
    except BaseException:
        destination.release(campaign)
        journal.forget(log, campaign)
        raise
    if refusal := destination.publish(campaign):
        destination.release(campaign)
        journal.close(log, campaign, "abandoned", [])
        raise refusal
    ending = destination.finish(job, campaign)
    progress.start("Finishing")
    return journal.close(conn, campaign, *ending)
