"""The protocol that makes a change all or nothing. Moving the branch is the commit point."""

import secrets
import socket
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.progress import Progress
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.commits import Committed, author_for, write_commits
from beadgrep_pg.replace.journal import Campaign, Entry
from beadgrep_pg.replace.plan import Changes
from beadgrep_pg.replace.settle import check_out
from beadgrep_pg.replace.target import Target, Write
from beadgrep_pg.replace.worktree import WorkTree
from beadgrep_pg.sources import remote
from beadgrep_pg.sources.branch import Branch
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.git import GitError, read_ref, redact
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.sync.run import mark_synced, point


class BranchMoved(BeadGrepError):
    """Nothing was changed, and the same request may well succeed."""

    def __init__(self) -> None:
        super().__init__(
            "conflict", "The branch moved while the change was being made.", "Try again."
        )


@dataclass(frozen=True)
class Intent:
    """What the journal and the commits say about a change."""

    kind: str
    name: str
    user: str | None
    message: str | None = None
    single_commit: bool = False
    rules: list[dict[str, Any]] = field(default_factory=list)
    reply: dict[str, Any] = field(default_factory=dict)
    request: str | None = None
    plan_id: str | None = None
    undoes: str | None = None


def apply(
    conn: Connection,
    log: Connection,
    vault: Vault,
    source: Folder | Branch,
    changes: Changes,
    intent: Intent,
    progress: Progress,
) -> Campaign:
    """`conn` is in a transaction that holds the vault and its repository, and has synced it.

    `log` writes the journal, which has to outlive that transaction's failure.
    """
    target = Target(source)
    git = target.git
    author = author_for(intent.user, git)
    campaign = journal.begin(
        log,
        vault=vault.id,
        id=secrets.token_hex(6),
        kind=intent.kind,
        name=intent.name,
        user_name=intent.user,
        author=author.name,
        rules=intent.rules,
        request=intent.request,
        plan_id=intent.plan_id,
        undoes=intent.undoes,
        host=socket.gethostname(),
        repository=str(git.common_dir),
        work_tree=git.work_tree and str(git.work_tree),
        prefix=target.prefix,
        ref=target.ref,
        old_head=target.head,
        documents=len(changes.listed),
        reply=intent.reply,
    )
    tree = git.work_tree and WorkTree(git, git.work_tree, campaign.id)
    try:
        if tree:
            tree.lock()
        progress.start("Checking")
        if Target(source).head != target.head or (not tree and target.head != vault.commit):
            raise BranchMoved
        writes = target.writes(changes)
        subject = (intent.message or "").strip() or f"{' '.join(intent.name.split())[:100]} in \0"
        message = f"{subject.strip()}\n\nCampaign: {campaign.id}\n"
        commits = write_commits(
            target, changes, writes, author, message, intent.single_commit, progress
        )
        new_head = commits[-1].commit
        campaign = journal.record(log, campaign, new_head, _entries(changes, writes, commits))
        progress.start("Reindexing", len(writes))
        # A file's stats are not known before it is written, so the next sync will look at it again.
        files = (
            (w.change.path, changes.read(w.change)[1], None if tree else c.new_blob)
            for w, c in zip(writes, commits, strict=True)
        )
        point(conn, vault, source, files, [write.change.path for write in writes], progress)
        mark_synced(conn, vault, new_head, None if tree else new_head, True)
        listed = journal.entries(conn, campaign)
        progress.start("Moving the branch")
    except BaseException:
        if tree:
            tree.unlock()
        journal.forget(log, campaign)
        raise
    if refusal := _move(vault, target, new_head, campaign.id):
        if tree:
            tree.unlock()
        journal.close(log, campaign, "abandoned", [])
        raise refusal
    # Whatever fails from here on, whoever next takes the lock finishes the campaign.
    left_alone = []
    if tree:
        by_path = {change.path: change for change in changes.listed}
        contents = (changes.read(by_path[entry.path]) for entry in listed)
        left_alone = check_out(git, tree, target.prefix, listed, contents, progress)
        tree.unlock()
    progress.start("Finishing")
    return journal.close(conn, campaign, "applied", left_alone)


def _entries(
    changes: Changes, writes: Sequence[Write], commits: Sequence[Committed]
) -> Iterator[Entry]:
    for write, done in zip(writes, commits, strict=True):
        own = changes.read(write.change) if write.conversion else ()
        yield Entry(
            *write.change[:3],
            done.commit,
            done.previous_commit,
            write.mode,
            write.old_blob,
            done.new_blob,
            *own,
        )


def _move(vault: Vault, target: Target, new_head: str, campaign: str) -> BeadGrepError | None:
    """Returns why the branch is known not to have moved. Raises where that is not known."""
    git = target.git
    try:
        if vault.kind == "url":
            lease = f"--force-with-lease={target.ref}:{target.head}"
            git.run(
                "push",
                "-q",
                "--no-verify",
                lease,
                "origin",
                f"{new_head}:{target.ref}",
                env=remote.origin(vault.source),
            )
        git.run(
            "-c",
            "core.fsync=all",
            "update-ref",
            "-m",
            f"bead-grep: campaign {campaign}",
            target.ref,
            new_head,
            target.head,
        )
    except GitError as error:
        if vault.kind == "url":  # The push may have arrived, though its answer did not.
            remote.update(git, vault.source, str(vault.branch))
        tip = read_ref(git.common_dir, target.ref)
        if tip and git.is_ancestor(new_head, tip):
            return None
        if tip != target.head:
            return BranchMoved()
        if vault.kind == "url":
            said = error.message.replace(redact(vault.source), "the remote")
            return BeadGrepError(
                "conflict",
                f"The push was rejected, and nothing changed: {said}",
                "Check that the branch takes pushes.",
            )
        cause = (
            "a lock file on the branch is in the way" if ".lock" in error.stderr else "git refused"
        )
        return BeadGrepError(
            "conflict",
            f"The branch could not be moved: {cause}.",
            "If no git process is running, remove the .lock file that it left.",
        )
    return None
