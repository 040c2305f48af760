"""Front matter, titles and headings, read fast enough to run on every file of a sync."""

import re

from beadgrep_pg.prose.properties import Properties, parse

Heading = tuple[int, int, str]
"""Line, level and text."""

MAX_HEADING = 200
_FRONT_MATTER = re.compile(r"(?s)---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_MARKER = re.compile(
    r"(?m)^ {0,3}(?:(#{1,6})(?:[ \t](.*))?|(`{3,}|~{3,})(.*)|(=+|-+)[ \t]*"
    r"|(?P<item>(?:(?:[-*+]|\d{1,9}[.)]) {1,4})++)(?P<item_fence>`{3,}+(?!.*`)|~{3,}+).*"
    r"|<(?P<raw>!--|(?i:pre|script|style)(?=[\s>]|$)).*)$"
)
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
    start = at = body_start(text)
    while marker := _MARKER.search(text, at):
        hashes, title, ticks, info, underline = marker.groups()[:5]
        at = marker.end()
        line += text.count("\n", position, marker.start())
        position = marker.start()
        if fence:
            if ticks and ticks.startswith(fence) and not info.strip():
                fence = ""
        elif marker["item"] or marker["raw"]:
            at = _block_end(text, marker)
        elif ticks:
            fence = "" if ticks[0] == "`" and "`" in info else ticks
        elif hashes:
            title = re.sub(r"(?:^|[ \t])#+$", "", (title or "").strip()[:MAX_HEADING])
            found.append((line, len(hashes), title.strip()))
        elif position > start:
            above = text[text.rfind("\n", 0, position - 1) + 1 : position - 1]
            if not _NO_PARAGRAPH.match(above):
                found.append(
                    (line - 1, 1 if underline[0] == "=" else 2, above.strip()[:MAX_HEADING])
                )
    return found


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
    ahead = outline[::-1]
    for line in lines:
        while ahead and ahead[-1][0] <= line:
            heading = ahead.pop()
            chain = [outer for outer in chain if outer[1] < heading[1]] + [heading]
        chains.append(" > ".join(f"{'#' * level} {text}" for _, level, text in chain))
    return chains
