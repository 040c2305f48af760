"""A bead's readable name, and finding a bead by what someone calls it."""

import re
import unicodedata
from collections.abc import Mapping

from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.prose import front_matter

_MAX_SLUG = 200
_MAX_LISTED = 20
_SLUG_LINE = re.compile(
    r"(?im)^[ \t]{0,8}(?:(?:[-*+]|[0-9]{1,9}[.)])[ \t]{1,8})?"
    r"(?:\*\*|__)?slug(?:\*\*|__)?:(?:\*\*|__)?(.*)"
)


def slug_of(guid: str, about_text: str | None) -> str:
    """The slug that a bead's `about.md` gives it."""
    text = (about_text or "").removeprefix("\ufeff").replace("\r\n", "\n")
    fields = front_matter.plain_values(text)
    return (
        fields.get("slug")
        or _slug_line(text)
        or slugify(fields.get("name", ""))
        or slugify(fields.get("title", ""))
        or slugify(_first_heading(text))
        or guid[:8]
    )


def slugify(text: str) -> str:
    """Lower-case words of any script, joined by hyphens."""
    letters = unicodedata.normalize("NFC", text.lower())
    # Marks are kept: many scripts write their vowels with them.
    kept = (char if unicodedata.category(char)[0] in "LNM" else " " for char in letters)
    return "-".join("".join(kept).split())


def _slug_line(text: str) -> str:
    # Past the front matter, so that a `slug:` in a broken one is not taken for such a line.
    for found in _SLUG_LINE.finditer(text, front_matter.body_start(text)):
        if slug := " ".join(found[1].strip(" \t`*\"'")[:_MAX_SLUG].split()):
            return slug
    return ""


def _first_heading(text: str) -> str:
    from beadgrep_pg.prose.markdown import structure_of

    headings = structure_of(text).headings
    if not headings:
        return ""
    _, _, title = headings[0]
    return re.sub(r"(?i)^[*_]*bead[*_]*:", "", title)


def choose_bead(wanted: str, slugs: Mapping[str, str]) -> str:
    """The GUID that `wanted` names: a whole GUID, else a slug, else the start of a GUID."""
    key = _folded(wanted)
    found = (
        [guid for guid in slugs if guid.lower() == key]
        or [guid for guid, slug in slugs.items() if _folded(slug) == key]
        or [guid for guid in slugs if key and guid.lower().startswith(key)]
    )
    if len(found) == 1:
        return found[0]
    shown = repr(wanted[:_MAX_SLUG])
    if found:
        message = f"{shown} names {len(found)} beads."
        raise invalid(message, *_listing(found, slugs, whole=True))
    if not slugs:
        hint = "The scope holds none: a bead is a folder .agents/<GUID>."
        raise BeadGrepError("not_found", f"There is no bead {shown}.", hint)
    from difflib import SequenceMatcher

    def distance(guid: str) -> tuple[float, str]:
        return -SequenceMatcher(None, key[:_MAX_SLUG], slugs[guid]).quick_ratio(), guid

    nearest = sorted(slugs, key=distance)
    raise BeadGrepError("not_found", f"There is no bead {shown}.", *_listing(nearest, slugs))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _listing(
    guids: list[str], slugs: Mapping[str, str], *, whole: bool = False
) -> tuple[str, dict[str, object]]:
    listed = guids[:_MAX_LISTED]
    names = ", ".join(f"{slugs[guid]} ({guid if whole else guid[:8]})" for guid in listed)
    more = f" and {len(guids) - len(listed)} more" if len(guids) > len(listed) else ""
    candidates = [{"guid": guid, "slug": slugs[guid]} for guid in listed]
    return f"Choose from: {names}{more}.", {"candidates": candidates}
