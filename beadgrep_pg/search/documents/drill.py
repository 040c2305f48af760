"""A document's headings, or those of its sections that fit."""

from typing import cast

from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice
from beadgrep_pg.prose.sections import Section, named
from beadgrep_pg.replies import Drilled, SectionText
from beadgrep_pg.search.documents.reading import MAX_CONTENT_BYTES, only_file, sections_in
from beadgrep_pg.search.results.fetcher import Fetcher
from beadgrep_pg.search.scope.bead_places import Places, located
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.store.connection import Connection

_CUT = Notice(
    NoticeCode.TEXT_CUT,
    "Some text is cut. Name a section or a pattern, or get the document by line.",
)


def drill_down(
    conn: Connection, scope: Scope, outline_only: bool, name: str | None, pattern: str | None
) -> Drilled:
    file, fetcher = only_file(conn, scope), Fetcher(conn, scope)
    [blob], [place] = fetcher.blobs([file]), Places(conn, scope).of([file])
    sections = every = sections_in(blob)
    above = sections[0].first - 1 if sections else blob.lines
    if name and (one := named(sections, name)):
        sections = [each for each in sections if one.first <= each.first <= one.last]
    elif name:
        sections = [each for each in sections if name.casefold() in each.chain.casefold()]
    elif above and not outline_only:
        sections = [Section("", 0, "", "", 1, above, above), *sections]
    lines = fetcher.texts([file])[0].split("\n") if pattern or not outline_only else []
    if pattern:
        sections = [each for each in sections if _plain(pattern) in _plain(_text(each, lines))]
    counts = {"total": len(sections), "returned": len(sections)}
    reply = cast(Drilled, located(scope.parts[0], file, blob, place) | counts)
    if outline_only:
        return {**reply, "outline": [section.chain for section in sections]}
    if not sections:
        hint = Notice(NoticeCode.NO_SECTION, "No section fits. `outline` has them all.")
        return {**reply, "sections": [], "outline": [each.chain for each in every], "hint": hint}
    listed, room = [], MAX_CONTENT_BYTES
    for section in sections:
        data = _text(section, lines).encode()
        listed.append(
            SectionText(
                section_path=section.chain,
                anchor=section.anchor,
                start_line=section.first,
                end_line=section.own_last,
                content=data[:room].decode(errors="ignore"),
            )
        )
        if (room := room - len(data)) < 0:
            reply.update({"returned": len(listed), "truncated": True, "hint": _CUT})
            break
    return {**reply, "sections": listed}


def _text(section: Section, lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines[section.first - 1 : section.own_last])


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())
