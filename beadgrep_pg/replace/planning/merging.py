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
    text = take_back(old.text, new.text, current.text)
    # If the campaign left only ASCII, the file no longer shows its encoding. Restore the old one.
    like = current._replace(encoding=old.encoding) if now.isascii() and not old.bom else current
    return None if text is None else encoded(path, like, text, now)
