"""A rule says what to find and what to put there. A campaign is rules; a replace, one rule."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from beadgrep_pg.errors import invalid, require_text
from beadgrep_pg.options.declare import declared, words
from beadgrep_pg.options.match import Matching
from beadgrep_pg.options.where import Where
from beadgrep_pg.options.writing import Writing
from beadgrep_pg.search.engine.template import names_a_group

MAX_REPLACEMENT_BYTES = 65536
_ESCAPE_OR_NAME = re.compile(r"\\[pPx]\{[^}]*\}|\\.|\(\?P?<\w+>")
_CASE_FLAG = re.compile(r"\(\?[a-z-]*[ic][a-z-]*[:)]")


@dataclass(frozen=True)
class Rule:
    match: Matching
    replace: str = ""
    preserve_case: bool | None = False
    """None leaves it to `keeps_case`."""
    table: tuple[tuple[str, str], ...] = ()
    """Literal old and new texts. With these, `match.pattern` is only the table's name."""
    forbids: bool = False
    """It changes nothing, and `campaign check` reports its matches."""
    message: str = ""
    """What `campaign check` says of each match."""

    def __post_init__(self) -> None:
        if len(require_text("replacement", self.replace).encode()) > MAX_REPLACEMENT_BYTES:
            raise invalid(f"The replacement is over {MAX_REPLACEMENT_BYTES} bytes.", "Shorten it.")

    def keeps_case(self, new: str | None = None, old: str | None = None) -> bool:
        """Whether each match passes its case on. For a table, `new` and `old` are a row's."""
        if self.preserve_case is not None:
            return self.preserve_case
        if self.match.term:
            return True
        new = self.replace if new is None else new
        patterns = self.match.patterns if old is None else (old,)
        if self.match.regex:
            if names_a_group(new) or any(map(_CASE_FLAG.search, patterns)):
                return False
            patterns = tuple(_ESCAPE_OR_NAME.sub("", pattern) for pattern in patterns)
        has_capital = any(pattern != pattern.lower() for pattern in patterns)
        is_exact = self.match.is_exact_case or (self.match.smart_case and has_capital)
        # A rule from `Internet` to `internet` is there to change the case.
        changes_only_case = new in (pattern.lower() for pattern in patterns)
        return new == new.lower() and not (is_exact or changes_only_case)

    def finding(self, old: str, new: str) -> str:
        """What `campaign check` says of one match."""
        old, new = (" ".join(text.split()) if "\n" in text else text for text in (old, new))
        return self.message or (f"{old} is not allowed" if self.forbids else f"{old} → {new}")

    @property
    def label(self) -> str:
        old = " | ".join(self.match.patterns)
        if self.forbids:
            return f"{old} (forbidden)"
        return f"{old} ({len(self.table)} rows)" if self.table else f"{old} → {self.replace}"

    def described(self) -> dict[str, object]:
        """The rule with the keys of a campaign file, as the journal keeps it."""
        keys: dict[str, object] = {"pattern": self.match.as_given}
        chosen = self.match.chosen(Matching)
        if self.table:
            keys = {"table": self.match.as_given, "rows": list(map(list, self.table))}
        elif chosen.pop("term", False):
            keys["rename"] = self.replace
            del chosen["phrase"]
        elif not self.forbids:
            keys["replace"] = self.replace
        for each in declared(Matching)[1:]:  # All but the pattern, which is there already.
            if value := chosen.get(each.name):
                keys[each.name] = sorted(words(value)) if each.choices else value
        return keys | ({"preserve_case": True} if self.preserve_case else {})


class Move(NamedTuple):
    """A file's or a folder's paths from the vault's root."""

    old: str
    new: str


@dataclass(frozen=True)
class CampaignSpec:
    """What a campaign file, a replace or a move asks for."""

    name: str
    """Empty unless it is a file's."""
    where: Where
    rules: tuple[Rule, ...]
    writing: Writing
    moves: tuple[Move, ...] = ()
    """They are made after the rules."""
