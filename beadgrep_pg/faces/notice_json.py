"""Notices over HTTP: the server lists them beside a reply's texts, and the client restores them.

`warnings`, `hint` and `error` are plain text, worded for the API. `notices` repeats them with
their codes and templates, so that the command and the page can word them in their own terms.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, Wording, from_json, joined, to_json

_SENTENCES = re.compile(r"\{\w+\}(?: \{\w+\})*")
"""The template that `joined` gives to a series of sentences."""


def with_notices(reply: Mapping[str, Any]) -> Mapping[str, Any]:
    """The reply or error body, plus `notices` if it has any warning, hint or error message."""
    texts = [("warnings", warning) for warning in reply.get("warnings", ())]
    for field in ("error", "hint"):
        if reply.get(field):
            texts += ((field, sentence) for sentence in sentences(reply[field]))
    notices = [_entry(field, text) for field, text in texts]
    return {**reply, "notices": notices} if notices else reply


def restore_notices(reply: Any) -> Any:
    """The reverse of `with_notices`, in place: the reply's texts become wordings again."""
    by_field: dict[str, list[Wording]] = {}
    for entry in reply.pop("notices", ()):
        by_field.setdefault(entry["field"], []).append(_wording(entry))
    for field, wordings in by_field.items():
        reply[field] = wordings if field == "warnings" else joined(wordings)
    return reply


def sentences(text: str) -> Iterator[str]:
    """A hint may be several notices joined by spaces, and each has its own code."""
    if type(text) is Wording and _SENTENCES.fullmatch(text.template):
        for name in re.findall(r"\w+", text.template):
            fact = text.facts[name]
            yield from sentences(fact if isinstance(fact, str) else str(fact))
    else:
        yield text


def _entry(field: str, text: str) -> dict[str, Any]:
    wording = text if isinstance(text, Wording) else Wording("{text}", text=text)
    code = text.code.value if isinstance(text, Notice) else None
    return {"field": field, "code": code, "text": str(text), **to_json(wording)}


def _wording(entry: Any) -> Wording:
    wording = from_json(entry)
    try:
        return Notice(NoticeCode(entry["code"]), wording.template, **wording.facts)
    except ValueError:  # It has no code, or one from a later release.
        return wording
