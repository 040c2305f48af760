"""What a move leaves behind: other text that holds the old path, and files outside the vault."""

import os
import re
from collections.abc import Callable, Iterator

from beadgrep_pg.globs import escape
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice
from beadgrep_pg.options.match import Matching
from beadgrep_pg.prose.dialects import sites_from_json
from beadgrep_pg.prose.outline import is_markdown
from beadgrep_pg.replace.planning.changes import Changes
from beadgrep_pg.replace.planning.edit import lf_text
from beadgrep_pg.replace.planning.moves import Moves
from beadgrep_pg.search.engine.find import find
from beadgrep_pg.search.engine.matcher import compile_match
from beadgrep_pg.search.results.fetcher import Fetcher
from beadgrep_pg.search.scope.parts import Part, Scope
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sources.snapshot import Source
from beadgrep_pg.store.connection import Connection

_MAX_NAMED = 20
_PATHS_PER_SEARCH = 50


def holding_old_paths(conn: Connection, scope: Scope, moves: Moves, changes: Changes) -> list[str]:
    """The files, by their new paths, that would still hold an old path after the plan."""
    if not moves.named:
        return []
    vault = scope.parts[0].vault
    everything = Scope([Part(vault)], scope.caller).with_text_files
    sites = sites_from_json(vault.sites)
    whole = [old + "/" * (old in moves.folders) for old, _ in moves.named]
    # A site's templates and settings name a page from the site's own folder.
    in_site = {p[len(s.folder) + 1 :] for p in whole if (s := sites.holding(p)) and s.folder}
    names = sorted({*whole, *in_site} - {""})
    rewritten = {change.old_path: change for change in changes.listed if change.is_rewritten}
    found: set[str] = set()
    for start in range(0, len(names), _PATHS_PER_SEARCH):
        some = names[start : start + _PATHS_PER_SEARCH]
        matcher = compile_match(conn, Matching(some, case_sensitive=True))
        # In Markdown, a short path is most likely a link to another folder's file of that name.
        in_markdown = _mention([name for name in some if name in whole and "/" in name[:-1]])
        in_text, fetcher = _mention(some), Fetcher(conn, everything)
        for batch in fetcher.batches(list(find(conn, everything, matcher).files)):
            files = [file for file, _ in batch]
            for file, text in zip(files, fetcher.texts(files), strict=True):
                if change := rewritten.get(file.path):
                    text = lf_text(changes.read(change)[1])
                if (in_markdown if is_markdown(file.path) else in_text)(text):
                    found.add(moves.place(file.path))
    return sorted(found)


def _mention(names: list[str]) -> Callable[[str], object]:
    ends = (escape(name) + ("" if name.endswith("/") else r"(?![\w-])") for name in names)
    return re.compile(rf"(?<![\w.-])(?:{'|'.join(ends) or '(?!)'})").search


def warnings(paths: list[str]) -> Iterator[Notice]:
    for path in paths[:_MAX_NAMED]:
        template = "{path} holds the old path, but not as a link that could be mended."
        yield Notice(NoticeCode.HOLDS_OLD_PATH, template, path=path)
    if (count := len(paths) - _MAX_NAMED) > 0:
        yield Notice(NoticeCode.HOLDS_OLD_PATH, "So do {count} more files.", count=count)


def left_behind(source: Source, moves: Moves) -> Iterator[Notice]:
    """Warnings of the folders that keep files which the vault does not hold."""
    if not isinstance(source, Folder):
        return
    for folder in moves.folders:
        paths = (
            os.path.relpath(f"{place}/{name}", source.root)
            for place, _, names in os.walk(source.root / folder)
            for name in names
        )
        if path := next((path for path in paths if path not in moves.files), None):
            yield Notice(
                NoticeCode.FILES_LEFT_BEHIND,
                "Ignored and untracked hidden files stay in {folder}, such as {path}.",
                folder=folder,
                path=path,
            )
