"""Settings, read from `BEAD_GREP_*` environment variables."""

import math
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from beadgrep_pg.errors import invalid
from beadgrep_pg.home import home as _home


def number(variable: str, default: float, env: Mapping[str, str] = os.environ) -> float:
    """The positive number in an environment variable."""
    text = env.get(variable)
    with suppress(ValueError):
        if not text or 0 < float(text) < 1e6:
            return float(text or default)
    raise invalid(f"{variable} is {text!r}.", "Set it to a number above 0, below 1000000.")


def _listed(variable: str) -> tuple[str, ...]:
    return tuple(os.environ.get(variable, "").replace(",", " ").split())


def seconds(duration: str) -> float:
    """The seconds in a duration such as `90`, `90s`, `15m`, `12h`, `30d` or `2w`, else 0."""
    found = re.fullmatch(r"([0-9]{1,5}(?:\.[0-9]+)?)([smhdw]?)", duration)
    units = {"m": 60, "h": 3600, "d": 86400, "w": 604800}
    return float(found[1]) * units.get(found[2], 1) if found else 0


def timeout(env: Mapping[str, str] = os.environ) -> float:
    return number("BEAD_GREP_TIMEOUT", 30, env)


def idle(env: Mapping[str, str] = os.environ) -> float:
    return _duration("BEAD_GREP_IDLE", "30m", env)


def _duration(variable: str, default: str, env: Mapping[str, str] = os.environ) -> float:
    if lasting := seconds(env.get(variable) or default):
        return lasting
    raise invalid(f"{variable} is {env[variable]!r}.", "Write it as 90s, 15m or 12h.")


def _url(variable: str) -> str | None:
    text = os.environ.get(variable)
    if text and not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w./~%@:+-]*)?", text, re.ASCII):
        raise invalid(f"{variable} is {text!r}.", "Write it as https://HOST or https://HOST/PATH.")
    return text or None


@dataclass(frozen=True)
class OidcSettings:
    """How to use an OpenID Connect issuer."""

    issuer: str
    client_id: str | None
    """With this, the page offers to sign in there."""
    client_secret: str | None = field(repr=False)
    audience: str | None
    """With this, the API and MCP take the issuer's access tokens for that audience."""
    groups_claim: str
    admin_group: str | None
    """Its members' sessions may manage vaults, users and tokens."""
    session: timedelta
    """How long a sign-in on the page lasts."""


def _oidc() -> OidcSettings | None:
    def given(name: str) -> str | None:
        return os.environ.get(f"BEAD_GREP_OIDC_{name}") or None

    issuer, has_a_use = _url("BEAD_GREP_OIDC_ISSUER"), given("CLIENT_ID") or given("AUDIENCE")
    if not issuer:
        return None
    if not has_a_use:
        raise invalid(
            "BEAD_GREP_OIDC_ISSUER is set, but nothing says what it is for.",
            "Set BEAD_GREP_OIDC_CLIENT_ID for the page, or BEAD_GREP_OIDC_AUDIENCE for the API.",
        )
    return OidcSettings(
        issuer=issuer,
        client_id=given("CLIENT_ID"),
        client_secret=given("CLIENT_SECRET"),
        audience=given("AUDIENCE"),
        groups_claim=given("GROUPS_CLAIM") or "groups",
        admin_group=given("ADMIN_GROUP"),
        session=timedelta(seconds=_duration("BEAD_GREP_OIDC_SESSION", "12h")),
    )


@dataclass(frozen=True)
class Settings:
    home: Path = field(default_factory=lambda: Path(_home()))
    """Holds the private server, clones of git URLs and lists of watched files."""

    database_url: str | None = field(
        default_factory=lambda: os.environ.get("BEAD_GREP_DATABASE_URL") or None, repr=False
    )
    """None means the private server."""

    standby_urls: tuple[str, ...] = field(
        default_factory=lambda: tuple(os.environ.get("BEAD_GREP_STANDBY_URLS", "").split()),
        repr=False,
    )
    """Read-only copies of the database, which take searches once they have caught up."""

    timeout: float = field(default_factory=timeout)
    """Seconds that a call may take."""

    pool_size: int = field(default_factory=lambda: math.ceil(number("BEAD_GREP_POOL_SIZE", 20)))
    """Connections for each of the server's workers."""

    caller_limit: int = field(
        default_factory=lambda: math.ceil(number("BEAD_GREP_CALLER_LIMIT", 8))
    )
    """Calls that one user may have running in one worker."""

    cors_origins: tuple[str, ...] = field(default_factory=lambda: _listed("BEAD_GREP_CORS_ORIGINS"))
    """The origins of other sites whose pages may call the API."""

    own_table_bytes: int = field(
        default_factory=lambda: int(number("BEAD_GREP_OWN_TABLE_MB", 8) * 2**20)
    )
    """A vault with this much text gets a table of its own."""

    mcp_chars: int = field(default_factory=lambda: int(number("BEAD_GREP_MCP_CHARS", 60_000)))
    """An MCP result stays under this many characters."""

    idle: float = field(default_factory=idle)
    """Seconds after its last call at which the daemon ends."""

    allowed_sources: tuple[str, ...] = field(
        default_factory=lambda: _listed("BEAD_GREP_ALLOWED_SOURCES")
    )
    """Prefixes of the git URLs that an admin may give a vault over the network."""

    rate: float = field(default_factory=lambda: number("BEAD_GREP_RATE", 0))
    """Calls a minute that one user may make of one worker. 0 is no limit."""

    audit_days: float = field(default_factory=lambda: number("BEAD_GREP_AUDIT_DAYS", 90))
    """How long the audit log keeps a row."""

    audit_patterns: bool = field(
        default_factory=lambda: os.environ.get("BEAD_GREP_AUDIT_PATTERNS") == "1"
    )
    """Whether the audit log keeps what was searched for."""

    oidc: OidcSettings | None = field(default_factory=_oidc)
    """None means that everyone signs in with a token of ours."""

    public_url: str | None = field(
        default_factory=lambda: (_url("BEAD_GREP_PUBLIC_URL") or "").rstrip("/") or None
    )
    """Where browsers and MCP clients reach the server. None means where each request was sent."""

    @property
    def timeout_ms(self) -> int:
        """`timeout` for PostgreSQL, to which 0 would mean no limit."""
        return max(1, int(self.timeout * 1000))
