"""Telling, without parsing a text, that a change cannot have touched its links or headings."""

import re

_WORD = re.compile(rb"[A-Za-z\x80-\xff]+")
_UNDERLINE = re.compile(rb"[ \t>]*+[-=]+\s*$")
_HEADING_OR_TAG = re.compile(
    rb"(?i)^[\W\d]*#|> #|\^|\[\[|\{|\b(?:id|name|href|src\w*)\s*=|<(?!https?:)"
)
# A link's target may stand on the line after its label.
_LINK_INTO_VAULT = re.compile(rb"\](?:\]|[(:]\s*+<?+(?![A-Za-z]{2,31}:|//))")


def is_rewording(old: bytes, new: bytes) -> bool:
    """Whether only letters have changed, and none near a link into the vault or in a heading.

    It may wrongly say no, which only costs a parse. It must never wrongly say yes.
    """
    before, after = old.split(b"\n"), new.split(b"\n")
    may_end_lines_in_cr = len(before) == 1
    if len(before) != len(after) or b"\0" in old or may_end_lines_in_cr:
        return False
    changed = [n for n, (a, b) in enumerate(zip(before, after, strict=True)) if a != b]
    end = 0  # The lines before this one have been checked for an underline.
    for n in changed:
        if _WORD.sub(b"a", before[n]) != _WORD.sub(b"a", after[n]):
            return False
        # An underline (=== or ---) further down makes the whole paragraph a heading. A change of
        # letters neither makes nor removes one, so it is enough to look in the old text.
        while end < len(before) and (end <= n or before[end].strip(b" \t\r")):
            if end > n and _UNDERLINE.match(before[end]):
                return False
            end = max(end, n) + 1
        for lines in (before, after):
            near = b"\n".join(lines[max(n - 1, 0) : n + 2])
            if _HEADING_OR_TAG.search(lines[n]) or _LINK_INTO_VAULT.search(near):
                return False
    return True
