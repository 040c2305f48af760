"""Signing commits where git's settings ask for it."""

import re

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.sources.git import Repository
from beadgrep_pg.sources.runner import GitError

_PROGRAM = re.compile(r"gpg\.(.*\.)?program|gpg\.ssh\.defaultkeycommand")


def is_wanted(git: Repository) -> bool:
    asked = ("config", "--type=bool", "commit.gpgsign")
    return "commit.gpgsign" in git.config and git.text(*asked) == "true"


def repository_program(git: Repository) -> str | None:
    """The setting by which the repository itself names a signing program, which we never run."""
    own = (name for name, setting in git.config.items() if setting.scope in ("local", "worktree"))
    return next(filter(_PROGRAM.fullmatch, own), None)


def signed_commit(
    git: Repository, tree: str, parent: str, message: str, people: dict[str, str]
) -> str:
    """`people` has git's variables for the author and the committer."""
    command = ("-c", "i18n.commitEncoding=UTF-8", "commit-tree", "-S", "-p", parent, tree)
    try:
        return git.run(*command, input=message.encode(), env=people).decode().strip()
    except GitError as error:
        raise BeadGrepError(
            "conflict",
            f"commit.gpgSign is set, and a commit could not be signed: {error.message}",
            "Unlock the key in its agent, since nothing can prompt here, or unset commit.gpgSign.",
        ) from None
