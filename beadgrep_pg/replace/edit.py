"""Replacing one exact passage in one document."""

import re

from beadgrep_pg.errors import BeadGrepError


def edited(text: str, old: str, new: str, replace_all: bool) -> str:
    """LF in `old` and `new` stands for the file's own line ending."""
    if not old:
        raise BeadGrepError("invalid_argument", "old_string is empty.", "Give the text to replace.")
    old, new = old.replace("\r\n", "\n"), new.replace("\r\n", "\n")
    passage = re.compile(r"\r?\n".join(map(re.escape, old.split("\n"))))
    first = passage.search(text)
    if not first:
        raise BeadGrepError(
            "edit_failed",
            "old_string is not in the document.",
            "Read it again, and copy the text exactly.",
        )
    if not replace_all and passage.search(text, first.start() + 1 + first[0].startswith("\r\n")):
        raise BeadGrepError(
            "edit_failed",
            "old_string is in the document more than once.",
            "Add the text around it, or set replace_all.",
        )

    def with_own_endings(found: re.Match[str]) -> str:
        if "\n" not in new:
            return new
        end = text.find("\n", found.start())
        end = end if end >= 0 else text.rfind("\n")
        return new.replace("\n", "\r\n") if end > 0 and text[end - 1] == "\r" else new

    return passage.sub(with_own_endings, text)
