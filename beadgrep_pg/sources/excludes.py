"""Finding the user's own ignore file, which git's settings may name."""

import hashlib
import os
import re
import shutil
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from beadgrep_pg.sources.git import Repository

_MAY_NAME_IT = re.compile(rb"excludesfile|\[\s*include", re.IGNORECASE)


def ignore_config() -> str:
    """A digest of everything in the environment that decides which file `excludes_file` finds.

    Two processes with the same digest ignore the same files in any folder. It reads no file, since
    every search of a folder asks for it.
    """
    # By bytes, since to decode every name would take a twentieth of a quick search's time.
    names = sorted(name for name in os.environb if name.startswith(b"GIT_CONFIG"))
    variables = [(name, os.environ[name]) for name in map(os.fsdecode, names)]
    places = os.path.expanduser("~"), _config_folder(), _beside_git(os.environ.get("PATH"))
    return hashlib.sha256(ascii((places, variables)).encode()).hexdigest()[:16]


def excludes_file(repository: Repository, consulted: list[str]) -> Path:
    """`core.excludesFile`, or its default. `consulted` gains the files that could change it."""
    folder = Path(_config_folder(), "git")
    own, system = os.environ.get("GIT_CONFIG_GLOBAL"), os.environ.get("GIT_CONFIG_SYSTEM")
    files = [
        *([own] if own else [os.path.expanduser("~/.gitconfig"), str(folder / "config")]),
        *([system] if system else ["/etc/gitconfig", _beside_git(os.environ.get("PATH"))]),
        str(repository.common_dir / "config"),
        str(repository.git_dir / "config.worktree"),
    ]
    named = None
    # Starting git would cost more than a small folder's whole search.
    if os.environ.keys() & {"GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"} or any(
        map(_may_name_it, files)
    ):
        top = Path(str(repository.work_tree))
        fields = iter(repository.records("config", "-z", "--list", "--show-origin"))
        for origin, setting in zip(fields, fields, strict=True):
            name, _, value = setting.partition("\n")
            if name == "core.excludesfile":
                named = top / os.path.expanduser(value or os.devnull)
            elif re.fullmatch(r"include(if\..*)?\.path", name):
                including = top / origin.removeprefix("file:")
                files.append(str(including.parent / os.path.expanduser(value)))
                if name.startswith("includeif.onbranch:"):
                    files += (str(repository.git_dir / each) for each in ("HEAD", "reftable"))
    # Dotfiles are often links, and the null device's times change with any write to it.
    consulted += sorted({*files, *map(os.path.realpath, files)} - {os.devnull})
    return named or folder / "ignore"


def _config_folder() -> str:
    return os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")


def _may_name_it(path: str) -> bool:
    with suppress(OSError):
        return os.path.isfile(path) and bool(_MAY_NAME_IT.search(Path(path).read_bytes()))
    return False


@lru_cache(1)
def _beside_git(search_path: str | None) -> str:
    """The system's settings, for a git that is installed under a prefix of its own."""
    return str(Path(shutil.which("git", path=search_path) or "/").parent.parent / "etc/gitconfig")
