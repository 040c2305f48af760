"""Ending a prepared campaign: finished if its head is on the branch, else abandoned."""

import socket
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from beadgrep_pg.progress import Progress
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.journal import Campaign, Entry
from beadgrep_pg.replace.target import Tracked, index_entries, tree_entries
from beadgrep_pg.replace.worktree import WorkTree
from beadgrep_pg.sources import remote
from beadgrep_pg.sources.git import Repository, read_ref, repository_at
from beadgrep_pg.store.database import Connection
from beadgrep_pg.store.vaults import Vault
from beadgrep_pg.uri import join

Versions = tuple[bytes | None, bytes | None]
"""A file's bytes before and after; None where git has lost them."""


def versions(
    conn: Connection, git: Repository, campaign: Campaign, listed: Sequence[Entry]
) -> Iterator[Versions]:
    blobs = git.blobs(oid for entry in listed for oid in (entry.old_blob, entry.new_blob))
    for own, old, new in zip(journal.converted(conn, campaign, listed), blobs, blobs, strict=True):
        yield own or (old, new)


def settle(
    conn: Connection, vault: Vault, git: Repository, campaign: Campaign, progress: Progress
) -> Campaign:
    """The caller holds the repository's lock alone."""
    if vault.kind == "url":  # The dead writer's push may have landed since our fetch.
        remote.update(git, vault.source, str(vault.branch))
    tip = read_ref(git.common_dir, campaign.ref)
    took = bool(tip and campaign.new_head and git.is_ancestor(campaign.new_head, tip))
    left_alone = []
    is_here = campaign.host == socket.gethostname() or campaign.repository == str(git.common_dir)
    if campaign.work_tree and is_here and (own := repository_at(Path(campaign.work_tree))):
        git = git if git.git_dir == own.git_dir else own
        tree = WorkTree(git, Path(campaign.work_tree), campaign.id)
        if took and git.head_ref() == campaign.ref:
            if not tree.is_locked():
                tree.lock()
            listed = journal.entries(conn, campaign)
            # Someone may have removed our lock and gone on; what they committed stands.
            now = tree_entries(
                git, str(tip), {join(campaign.prefix, entry.path) for entry in listed}
            )
            listed = [
                e for e in listed if now.get(join(campaign.prefix, e.path)) == (e.mode, e.new_blob)
            ]
            left_alone = check_out(
                git, tree, campaign.prefix, listed, versions(conn, git, campaign, listed), progress
            )
        tree.unlock()
    return journal.close(conn, campaign, "applied" if took else "abandoned", left_alone)


def check_out(
    git: Repository,
    tree: WorkTree,
    prefix: str,
    listed: Sequence[Entry],
    contents: Iterable[Versions],
    progress: Progress,
) -> list[str]:
    """Write the files and stage them. Returns those that someone else has changed meanwhile."""
    left_alone = []
    progress.start("Writing files", len(listed))
    for entry, (old, new) in zip(listed, contents, strict=True):
        if old is None or new is None or not tree.write(join(prefix, entry.path), old, new):
            left_alone.append(entry.path)
        progress.advance()
    progress.start("Staging")
    paths = {join(prefix, entry.path): entry for entry in listed}
    staged = index_entries(git, paths)
    tree.stage(
        {
            path: Tracked(e.mode, e.new_blob)
            for path, e in paths.items()
            if staged.get(path) == (e.mode, e.old_blob)
        }
    )
    return left_alone
