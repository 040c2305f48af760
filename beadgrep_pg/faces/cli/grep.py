"""The `bead-grep` command: its flags, and from them a query."""

import os
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import click

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.faces.cli import console
from beadgrep_pg.search.query import KINDS, MAX_LIMIT, Query

_FORMATS = ("text", "jsonl", "rg-json", "vimgrep", "api")
_Command = TypeVar("_Command", bound=Callable[..., Any])
_COUNT = click.IntRange(0)


def _flag(*names: str, help: str) -> Callable[[_Command], _Command]:
    return click.option(*names, is_flag=True, help=help)


@click.command(
    "bead-grep", context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.argument("operands", nargs=-1, metavar="PATTERN [PATH]...")
@click.option(
    "-e",
    "--regexp",
    "patterns",
    multiple=True,
    metavar="PATTERN",
    help="A pattern; repeat it for several. Every operand is then a PATH.",
)
@_flag("-F", "--fixed-strings", help="Take the pattern as literal text.")
@_flag("-w", "--word-regexp", help="Match whole words only.")
@_flag("-v", "--invert-match", help="Show the lines that do not match.")
@click.option(
    "-S",
    "--smart-case",
    "case",
    flag_value="smart",
    help="Ignore case unless the pattern has a capital (the default).",
)
@click.option("-i", "--ignore-case", "case", flag_value="ignore", help="Ignore case.")
@click.option("-s", "--case-sensitive", "case", flag_value="exact", help="Match case exactly.")
@click.option(
    "-C", "--context", type=_COUNT, metavar="N", help="Lines around each hit (default 2)."
)
@click.option("-A", "--after-context", type=_COUNT, metavar="N", help="Lines after each hit.")
@click.option("-B", "--before-context", type=_COUNT, metavar="N", help="Lines before each hit.")
@_flag("-c", "--count", help="Print each file's count of matching lines.")
@_flag("-l", "--files-with-matches", help="Print only the files that match.")
@_flag("-o", "--only-matching", help="Print only the matched text.")
@_flag("-0", "--null", help="Follow each path with a NUL.")
@_flag("-q", "--quiet", help="Print no hits; the exit code tells.")
@_flag("-n", "--line-number", help="Accepted for ripgrep's sake: line numbers are always on.")
@click.option(
    "--vault", multiple=True, metavar="NAME", help="Search a registered vault; repeatable."
)
@click.option("--collection", metavar="DIR", help="Only this folder, and those below it.")
@click.option(
    "-g", "--glob", multiple=True, metavar="GLOB", help="Only these files; !GLOB excludes."
)
@_flag("--all", "all_text", help="Text files too, not only documents.")
@_flag("--commons", help="Search the commons; with PATH or --vault, only the beads there.")
@click.option("--bead", metavar="BEAD", help="One bead, by GUID, its start, or slug.")
@_flag("--notes", help="Beads' notes.")
@_flag("--chats", help="Beads' chats.")
@_flag("--skills", help="Beads' skills.")
@_flag(
    "--then-ranked",
    "--then-orama",
    "then_ranked",
    help="On no exact hit, show ranked results. The exit code stays 1.",
)
@click.option("--at", metavar="REV", help="Search as of a git revision.")
@click.option(
    "--format", "output", type=click.Choice(_FORMATS), help="How to print (default text)."
)
@_flag("--json", "as_json", help="The same as --format jsonl.")
@click.option(
    "--color",
    type=click.Choice(["auto", "always", "never"]),
    default="auto",
    help="When to use colour.",
)
@click.option(
    "--limit",
    type=click.IntRange(1, 2**31 - 1),
    metavar="N",
    help="Documents to show. It never limits totals or writes.",
)
@_flag("--no-sync", help="Skip the freshness check.")
@_flag("--no-index", help="Scan every line.")
@_flag("--stats", help="Report timings, and whether the index served.")
@click.option("-r", "--replace", metavar="TEXT", help="Show the diff of replacing each match.")
@_flag("--write", help="Apply the replace, and commit it.")
@click.option(
    "--max-replacements",
    type=int,
    default=50,
    metavar="N",
    help="Refuse to change more documents than this (default 50).",
)
@_flag("--single-commit", help="One commit, not one per document.")
@click.option("--message", metavar="TEXT", help="The commit message.")
@click.option("--plan", metavar="ID", help="Apply only if the preview with this id still holds.")
@_flag("--whole-url", help="The pattern is a whole URL, never the start of a longer one.")
@click.option(
    "--skip", multiple=True, metavar="KINDS", help="Leave out matches in code,urls,frontmatter."
)
@_flag("--preserve-case", help="Give the new text the case of each match.")
@click.option(
    "--url", envvar="BEAD_GREP_URL", metavar="URL", help="Ask this server, with BEAD_GREP_TOKEN."
)
@click.version_option(package_name="bead-grep")
def command(**given: Any) -> int:
    """Search documents exactly, or replace in them.

    PATH is a folder or a file, indexed on first use. With no PATH and no --vault, the nearest
    .agents commons is searched. Exit codes: 0 hits, 1 none, 2 error.
    """
    flags = SimpleNamespace(**given)
    flags.output = flags.output or ("jsonl" if flags.as_json else "text")
    try:
        query = _query(flags)
        if flags.replace is not None:
            from beadgrep_pg.faces.cli.replace import run_replace

            return run_replace(query, flags)
        from beadgrep_pg.faces.cli.search import run_search

        return run_search(query, flags)
    except BeadGrepError as error:
        if flags.output == "api":
            console.print_json(error.body())
        raise


def _query(flags: SimpleNamespace) -> Query:
    """Also leaves the paths, as they were typed, in `flags.paths`."""
    if not flags.patterns and not flags.operands:
        raise BeadGrepError("invalid_argument", "There is no pattern.", "See `bead-grep --help`.")
    patterns = flags.patterns or flags.operands[:1]
    flags.paths = list(flags.operands[0 if flags.patterns else 1 :])
    for name in ("write", "plan", "single_commit", "message", "preserve_case"):
        if getattr(flags, name) and flags.replace is None:
            raise BeadGrepError(
                "invalid_argument",
                f"--{name.replace('_', '-')} needs a replacement.",
                "Give one with -r.",
            )
    for name in ("at", "bead", "plan"):  # As when a shell's variable is unset.
        if getattr(flags, name) == "":
            raise BeadGrepError("invalid_argument", f"--{name} is empty.", "Give it a value.")
    if flags.count and flags.files_with_matches:
        raise BeadGrepError("invalid_argument", "-c and -l exclude each other.", "Choose one.")
    if flags.url and flags.paths:
        raise BeadGrepError(
            "invalid_argument",
            "A server cannot search this machine's paths.",
            "Use --vault and --collection, or unset BEAD_GREP_URL.",
        )
    for path in flags.paths:
        if not os.path.exists(path):
            raise BeadGrepError(
                "not_found", f"There is no folder or file {path!r}.", "Check the path."
            )
    in_commons = not (flags.paths or flags.vault or flags.url)
    if in_commons:
        from beadgrep_pg.beads.commons import find_commons

        flags.paths = [os.path.relpath(find_commons(Path.cwd()))]
    kinds = [kind for kind in KINDS if getattr(flags, kind, False)]
    flags.asked_context = (flags.context, flags.after_context, flags.before_context) != (None,) * 3
    is_text, is_list = flags.output == "text", flags.count or flags.files_with_matches
    no_context = (
        flags.output == "vimgrep" or flags.replace is not None or (is_text and flags.only_matching)
    )
    default = 0 if flags.asked_context or flags.output == "api" else 2
    return Query(
        patterns,
        regex=not (flags.fixed_strings or flags.whole_url),
        case_sensitive=flags.case == "exact",
        smart_case=flags.case not in ("exact", "ignore"),
        word=flags.word_regexp,
        invert=flags.invert_match,
        whole_url=flags.whole_url,
        skip=[kind.strip() for listed in flags.skip for kind in listed.split(",")],
        vault=flags.vault,
        paths=[os.path.join(os.getcwd(), path) for path in flags.paths],
        commons=in_commons,
        collection=flags.collection,
        glob=flags.glob,
        bead=flags.bead,
        kind=kinds or (KINDS if flags.commons and not in_commons else ()),
        include_text_files=flags.all_text,
        at=flags.at,
        limit=flags.limit
        if flags.limit and flags.output == "api"
        else min(flags.limit or 20, MAX_LIMIT),
        count_only=flags.count and not (flags.only_matching and is_text),
        files_with_matches=flags.files_with_matches
        or (flags.quiet and not is_list and flags.replace is None),
        context=0 if no_context else default if flags.context is None else flags.context,
        before=None if no_context else flags.before_context,
        after=None if no_context else flags.after_context,
        context_only_in_beads=is_text and not flags.asked_context and not console.is_terminal(),
        then_ranked=flags.then_ranked,
        sync=not flags.no_sync,
        use_index=not flags.no_index,
        stats=flags.stats,
    )


def main() -> None:
    console.launch(command)
