"""What a preview warns of in the new text, and in what a rule leaves behind."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from beadgrep_pg.prose.articles import misfits
from beadgrep_pg.replace.planning.edit import lf_text
from beadgrep_pg.replace.planning.plan import Changes
from beadgrep_pg.replace.rules import Rule
from beadgrep_pg.search.results import advice, phrase_hint
from beadgrep_pg.search.scope import conditions
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection

_NAMED = 10
_FOREIGN = re.compile(r"\\[\\$]|(\\[nLU0]|\$0|\$\{0\}|\\g<\w+>)")
_REMEDIES = {
    "n": "For a line break, give a real one, or use a regex with -U (multiline).",
    "L": "Case cannot be changed so; see --preserve-case.",
    "U": "Case cannot be changed so; see --preserve-case.",
    ">": "In a regex's replacement, \\1 is the first group.",
    "0": "In a regex's replacement, \\& is the whole match.",
}


def literal_escapes(rules: Sequence[Rule]) -> Iterator[str]:
    for rule in rules:
        for escape in dict.fromkeys(filter(None, _FOREIGN.findall(rule.replace))):
            if not (escape == r"\n" and rule.match.multiline and rule.match.regex):
                remedy = _REMEDIES[escape.rstrip("}")[-1]]
                yield f"The replacement holds {escape}, which is written as it is. {remedy}"


def backspaces(rules: Sequence[Rule]) -> Iterator[str]:
    for number, rule in enumerate(rules, 1):
        if advice.has_backspace(rule.match):
            yield f"Rule {number}: {advice.BACKSPACE}"


def wrapped_hits(conn: Connection, scope: Scope, rules: Sequence[Rule]) -> Iterator[str]:
    for number, rule in enumerate(rules, 1):
        phrase = None if rule.table else phrase_hint.as_phrase(rule.match)
        own = conditions.narrowed(conn, scope, rule.match) if phrase else scope
        if phrase and (missed := phrase_hint.missed(conn, own, phrase)):
            yield f"Rule {number}: {phrase_hint.notice(missed)}"


def articles(changes: Changes, shown: Callable[[str], str]) -> list[str]:
    """Of each `a` or `an` that would newly stand before the wrong sound."""
    found, more = list[str](), 0
    for change in changes.listed:
        old, new = changes.read(change)
        if not (pairs := list(misfits(text := lf_text(new)))):
            continue
        known = Counter(pair.groups() for pair in misfits(lf_text(old)))
        for pair in pairs:
            known[pair.groups()] -= 1
            if known[pair.groups()] >= 0:
                continue
            if len(found) == _NAMED:
                more += 1
                continue
            line, right = text.count("\n", 0, pair.start()) + 1, "an" if len(pair[1]) == 1 else "a"
            found.append(
                f"{shown(change.path)}, line {line}, would read '{pair[1]} {pair[2][:40]}', "
                f"where '{right}' is wanted."
            )
    return found + [f"'a' or 'an' would be wrong in {more} more places."] * bool(more)
