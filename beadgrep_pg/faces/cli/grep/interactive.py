"""`bead-grep -r -p`: asking about each match."""

import sys
from collections.abc import Iterator, Sequence

from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.shell import shell
from beadgrep_pg.faces.output import patches
from beadgrep_pg.faces.output.style import Style, escape_controls
from beadgrep_pg.replies import Diff, PlannedHit

_ANSWERS = {
    "y": "replace this match",
    "n": "leave this match",
    "a": "replace this one, and the rest of the file's",
    "d": "leave this one, and the rest of the file's",
    "A": "replace this one, and all the rest",
    "q": "leave this one and all the rest, and write those chosen so far",
    "k": "go back to the last match",
}
_CONTEXT_LINES = 2


def declined(files: Sequence[tuple[str, Diff]], style: Style) -> list[str]:
    """The ids of the hits to leave out. `files` has each diff with its path as shown."""
    hits = [(path, entry, hit) for path, entry in files for hit in entry["hits"]]
    wanted: list[bool] = []
    known: tuple[str | None, dict[int, str]] = None, {}
    while len(wanted) < len(hits):
        path, entry, hit = hits[len(wanted)]
        if known[0] != path:
            known = path, _old_lines(entry["diff"])
        console.write(_hit_in_context(path, known[1], hit, style))
        answer, rest = _prompt(len(wanted) + 1, len(hits)), hits[len(wanted) :]
        if answer == "k":
            del wanted[-1:]
        elif answer in "ad":
            wanted += (answer == "a" for other in rest if other[1] is entry)
        else:
            wanted += [answer in "yA"] * (len(rest) if answer in "Aq" else 1)
    return [hit["id"] for (_, _, hit), keep in zip(hits, wanted, strict=True) if not keep]


def _prompt(number: int, total: int) -> str:
    out = shell().out
    while True:
        out.write(f"({number}/{total}) Replace this match [{','.join(_ANSWERS)},?]? ")
        out.flush()
        typed = sys.stdin.readline() if sys.stdin else ""
        if not (typed and sys.stdin.isatty()):
            out.write("\n")
        # As in git, the end of the input quits.
        letter = typed.strip()[:1] if typed else "q"
        if (letter := letter if letter in _ANSWERS else letter.lower()) in _ANSWERS:
            return letter
        console.write(f"{key} - {meaning}\n" for key, meaning in _ANSWERS.items())
        console.echo("Ctrl-C writes nothing.")


def _old_lines(diff: str) -> dict[int, str]:
    """The lines of the unchanged file that the diff shows, by number."""
    lines = (line for hunk in patches.hunks(diff) for line in hunk)
    return {line["number"]: line["text"] for line in lines if line["sign"] != "+"}


def _hit_in_context(
    path: str, lines: dict[int, str], hit: PlannedHit, style: Style
) -> Iterator[str]:
    first, last = hit["line"], hit["line"] + hit["old"].count("\n")
    text = "\n".join(lines.get(number, "") for number in range(first, last + 1))
    before, after = text[: hit["col"] - 1], text[hit["col"] - 1 + len(hit["old"]) :]

    def context(start: int) -> Iterator[str]:
        near = (lines[n] for n in range(start, start + _CONTEXT_LINES) if n in lines)
        return (f" {escape_controls(line)}\n" for line in near)

    yield f"\n{style.paint('path', escape_controls(path))}:{first}:{hit['col']}\n"
    yield from context(first - _CONTEXT_LINES)
    for sign, kind, middle in (("-", "removed", hit["old"]), ("+", "added", hit["new"])):
        painted = f"\n{sign}".join(
            style.paint(kind, escape_controls(s)) for s in middle.split("\n")
        )
        yield f"{sign}{escape_controls(before)}{painted}{escape_controls(after)}\n"
    yield from context(last + 1)
