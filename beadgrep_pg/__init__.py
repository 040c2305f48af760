"""Exact search and safe bulk replace over git-backed document vaults, served from PostgreSQL."""

TYPE_CHECKING = False  # The thin client passes through here, and cannot afford to import typing.
if TYPE_CHECKING:
    from beadgrep_pg.errors import BeadGrepError
    from beadgrep_pg.options.query import Query
    from beadgrep_pg.service import Service
    from beadgrep_pg.settings import Settings

__all__ = ["BeadGrepError", "Query", "Service", "Settings"]

_HOMES = {
    "BeadGrepError": "errors",
    "Query": "options.query",
    "Service": "service",
    "Settings": "settings",
}


def __getattr__(name: str) -> object:
    # Loaded on first use: a command that asks a server must not pay for the database driver.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(__import__(f"{__name__}.{_HOMES[name]}", fromlist=[name]), name)
