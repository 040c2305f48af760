"""Front matter, titles and headings, read fast enough to run on every file of a sync."""

import re

from beadgrep_pg.prose.properties import Properties, parse

Heading = tuple[int, int, str]
"""Line, level and text."""

MAX_HEADING = 200
_FRONT_MATTER = re.compile(r"(?s)---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_MARKER = re.compile(
    r"(?m)^ {0,3}(?:(#{1,6})(?:[ \t](.*))?|(`{3,}|~{3,})(.*)|(=+|-+)[ \t]*"
    r"|(?P<item>(?:(?:[-*+]|\d{1,9}[.)]) {1,4})++)"
    r"(?:(?P<item_fence>`{3,}+(?!.*`)|~{3,}+).*|(?P<item_hashes>#{1,6})(?P<item_title>[ \t].*)?)"
    r"|<(?P<raw>!--|(?i:pre|script|style)(?=[\s>]|$)).*)$"
)
_ITEM = re.compile(r" {0,3}(?:(?:[-*+]|\d{1,9}[.)]) {1,4})+(?=[^\s#>])")
_DEFINITION = re.compile(r" {0,3}\[[^\]]+\]:")
BREAK = "\u00a0"
"""Between the lines of a heading. It reads as a space, and like a line's end it is in no slug."""
_NO_PARAGRAPH = re.compile(r"\s*$| {4}|\t|\s*(?:[#>|<]|[-*+] |\d+[.)] |```|~~~|[-=*_ ]+$)")


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def body_start(text: str) -> int:
    """Where the text after the front matter begins. Lines end in LF."""
    found = _FRONT_MATTER.match(text)
    return found.end() if found else 0


def properties(text: str) -> Properties:
    found = _FRONT_MATTER.match(text)
    return parse(found[1]) if found and found[1] else Properties({}, [])


def front_matter(text: str) -> dict[str, str]:
    """The plain values in the front matter; none if it is broken."""
    return {
        key: " ".join(value.split())[:MAX_HEADING]
        for key, value in properties(text).fields.items()
        if isinstance(value, str)
    }


def headings(text: str) -> list[Heading]:
    found = []
    fence = ""
    position, line = 0, 1
    at = body_start(text)
    while marker := _MARKER.search(text, at):
        hashes, title, ticks, info, underline = marker.groups()[:5]
        if marker["item_hashes"]:
            hashes, title = marker["item_hashes"], marker["item_title"]
        floor, at = at, marker.end()
        line += text.count("\n", position, marker.start())
        position = marker.start()
        if fence:
            if ticks and ticks.startswith(fence) and not info.strip():
                fence = ""
        elif marker["item_fence"] or marker["raw"]:
            at = _block_end(text, marker)
        elif ticks:
            fence = "" if ticks[0] == "`" and "`" in info else ticks
        elif hashes:
            title = re.sub(r"(?:^|[ \t])#+$", "", (title or "").strip()[:MAX_HEADING])
            found.append((line, len(hashes), title.strip()))
        elif rows := _underlined(_whole_lines(text, floor, position), marker[0]):
            title = BREAK.join(row.strip() for row in rows)[:MAX_HEADING]
            found.append((line - len(rows), 1 if underline[0] == "=" else 2, title))
    return found


def _whole_lines(text: str, start: int, end: int) -> list[str]:
    is_within_line = start > 0 and text[start - 1] != "\n"
    return text[start:end].split("\n")[is_within_line:-1]


def _underlined(lines: list[str], underline: str) -> list[str]:
    """The paragraph with which `lines` end, if `underline` makes a heading of it."""
    first = len(lines)
    for number in reversed(range(len(lines))):
        row = lines[number]
        if (item := _ITEM.match(row)) and row.strip("-* "):
            is_inside = underline[: item.end()].isspace()
            return [row[item.end() :], *lines[number + 1 :]] if is_inside else []
        if row.lstrip().startswith(">") and row.strip("> "):
            return []  # The lines below go on with the quote's paragraph.
        if not (_NO_PARAGRAPH.match(row) or _DEFINITION.match(row)):
            first = number
        elif not (row.strip() and row.startswith(("    ", "\t"))):
            break
    return lines[first:]


def _block_end(text: str, opener: re.Match[str]) -> int:
    """Past a comment, an element of raw text, or a fence that opens on a list item's first line."""
    if raw := opener["raw"]:
        closer, at = "-->" if raw == "!--" else f"(?i)</{raw}>", opener.start()
    else:
        column, fence = opener.end("item") - opener.start(), opener["item_fence"]
        closes = rf"[ \t]++{fence[0]}{{{len(fence)},}}+[ \t]*$"
        closer, at = rf"(?m)^(?:(?= {{0,{column - 1}}}\S)|{closes})", opener.end()
    found = re.compile(closer).search(text, at)
    return found.end() if found else len(text)


def sections(outline: list[Heading], lines: list[int]) -> list[str]:
    """The chain of headings above each of the ascending `lines`."""
    chains = []
    chain: list[Heading] = []
    ahead, joined = outline[::-1], ""
    for line in lines:
        if ahead and ahead[-1][0] <= line:
            while ahead and ahead[-1][0] <= line:
                while chain and chain[-1][1] >= ahead[-1][1]:
                    chain.pop()
                chain.append(ahead.pop())
            joined = " > ".join([f"{'#' * level} {text}" for _, level, text in chain])
        chains.append(joined)
    return chains
