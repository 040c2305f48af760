"""Writing a change's commits as one pack, off the branch, and reading them back."""

import getpass
import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from beadgrep_pg.access.accounts import ISSUER_PREFIX
from beadgrep_pg.access.caller import OPERATOR, Caller
from beadgrep_pg.progress import Progress
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.destinations.destination import Job
from beadgrep_pg.replace.git import signing
from beadgrep_pg.replace.git.leftovers import scratch_pack
from beadgrep_pg.replace.git.pack import Pack
from beadgrep_pg.replace.git.target import Target, Write, commit_warnings
from beadgrep_pg.replace.git.trees import TreeEntry, Trees, rebuilt_tree
from beadgrep_pg.replace.journal import CampaignRecord, FileRecord
from beadgrep_pg.sources.git import Repository
from beadgrep_pg.sources.runner import GitError
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.uri import join

Versions = tuple[bytes | None, bytes | None]
"""A file's bytes before and after; None where git has lost them."""


class Author(NamedTuple):
    name: str
    email: str


def author_for(caller: Caller, git: Repository) -> Author:
    """The user, or for the operator whatever git knows of them."""
    name, email = caller.full_name or caller.user or "", caller.email or ""
    if not caller.user:
        with suppress(GitError, IndexError):
            ident = git.run("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
            name, email = re.findall(r"^(.*) <(.*)>", ident.decode(errors="replace"))[0]
        with suppress(KeyError, OSError):
            name = name or getpass.getuser()
    name, email = (re.sub(r"[<>\n]", "", text).strip() for text in (name, email))
    name = name or caller.user or "operator"
    # An issuer's user may have chosen their own user name, so theirs is never taken for an address.
    login = caller.user or name
    is_address = "@" in login and not login.startswith(ISSUER_PREFIX)
    made_up = login if is_address else re.sub(r"[\s:@]+", "-", login) + "@bead-grep.invalid"
    return Author(name, email or made_up)


def write_commits(
    target: Target, job: Job, author: Author, campaign: CampaignRecord, progress: Progress
) -> tuple[str, Iterator[FileRecord]]:
    """The last commit, and the journal's entry for each file."""
    git, changes, single = target.git, job.changes, job.intent.single_commit
    single |= changes.has_moves  # Between two commits, links would be broken.
    writes = target.writes(changes)
    groups = [writes] if single else [[write] for write in writes]
    messages = _messages(job, campaign, groups)
    is_signed = signing.is_wanted(git) and not signing.repository_program(git)
    signature = f"{author.name} <{author.email}> {int(time.time())} {time.strftime('%z')}"
    people = f"author {signature}\ncommitter {signature}"
    blobs: dict[str, bytes] = {}
    root_trees: list[str] = []
    commits = [target.head]
    if not job.intent.plan_id:  # Else the plan's reply has these warnings.
        for warning in commit_warnings(git, changes, single):
            progress.note(warning)
    progress.start("Committing", len(groups))
    scratch = scratch_pack(git, campaign)
    scratch.parent.mkdir(exist_ok=True)
    with open(scratch, "x+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        pack = Pack(git, file)
        paths = (join(target.prefix, change.path) for change in changes.listed)
        trees = None if changes.has_moves else Trees(git, pack, target.head, paths)
        for group in groups:
            changed = {}
            for write in group:
                path = join(target.prefix, write.change.path)
                blob = _store_blob(git, pack, path, write, changes.read(write.change)[1])
                changed[path] = blobs[write.change.path] = blob
            if trees:
                root_trees.append(trees.store(changed).hex())
            else:
                entries_by_path = _moved_entries(target.prefix, writes, blobs)
                root_trees.append(rebuilt_tree(git, pack, target.head, entries_by_path).hex())
            if not is_signed:
                text = f"tree {root_trees[-1]}\nparent {commits[-1]}\n{people}\n\n{next(messages)}"
                commits.append(pack.add("commit", text.encode()).hex())
            progress.advance()
        pack.install()
    if is_signed:
        progress.start("Signing", len(groups))
        # A host shows a signature as verified only if the committer is the key's owner.
        roles = {"AUTHOR": author, "COMMITTER": author_for(OPERATOR, git)}
        identities = {f"GIT_{role}_NAME": who.name for role, who in roles.items()}
        identities |= {f"GIT_{role}_EMAIL": who.email for role, who in roles.items()}
        for tree, message in zip(root_trees, messages, strict=True):
            commits.append(signing.signed_commit(git, tree, commits[-1], message, identities))
            progress.advance()

    def entries() -> Iterator[FileRecord]:
        for n, (change, mode, old_blob, conversion) in enumerate(writes):
            parent, commit = commits[:2] if single else commits[n : n + 2]
            old_bytes, new_bytes = changes.read(change) if conversion else (None, None)
            yield FileRecord(
                path=change.path,
                is_document=change.is_document,
                title=change.title,
                commit=commit,
                previous_commit=parent,
                mode=mode,
                old_blob=old_blob,
                new_blob=blobs[change.path].hex(),
                moved_from=change.moved_from,
                old_bytes=old_bytes,
                new_bytes=new_bytes,
            )

    return commits[-1], entries()


def versions(
    conn: Connection, git: Repository | None, campaign: CampaignRecord, listed: Sequence[FileRecord]
) -> Iterator[Versions]:
    """Each file's old and new bytes: from the journal if it has them, else from git."""
    if not (git and campaign.commits):
        yield from (own or (None, None) for own in journal.stored_bytes(conn, campaign, listed))
        return
    rewritten = (entry for entry in listed if not _is_only_moved(entry))
    blobs = iter(git.blobs(oid for entry in rewritten for oid in (entry.old_blob, entry.new_blob)))
    for entry, own in zip(listed, journal.stored_bytes(conn, campaign, listed), strict=True):
        in_git = (b"", b"") if _is_only_moved(entry) else (next(blobs), next(blobs))
        yield own or in_git


def _is_only_moved(entry: FileRecord) -> bool:
    return bool(entry.moved_from) and entry.old_blob == entry.new_blob


def _moved_entries(
    prefix: str, writes: Sequence[Write], blobs: Mapping[str, bytes]
) -> dict[str, TreeEntry | None]:
    entries: dict[str, TreeEntry | None] = {}
    for change, mode, *_ in writes:
        entries[join(prefix, change.old_path)] = None
        entries[join(prefix, change.path)] = TreeEntry(mode.encode(), blobs[change.path])
    return entries


TRAILER = "Campaign: "


def trailer(campaign: CampaignRecord) -> str:
    return TRAILER + campaign.id


def _messages(
    job: Job, campaign: CampaignRecord, groups: Sequence[Sequence[Write]]
) -> Iterator[str]:
    given, name = (job.intent.message or "").strip(), " ".join(job.intent.name.split())[:100]
    for group in groups:
        what = f"{len(group)} documents" if len(group) > 1 else group[0].change.path
        subject = given or (
            name if job.intent.kind == "move" else " ".join(f"{name} in {what}".split())
        )
        yield f"{subject}\n\n{trailer(campaign)}\n"


def _store_blob(git: Repository, pack: Pack, path: str, write: Write, new: bytes) -> bytes:
    """Store the blob that `git add` would make of `new`, and return its id."""
    if not write.change.is_rewritten:
        return bytes.fromhex(write.old_blob)
    if write.conversion == "other":
        return bytes.fromhex(git.text("hash-object", "-w", "--stdin", f"--path={path}", input=new))
    return pack.add("blob", new.replace(b"\r\n", b"\n") if write.conversion else new)
