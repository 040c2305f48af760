"""Campaign files: many rules for many vaults, in TOML."""

import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from beadgrep_pg.errors import invalid, located, require_text
from beadgrep_pg.options.declare import declared, taken_by
from beadgrep_pg.options.match import Match
from beadgrep_pg.options.models import Texts, taking
from beadgrep_pg.options.where import Where
from beadgrep_pg.options.writing import Writing
from beadgrep_pg.replace.planning.csv_table import read_table, read_text
from beadgrep_pg.replace.planning.rewriters import rewriter
from beadgrep_pg.replace.planning.table import case_folds
from beadgrep_pg.replace.rules import CampaignSpec, Rule
from beadgrep_pg.store.connection import Connection

# These keys may also stand above the first rule, and then hold for every rule.
_CONDITIONS = ("having", "lacking", "where")
# What a value should be, by the type of pydantic's error.
_EXPECTED = {
    "string_type": "text in quotes",
    "bool_type": "true or false",
    "int_type": "a whole number",
}


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


@taking(o for o in (*declared(Where), *declared(Writing)) if o.campaigns and o.replaces)
@taking(o for o in declared(Match) if o.name in _CONDITIONS)
class _Top(_Section):
    """The keys above the first rule."""

    name: str = ""
    vaults: Texts = []


@taking(o for o in declared(Match) if o.campaigns and o.replaces)
class _Rule(_Section):
    """The keys of one `[[rule]]`."""

    pattern: str = ""
    replace: str = ""
    table: str = ""
    preserve_case: bool = False


_Kind = TypeVar("_Kind", bound=_Section)


def read_campaign(conn: Connection, path: Path) -> CampaignSpec:
    text = read_text(path)
    with located(path.name):
        try:
            keys = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            remedy = "Put a pattern with backslashes in 'single quotes'."
            raise invalid(f"It is not TOML: {error}.", remedy) from None
        listed = keys.pop("rule", None)
        top = _checked(_Top, keys)
        if not top.vaults:
            raise invalid("It names no vault.", 'Add vaults = ["NAME"] above the first rule.')
        if not (listed and isinstance(listed, list) and all(isinstance(r, dict) for r in listed)):
            raise invalid("It has no rule.", "Begin each rule with [[rule]].")
        where = Where(vault=sorted(set(top.vaults)), **taken_by(Where, dict(top)))
        writing = Writing(**taken_by(Writing, dict(top)))
    rules = []
    for number, keys in enumerate(listed, 1):
        with located(f"{path.name}, rule {number}"):
            rule = _checked(_Rule, keys)
            for name in _CONDITIONS:
                setattr(rule, name, [*getattr(top, name), *getattr(rule, name)])
            rules.append(_rule(conn, rule, path.parent))
            rewriter(conn, rules[-1])  # Compile it now, so that an error names the rule.
    return CampaignSpec(require_text("name", top.name or path.stem), where, tuple(rules), writing)


def _rule(conn: Connection, rule: _Rule, folder: Path) -> Rule:
    options, given = taken_by(Match, dict(rule)), rule.model_fields_set
    if "table" not in given:
        if not given >= {"pattern", "replace"}:
            raise invalid(
                "It needs both pattern and replace, or else table.", "Add what is missing."
            )
        return Rule(Match(**options), rule.replace, rule.preserve_case)
    if given & {"pattern", "replace"} or options["regex"]:
        raise invalid(
            "A table's rows are literal, and take no pattern, replace or regex.",
            "Make that a rule of its own.",
        )
    options["pattern"] = Path(require_text("table", rule.table)).name
    match = Match(**options)
    table = read_table(folder / rule.table, case_folds(conn, match))
    return Rule(match, preserve_case=rule.preserve_case, table=table)


def _checked(section: type[_Kind], keys: Mapping[str, Any]) -> _Kind:
    try:
        return section.model_validate(keys)
    except ValidationError as error:
        problem = error.errors()[0]
    key, known = str(problem["loc"][0]), list(section.model_fields)
    if problem["type"] != "extra_forbidden":
        kind = _EXPECTED.get(problem["type"], "a list of texts")
        raise invalid(f"{key} is {keys[key]!r}.", f"It should be {kind}.")
    close = get_close_matches(key, [*known, "rule"], 1)
    remedy = f"Did you mean {close[0]}?" if close else f"The keys here are: {', '.join(known)}."
    is_misplaced = key in _Top.model_fields
    raise invalid(
        f"Unknown key {key!r}.", "Move it above the first rule." if is_misplaced else remedy
    )
