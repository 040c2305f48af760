"""Which sources a caller over the network may give a vault.

A mistake here would let them read the server's files or reach its network. So only the plainest
spelling of a URL passes: one that git, curl and ssh cannot read in any other way than this does.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from beadgrep_pg.errors import BeadGrepError

_PORTS = {"https": 443, "http": 80, "ssh": 22, "git": 9418, "file": 0}
_HOST = r"(?P<host>[A-Za-z0-9][A-Za-z0-9.-]*|\[[0-9A-Fa-f:]+\])"
_PATH = r"[\w.~+@/-]*"
_FORMS = [
    re.compile(form, re.ASCII)
    for form in (
        # A % escape is allowed only in HTTP credentials, which curl parses. For other schemes git
        # decodes the whole URL first, so an escape could change the host.
        rf"(?P<scheme>https?)://(?:[\w.~%!$&'()*+,;=:-]+@)?{_HOST}(?::(?P<port>\d{{1,5}}))?(?P<path>/{_PATH})?",
        rf"(?P<scheme>ssh|git)://(?:\w[\w.-]*@)?{_HOST}(?::(?P<port>\d{{1,5}}))?(?P<path>/{_PATH})?",
        rf"(?P<scheme>file)://(?P<path>/{_PATH})",
        rf"\w[\w.-]*@{_HOST}:(?P<path>(?:\w{_PATH})?)",
    )
]


class _RemoteLocation(NamedTuple):
    origin: tuple[str, str, int]
    """The scheme, host and port."""
    segments: list[str]


def _parsed(url: str) -> _RemoteLocation | None:
    if len(url) > 2000:
        return None
    if not (found := next(filter(None, (form.fullmatch(url) for form in _FORMS)), None)):
        return None
    parts = found.groupdict("")
    scheme, path = parts.get("scheme", ""), parts["path"].removeprefix("/").removesuffix("/")
    segments = path.split("/") if path else []
    if any(not segment.strip(".") for segment in segments):  # Empty, `.` or `..`.
        return None
    port = int(parts.get("port") or _PORTS.get(scheme, 22))
    return _RemoteLocation((scheme, parts.get("host", "").lower(), port), segments)


def require_allowed(source: str, prefixes: Iterable[str]) -> None:
    place = _parsed(source)
    for allowed in filter(None, map(_parsed, prefixes)):
        size = len(allowed.segments)
        if place and place.origin == allowed.origin and place.segments[:size] == allowed.segments:
            return
    raise BeadGrepError(
        "permission_denied",
        "Over the network, a source must be a plain git URL under a prefix that is allowed.",
        "The operator lists those in BEAD_GREP_ALLOWED_SOURCES.",
    )
