"""The TESTs of `--where`, and how keys and values are compared."""

import re
import unicodedata
from typing import NamedTuple

from beadgrep_pg.errors import invalid
from beadgrep_pg.options.written_dates import WrittenDate, read_date

_TEST = re.compile(r"\s*(!?)([^=!<>~]*)(?:(!=|<=|>=|[=<>~])(.*))?", re.DOTALL)
_NUMBER = re.compile(
    r"[-+]?(?:[0-9]{1,100}(?:\.[0-9]{0,100})?|\.[0-9]{1,100})(?:e[-+]?[0-9]{1,3})?"
)
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_EXAMPLES = (
    "Write it like status=final, status!=draft, 'title~^RFC', 'year>=2020', tags or '!tags'."
)


class KeyTest(NamedTuple):
    key: str
    operator: str
    """Empty to ask whether the key is present."""
    value: str
    is_negated: bool
    date: WrittenDate | None = None
    """The value, if it is a date."""


def read_test(text: str) -> KeyTest:
    found = _TEST.fullmatch(text)
    negated, key, operator, value = found.groups("") if found else ("",) * 4
    # `a==b` and `a=>b` are other languages' comparisons, and would match nothing in silence.
    is_other_syntax = operator != "~" and (operator + value)[:2] in ("==", "=>", "=<", "=~", "<>")
    lacks_value = operator not in ("", "=", "!=") and not value.strip()
    if not key.strip() or (negated and operator) or is_other_syntax or lacks_value or "\n" in text:
        raise invalid(f"{text[:100]!r} is not a test of front matter.", _EXAMPLES)
    if ": " in key or key.endswith(":"):
        name, _, rest = text[:100].partition(":")
        example = f"{name.strip()}{'' if rest.strip()[:1] in tuple('=!<>~') else '='}{rest.strip()}"
        raise invalid(
            f"{text[:100]!r} is written as front matter is, and not as a test of it.",
            f"Write {example!r}.",
        )
    if operator == "~":
        return KeyTest(folded(key), operator, value, False)
    is_negated = bool(negated) or operator == "!="
    date = read_date(folded(value))
    if date and date.other_day:
        cause = f"{value.strip()!r} could be two dates."
        raise invalid(cause, f"Write {date.day} or {date.other_day}.")
    if not date and operator[:1] in ("<", ">") and _ISO_DAY.fullmatch(value.strip()):
        raise invalid(f"There is no date {value.strip()}.", "Check its month and day.")
    return KeyTest(folded(key), operator.removeprefix("!"), folded(value), is_negated, date)


def folded(text: str) -> str:
    """The form in which keys and values are stored for comparison."""
    return unicodedata.normalize("NFC", text.strip().casefold())


def is_number(value: str) -> bool:
    return bool(_NUMBER.fullmatch(value))
