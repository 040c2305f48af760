"""A text's links and anchors, in the form that `resolved_links` in SQL reads."""

import json
from collections.abc import Sequence

from beadgrep_pg.prose.anchors import anchors
from beadgrep_pg.prose.links import Link, links
from beadgrep_pg.prose.outline import Heading


def stored(text: str, outline: Sequence[Heading]) -> tuple[str | None, str | None]:
    """The columns `links` and `anchors`."""
    return as_json(links(text)), "\n".join(anchors(text, outline)) or None


def as_json(found: Sequence[Link]) -> str | None:
    if not found:
        return None
    return json.dumps([link[:-1] for link in found], ensure_ascii=False, separators=(",", ":"))
