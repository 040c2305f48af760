"""A campaign's change to one file, in a file that has been edited since."""

from beadgrep_pg.replace.planning.diff import take_back
from beadgrep_pg.replace.planning.plan import encoded
from beadgrep_pg.sources.text import decode


def has_change(before: bytes, after: bytes, now: bytes) -> bool:
    """Whether `now` has every line that the change wrote, whatever else has been edited."""
    if now in (before, after):
        return now == after
    old, new, current = decode(before), decode(after), decode(now)
    if not (old and new and current):
        return False
    return take_back(old.text, new.text, current.text) is not None


def without_change(path: str, before: bytes, after: bytes, now: bytes) -> bytes | None:
    """`now` without the change. None if a later edit overlaps it."""
    if now in (before, after):
        return before
    old, new, current = decode(before), decode(after), decode(now)
    if not (old and new and current):
        return None
    was_saved_as_unicode = current.text == current.editable and not now.isascii()
    if old.encoding != current.encoding and was_saved_as_unicode:
        text = take_back(old.text, new.text, current.text)
    else:
        text = take_back(old.editable, new.editable, current.editable)
        if old.text != old.editable and not current.bom:  # Give back the very bytes that it had.
            current = current._replace(encoding="utf-8")
    return None if text is None else encoded(path, current, text, now)
