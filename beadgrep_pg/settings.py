"""Settings, read from `BEAD_GREP_*` environment variables."""

import math
import os
from dataclasses import dataclass, field
from pathlib import Path

from beadgrep_pg.errors import invalid


def _home() -> Path:
    if named := os.environ.get("BEAD_GREP_HOME"):
        return Path(named).expanduser().absolute()
    if os.geteuid() == 0:
        # PostgreSQL will not run as root, and no other user can enter root's data folder.
        return Path("/var/lib/bead-grep")
    from platformdirs import user_data_path

    return user_data_path("bead-grep")


def number(variable: str, default: float) -> float:
    """The positive number in an environment variable."""
    text = os.environ.get(variable)
    if not text:
        return default
    try:
        if 0 < float(text) < 1e6:
            return float(text)
    except ValueError:
        pass
    raise invalid(f"{variable} is {text!r}.", "Set it to a number above 0, below 1000000.")


@dataclass(frozen=True)
class Settings:
    home: Path = field(default_factory=_home)
    """Holds the private server, clones of git URLs and lists of watched files."""

    database_url: str | None = field(
        default_factory=lambda: os.environ.get("BEAD_GREP_DATABASE_URL") or None, repr=False
    )
    """None means the private server."""

    standby_urls: tuple[str, ...] = field(
        default_factory=lambda: tuple(os.environ.get("BEAD_GREP_STANDBY_URLS", "").split()),
        repr=False,
    )

    timeout: float = field(default_factory=lambda: number("BEAD_GREP_TIMEOUT", 30))
    """Seconds that a search may take."""

    pool_size: int = field(default_factory=lambda: math.ceil(number("BEAD_GREP_POOL_SIZE", 20)))
    """Connections for each of the server's workers."""

    caller_limit: int = field(
        default_factory=lambda: math.ceil(number("BEAD_GREP_CALLER_LIMIT", 8))
    )
    """Calls that one user may have running in one worker."""

    cors_origins: tuple[str, ...] = field(
        default_factory=lambda: tuple(
            os.environ.get("BEAD_GREP_CORS_ORIGINS", "").replace(",", " ").split()
        )
    )

    own_table_bytes: int = field(
        default_factory=lambda: int(number("BEAD_GREP_OWN_TABLE_MB", 8) * 2**20)
    )
    """A vault with this much text gets a table of its own."""

    mcp_chars: int = field(default_factory=lambda: int(number("BEAD_GREP_MCP_CHARS", 60_000)))
    """An MCP result stays under this many characters."""

    @property
    def timeout_ms(self) -> int:
        """`timeout` for PostgreSQL, to which 0 would mean no limit."""
        return max(1, int(self.timeout * 1000))
