"""Finding PostgreSQL's programs, or fetching them."""

import glob
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from beadgrep_pg.errors import unavailable
from beadgrep_pg.progress import Progress

OLDEST, FETCHED = 15, 18
_USUAL = (
    "/usr/lib/postgresql/*/bin",
    "/usr/pgsql-*/bin",
    "/usr/local/pgsql/bin",
    "/opt/homebrew/opt/postgresql*/bin",
    "/usr/local/opt/postgresql*/bin",
)


def find(home: Path, major: int | None, run_as: dict[str, Any], progress: Progress) -> Path:
    """The folder of programs for a data folder of version `major`, or for a new one."""
    named = os.environ.get("BEAD_GREP_PG_BIN")
    if named and named != "fetch":
        if _serves(Path(named).absolute(), major, run_as):
            return Path(named).absolute()
        raise unavailable(
            f"BEAD_GREP_PG_BIN ({named}) holds no usable PostgreSQL {major or '15 or later'}.",
            "Name a folder with initdb and postgres, with pg_trgm and btree_gin installed.",
        )
    fetched = home / "postgresql" / str(major or FETCHED)
    for folder in (*(() if named else _installed()), fetched / "bin"):
        if _serves(folder, major, run_as):
            return folder
    progress.note(f"Fetching PostgreSQL {fetched.name} from conda-forge into {fetched}, once.")
    progress.start("Fetching PostgreSQL")
    try:
        _fetch(fetched, home)
    finally:
        progress.finish()
    return fetched / "bin"


def _installed() -> Iterator[Path]:
    if initdb := shutil.which("initdb"):
        yield Path(initdb).resolve().parent
    for pattern in _USUAL:
        yield from map(Path, sorted(glob.glob(pattern), reverse=True))
    if folder := _output(["pg_config", "--bindir"], {}):
        yield Path(folder)


def _output(command: list[str], run_as: dict[str, Any]) -> str:
    try:
        return str(subprocess.run(command, capture_output=True, text=True, **run_as).stdout.strip())
    except OSError:
        return ""


def _serves(folder: Path, major: int | None, run_as: dict[str, Any]) -> bool:
    found = re.search(r"\) (\d+)", _output([f"{folder}/postgres", "--version"], run_as))
    if not found or int(found[1]) < OLDEST or major not in (None, int(found[1])):
        return False
    shared = _output([f"{folder}/pg_config", "--sharedir"], run_as)
    needed = (f"{shared}/extension/{name}.control" for name in ("pg_trgm", "btree_gin"))
    return not shared or all(map(os.path.exists, needed))


def _fetch(prefix: Path, home: Path) -> None:
    import asyncio

    import rattler

    cache = home / "downloads"

    async def install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"postgresql={prefix.name}"],
            gateway=rattler.Gateway(cache_dir=cache),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=cache, show_progress=False)

    # The server may run as another user, who must be able to read these.
    umask = os.umask(0o022)
    try:
        asyncio.run(install())
    except Exception as error:
        shutil.rmtree(prefix, ignore_errors=True)
        raise unavailable(
            f"PostgreSQL is not installed, and fetching it failed: {' '.join(str(error).split())}",
            "Install PostgreSQL 15 or later, or set BEAD_GREP_DATABASE_URL.",
        ) from None
    finally:
        os.umask(umask)
        shutil.rmtree(cache, ignore_errors=True)
