"""Moving a file or a folder, with the links to it and inside it."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import invalid, require_text
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.where import Where
from beadgrep_pg.options.writing import Writing
from beadgrep_pg.replace.planning.preview import OnDiff
from beadgrep_pg.replace.rules import CampaignSpec, Move
from beadgrep_pg.replies import Moved
from beadgrep_pg.search.scope.parts import Part
from beadgrep_pg.service.campaign_run import CampaignRun, require_preview
from beadgrep_pg.service.linked_vaults import linked_vault
from beadgrep_pg.service.outcomes import unwritten
from beadgrep_pg.service.runtime import Runtime
from beadgrep_pg.service.write_session import WriteSession, in_write_session
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.uri import Resource, first_found, is_uri, parse_uri, readings, split_uri


class Mover:
    def __init__(self, runtime: Runtime, caller: Caller) -> None:
        self._runtime = runtime
        self._caller = caller

    def move(
        self, name: str | None, move: Move, page: Query, writing: Writing, on_diff: OnDiff | None
    ) -> Moved:
        """Move a path in the vault `name`, or on disk. `page` gives only a preview's cursor and
        `max_chars`."""
        require_preview(page, writing)
        if not (require_text("path", move.old) and require_text("path", move.new)):
            raise invalid("A move needs an old path and a new one.", "Give both.")
        for uri in filter(is_uri, move[:2]):
            name = name or parse_uri(uri).vault
            if parse_uri(uri).vault != name:
                raise invalid(f"{uri[:200]} is not in {name}.", "A move stays in one vault.")

        def from_resource(old: Resource) -> Moved:
            if old.version:
                raise invalid("A past version cannot be moved.", "Leave @COMMIT out of the URI.")
            is_plain = split_uri(move.old)[1].strip("/") == old.path
            paths = move._replace(old=old.path, new=_new_path(move.new, is_plain))
            return self._move(name, paths, page, writing, on_diff)

        if is_uri(move.old):
            return first_found(move.old, from_resource)
        paths = move._replace(new=_new_path(move.new, is_plain=False))
        return self._move(name, paths, page, writing, on_diff)

    def _move(
        self, name: str | None, move: Move, page: Query, writing: Writing, on_diff: OnDiff | None
    ) -> Moved:
        if name:
            [vault] = self._runtime.vaults(self._caller, [name], "writer")
        else:
            vault, move = self._on_disk(move)
        writing = replace(writing, single_commit=True)
        campaign = CampaignSpec("", Where(), (), writing, (move,))
        work = partial(_move, campaign, page, on_diff)
        return in_write_session(self._runtime, self._caller, vault, work, dry_run=writing.dry_run)

    def _on_disk(self, move: Move) -> tuple[VaultRow, Move]:
        """The vault that holds two paths on this machine, and those paths from its root."""
        self._caller.must("names_paths")
        old, new = map(_with_real_folder, move)
        if (old / ".git").exists() and not old.is_symlink():
            raise invalid(f"{move.old} is a whole repository.", "Move it with `mv` or `git mv`.")
        # The old path is gone if this repeats a move that was made.
        shared = Path(os.path.commonpath([old.parent, new]))
        holder = next(folder for folder in (shared, *shared.parents) if folder.is_dir())
        nearest = next(folder for folder in old.parents if folder.is_dir())
        vault, _ = linked_vault(self._runtime, self._caller, None, nearest, holding=holder)
        if not new.is_relative_to(vault.source):
            cause = f"{move.new} lies outside {vault.source}, which holds {move.old}."
            raise invalid(cause, "Give a path in the same repository or vault.")
        inner = (str(path.relative_to(vault.source)) for path in (old, new))
        return vault, Move(next(inner), next(inner) + "/" * move.new.endswith("/"))


def _new_path(new: str, is_plain: bool) -> str:
    """No file shows which form of URI a new path has, so it is plain only if the old one is."""
    if not is_uri(new):
        return new
    return split_uri(new)[1] if is_plain else readings(new)[0].path + "/" * new.endswith("/")


def _with_real_folder(path: str) -> Path:
    """Absolute. A symbolic link is itself moved, so the last name is not resolved."""
    folder, name = os.path.split(os.path.abspath(path))
    return Path(os.path.realpath(folder), name)


def _move(
    campaign: CampaignSpec, page: Query, on_diff: OnDiff | None, session: WriteSession
) -> Moved:
    run = CampaignRun(session, [Part(session.vault)], campaign)
    if done := run.repeated():
        repeated: Moved = run.repeated_reply(done)
        return repeated
    planned = run.plan()
    [(old, new)] = planned.moves.named
    result: Moved = {
        "vault": session.vault.name,
        "old": old,
        "new": new,
        "moved_files": len(planned.moves.files),
        **unwritten(is_complete=False),
        **run.described(planned, on_diff, page.cursor, page.max_chars),
    }
    if planned.review.warnings:
        result["warnings"] = planned.review.warnings
    return {**result, **run.commit(planned.id, result)}
