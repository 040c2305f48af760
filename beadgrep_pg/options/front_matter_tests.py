"""The TESTs of `--where`, and how keys and values are compared."""

import re
import unicodedata
from typing import NamedTuple

from beadgrep_pg.errors import invalid

_TEST = re.compile(r"\s*(!?)([^=!<>~]*)(?:(!=|<=|>=|[=<>~])(.*))?", re.DOTALL)
_NUMBER = re.compile(
    r"[-+]?(?:[0-9]{1,100}(?:\.[0-9]{0,100})?|\.[0-9]{1,100})(?:e[-+]?[0-9]{1,3})?"
)
_EXAMPLES = (
    "Write it like status=final, status!=draft, 'title~^RFC', 'year>=2020', tags or '!tags'."
)


class KeyTest(NamedTuple):
    key: str
    operator: str
    """Empty to ask whether the key is present."""
    value: str
    is_negated: bool


def read_test(text: str) -> KeyTest:
    found = _TEST.fullmatch(text)
    negated, key, operator, value = found.groups("") if found else ("",) * 4
    # `a==b` and `a=>b` are other languages' comparisons, and would match nothing in silence.
    is_other_syntax = operator != "~" and (operator + value)[:2] in ("==", "=>", "=<", "=~", "<>")
    lacks_value = operator not in ("", "=", "!=") and not value.strip()
    if not key.strip() or (negated and operator) or is_other_syntax or lacks_value or "\n" in text:
        raise invalid(f"{text[:100]!r} is not a test of front matter.", _EXAMPLES)
    if operator == "~":
        return KeyTest(folded(key), operator, value, False)
    is_negated = bool(negated) or operator == "!="
    return KeyTest(folded(key), operator.removeprefix("!"), folded(value), is_negated)


def folded(text: str) -> str:
    """The form in which keys and values are stored for comparison."""
    return unicodedata.normalize("NFC", text.strip().casefold())


def is_number(value: str) -> bool:
    return bool(_NUMBER.fullmatch(value))
