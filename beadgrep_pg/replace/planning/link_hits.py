"""Adding mended links to a plan, each as a hit that a reviewer can leave out."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from beadgrep_pg import deadline
from beadgrep_pg.replace.planning.edit import Edit, spliced, with_lf
from beadgrep_pg.replace.planning.hit_selection import IdentifiedEdit
from beadgrep_pg.replace.planning.plan import Draft, Plan, encoded
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.sources.text import decode


class Mend(NamedTuple):
    """A link's new target."""

    number: int
    """The link's index among those of its file."""
    start: int
    old: str
    """Where the target stands in the file as it is today, and what it says there."""
    edit: Edit
    """Of the file as the rules leave it."""


def add_mends(
    plan: Plan,
    scope: Scope,
    files: Iterable[Draft],
    mends: Mapping[str, Sequence[Mend]],
    unwanted: Collection[str] | None,
) -> set[tuple[str, int]]:
    """Returns the path and the number of each link that was left out. `unwanted` is as for
    `make_plan`."""
    changes, left_out = plan.changes, set[tuple[str, int]]()
    planned, matched = {change.path: change for change in changes.listed}, set(plan.paths)
    for draft in files:
        deadline.check()
        path = draft.file.path
        wanted = sorted(mends[path], key=lambda mend: mend.edit)
        if unwanted is not None:
            name = f"{scope.parts[0].vault.name}/{path}"
            wanted = _chosen(plan, name, draft, wanted, unwanted)
            left_out |= {(path, mend.number) for mend in set(mends[path]) - set(wanted)}
        if not wanted:
            continue
        data = changes.read(planned[path])[1] if path in planned else draft.data
        text = spliced((decode(data) or draft.decoded).editable, (mend.edit for mend in wanted))
        new = encoded(path, draft.decoded, text, draft.data)
        changes.add(path, draft.file.is_document, draft.blob.title, draft.data, new)
        if path not in matched:
            plan.paths.append(path)
    return left_out


def _chosen(
    plan: Plan, name: str, draft: Draft, mends: Sequence[Mend], unwanted: Collection[str]
) -> list[Mend]:
    """The mends that are wanted. The plan gains their hits, and the ids of the others.

    A rule may have hits inside a target. The link's hit then takes their place and the first one's
    id, and to leave any of them out is to leave the link out.
    """
    path, text = draft.file.path, with_lf(draft.text)
    line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    kept, excluded = _ByPlace(plan.changes.hits(path)), _ByPlace(plan.excluded_edits.get(path, []))
    wanted, replaced, hits = [], set[str](), []
    for mend in mends:
        line = bisect_right(line_starts, mend.start)
        col = mend.start - line_starts[line - 1] + 1
        inside = kept.within(line, col, len(mend.old))
        # The id leaves the new target out, since that depends on which other hits are chosen.
        own_id = Edit(mend.start, mend.start, "").id(f"{name} link", draft.blob.content_hash)
        if own_id in unwanted:
            plan.excluded.append(own_id)
        elif not excluded.within(line, col, len(mend.old)):
            wanted.append(mend)
            replaced.update(hit.id for hit in inside)
            if mend.edit.new != mend.old:
                hit_id = inside[0].id if inside else own_id
                hits.append(IdentifiedEdit(hit_id, line, col, mend.old, mend.edit.new, None))
    hits += (hit for hit in kept.hits if hit.id not in replaced)
    plan.changes.set_hits(path, sorted(hits, key=_place))
    return wanted


class _ByPlace:
    def __init__(self, hits: Iterable[IdentifiedEdit]) -> None:
        self.hits = sorted(hits, key=_place)

    def within(self, line: int, col: int, length: int) -> list[IdentifiedEdit]:
        """The hits that begin in this piece of a line, and the one before if it reaches into it."""
        first, past = (bisect_left(self.hits, (line, c), key=_place) for c in (col, col + length))
        if first and (before := self.hits[first - 1]).line == line:
            first -= before.col + len(before.old) > col
        return self.hits[first:past]


def _place(hit: IdentifiedEdit) -> tuple[int, int]:
    return hit.line, hit.col
