"""A reply as the journal stores it, to answer a repeat of the same request.

JSON would keep only the words of a `Notice`. The repeat may come through another face, which needs
its code and its template.
"""

from collections.abc import Mapping
from typing import Any

from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice, Wording


def to_stored(reply: Mapping[str, Any]) -> dict[str, Any]:
    stored = dict(reply)
    if "warnings" in reply:
        stored["warnings"] = [_stored_text(warning) for warning in reply["warnings"]]
    if "hint" in reply:
        stored["hint"] = _stored_text(reply["hint"])
    return stored


def from_stored(stored: Mapping[str, Any]) -> dict[str, Any]:
    reply = dict(stored)
    if "warnings" in stored:
        reply["warnings"] = [_restored_warning(warning) for warning in stored["warnings"]]
    if "hint" in stored:
        reply["hint"] = _restored_warning(stored["hint"])
    return reply


def _stored_text(text: Any) -> Any:
    if not isinstance(text, Wording):
        return text
    facts = {name: _stored_text(fact) for name, fact in text.facts.items()}
    code = text.code.value if isinstance(text, Notice) else None
    return {"code": code, "template": text.template, "facts": facts}


def _restored_warning(stored: Any) -> str:
    if isinstance(stored, str):  # Releases up to 0.2.0 stored only the words.
        return Notice(NoticeCode.RECORDED_TEXT, "{text}", text=stored)
    return _restored_text(stored)


def _restored_text(stored: Mapping[str, Any]) -> Wording:
    facts = {
        name: _restored_text(fact) if isinstance(fact, dict) else fact
        for name, fact in stored["facts"].items()
    }
    if stored["code"] is None:
        return Wording(stored["template"], **facts)
    return Notice(NoticeCode(stored["code"]), stored["template"], **facts)
