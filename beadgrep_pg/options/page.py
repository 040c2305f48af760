"""How much a search returns, and how it goes about it."""

from dataclasses import dataclass
from functools import partial

from beadgrep_pg import notices
from beadgrep_pg.errors import invalid
from beadgrep_pg.notices import Wording
from beadgrep_pg.options import dates
from beadgrep_pg.options.declare import Declared, exclusion, option

MAX_LIMIT = 1000
_LISTS = ("count_only", "count_matches", "files_with_matches", "files_without_match", "files")
_lines = partial(option, metavar="N", bounds=(0, 1000), decides=False)
_date = partial(option, None, metavar="DATE", replaces=False)
_listing = partial(option, False, replaces=False)


@dataclass(frozen=True, kw_only=True)
class Page(Declared):
    limit: int = option(
        20,
        "Documents in the reply. It never limits counts or writes.",
        bounds=(1, MAX_LIMIT),
        ranked=True,
        decides=False,
    )
    count_only: bool = option(
        False, "Give only each file's count of matching lines.", "-c", "--count", replaces=False
    )
    files_with_matches: bool = option(
        False, "Give only the files that match.", "-l", "--files-with-matches", replaces=False
    )
    context: int = _lines(0, "Lines around each hit.", "-C", "--context")
    before: int | None = _lines(
        None, "Lines before each hit.", "-B", "--before-context", agents=False
    )
    after: int | None = _lines(None, "Lines after each hit.", "-A", "--after-context", agents=False)
    context_only_in_beads: bool = option(
        False, "In a stream, give no context to hits outside a bead.", agents=False
    )
    cursor: str | None = option(
        None, "A reply's `next_cursor`, to get the next page.", decides=False, replaces=False
    )
    then_ranked: bool = option(
        False,
        "On no exact hit, add typo-tolerant results under `ranked`.",
        "--then-ranked",
        "--then-orama",
        flag_help="On no exact hit, show ranked results. The exit code stays 1.",
        decides=False,
        replaces=False,
    )
    sync: bool = option(
        True,
        "Check first that the index is fresh.",
        "--no-sync",
        flag_help="Skip the freshness check.",
        agents=False,
        decides=False,
        replaces=False,
    )
    use_index: bool = option(
        True,
        "Let the index choose the lines to test.",
        "--no-index",
        flag_help="Scan every line.",
        agents=False,
        decides=False,
    )
    stats: bool = option(
        False, "Add timings, and whether the index served.", "--stats", agents=False, decides=False
    )
    count_matches: bool = _listing("Give only each file's count of matches.", "--count-matches")
    files_without_match: bool = _listing(
        "Give only the files with no match.", "--files-without-match"
    )
    files: bool = _listing("Give the files in scope. It needs no pattern.", "--files")
    max_count: int | None = option(
        None,
        "At most this many hits in each file.",
        "-m",
        "--max-count",
        bounds=(0, 2**31 - 1),
        replaces=False,
    )
    sort: str | None = option(
        None,
        "In a stream, keep the order of `paths`, and order by folder as ripgrep does.",
        "--sort",
        flag_help="Order files as ripgrep does.",
        choices=("path",),
        agents=False,
        decides=False,
    )
    max_chars: int | None = option(
        None,
        "Cut the reply to about this many characters of JSON. It holds one hit at least.",
        bounds=(1, 2**31 - 1),
        agents=False,
        decides=False,
    )
    history: bool = _listing(
        "Give the commits that added or removed a matching line, newest first.", "--history"
    )
    since: str | None = _date("With `history`, from this date on: `2024-03-01`.", "--since")
    until: str | None = _date("With `history`, up to the end of this date.", "--until")
    blame: bool = _listing(
        "Give each hit the commit, author and date of its line.", "--blame", decides=False
    )
    substitute: str | None = option(
        None,
        "Show each hit as this replacement would leave it. Nothing is written.",
        may_be_empty=True,
        agents=False,
        decides=False,
        replaces=False,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(chosen := [name for name in _LISTS if getattr(self, name)]) > 1:
            raise exclusion(chosen[0], chosen[1])
        if self.blame and chosen:
            raise exclusion(chosen[0], "blame")
        for name, date in (("since", self.since), ("until", self.until)):
            if date:
                dates.seconds(name, date, last=False)
                if not self.history:
                    raise invalid(
                        Wording("{name} goes with {option:history}.", name=notices.option(name)),
                        Wording("Add that, or use {option:at} for the documents as they were."),
                    )

    @property
    def is_list(self) -> bool:
        return self.is_count or self.files_with_matches or self.files_without_match or self.files

    @property
    def is_count(self) -> bool:
        return self.count_only or self.count_matches

    @property
    def around(self) -> tuple[int, int]:
        """Context lines before and after a hit."""
        return (
            self.context if self.before is None else self.before,
            self.context if self.after is None else self.after,
        )
