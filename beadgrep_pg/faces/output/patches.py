"""A preview as a patch, as hunks of numbered lines, and as a list of hits."""

import os
import posixpath
import re
from collections.abc import Iterator

from beadgrep_pg.faces.output.style import Style, escape_controls
from beadgrep_pg.replies import Diff, DiffLine, PlannedHit


def hunks(diff: str) -> list[list[DiffLine]]:
    """One file's unified diff, as the lines of each hunk."""
    found: list[list[DiffLine]] = []
    old_number = new_number = 0
    for line in diff.split("\n")[2:-1]:
        sign = line[0]
        if header := re.match(r"@@ -(\d+),\d+ \+(\d+)", line):
            old_number, new_number = int(header[1]), int(header[2])
            found.append([])
        elif sign != "\\":  # That is "\ No newline at end of file".
            number = new_number if sign == "+" else old_number
            found[-1].append({"sign": sign, "number": number, "text": line[1:].removesuffix("\r")})
            old_number += sign != "+"
            new_number += sign != "-"
    return found


def path_from(folder: str, entry: Diff) -> str:
    """The file's path from `folder`, where it lies in that. Git takes no path that leaves it."""
    inside, on_disk = os.path.join(folder, ""), entry.get("local_path", "")
    return on_disk.removeprefix(inside) if on_disk.startswith(inside) else entry["path"]


def patch(entry: Diff, path: str, style: Style, *, with_git_header: bool = False) -> Iterator[str]:
    """A terminal gets the file's text, and anything else its bytes, which `git apply` needs. In a
    patch that moves a file, git needs its own header on every file."""
    text = entry["diff"] if style.terminal else entry.get("patch", entry["diff"])
    lines, old = text.split("\n")[2:-1], path
    if "moved_from" in entry:
        relative = posixpath.relpath(f"/{entry['moved_from']}", f"/{entry['path']}")
        old = posixpath.normpath(posixpath.join(path, relative))
    headers = []
    if with_git_header or old != path:
        headers.append(f"diff --git {_quoted(f'a/{old}')} {_quoted(f'b/{path}')}")
    if old != path:
        headers += [f"rename from {_quoted(old)}", f"rename to {_quoted(path)}"]
    if lines:
        headers += [f"--- {_quoted_name(f'a/{old}')}", f"+++ {_quoted_name(f'b/{path}')}"]
    for header in headers:
        yield style.paint("path", header) + "\n"
    for line in lines:
        kind = {"+": "added", "-": "removed", "@": "bead"}.get(line[:1], "")
        yield style.paint(kind, line.removesuffix("\r") if style.terminal else line) + "\n"


def _quoted_name(path: str) -> str:
    """The path as git writes it in a patch's header."""
    return path + "\t" if " " in path and _quoted(path) == path else _quoted(path)


def _quoted(path: str) -> str:
    escaped = re.sub(r'[\0-\x1f"\\\x7f]', lambda found: f"\\{ord(found[0]):03o}", path)
    return f'"{escaped}"' if escaped != path else path


def hit(found: PlannedHit, path: str, style: Style) -> str:
    old, new = (escape_controls(found[key]) for key in ("old", "new"))
    place = f"{style.paint('path', escape_controls(path))}:{found['line']}:{found['col']}"
    change = f"{style.paint('removed', old)} → {style.paint('added', new)}"
    return f"{place}: {change} {style.paint('dim', '[' + found['id'] + ']')}\n"
