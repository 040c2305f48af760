"""Which options each call of the service takes. `keywords.py` is generated from this."""

from collections.abc import Mapping
from typing import Any

from beadgrep_pg.errors import invalid
from beadgrep_pg.notices import Wording, option
from beadgrep_pg.options.declare import Option, declared
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.where import Where
from beadgrep_pg.options.writing import Writing

_SEARCH = [each for each in declared(Query) if each.name != "pattern"]
_FOR_CONDITIONS = ("regex", "case_sensitive", "smart_case", "word", "line_regexp", "phrase")
"""To ranked search, these say only how `having` and `lacking` are read."""
_OF_INDEXED_DOCUMENTS = ("paths", "commons", "at", "iglob", "max_depth", "sync")
_OF_A_MOVE = (
    *("dry_run", "plan_id", "message", "branch", "no_commit", "exclude_hits", "allow_breaking"),
    *("write_id", "cursor", "max_chars"),
)

OPTIONS: dict[str, list[Option]] = {
    "search": _SEARCH,
    "scope": list(declared(Where)),
    "rank": [
        each
        for each in _SEARCH
        if each.ranked or each.name in _FOR_CONDITIONS + _OF_INDEXED_DOCUMENTS
    ],
    "replace": [each for each in _SEARCH if each.replaces or each.name == "cursor"]
    + list(declared(Writing)),
    "move": [each for each in (*_SEARCH, *declared(Writing)) if each.name in _OF_A_MOVE],
    "campaign": [each for each in declared(Writing) if each.campaigns],
}
_NAMES = {call: {each.name for each in options} for call, options in OPTIONS.items()}
_DEFAULTS = {each.name: each.default for each in (*_SEARCH, *declared(Writing))}
_SUBJECTS = {"rank": "Ranked search", "scope": "A list of properties"}


def usable(call: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The options in `given` that the call takes. Any other must be at its default, so that none
    is ignored in silence."""
    taken = _NAMES[call]
    if call == "rank" and not (given.get("having") or given.get("lacking")):
        taken = taken - set(_FOR_CONDITIONS)
    for name, value in given.items():
        if name not in _DEFAULTS:
            raise TypeError(f"There is no option {name!r}.")
        is_set = value != _DEFAULTS[name] and value not in (None, "", [], ())
        if is_set and name not in taken:
            subject = _SUBJECTS.get(call, f"A {call}")
            cause = Wording("{subject} takes no {name}.", subject=subject, name=option(name))
            raise invalid(cause, "Leave it out.")
    return {name: value for name, value in given.items() if name in taken}
