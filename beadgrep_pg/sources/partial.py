"""Partial clones, which fetch a blob only when it is asked for."""

import re
import time
from collections.abc import Sequence

from beadgrep_pg.sources.git import Repository
from beadgrep_pg.sources.owner import hand_back
from beadgrep_pg.sources.runner import Monitor, max_silence


def fetch_missing(git: Repository, commit: str, paths: Sequence[str]) -> None:
    """Fetch at once the blobs that git would otherwise fetch one by one."""
    if not any(git.common_dir.glob("objects/pack/*.promisor")):
        return
    began = time.time()
    listed = git.records("ls-tree", "-rz", "--full-tree", commit, "--", *paths)
    found = git.text("rev-list", "--objects", "--missing=print", "--quiet", f"{commit}^{{tree}}")
    missing = set(re.findall(r"(?m)^\?(\w+)", found)) & {record.split()[2] for record in listed}
    promising = (re.fullmatch(r"remote\.(.+)\.promisor", name) for name in git.config)
    named = git.config.get("extensions.partialclone")
    remote = named.value if named else next((name[1] for name in promising if name), None)
    if missing and remote:
        options = ("--progress", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
        fetch = ("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--filter=blob:none", *options)
        wanted = "\n".join([*missing, ""]).encode()
        git.run(
            *fetch, "--stdin", "--", remote, input=wanted, monitor=Monitor(max_silence(), stderr=[])
        )
    hand_back(git.common_dir, began)
