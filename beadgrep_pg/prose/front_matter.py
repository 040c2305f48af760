"""Finding a document's front matter. `properties.py` reads what it holds."""

import re

from beadgrep_pg.prose.outline import MAX_HEADING
from beadgrep_pg.prose.properties import Properties, parse

_FRONT_MATTER = re.compile(r"(?s)---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)")


def body_start(text: str) -> int:
    """Where the text after the front matter begins. Lines end in LF."""
    found = _FRONT_MATTER.match(text)
    return found.end() if found else 0


def properties(text: str) -> Properties:
    found = _FRONT_MATTER.match(text)
    return parse(found[1]) if found and found[1] else Properties({}, [])


def plain_values(text: str) -> dict[str, str]:
    """The front matter's values that are neither lists nor mappings, each on one short line."""
    return {
        key: " ".join(value.split())[:MAX_HEADING]
        for key, value in properties(text).fields.items()
        if isinstance(value, str)
    }
