"""The text that takes a match's place."""

import re
from collections.abc import Sequence

from beadgrep_pg.errors import invalid
from beadgrep_pg.notices import Wording
from beadgrep_pg.options.match import Matching
from beadgrep_pg.prose.casing import in_case_of
from beadgrep_pg.search.engine.matcher import Matcher
from beadgrep_pg.sources.text import MAX_FILE_BYTES

_ESCAPE = re.compile(
    r"""
    \$ (?P<group> [0-9]+ | [^\W\d]\w* )
    | \$\{ (?P<braced> [\w.\[\]]+ ) \}
    | \\g< (?P<angled> [\w.\[\]]+ ) >
    | \\ (?P<escaped> [0-9&\\$] | [^\W\d_] )
    """,
    re.VERBOSE,
)
_CHARACTERS = {"n": "\n", "t": "\t", "\\": "\\", "$": "$"}


class Template:
    def __init__(self, text: str, groups: Sequence[str] | None, preserve_case: bool) -> None:
        """`groups` are the names of the regex's groups, or None in literal mode."""
        text = text.replace("\r\n", "\n")
        self._preserve_case = preserve_case
        self._parts: list[str | int] = []
        """Literal texts and the numbers of groups. 0 is the whole match."""
        position = 0
        for found in _ESCAPE.finditer(text) if groups is not None else ():
            self._parts += [text[position : found.start()], _expansion(found, groups or ())]
            position = found.end()
        self._parts.append(text[position:])
        self.groups = sorted({part for part in self._parts if isinstance(part, int) and part})
        """The groups that `fill` needs, in order."""

    def fill(self, match: str, captured: Sequence[str] = ()) -> str:
        if len(self._parts) == 1 and not self._preserve_case:
            return str(self._parts[0])
        values = dict(zip(self.groups, captured, strict=True)) | {0: match}
        pieces = [values[part] if isinstance(part, int) else part for part in self._parts]
        if sum(map(len, pieces)) > MAX_FILE_BYTES:
            raise invalid("One match would become over 32 MiB.", "Repeat its groups less often.")
        text = "".join(pieces)
        return in_case_of(match, text) if self._preserve_case else text


def template_for(text: str, match: Matching, matcher: Matcher, *, preserve_case: bool) -> Template:
    is_regex = match.regex and not match.whole_url
    return Template(text, matcher.groups if is_regex else None, preserve_case)


def names_a_group(text: str) -> bool:
    """Whether a regex's replacement would expand a group, if the pattern has it."""
    escapes = (found["escaped"] for found in _ESCAPE.finditer(text))
    return any(escaped is None or escaped in "0123456789&" for escaped in escapes)


def _expansion(found: re.Match[str], groups: Sequence[str]) -> str | int:
    """The literal text, or the group's number, for which an escape stands."""
    if name := found["group"] or found["braced"] or found["angled"]:
        numbers = {str(number): number for number in range(len(groups) + 1)}
        numbers |= {each: number for number, each in enumerate(groups, 1)}
        return numbers.get(name, found[0])
    escaped = found["escaped"]
    if escaped in _CHARACTERS:
        return _CHARACTERS[escaped]
    if escaped == "&":
        return 0
    if escaped not in "0123456789":
        raise invalid(
            f"The replacement holds {found[0]}, which is not a known escape.",
            Wording(
                "Write \\{escape} for that text, or use {option:regex=false}. To follow each "
                "match's case, use {option:preserve_case}.",
                escape=found[0],
            ),
        )
    if int(escaped) > len(groups):
        raise invalid(
            f"The replacement uses {found[0]}, but the pattern has {len(groups)} group(s).",
            f"Put that part of the pattern in (...), or write \\{found[0]} for that text.",
        )
    return int(escaped)
