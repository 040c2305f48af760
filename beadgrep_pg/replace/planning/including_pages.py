"""The MkDocs pages that include other files: their text once built, and their includes' new names.

The index knows a page only as it is written. But a link may lead to a heading that the page
includes, and that link must follow when the heading is renamed in its own file.
"""

import posixpath
from collections.abc import Callable, Iterator
from functools import cached_property

from beadgrep_pg.options.match import Matching
from beadgrep_pg.prose.dialects import Sites
from beadgrep_pg.prose.includes import MARKERS, Include, includes
from beadgrep_pg.prose.links import joined_path
from beadgrep_pg.prose.outline import is_markdown
from beadgrep_pg.replace.planning.edit import Edit, spliced
from beadgrep_pg.replace.planning.moves import Moves
from beadgrep_pg.search.documents.links import VisibleLinks
from beadgrep_pg.search.engine.find import find
from beadgrep_pg.search.engine.matcher import compile_match
from beadgrep_pg.search.scope.parts import Part, Scope
from beadgrep_pg.store.connection import Connection

_MAX_DEPTH = 10


class IncludingPages:
    def __init__(self, conn: Connection, scope: Scope, sites: Sites, visible: VisibleLinks) -> None:
        self._conn, self._scope, self._sites, self._visible = conn, scope, sites, visible

    @cached_property
    def paths(self) -> list[str]:
        """The pages that may have an include."""
        if not any(site.flavour.is_mkdocs for site in self._sites.listed):
            return []
        whole_vault = Scope([Part(self._scope.parts[0].vault)], self._scope.caller)
        found = find(self._conn, whole_vault, compile_match(self._conn, Matching(list(MARKERS))))
        flavours = ((file.path, self._sites.flavour_of(file.path)) for file in found.files)
        return [path for path, flavour in flavours if flavour and flavour.is_mkdocs]

    def built(self, page: str, text_of: Callable[[str], str]) -> str:
        """The page's text with the Markdown files that it includes in their places."""
        # Each file is taken once, so that includes can neither loop nor multiply.
        taken = {page}

        def expanded(path: str, depth: int) -> str:
            text, edits = text_of(path), list[Edit]()
            for include in includes(text) if depth < _MAX_DEPTH else ():
                _, included = self._resolved(page, include, holder=path) or ("", "")
                overlaps = edits and include.span[0] < edits[-1].end
                if is_markdown(included) and included not in taken and not overlaps:
                    taken.add(included)
                    edits.append(Edit(*include.span, expanded(included, depth + 1)))
            return spliced(text, edits)

        return expanded(page, 0)

    def moved_names(self, page: str, text: str, moves: Moves) -> Iterator[Edit]:
        """The edits, in order, with which the page's includes find the same files after `moves`."""
        for include in includes(text):
            if not (resolved := self._resolved(page, include, holder=page)):
                continue
            base, included = resolved
            is_from_page = include.name.startswith(("./", "../")) and include.is_template_tag
            new_base = posixpath.dirname(moves.place(page)) if is_from_page else moves.place(base)
            if joined_path(new_base, include.name) != (new_path := moves.place(included)):
                name = posixpath.relpath(f"/{new_path}", f"/{new_base}")
                needs_dot = is_from_page and not name.startswith("../")
                yield Edit(*include.name_span, f"./{name}" if needs_dot else name)

    def _resolved(self, page: str, include: Include, holder: str) -> tuple[str, str] | None:
        """The folder that the include's name starts from, and the file that it names."""
        site = self._sites.holding(page)
        for base in include.bases(holder, site) if site else ():
            if (path := joined_path(base, include.name)) and path in self._files:
                return base, path
        return None

    @cached_property
    def _files(self) -> set[str]:
        return {file.path for file in self._visible.files()}
