"""What a command line asks for, lowered once to the service's options."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from beadgrep_pg.beads.commons import find_commons
from beadgrep_pg.errors import invalid, not_found
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.flags import Flags
from beadgrep_pg.faces.output.style import Style
from beadgrep_pg.options.declare import declared, taken_by
from beadgrep_pg.options.page import MAX_LIMIT
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.where import KINDS
from beadgrep_pg.options.writing import Writing


@dataclass(frozen=True)
class Invocation:
    query: Query
    writing: Writing
    flags: Flags
    paths: Sequence[str]
    """`query.paths`, as they were typed."""
    url: str | None

    @cached_property
    def style(self) -> Style:
        return Style(console.wants_colour(self.flags.color), console.is_terminal(), self.flags.null)

    @cached_property
    def folders(self) -> set[str]:
        return set(filter(os.path.isdir, self.paths))

    @cached_property
    def _here(self) -> str:
        return os.path.join(os.getcwd(), "")

    def path_of(self, file: Mapping[str, Any]) -> str:
        """A path that opens from the working folder; for a file on another machine, its URI."""
        if (named := file.get("named")) is not None:
            typed: str = self.paths[named]
            return os.path.join(typed, file["path"]) if typed in self.folders else typed
        on_disk: str | None = file.get("local_path")
        return on_disk.removeprefix(self._here) if on_disk else file["uri"]


def lowered(parsed: Mapping[str, Any]) -> Invocation:
    given = {name: value for name, value in parsed.items() if value not in (None, ())}
    flags, operands = Flags(**taken_by(Flags, given)), list(given.get("operands", ()))
    if not flags.patterns and not operands:
        raise invalid("There is no pattern.", "See `bead-grep --help`.")
    patterns, options = flags.patterns or [operands.pop(0)], taken_by(Query, given)
    for each in (*declared(Query), *declared(Writing)):
        if each.name in ("at", "bead", "plan_id") and given.get(each.name) == "":
            raise invalid(f"{each.flags[0]} is empty.", "Give it a value.")  # An unset variable?
        if each.choices and each.name in options:
            options[each.name] = [w.strip() for text in given[each.name] for w in text.split(",")]
    writing = Writing(dry_run=not flags.write, **taken_by(Writing, given))
    for each in (*declared(Writing), *declared(Flags)) if flags.replace is None else ():
        if each.name in ("write", *writing.chosen()) and given.get(each.name) and not each.bounds:
            raise invalid(f"{each.flags[0]} needs a replacement.", "Give one with -r.")
    in_commons = not (operands or "vault" in given or "url" in given)
    paths = [os.path.relpath(find_commons(Path.cwd()))] if in_commons else operands
    _check_paths(paths, given.get("url"))
    kinds = [kind for kind in KINDS if given.get(kind)]
    options |= {
        "regex": not (flags.fixed_strings or given.get("whole_url")),
        "case_sensitive": given.get("case") == "exact",
        "smart_case": given.get("case", "smart") == "smart",
        "paths": [os.path.join(os.getcwd(), path) for path in paths],
        "commons": in_commons,
        "kind": kinds or (KINDS if flags.in_beads and not in_commons else ()),
    }
    query = Query(patterns, **_paged(options, flags))
    return Invocation(query, writing, flags, paths, given.get("url"))


def _check_paths(paths: Sequence[str], url: str | None) -> None:
    if url and paths:
        remedy = "Use --vault and --collection, or unset BEAD_GREP_URL."
        raise invalid("A server cannot search this machine's paths.", remedy)
    for path in paths:
        if not os.path.exists(path):
            raise not_found(f"There is no folder or file {path!r}.", "Check the path.")


def _paged(options: dict[str, Any], flags: Flags) -> dict[str, Any]:
    """The command's own defaults for how much to fetch."""
    is_text, limit = flags.output == "text", flags.max_files or 20
    options["limit"] = limit if flags.output == "api" else min(limit, MAX_LIMIT)
    asked = options.keys() & {"context", "before", "after"}
    if flags.output == "vimgrep" or flags.replace is not None or (is_text and flags.only_matching):
        options = {name: value for name, value in options.items() if name not in asked}
    elif not asked and flags.output != "api":
        options |= {"context": 2, "context_only_in_beads": is_text and not console.is_terminal()}
    if flags.quiet and flags.replace is None and "count_only" not in options:
        options["files_with_matches"] = True
    return options
