"""Writing a change's commits in one stream, off the branch, and reading them back."""

import getpass
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from beadgrep_pg.progress import Progress
from beadgrep_pg.replace import journal
from beadgrep_pg.replace.destination import Job
from beadgrep_pg.replace.journal import Campaign, Entry
from beadgrep_pg.replace.target import Target, quoted
from beadgrep_pg.sources.git import GitError, Repository, blob_id
from beadgrep_pg.store.database import Connection
from beadgrep_pg.uri import join

_SCRATCH_REF = "refs/bead-grep/scratch"

Versions = tuple[bytes | None, bytes | None]
"""A file's bytes before and after; None where git has lost them."""


class Author(NamedTuple):
    name: str
    email: str


def author_for(user: str | None, git: Repository) -> Author:
    """The user, or for the operator whatever git knows of them."""
    name, email = user or "", ""
    if not user:
        with suppress(GitError, IndexError):
            ident = git.run("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
            name, email = re.findall(r"^(.*) <(.*)>", ident.decode(errors="replace"))[0]
        with suppress(KeyError, OSError):
            name = name or getpass.getuser()
    name = re.sub(r"[<>\n]", "", name) or "operator"
    made_up = name if "@" in name else f"{'-'.join(name.split())}@bead-grep.invalid"
    return Author(name, email or made_up)


def write_commits(
    target: Target, job: Job, author: Author, campaign: str, progress: Progress
) -> tuple[str, Iterator[Entry]]:
    """The last commit, and the journal's entry for each file."""
    git, changes, intent, single = target.git, job.changes, job.intent, job.intent.single_commit
    writes, algorithm = target.writes(changes), git.object_format
    signature = f"{author.name} <{author.email}> {int(time.time())} {time.strftime('%z')}"
    header = f"commit {_SCRATCH_REF}\nmark :1\nauthor {signature}\ncommitter {signature}\n".encode()
    groups = [writes] if single else [[write] for write in writes]
    given, name = (intent.message or "").strip(), " ".join(intent.name.split())[:100]
    blobs: list[str] = []
    with tempfile.TemporaryFile() as script:
        script.write(f"reset {_SCRATCH_REF}\nfrom {target.head}\n".encode())
        for group in groups:
            what = f"{len(group)} documents" if group[1:] else group[0].change.path
            subject = given or " ".join(f"{name} in {what}".split())
            script.write(header + _data(f"{subject}\n\nCampaign: {campaign}\n".encode()))
            for write in group:
                path, new = join(target.prefix, write.change.path), changes.read(write.change)[1]
                if write.conversion == "other":
                    stored = git.text("hash-object", "-w", "--stdin", f"--path={path}", input=new)
                    blobs.append(stored)
                    script.write(f"M {write.mode} {stored} {quoted(path)}\n".encode())
                else:
                    new = new.replace(b"\r\n", b"\n") if write.conversion else new
                    blobs.append(blob_id(new, algorithm))
                    script.write(f"M {write.mode} inline {quoted(path)}\n".encode() + _data(new))
            script.write(b"\nget-mark :1\n")
        # With its ref reset, the import moves nothing: the commits wait, unreachable.
        script.write(f"reset {_SCRATCH_REF}\n\ndone\n".encode())
        script.seek(0)
        commits = [target.head]
        progress.start("Committing", len(groups))
        command = ("-c", "core.fsync=all", "fast-import", "--quiet", "--done")
        with git.stream(*command, stdin=script) as output:
            for line in output:
                commits.append(line.decode().strip())
                progress.advance()

    def entries() -> Iterator[Entry]:
        for n, (change, mode, old_blob, conversion) in enumerate(writes):
            parent, commit = commits[:2] if single else commits[n : n + 2]
            own = changes.read(change) if conversion else ()
            yield Entry(*change[:3], commit, parent, mode, old_blob, blobs[n], *own)

    return commits[-1], entries()


def versions(
    conn: Connection, git: Repository, campaign: Campaign, listed: Sequence[Entry]
) -> Iterator[Versions]:
    blobs = git.blobs(oid for entry in listed for oid in (entry.old_blob, entry.new_blob))
    for own, old, new in zip(journal.converted(conn, campaign, listed), blobs, blobs, strict=True):
        yield own or (old, new)


def _data(data: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(data), data)
