"""How much a search returns, and how it goes about it."""

from dataclasses import KW_ONLY, dataclass
from functools import partial

from beadgrep_pg.errors import invalid
from beadgrep_pg.options.declare import Declared, option

MAX_LIMIT = 1000
_lines = partial(option, metavar="N", bounds=(0, 1000), decides=False)


@dataclass(frozen=True)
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
    _: KW_ONLY
    max_chars: int | None = option(
        None,
        "Cut the reply to about this many characters of JSON. It holds one hit at least.",
        bounds=(1, 2**31 - 1),
        agents=False,
        decides=False,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.count_only and self.files_with_matches:
            raise invalid(
                "count_only (-c) and files_with_matches (-l) exclude each other.", "Choose one."
            )

    @property
    def is_list(self) -> bool:
        return self.count_only or self.files_with_matches

    @property
    def around(self) -> tuple[int, int]:
        """Context lines before and after a hit."""
        return (
            self.context if self.before is None else self.before,
            self.context if self.after is None else self.after,
        )
