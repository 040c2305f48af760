"""Writing a change's commits in one stream, off the branch."""

import getpass
import re
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from beadgrep_pg.progress import Progress
from beadgrep_pg.replace.plan import Changes
from beadgrep_pg.replace.target import Target, Write, quoted
from beadgrep_pg.sources.git import GitError, Repository, blob_id
from beadgrep_pg.uri import join

_SCRATCH_REF = "refs/bead-grep/scratch"


class Author(NamedTuple):
    name: str
    email: str


class Committed(NamedTuple):
    new_blob: str
    commit: str
    previous_commit: str


def author_for(user: str | None, git: Repository) -> Author:
    """The user, or for the operator whatever git knows of them."""
    name, email = user or "", ""
    if not user:
        with suppress(GitError, IndexError):
            ident = git.run("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT").decode(
                errors="replace"
            )
            name, email = re.findall(r"^(.*) <(.*)>", ident)[0]
        with suppress(KeyError, OSError):
            name = name or getpass.getuser()
    name = re.sub(r"[<>\n]", "", name) or "operator"
    return Author(
        name, email or (name if "@" in name else f"{'-'.join(name.split())}@bead-grep.invalid")
    )


def write_commits(
    target: Target,
    changes: Changes,
    writes: Sequence[Write],
    author: Author,
    message: str,
    single: bool,
    progress: Progress,
) -> list[Committed]:
    """`message` may hold a NUL, which stands for what the commit changes."""
    git = target.git
    algorithm = git.object_format
    signature = f"{author.name} <{author.email}> {int(time.time())} {time.strftime('%z')}"
    blobs = []
    with tempfile.TemporaryFile() as script:
        for number, write in enumerate(writes, 1):
            if number == 1 or not single:
                what = (
                    f"{len(writes)} documents" if single and len(writes) > 1 else write.change.path
                )
                text = message.replace("\0", " ".join(what.split())).encode()
                header = (
                    f"commit {_SCRATCH_REF}\nmark :{number}\nauthor {signature}\ncommitter "
                    f"{signature}\n"
                )
                script.write(header.encode() + _data(text))
                script.write(f"from {target.head}\n".encode() if number == 1 else b"")
            path, new = join(target.prefix, write.change.path), changes.read(write.change)[1]
            if write.conversion == "other":
                blobs.append(
                    git.run("hash-object", "-w", "--stdin", f"--path={path}", input=new)
                    .decode()
                    .strip()
                )
                script.write(f"M {write.mode} {blobs[-1]} {quoted(path)}\n".encode())
            else:
                new = new.replace(b"\r\n", b"\n") if write.conversion else new
                blobs.append(blob_id(new, algorithm))
                script.write(f"M {write.mode} inline {quoted(path)}\n".encode() + _data(new))
            if number == len(writes) or not single:
                script.write(b"\nget-mark :%d\n" % (1 if single else number))
        # With its ref reset, the import moves nothing: the commits wait, unreachable.
        script.write(f"reset {_SCRATCH_REF}\n\ndone\n".encode())
        script.seek(0)
        commits = [target.head]
        progress.start("Committing", 1 if single else len(writes))
        with git.stream(
            "-c", "core.fsync=all", "fast-import", "--quiet", "--done", stdin=script
        ) as output:
            for line in output:
                commits.append(line.decode().strip())
                progress.advance()
    return [
        Committed(blob, commits[1 if single else n + 1], commits[0 if single else n])
        for n, blob in enumerate(blobs)
    ]


def _data(data: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(data), data)
