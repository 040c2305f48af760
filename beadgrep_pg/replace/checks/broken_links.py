"""Refusing a plan that would break working links, or rewrite URLs that nobody has looked at."""

import re
from collections.abc import Iterator, Sequence

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.notice_codes import NoticeCode, Reason
from beadgrep_pg.notices import Notice, Wording
from beadgrep_pg.replace.planning.plan import Tally
from beadgrep_pg.replace.rules import Rule
from beadgrep_pg.replies import BrokenLink

_MAX_NAMED = 20
_WORDS = re.compile(r"(?:[^\W\d_]| )+")
_HARMS = {
    "broken": "break",
    "misled": "lead somewhere else",
    "outside_scope": "lead to nothing in the token's scope",
}
_REMEDIES = {
    "left_out": "its own hit is left out.",
    "target_changed": Wording("its target changes; {option:skip=urls} leaves targets alone."),
    "heading_changed": Wording(
        "its heading changes; with {option:fix_anchors} it follows one that stays."
    ),
    "no_target": "mend it by hand.",
}


def warnings(links: Sequence[BrokenLink]) -> Iterator[Notice]:
    yield from map(_described, links[:_MAX_NAMED])
    if (count := len(links) - _MAX_NAMED) > 0:
        yield Notice(NoticeCode.BROKEN_LINK, "{count} more links would break.", count=count)


def refusals(links: Sequence[BrokenLink]) -> Iterator[BeadGrepError]:
    if not links:
        return
    cause = Wording(
        "{count} working link(s) would break. {first}", count=len(links), first=_described(links[0])
    )
    remedy = Wording("To write it all the same, add {option:allow_breaking}.")
    paths = list(dict.fromkeys(link["path"] for link in links))
    details = {"paths": paths[:1000], "broken_links": links[:1000], "total": len(links)}
    yield BeadGrepError("would_break", cause, remedy, details, Reason.BREAKS_LINKS)


def _described(link: BrokenLink) -> Notice:
    return Notice(
        NoticeCode.BROKEN_LINK,
        "The link {target} in {path}, line {line}, would {harm}: {remedy}",
        target=repr(link["target"]),
        path=link["path"],
        line=link["line"],
        harm=_HARMS[link["harm"]],
        remedy=_REMEDIES[link["cause"]],
    )


def is_prose_and_urls(rule: Rule, tally: Tally) -> bool:
    """Whether words that were most likely meant as prose also match inside external URLs."""
    patterns = [old for old, _ in rule.table] or rule.match.patterns
    is_words = all(map(_WORDS.fullmatch, patterns))
    return is_words and 0 < tally.in_external_urls < tally.matches


def rewritten_urls(rule: Rule, tally: Tally) -> Notice:
    return Notice(
        NoticeCode.CHANGES_URLS,
        "{pattern} matches in prose, and also {count} time(s) inside external URLs, which would "
        "change too.",
        pattern=repr(rule.match.patterns[0]),
        count=tally.in_external_urls,
    )


def url_refusal(warning: Notice) -> BeadGrepError:
    remedy = Wording(
        "Use {option:rename} to change only prose, or {option:skip=urls} to leave URLs alone. To "
        "change them too, add {option:allow_breaking}."
    )
    return BeadGrepError("would_break", warning, remedy, reason=Reason.CHANGES_URLS)
