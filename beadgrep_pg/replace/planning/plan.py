"""A plan: the new bytes of every file that would change. Making one writes nothing."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

from beadgrep_pg import deadline
from beadgrep_pg.errors import BeadGrepError, invalid
from beadgrep_pg.progress import Progress
from beadgrep_pg.prose import terms
from beadgrep_pg.prose.regions import in_external_urls
from beadgrep_pg.replace.planning import renaming
from beadgrep_pg.replace.planning.changes import Changes
from beadgrep_pg.replace.planning.edit import Edit, searchable, spliced, with_lf
from beadgrep_pg.replace.planning.growth import GrowthBudget
from beadgrep_pg.replace.planning.hit_selection import HitSelection, IdentifiedEdit
from beadgrep_pg.replace.planning.reflow import fitted
from beadgrep_pg.replace.planning.rewriters import Rewriter, rewriter
from beadgrep_pg.replace.rules import Rule
from beadgrep_pg.replies import BrokenLink
from beadgrep_pg.search.engine.findings import Found
from beadgrep_pg.search.engine.hits import Hit, by_line, filtered, term_uses
from beadgrep_pg.search.results.fetcher import BlobInfo, Fetcher
from beadgrep_pg.search.scope.conditions import narrowed
from beadgrep_pg.search.scope.parts import Scope
from beadgrep_pg.sources.snapshot import Entry, Source
from beadgrep_pg.sources.text import MAX_FILE_BYTES, Decoded, decode, readable
from beadgrep_pg.store.connection import Connection

_MAX_SPELLINGS = 200_000
_BATCH_BYTES = 2 * 2**20
_URL_GOES_ON = re.compile(r"[.,;:!?*_~']{0,20}[\w/%&=+@$-]")
_URL_ENDS = re.compile(r'[\s<>()\[\]"]')


@dataclass
class Tally:
    """What one rule matched."""

    documents: int = 0
    lines: int = 0
    matches: int = 0
    left_out: int = 0
    inside_urls: int = 0
    """Matches that end before their URL does."""
    in_external_urls: int = 0
    left: Counter[terms.Use] = field(default_factory=Counter)
    """For a rename: the matches that are not the term in prose."""
    spellings: Counter[str] = field(default_factory=Counter)


@dataclass
class Plan:
    changes: Changes
    tallies: list[Tally]
    paths: list[str] = field(default_factory=list)
    """Of the files that match, whether or not they change."""
    text_files: int = 0
    """How many text files match, but were not asked for."""
    excluded: list[str] = field(default_factory=list)
    """The ids of the hits that were left out."""
    excluded_edits: dict[str, list[IdentifiedEdit]] = field(default_factory=dict)
    """Those of the rules' hits, by path."""
    broken_links: list[BrokenLink] = field(default_factory=list)
    lost_anchors: set[str] = field(default_factory=set)
    """The old anchors and titles of the headings that change."""

    @property
    def matched(self) -> int:
        return len(self.paths)


def make_plan(
    conn: Connection,
    scope: Scope,
    source: Source,
    rules: Sequence[Rule],
    changes: Changes,
    progress: Progress,
    unwanted: Collection[str] | None = None,
    *,
    lists_forbidden: bool = False,
) -> Plan:
    """Fills `changes`. The index must be equal to `source`.

    With `unwanted`, even if it is empty, each hit gets an id, and those ids are left out. The
    matches of a rule that only forbids are counted, and with `lists_forbidden` are hits too.
    """
    rewriters = [rewriter(conn, rule) for rule in rules]
    plan = Plan(changes, [Tally() for _ in rules])
    files: dict[str, Found] = {}
    candidates: list[set[str]] = []  # For each rule, the paths that it may match.
    left_out: set[str] = set()
    everything = scope.with_text_files
    # Conditions are judged on the documents as they are before the first rule.
    scopes = [narrowed(conn, everything, rule.match) for rule in rules]
    for each, own in zip(rewriters, scopes, strict=True):
        found = {file.path: file for file in each.candidates(own)}
        candidates.append({path for path, file in found.items() if scope.wants(file)})
        files |= {path: found[path] for path in candidates[-1]}
        left_out |= found.keys() - candidates[-1]
    plan.text_files = len(left_out)
    progress.start("Planning", len(files))
    budget = GrowthBudget()
    for batch in _batches(Fetcher(conn, scope), source, [files[path] for path in sorted(files)]):
        for draft in batch:
            budget.allow_for(draft.text)
        if unwanted is not None:
            for draft in batch:
                name = f"{scope.parts[0].vault.name}/{draft.file.path}"
                draft.selection = HitSelection(
                    name, draft.blob.content_hash, with_lf(draft.text), unwanted
                )
        steps = zip(rules, rewriters, scopes, candidates, plan.tallies, strict=True)
        for number, (rule, each, own, paths, tally) in enumerate(steps):
            # Also try the files that an earlier rule matched: the index lacks their new text.
            some = [draft for draft in batch if draft.matched or draft.file.path in paths]
            some = [draft for draft in some if own.passes(draft.file.part_index, draft.file.blob)]
            if rule.forbids:
                _forbid(number, rule, each, some, tally, lists_forbidden)
            else:
                _apply(number, rule, each, some, tally, budget)
        for draft in batch:
            if draft.matched:
                plan.paths.append(draft.file.path)
            if draft.text != draft.decoded.editable:
                new = encoded(draft.file.path, draft.decoded, draft.text, draft.data)
                changes.add(
                    draft.file.path, draft.file.is_document, draft.blob.title, draft.data, new
                )
            if draft.selection:
                changes.set_hits(draft.file.path, draft.selection.kept_edits())
                if excluded := draft.selection.excluded_edits():
                    plan.excluded += (edit.id for edit in excluded)
                    plan.excluded_edits[draft.file.path] = excluded
        progress.advance(len(batch))
    progress.finish()
    return plan


@dataclass
class Draft:
    """A file while the rules are applied to it. Only `text` changes: the rest is the original."""

    file: Found
    blob: BlobInfo
    data: bytes
    decoded: Decoded
    text: str
    matched: bool = False
    selection: HitSelection | None = None


def drafts(fetcher: Fetcher, source: Source, files: Sequence[Found]) -> Iterator[Draft]:
    """The files' own bytes, which must be the ones that the index was made from."""
    for start in range(0, len(files), 2000):
        some = files[start : start + 2000]
        blobs = fetcher.blobs(some, outlines=False)
        entries = {
            file.path: Entry(blob.oid, blob.size) for file, blob in zip(some, blobs, strict=True)
        }
        for file, blob, (_, data) in zip(some, blobs, source.read(entries), strict=True):
            same = isinstance(data, bytes) and hashlib.sha256(data).hexdigest() == blob.content_hash
            if not (isinstance(data, bytes) and same and (decoded := decode(data))):
                raise BeadGrepError(
                    "conflict",
                    f"{file.path!r} changed while it was being read.",
                    "Try again.",
                    {"paths": [file.path]},
                )
            yield Draft(file, blob, data, decoded, decoded.editable)


def _batches(fetcher: Fetcher, source: Source, files: Sequence[Found]) -> Iterator[list[Draft]]:
    batch, size = [], 0
    for draft in drafts(fetcher, source, files):
        batch.append(draft)
        size += len(draft.data)
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _apply(
    number: int,
    rule: Rule,
    rewriter: Rewriter,
    batch: list[Draft],
    tally: Tally,
    budget: GrowthBudget,
) -> None:
    """Apply one rule to the drafts' texts."""
    for draft, text, hits in _matches(rule, rewriter, batch, tally):
        unfitted = _edits(draft, text, hits, rewriter, budget)
        if rule.match.term:
            edits = renaming.completed(rule, draft.file.path, text, unfitted)
        else:
            edits = list(fitted(rule.match, text, unfitted))
        if hits and draft.selection:
            wanted = draft.selection.keep(number, text, edits)
            hits, edits = list(compress(hits, wanted)), list(compress(edits, wanted))
        if hits:
            draft.matched = True
            _count(text, hits, tally)
            draft.text = spliced(draft.text, edits)


def _forbid(
    number: int, rule: Rule, rewriter: Rewriter, batch: list[Draft], tally: Tally, lists: bool
) -> None:
    for draft, text, hits in _matches(rule, rewriter, batch, tally):
        _count(text, hits, tally)
        if lists and draft.selection:
            unchanged = [Edit(start, end, text[start:end]) for start, end, _ in hits]
            draft.selection.keep(number, text, unchanged, forbids=True)


def _matches(
    rule: Rule, rewriter: Rewriter, batch: list[Draft], tally: Tally
) -> Iterator[tuple[Draft, str, list[Hit]]]:
    """Each draft that the rule matches, with the text in which its hits are counted."""
    if not batch:
        return
    if rule.match.multiline:  # It could match a last line break, so none is added.
        texts = [searchable(draft.text) for draft in batch]
    else:
        texts = [with_lf(draft.text) for draft in batch]
    regions = replace(rule.match, term=False)
    for draft, text, found in zip(batch, texts, rewriter.hits(texts), strict=True):
        hits = found
        if found and rule.match.term:
            uses = term_uses(rule.match, draft.file.path, text, found)
            tally.left.update(use for use in uses if use != terms.Use.PROSE)
            hits = list(compress(found, (use == terms.Use.PROSE for use in uses)))
        hits = filtered(regions, draft.file.path, text, hits)
        tally.left_out += len(found) - len(hits)
        if hits:
            yield draft, text, hits


def _edits(
    draft: Draft, text: str, hits: list[Hit], rewriter: Rewriter, budget: GrowthBudget
) -> Iterator[Edit]:
    size = len(text)
    for start, end, groups in hits:
        deadline.check()
        new = rewriter.new(text[start:end], groups)
        growth = len(new) - (end - start)
        budget.spend(growth)
        size += growth
        if size > MAX_FILE_BYTES:
            raise _too_large(draft.file.path)
        yield Edit(start, end, new)


def _count(text: str, hits: list[Hit], tally: Tally) -> None:
    tally.documents += 1
    tally.lines += len(by_line(text, hits))
    tally.matches += len(hits)
    if "://" in text or "www." in text:
        tally.in_external_urls += sum(in_external_urls(text, [hit[:2] for hit in hits]))
    for start, end, _ in hits:
        deadline.check()
        old = text[start:end]
        if len(tally.spellings) < _MAX_SPELLINGS or old in tally.spellings:
            tally.spellings[old[:4096]] += 1
        scheme = text.rfind("://", max(0, start - 500), end)
        is_in_url = scheme >= 0 and not _URL_ENDS.search(text, scheme, end)
        if is_in_url and _URL_GOES_ON.match(text, end):
            tally.inside_urls += 1


def encoded(path: str, decoded: Decoded, text: str, original: bytes) -> bytes:
    """`text`, which was made from `decoded.editable`, as the file's own encoding writes it."""
    # A file that is partly UTF-8 and mostly not has no sure encoding for a character that it lacks.
    is_mixed = decoded.encoding == "windows-1252" and len(decoded.text) < len(original)
    if is_mixed and all(map(str.isascii, set(text) - set(decoded.editable))):
        decoded, is_mixed = decoded._replace(encoding="utf-8"), False
    try:
        data = decoded.encode(text)
        # Check both round trips. New Windows-1252 bytes may happen to read as UTF-8, and a
        # damaged file's text may not encode back to its bytes.
        is_plain = decoded.encoding == "utf-8" and "\0" not in text and text[:1] != "\ufeff"
        reads_back = is_plain or ((new := decode(data)) and new.text == readable(text))
        if reads_back and not is_mixed and decoded.encode(decoded.editable) == original:
            if len(data) > MAX_FILE_BYTES:
                raise _too_large(path)
            return data
    except UnicodeEncodeError:
        pass
    raise invalid(
        f"{path!r} is in {decoded.encoding}, which cannot hold the new text.",
        "Save that file as UTF-8, or leave it out with a glob.",
        {"paths": [path]},
    )


def _too_large(path: str) -> BeadGrepError:
    return invalid(f"{path!r} would grow past 32 MiB.", "Use a shorter replacement.")
