"""What a search matches."""

from dataclasses import KW_ONLY, dataclass, field

from beadgrep_pg.errors import invalid, require_text
from beadgrep_pg.options.declare import Declared, Option, Words, option, words

MAX_PATTERN_BYTES = 4096
MAX_PATTERNS = 1000
SKIPS = ("code", "urls", "frontmatter")
_PATTERN = Option(
    f"The text to find, on one line, at most {MAX_PATTERN_BYTES} bytes. Literal unless `regex` "
    "is set."
)


@dataclass(frozen=True)
class Match(Declared):
    pattern: Words = field(metadata={"option": _PATTERN})
    regex: bool = option(
        False, "Read the pattern as a PostgreSQL regex, in which `\\b` is a word boundary."
    )
    case_sensitive: bool = option(False, "Match case exactly.")
    smart_case: bool = option(
        False, "Match case exactly if the pattern holds a capital.", agents=False
    )
    word: bool = option(False, "Match whole words only.", "-w", "--word-regexp")
    invert: bool = option(
        False,
        "Find the lines that do not match.",
        "-v",
        "--invert-match",
        agents=False,
        replaces=False,
    )
    whole_url: bool = option(
        False, "The pattern is a literal URL, never the start of a longer one.", "--whole-url"
    )
    skip: Words | None = option(
        None, "Leave out matches in these regions.", "--skip", metavar="KINDS", choices=SKIPS
    )
    _: KW_ONLY
    line_regexp: bool = option(False, "Match whole lines only.", "-x", "--line-regexp")

    def __post_init__(self) -> None:
        if len(self.patterns) > MAX_PATTERNS:
            raise invalid("There are too many patterns.", f"Give at most {MAX_PATTERNS}.")
        for pattern in self.patterns or ("",):
            if not pattern:
                raise invalid("The pattern is empty.", "To match every line, use the regex ^.")
            if len(require_text("pattern", pattern).encode()) > MAX_PATTERN_BYTES:
                raise invalid(f"The pattern is over {MAX_PATTERN_BYTES} bytes.", "Shorten it.")
            if "\n" in pattern:
                raise invalid("The pattern holds a line break.", "Search for one of its lines.")
        super().__post_init__()
        if self.invert and self.is_filtered:
            raise invalid("An inverted search has no matches to skip.", "Drop one of the two.")

    @property
    def patterns(self) -> tuple[str, ...]:
        """A line matches when any of them does."""
        return words(self.pattern)

    @property
    def as_given(self) -> str | list[str]:
        """The pattern or patterns, as a reply repeats them."""
        return self.patterns[0] if len(self.patterns) == 1 else list(self.patterns)

    @property
    def is_exact_case(self) -> bool:
        return self.case_sensitive or self.whole_url

    @property
    def is_filtered(self) -> bool:
        """Whether hits pass through Python, so that SQL alone cannot count them."""
        return bool(self.skip)
