"""Lists that a caller has sent as their JSON text, such as `'["a", "b"]'`.

Taken as one text, such a filter would leave out nothing, and so widen a replace.
"""

import json

from beadgrep_pg.errors import invalid
from beadgrep_pg.notices import Wording, option


def json_list(value: object) -> list[object] | None:
    """The list of texts whose JSON is `value`, or None if it is anything else."""
    if not (isinstance(value, str) and value.lstrip().startswith("[")):
        return None
    try:
        items: list[object] = json.loads(value)
    except (ValueError, RecursionError):
        return None
    # `[1]` and `[ ]` are JSON too, but whoever sends them means a footnote or a checkbox.
    return items if value == "[]" or any(isinstance(item, str) for item in items) else None


def refuse_list_as_text(name: str, value: object) -> None:
    """Refuse a string that holds a JSON list: the caller might mean the text or the list."""
    if json_list(value):
        raise invalid(
            Wording("{name} is a string that holds a JSON list.", name=option(name)),
            "Send the list itself. To mean that very text, put it in a list.",
        )


def refuse_list_as_regex(pattern: object) -> None:
    """Refuse a regex that is a JSON list. `["cat", "dog"]` matches single letters, and a replace
    would rewrite them all."""
    if json_list(pattern):
        raise invalid(
            "The pattern is a JSON list, which as a regex would match single characters.",
            "For any of several texts, write a|b. For a class of characters, write the "
            "quotation mark only once. For the text itself, escape its brackets.",
        )
