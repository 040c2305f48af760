"""A command line, checked and translated into the service's options."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import click
from click.core import ParameterSource

from beadgrep_pg.errors import invalid
from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.cli.flags import Flags, ReplaceFlags
from beadgrep_pg.faces.cli.grep import operands
from beadgrep_pg.faces.cli.grep.operands import Operand
from beadgrep_pg.faces.cli.shell import shell
from beadgrep_pg.faces.output.style import Style, View
from beadgrep_pg.globs import escape
from beadgrep_pg.options.declare import declared, exclusion, taken_by
from beadgrep_pg.options.page import MAX_LIMIT
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.where import KINDS
from beadgrep_pg.options.writing import MAX_DOCUMENTS, Writing
from beadgrep_pg.uri import is_uri

_NEVER_EMPTY = ("rename", "at", "bead", "plan_id", "branch", "since", "until")
"""Options for which an empty value is refused, since it is probably an unset shell variable."""
_NAME_A_SCOPE = {
    *("vault", "collection", "in_beads", "bead", *KINDS),
    *("file_list", "files", "at", "history"),
}
"""Flags that say that files are meant, and not standard input."""
_CONDITIONS = ("having", "lacking")
_LISTS = ("files", "files_without_match", "files_with_matches", "count_matches", "count_only")


@dataclass(frozen=True)
class Invocation:
    query: Query
    writing: Writing
    flags: Flags
    places: Sequence[Operand]
    """One for each of `query.paths`."""
    url: str | None
    missing: Sequence[str]
    """The PATHs that do not exist."""

    @property
    def defaulted_to_commons(self) -> bool:
        """Whether the commons is searched only because no PATH was given, from outside it."""
        query = self.query
        is_asked_for = self.flags.in_beads or query.kind or query.bead
        return query.commons and not is_asked_for and bool(self.places[0].typed.strip("./"))

    @cached_property
    def view(self) -> View:
        query, flags, is_terminal = self.query, self.flags, console.is_terminal()
        lone = self.places[0] if len(self.places) == 1 else Operand("", "", True)
        is_vimgrep = flags.output == "vimgrep"
        is_path_obvious = (lone.is_copy and not is_vimgrep) or (
            query.is_count and not lone.is_folder
        )
        return View(
            Style(console.wants_colour(flags.color), is_terminal, flags.null),
            self._path_of,
            query.around,
            separate=any(query.around) and not query.context_only_in_beads,
            paths=not is_path_obvious if flags.with_filename is None else flags.with_filename,
            heading=not is_vimgrep and (is_terminal if flags.heading is None else flags.heading),
            numbers=flags.line_number is not False,
            columns=flags.column or is_vimgrep,
            each_match=is_vimgrep,
            only=flags.only_matching,
            trim=flags.trim,
            max_columns=flags.max_columns,
            preview=flags.max_columns_preview,
            spans_lines=query.spans_lines,
            max_count=query.max_count,
        )

    def _path_of(self, file: Mapping[str, Any]) -> str:
        """A path that opens from the working folder; for a file on another machine, its URI."""
        if (named := file.get("named")) is not None:
            place: Operand = self.places[named]
            return os.path.join(place.typed, file["path"]) if place.is_folder else place.typed
        on_disk: str | None = file.get("local_path")
        return on_disk.removeprefix(os.path.join(shell().cwd, "")) if on_disk else file["uri"]


def rename_as_replacement(given: dict[str, Any]) -> dict[str, Any]:
    """Restate --rename as -r, which is all that the rest of the command knows."""
    if "rename" not in given:
        return given
    if "replace" in given:
        raise exclusion("rename", "replace")
    return given | {"replace": given["rename"]}


def replacement_as_output(given: dict[str, Any]) -> dict[str, Any]:
    """With -o, -r only changes what is printed, as in ripgrep. So the command is a search."""
    if not (given.get("only_matching") and "replace" in given):
        return given
    for each in (*declared(Writing), *declared(ReplaceFlags)):
        if given.get(each.name) and each.name != "replace" and not each.bounds:
            cause = f"-o with -r only prints, so it takes no {each.flags[0]}."
            raise invalid(cause, "To change the files, drop -o.")
    return {"substitute" if name == "replace" else name: value for name, value in given.items()}


def parse_invocation(given: Mapping[str, Any], flags: Flags) -> Invocation:
    """`given` has the flags that were given, by their options' names."""
    options, words = taken_by(Query, given), list(given.get("operands", ()))
    is_regex = not (flags.fixed_strings or given.keys() & {"whole_url", "phrase", "rename"})
    patterns, is_regex = (
        ([], is_regex and any(map(given.get, _CONDITIONS)))
        if "files" in given
        else operands.patterns(flags, words, is_regex)
    )
    if flags.fixed_strings and is_regex:  # An empty pattern turned the search into a regex.
        options |= {key: list(map(escape, given[key])) for key in _CONDITIONS if key in given}
    for each in declared(Query):
        if each.choices and isinstance(options.get(each.name), tuple):  # As in --skip code,urls.
            options[each.name] = [w.strip() for text in given[each.name] for w in text.split(",")]
    _refuse_bad_combinations(given, flags, has_paths=bool(words))
    chosen = taken_by(Writing, given)
    if given.get("case") == "ignore" and "rename" not in given:  # It is no default, then.
        chosen.setdefault("preserve_case", False)
    if "rename" in given:  # A term is renamed wherever it stands, however many documents that is.
        chosen.setdefault("max_replacements", MAX_DOCUMENTS)
    is_preview = not (flags.write or flags.interactive)
    writing = Writing(dry_run=is_preview, prose_defaults=flags.replace is not None, **chosen)
    kinds = [kind for kind in KINDS if given.get(kind)]
    in_the_past = "history" in given or "at" in given
    url, in_commons = given.get("url"), False
    listed = None if flags.file_list is None else operands.listed_files(flags.file_list)
    # Alone, a list of paths stands for PATHs. Otherwise it narrows what else is named.
    has_scope = bool(words or "vault" in given or url)
    is_list_of_paths = bool(listed) and not (has_scope or any(map(is_uri, listed or ())))
    places, missing = operands.places(listed or () if is_list_of_paths else words, in_the_past)
    if is_list_of_paths:  # As `find` prints them, a folder is listed beside its files.
        places = [place for place in places if not place.is_folder]
    if missing and not (places and writing.dry_run):
        if flags.no_messages and not places:
            raise click.exceptions.Exit(2)
        raise operands.no_such_path(missing[0])
    if not words and _reads_piped_input(given, flags):
        places, url = [operands.piped_input()], None
    elif not has_scope and (listed is None or (not listed and flags.replace is not None)):
        place, in_commons = operands.default(bool(kinds or flags.in_beads or "bead" in given))
        places = [place]
    if flags.replace is not None and any(place.is_copy for place in places):
        remedy = "Name a file, or . for the working folder. To print the new text, add -o."
        raise invalid("A replace cannot change standard input or a pipe.", remedy)
    if (unrestricted := given.get("unrestricted", 0)) > 2:
        raise invalid("-uuu asks for binary files, which are never searched.", "Use -uu --all.")
    paths = [place.path if place.is_copy else place.typed or "." for place in places]
    options |= {
        "regex": is_regex,
        "case_sensitive": given.get("case") == "exact",
        "smart_case": given.get("case", "smart") == "smart",
        "paths": paths,
        "working_folder": None if url else shell().cwd,
        "files_from": paths if is_list_of_paths else listed,
        "commons": in_commons,
        "kind": kinds or (KINDS if flags.in_beads and not in_commons else ()),
        "no_ignore": "no_ignore" in given or unrestricted > 0,
        "hidden": "hidden" in given or unrestricted > 1,
        "from_disk": any(place.is_copy for place in places),
        "unindexed_from_disk": _needs_no_vault(given, flags) and operands.are_many_files(places),
    }
    query = Query(patterns, **_paged(options, flags))
    return Invocation(query, writing, flags, places, url, missing)


def _refuse_bad_combinations(given: Mapping[str, Any], flags: Flags, has_paths: bool) -> None:
    has_ripgrep_layout = (
        flags.output in ("vimgrep", "rg-json") or flags.only_matching or flags.column
    )
    if given.keys() & {"history", "blame"} and has_ripgrep_layout:
        cause = "Ripgrep's layouts have no place for a commit."
        raise invalid(cause, "Use --history and --blame with the format text, jsonl or api.")
    for each in (*declared(Query), *declared(Writing)):
        if each.name in _NEVER_EMPTY and given.get(each.name) == "":
            raise invalid(f"{each.flags[0]} is empty.", "Give it a value.")
    if flags.replace is None:
        for each in (*declared(Writing), *declared(ReplaceFlags)):
            # A limit such as --max-replacements is harmless in a search, so an alias may set it.
            if given.get(each.name) and not each.bounds:
                remedy = "Give one with -r or --rename."
                if each.name == "interactive":
                    remedy += " For ripgrep's -p, use --color always --heading."
                raise invalid(f"{each.flags[0].partition('/')[0]} needs a replacement.", remedy)
    if flags.interactive and (given.get("exclude_hits") or flags.output != "text" or flags.quiet):
        cause = "-p asks about every match, so it takes no --exclude-hit, --format or -q."
        raise invalid(cause, "Drop one of the two.")
    if "url" in given and has_paths:
        remedy = "Use --vault and --collection, or unset BEAD_GREP_URL."
        raise invalid("A server cannot search this machine's paths.", remedy)


def _needs_no_vault(given: Mapping[str, Any], flags: Flags) -> bool:
    """Whether files can be searched straight from disk. A replace, history and ranking need a
    vault, and our own JSON formats print its name."""
    is_plain = flags.replace is None and flags.output in ("text", "vimgrep", "rg-json")
    return is_plain and not given.keys() & {"at", "history", "blame", "then_ranked", "cursor"}


def _reads_piped_input(given: Mapping[str, Any], flags: Flags) -> bool:
    """Whether standard input is searched if there is no PATH."""
    url_source = click.get_current_context().get_parameter_source("url")
    names_scope = given.keys() & _NAME_A_SCOPE or url_source is ParameterSource.COMMANDLINE
    is_taken = flags.interactive or "-" in (flags.pattern_files or ())
    return shell().has_piped_input and not (names_scope or is_taken)


def _paged(options: dict[str, Any], flags: Flags) -> dict[str, Any]:
    """Apply the command's defaults for the limit, context and counts, by output format."""
    is_text, limit = flags.output == "text", flags.max_files or 20
    options["limit"] = limit if flags.output == "api" else min(limit, MAX_LIMIT)
    asked = options.keys() & {"context", "before", "after"}
    if flags.replace is not None or (is_text and flags.only_matching):
        options = {name: value for name, value in options.items() if name not in asked}
    elif not asked and flags.output not in ("api", "vimgrep"):
        options |= {"context": 2, "context_only_in_beads": is_text and not console.is_terminal()}
    counts_matches = "count_matches" in options or (flags.only_matching and is_text)
    if counts_matches and options.pop("count_only", False):
        options["count_matches"] = True
    if flags.quiet and flags.replace is None and not options.keys() & {*_LISTS, "history", "blame"}:
        options["files_with_matches"] = True
    return options
