"""What a preview warns of in the new text, and in what a rule leaves behind."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice
from beadgrep_pg.prose.articles import misfits
from beadgrep_pg.replace.planning.changes import Changes
from beadgrep_pg.replace.planning.edit import lf_text
from beadgrep_pg.replace.rules import Rule
from beadgrep_pg.search.results import advice, phrase_hint
from beadgrep_pg.search.scope import conditions
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection

_MAX_NAMED = 10
# The group is what regex mode would expand. An escaped backslash or dollar is passed over.
_ESCAPE = re.compile(r"\\[\\$]|(\\[nt0]|\$0|\$\{0\}|\\g<\w+>)")


def literal_escapes(rules: Sequence[Rule]) -> Iterator[str]:
    for rule in (rule for rule in rules if not rule.match.regex):
        if escapes := dict.fromkeys(filter(None, _ESCAPE.findall(rule.replace))):
            yield Notice(
                NoticeCode.LITERAL_ESCAPE,
                "The replacement holds {escape}, which is written as it is. Only with "
                "{option:regex=true} is it expanded.",
                escape=", ".join(escapes),
            )


def backspaces(rules: Sequence[Rule]) -> Iterator[str]:
    for number, rule in enumerate(rules, 1):
        if advice.has_backspace(rule.match):
            yield _about_rule(NoticeCode.RULE_HAS_BACKSPACE, number, advice.BACKSPACE)


def wrapped_hits(conn: Connection, scope: Scope, rules: Sequence[Rule]) -> Iterator[str]:
    for number, rule in enumerate(rules, 1):
        phrase = None if rule.table else phrase_hint.as_phrase(rule.match)
        own = conditions.narrowed(conn, scope, rule.match) if phrase else scope
        if phrase and (missed := phrase_hint.missed(conn, own, phrase)):
            yield _about_rule(NoticeCode.RULE_MISSES_WRAPPED, number, phrase_hint.notice(missed))


def _about_rule(code: NoticeCode, number: int, warning: str) -> Notice:
    return Notice(code, "Rule {rule}: {warning}", rule=number, warning=warning)


def articles(changes: Changes, shown: Callable[[str], str]) -> list[str]:
    """Warnings of each `a` or `an` that would newly stand before the wrong sound."""
    warnings: list[str] = []
    unnamed = 0
    for change in changes.listed:
        old, new = changes.read(change)
        text = lf_text(new)
        if not (pairs := list(misfits(text))):
            continue
        wrong_before = Counter(pair.groups() for pair in misfits(lf_text(old)))
        for pair in pairs:
            if wrong_before[pair.groups()]:
                wrong_before[pair.groups()] -= 1
            elif len(warnings) < _MAX_NAMED:
                warnings.append(_wrong_article(shown(change.path), text, pair))
            else:
                unnamed += 1
    if unnamed:
        template = "'a' or 'an' would be wrong in {count} more places."
        warnings.append(Notice(NoticeCode.WRONG_ARTICLE, template, count=unnamed))
    return warnings


def _wrong_article(path: str, text: str, pair: re.Match[str]) -> Notice:
    article, word = pair[1], pair[2]
    return Notice(
        NoticeCode.WRONG_ARTICLE,
        "{path}, line {line}, would read '{words}', where '{article}' is wanted.",
        path=path,
        line=text.count("\n", 0, pair.start()) + 1,
        words=f"{article} {word[:40]}",
        article="an" if len(article) == 1 else "a",
    )
