"""A rule says what to find and what to put there. A campaign is rules; a replace, one rule."""

from dataclasses import dataclass

from beadgrep_pg.errors import invalid, require_text
from beadgrep_pg.options.declare import declared, words
from beadgrep_pg.options.match import Match
from beadgrep_pg.options.where import Where
from beadgrep_pg.options.writing import Writing

MAX_REPLACEMENT_BYTES = 65536


@dataclass(frozen=True)
class Rule:
    match: Match
    replace: str = ""
    preserve_case: bool = False
    table: tuple[tuple[str, str], ...] = ()
    """Literal old and new texts. With these, `match.pattern` is only the table's name."""

    def __post_init__(self) -> None:
        if len(require_text("replacement", self.replace).encode()) > MAX_REPLACEMENT_BYTES:
            raise invalid(f"The replacement is over {MAX_REPLACEMENT_BYTES} bytes.", "Shorten it.")

    @property
    def label(self) -> str:
        old = " | ".join(self.match.patterns)
        return f"{old} ({len(self.table)} rows)" if self.table else f"{old} → {self.replace}"

    def described(self) -> dict[str, object]:
        """The rule with the keys of a campaign file, as the journal keeps it."""
        keys: dict[str, object] = {"pattern": self.match.as_given, "replace": self.replace}
        if self.table:
            keys = {"table": self.match.as_given, "rows": list(map(list, self.table))}
        chosen = self.match.chosen(Match)
        for each in declared(Match)[1:]:  # All but the pattern, which is there already.
            if value := chosen.get(each.name):
                keys[each.name] = sorted(words(value)) if each.choices else value
        return keys | ({"preserve_case": True} if self.preserve_case else {})


@dataclass(frozen=True)
class CampaignSpec:
    """What a campaign file or a replace asks for."""

    name: str
    """Empty for a replace."""
    where: Where
    rules: tuple[Rule, ...]
    writing: Writing
