"""Campaign files: many rules for many vaults, in TOML."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from beadgrep_pg.errors import BeadGrepError, require_text
from beadgrep_pg.replace.rules import Rule
from beadgrep_pg.replace.sheets import read_table, read_text
from beadgrep_pg.search.query import Query, words

_TEXTS = (str, list)
_SCOPE: dict[str, Any] = {"collection": str, "glob": _TEXTS, "include_text_files": bool}
_TOP = _SCOPE | {
    "name": str,
    "vaults": _TEXTS,
    "max_replacements": int,
    "single_commit": bool,
    "message": str,
}
_MATCH: dict[str, Any] = {
    "regex": bool,
    "case_sensitive": bool,
    "word": bool,
    "whole_url": bool,
    "skip": _TEXTS,
}
_RULE = _MATCH | {"pattern": str, "replace": str, "table": str, "preserve_case": bool}
_KINDS = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    _TEXTS: "a list of texts",
}


@dataclass(frozen=True)
class CampaignFile:
    name: str
    vaults: tuple[str, ...]
    scope: Query
    """Only the fields that say where to look are read."""
    rules: tuple[Rule, ...]
    max_replacements: int
    single_commit: bool
    message: str | None


def read_campaign(path: Path) -> CampaignFile:
    text = read_text(path)
    with located(path.name):
        try:
            top = tomllib.loads(text)
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise _invalid(
                f"It is not TOML: {error}.", "Put a pattern with backslashes in 'single quotes'."
            ) from None
        listed = top.pop("rule", None)
        _check(top, _TOP)
        if not top.get("vaults"):
            raise _invalid("It names no vault.", 'Add vaults = ["NAME"] above the first rule.')
        if (
            not listed
            or not isinstance(listed, list)
            or not all(isinstance(r, dict) for r in listed)
        ):
            raise _invalid("It has no rule.", "Begin each rule with [[rule]].")
        scope = Query("-", **{key: top[key] for key in _SCOPE if key in top})
    rules = []
    for number, fields in enumerate(listed, 1):
        with located(f"{path.name}, rule {number}"):
            rules.append(_rule(fields, path.parent))
    vaults = tuple(sorted(set(words(top["vaults"]))))
    return CampaignFile(
        top.get("name") or path.stem,
        vaults,
        scope,
        tuple(rules),
        top.get("max_replacements", 50),
        top.get("single_commit", False),
        top.get("message"),
    )


@contextmanager
def located(where: str) -> Iterator[None]:
    """Say where an error arose."""
    try:
        yield
    except BeadGrepError as error:
        raise BeadGrepError(
            error.code, f"{where}: {error.message}", error.hint, error.details
        ) from None


def _rule(fields: dict[str, Any], folder: Path) -> Rule:
    _check(fields, _RULE)
    match = {key: fields[key] for key in _MATCH if key in fields}
    preserve_case = fields.get("preserve_case", False)
    if "table" in fields:
        if fields.keys() & {"pattern", "replace"} or fields.get("regex"):
            raise _invalid(
                "A table's rows are literal, and take no pattern, replace or regex.",
                "Make that a rule of its own.",
            )
        query = Query(Path(fields["table"]).name, **match)
        rows = read_table(
            folder / fields["table"], exact_case=query.case_sensitive or query.whole_url
        )
        return Rule(query, "", preserve_case, rows)
    if not fields.keys() >= {"pattern", "replace"}:
        raise _invalid("It needs both pattern and replace, or else table.", "Add what is missing.")
    return Rule(Query(fields["pattern"], **match), fields["replace"], preserve_case)


def _check(fields: Mapping[str, Any], known: Mapping[str, Any]) -> None:
    for key, value in fields.items():
        if key not in known:
            close = get_close_matches(key, [*known, "rule"], 1)
            remedy = (
                f"Did you mean {close[0]}?" if close else f"The keys here are: {', '.join(known)}."
            )
            raise _invalid(
                f"Unknown key {key!r}.", "Move it above the first rule." if key in _TOP else remedy
            )
        texts = value if isinstance(value, list) else [value] if isinstance(value, str) else []
        kinds = known[key] if known[key] is _TEXTS else (known[key],)
        if type(value) not in kinds or not all(isinstance(text, str) for text in texts):
            raise _invalid(f"{key} is {value!r}.", f"It should be {_KINDS[known[key]]}.")
        for text in texts:
            require_text(key, text)


def _invalid(message: str, hint: str) -> BeadGrepError:
    return BeadGrepError("invalid_argument", message, hint)
