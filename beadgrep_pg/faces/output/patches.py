"""A preview as a patch, and as a list of hits."""

import os
import re
from collections.abc import Iterator

from beadgrep_pg.faces.output.style import Style, harmless
from beadgrep_pg.replies import Diff, PlannedHit


def path_from(folder: str, entry: Diff) -> str:
    """The file's path from `folder`, where it lies in that. Git takes no path that leaves it."""
    inside, on_disk = os.path.join(folder, ""), entry.get("local_path", "")
    return on_disk.removeprefix(inside) if on_disk.startswith(inside) else entry["path"]


def patch(entry: Diff, path: str, style: Style) -> Iterator[str]:
    """A terminal gets the file's text, and anything else its bytes, which `git apply` needs."""
    text = entry["diff"] if style.terminal else entry.get("patch", entry["diff"])
    for sign, side in (("---", "a"), ("+++", "b")):
        yield style.paint("path", f"{sign} {_named(f'{side}/{path}')}") + "\n"
    for line in text.split("\n")[2:-1]:
        kind = {"+": "added", "-": "removed", "@": "bead"}.get(line[:1], "")
        yield style.paint(kind, line.removesuffix("\r") if style.terminal else line) + "\n"


def _named(path: str) -> str:
    """As git writes it."""
    escaped = re.sub(r'[\0-\x1f"\\\x7f]', lambda found: f"\\{ord(found[0]):03o}", path)
    return f'"{escaped}"' if escaped != path else path + "\t" * (" " in path)


def hit(found: PlannedHit, path: str, style: Style) -> str:
    old, new = (harmless(found[key]) for key in ("old", "new"))
    place = f"{style.paint('path', harmless(path))}:{found['line']}:{found['col']}"
    change = f"{style.paint('removed', old)} → {style.paint('added', new)}"
    return f"{place}: {change} {style.paint('dim', '[' + found['id'] + ']')}\n"
