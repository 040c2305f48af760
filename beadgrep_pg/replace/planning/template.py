"""The text that takes a match's place."""

import re
from collections.abc import Sequence

from beadgrep_pg.errors import invalid
from beadgrep_pg.prose.casing import in_case_of
from beadgrep_pg.sources.text import MAX_FILE_BYTES

_ESCAPE = re.compile(r"\\[1-9&\\$n]|\$[1-9]|\$\{[1-9]\}")


class Template:
    def __init__(
        self, text: str, groups: int | None, preserve_case: bool, multiline: bool = False
    ) -> None:
        """`groups` is how many the regex has, or None in literal mode."""
        text = text.replace("\r\n", "\n")
        self._preserve_case = preserve_case
        self._parts: list[str | int] = []
        """Literal texts and the numbers of groups. 0 is the whole match."""
        position = 0
        for found in _ESCAPE.finditer(text) if groups is not None else ():
            part = "\n" if multiline and found[0] == r"\n" else _expansion(found[0], groups or 0)
            self._parts += [text[position : found.start()], part]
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


def _expansion(escape: str, groups: int) -> str | int:
    """The literal text, or the group's number, for which an escape stands."""
    if escape[0] == "$":
        group = int(escape.strip("${}"))
        if group <= groups:
            raise invalid(
                f"The replacement holds {escape}, which would be written as it is.",
                f"Write \\{group} for the group, or \\{escape} for that text.",
            )
        return escape
    if escape[1] == "n":
        return escape
    if not escape[1].isdigit():
        return 0 if escape[1] == "&" else escape[1]
    if int(escape[1]) > groups:
        raise invalid(
            f"The replacement uses {escape}, but the pattern has {groups} group(s).",
            f"Put that part of the pattern in (...), or write \\{escape} for that text.",
        )
    return int(escape[1])
