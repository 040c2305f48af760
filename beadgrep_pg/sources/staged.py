"""What the next commit would add or change, as git's index has it."""

import os
from collections.abc import Iterator

from beadgrep_pg.sources.git import Repository
from beadgrep_pg.uri import is_within


def files(git: Repository, prefix: str) -> Iterator[tuple[str, bytes]]:
    """Each staged file below `prefix`, by its path from there, with its bytes."""
    # For `git commit -a` or `git commit FILE`, git gives its hooks an index of their own.
    index = os.environ.get("GIT_INDEX_FILE")
    env = {"GIT_INDEX_FILE": os.path.join(str(git.work_tree), index)} if index else {}
    base = git.head() or git.text("hash-object", "-t", "tree", "--stdin", input=b"")
    command = ("diff-index", "--cached", "-z", "--no-renames", "--diff-filter=AMT", base)
    fields = iter(os.fsdecode(git.run(*command, env=env)).split("\0")[:-1])
    blobs = {}
    for record, path in zip(fields, fields, strict=True):
        _, mode, _, oid, _ = record.split()
        if mode.startswith("100") and is_within(path, prefix):
            blobs[path[len(prefix) :].lstrip("/")] = oid
    for path, data in zip(blobs, git.blobs(blobs.values()), strict=True):
        yield path, data or b""
