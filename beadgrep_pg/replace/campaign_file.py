"""Campaign files: many rules for many vaults, in TOML."""

import tomllib
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from beadgrep_pg.errors import invalid, located, not_found, require_text
from beadgrep_pg.options.declare import declared, taken_by
from beadgrep_pg.options.match import Matching
from beadgrep_pg.options.models import Texts, taking
from beadgrep_pg.options.where import Where
from beadgrep_pg.options.writing import Writing
from beadgrep_pg.replace.planning.csv_table import read_table, read_text
from beadgrep_pg.replace.planning.rewriters import rewriter
from beadgrep_pg.replace.planning.table import case_folds
from beadgrep_pg.replace.rules import CampaignSpec, Move, Rule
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
@taking(o for o in declared(Matching) if o.name in _CONDITIONS)
class _Top(_Section):
    """The keys above the first rule."""

    name: str = ""
    vaults: Texts = []


@taking(o for o in declared(Matching) if o.campaigns and o.replaces)
class _Rule(_Section):
    """The keys of one `[[rule]]`."""

    pattern: str = ""
    replace: str = ""
    rename: str = ""
    table: str = ""
    message: str = ""
    preserve_case: bool | None = None


class _Move(_Section):
    """The keys of one `[[move]]`."""

    old: str = ""
    new: str = ""
    table: str = ""


class CampaignText(NamedTuple):
    """A campaign file, on disk or as a client has sent it."""

    name: str
    text: str
    table: Callable[[str], str]
    """Gives the text of a table that it names."""

    @classmethod
    def at(cls, path: Path) -> "CampaignText":
        return cls(path.name, read_text(path), lambda name: read_text(path.parent / name))

    @classmethod
    def sent(cls, name: str, text: str, tables: Mapping[str, str]) -> "CampaignText":
        def table(name: str) -> str:
            if name not in tables:
                raise not_found(f"The table {name[:200]!r} was not sent.", "Add it to tables.")
            return require_text("table", tables[name])

        return cls(require_text("name", name), require_text("campaign file", text), table)

    def keys(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            remedy = "Put a pattern with backslashes in 'single quotes'."
            raise invalid(f"It is not TOML: {error}.", remedy) from None

    def tables(self) -> dict[str, str]:
        """The text of each CSV table that the file names, by name, to send to a server with it."""
        with located(self.name):
            keys = self.keys()
            names = (
                each.get("table") for kind in ("rule", "move") for each in _sections(keys, kind)
            )
            return {name: self.table(name) for name in names if isinstance(name, str)}


_Kind = TypeVar("_Kind", bound=_Section)


def read_campaign(conn: Connection, file: CampaignText) -> CampaignSpec:
    with located(file.name):
        keys = file.keys()
        listed, moved = _sections(keys, "rule"), _sections(keys, "move")
        top = _checked(_Top, keys)
        if not (listed or moved):
            raise invalid("It has no rule.", "Begin each rule with [[rule]].")
        if "vaults" in keys and not top.vaults:  # Probably a list that a script left empty.
            raise invalid("It names no vault.", "Name some, or drop vaults for the working folder.")
        where = Where(vault=sorted(set(top.vaults)), **taken_by(Where, dict(top)))
        writing = Writing(prose_defaults=True, **taken_by(Writing, dict(top)))
    rules, moves = [], []
    for number, keys in enumerate(listed, 1):
        with located(f"{file.name}, rule {number}"):
            rule = _checked(_Rule, keys)
            for name in _CONDITIONS:
                setattr(rule, name, [*getattr(top, name), *getattr(rule, name)])
            rules.append(_rule(conn, rule, file))
            rewriter(conn, rules[-1])  # Compile it now, so that an error names the rule.
    for number, keys in enumerate(moved, 1):
        with located(f"{file.name}, move {number}"):
            moves += _moves(_checked(_Move, keys), file)
    name = require_text("name", top.name or Path(file.name).stem or "campaign")
    return CampaignSpec(name, where, tuple(rules), writing, tuple(moves))


def _sections(keys: dict[str, Any], kind: str) -> list[dict[str, Any]]:
    """Takes the `[[kind]]` sections out of `keys`."""
    listed = keys.pop(kind, [])
    if not (isinstance(listed, list) and all(isinstance(each, dict) for each in listed)):
        raise invalid(f"It has no {kind}.", f"Begin each {kind} with [[{kind}]].")
    return listed


def _rule(conn: Connection, rule: _Rule, file: CampaignText) -> Rule:
    options, given = taken_by(Matching, dict(rule)), rule.model_fields_set
    preserve_case, message = rule.preserve_case, require_text("message", rule.message)
    if preserve_case is None and "case_sensitive" in given and "rename" not in given:
        preserve_case = False  # Case is ignored on purpose, and not just by default.
    if "table" in given:
        if given & {"pattern", "replace", "rename"} or options["regex"]:
            raise invalid(
                "A table's rows are literal, and take no pattern, replace, rename or regex.",
                "Make that a rule of its own.",
            )
        options["pattern"] = name = Path(require_text("table", rule.table)).name
        match = Matching(**options)
        table = read_table(name, file.table(rule.table), case_folds(conn, match))
        return Rule(match, preserve_case=preserve_case, table=table, message=message)
    if "pattern" not in given:
        raise invalid("It needs a pattern, or else a table.", "Add what is missing.")
    match = Matching(**options)
    if "rename" not in given:
        return Rule(match, rule.replace, preserve_case, (), "replace" not in given, message)
    if "replace" in given or not rule.rename.strip():
        raise invalid("rename needs a new name, and takes the place of replace.", "Keep one.")
    return Rule(match.as_term(), rule.rename, preserve_case, message=message)


def _moves(move: _Move, file: CampaignText) -> list[Move]:
    if move.table and not (move.old or move.new):
        name = Path(require_text("table", move.table)).name
        return list(map(Move._make, read_table(name, file.table(move.table), {})))
    if move.table or not (move.old and move.new):
        raise invalid("It needs both old and new, or else table.", "Keep one of the two forms.")
    return [Move(move.old, move.new)]


def _checked(section: type[_Kind], keys: Mapping[str, Any]) -> _Kind:
    try:
        return section.model_validate(keys)
    except ValidationError as error:
        problem = error.errors()[0]
    key, known = str(problem["loc"][0]), list(section.model_fields)
    if problem["type"] != "extra_forbidden":
        kind = _EXPECTED.get(problem["type"], "a list of texts")
        raise invalid(f"{key} is {keys[key]!r}.", f"It should be {kind}.")
    close = get_close_matches(key, [*known, "rule", "move"], 1)
    remedy = f"Did you mean {close[0]}?" if close else f"The keys here are: {', '.join(known)}."
    is_misplaced = key in _Top.model_fields
    raise invalid(
        f"Unknown key {key!r}.", "Move it above the first rule." if is_misplaced else remedy
    )
