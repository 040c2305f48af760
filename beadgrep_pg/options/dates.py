"""Dates, as `--since`, `--until` and `--at` take them."""

import re
from datetime import UTC, datetime

from beadgrep_pg.errors import invalid
from beadgrep_pg.notices import Wording, option

_DAY = r"\d{4}-\d\d-\d\d"
_DAY_SECONDS = 86400


def looks_like_date(text: str) -> bool:
    return bool(re.match(r"\d{4}[-/]\d\d?[-/]\d\d?(?:$|[T ]\d)", text))


def seconds(name: str, text: str, *, last: bool) -> int:
    """The value of the option `name`, in seconds since 1970. A day with no time stands for its
    first second in UTC, or with `last` for its last."""
    try:
        if not re.match(_DAY + r"(?:$|[T ]\d)", text):
            raise ValueError(text)
        moment = datetime.fromisoformat(text)
    except ValueError:
        remedy = "Write it like 2024-03-01, or 2024-03-01T12:00:00Z."
        cause = Wording(
            "The date {text} for {name} cannot be read.", text=repr(text[:40]), name=option(name)
        )
        raise invalid(cause, remedy) from None
    start = int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())
    return start + _DAY_SECONDS - 1 if last and re.fullmatch(_DAY, text) else start


def written(seconds: int) -> str:
    """A Unix time as the ISO 8601 text that replies use. It is clamped to the years 1970 to 9999,
    since git stores any number."""
    return datetime.fromtimestamp(min(max(seconds, 0), 253402300799), UTC).isoformat()
