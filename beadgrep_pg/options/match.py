"""What a search matches."""

from dataclasses import dataclass, field, replace
from typing import Self

from beadgrep_pg import notices
from beadgrep_pg.errors import invalid, located, require_text
from beadgrep_pg.notices import Wording
from beadgrep_pg.options.declare import Declared, Option, Words, exclusion, option, taken_by, words
from beadgrep_pg.options.front_matter_tests import read_test
from beadgrep_pg.options.json_lists import refuse_list_as_regex

MAX_PATTERN_BYTES = 4096
MAX_PATTERNS = 1000
_FEW_PATTERNS = 16
MAX_CONDITIONS = 50
SKIPS = ("code", "urls", "frontmatter", "headings")
_EXCLUSIVE = {
    "phrase": ("regex", "multiline", "whole_url"),  # A phrase is literal prose.
    "multiline": ("whole_url",),
    "invert": ("phrase", "multiline", "skip", "only", "term"),  # It gives lines, not matches.
}
_PATTERN = Option(
    f"The text to find, at most {MAX_PATTERN_BYTES} bytes. Literal unless `regex` is set."
)


@dataclass(frozen=True, kw_only=True)
class Matching(Declared):
    pattern: Words = field(kw_only=False, metadata={"option": _PATTERN})
    regex: bool = option(False, "Read the pattern as a regex, in ripgrep's or PostgreSQL's syntax.")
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
    line_regexp: bool = option(False, "Match whole lines only.", "-x", "--line-regexp")
    phrase: bool = option(
        False,
        "The pattern is literal prose, and may be wrapped across the lines of a paragraph.",
        "--phrase",
    )
    term: bool = option(
        False,
        "Only whole words of prose, outside code, URLs and markup. `rename` sets it.",
        agents=False,
        campaigns=False,
    )
    multiline: bool = option(False, "The pattern may span lines.", "-U", "--multiline")
    only: Words | None = option(
        None, "Only matches in these regions.", "--only", metavar="KINDS", choices=SKIPS
    )
    having: Words | None = option(
        None, "Only documents that also match this.", "--having", metavar="PATTERN", ranked=True
    )
    lacking: Words | None = option(
        None, "Only documents that match this nowhere.", "--lacking", metavar="PATTERN", ranked=True
    )
    where: Words | None = option(
        None,
        "Only documents whose front matter passes: `KEY=VALUE`, `!=`, `<`, `<=`, `>`, `>=`, "
        "`KEY~REGEX`, `KEY` or `!KEY`.",
        "--where",
        metavar="TEST",
        ranked=True,
    )

    def __post_init__(self) -> None:
        if len(self.patterns) > MAX_PATTERNS:
            raise invalid("There are too many patterns.", f"Give at most {MAX_PATTERNS}.")
        for pattern in self.patterns or ("",):
            if not pattern:
                raise invalid("The pattern is empty.", "To match every line, use the regex ^.")
            if len(require_text("pattern", pattern).encode()) > MAX_PATTERN_BYTES:
                raise invalid(f"The pattern is over {MAX_PATTERN_BYTES} bytes.", "Shorten it.")
            if "\n" in pattern and not self.spans_lines:
                remedy = Wording(
                    "Search for one of its lines, or add {option:phrase} or {option:multiline}."
                )
                raise invalid("The pattern holds a line break.", remedy)
            if self.phrase and pattern.isspace():
                raise invalid("The phrase has no word.", "For white space, use a regex.")
        if self.regex:
            refuse_list_as_regex(self.pattern)
        super().__post_init__()
        for name, others in _EXCLUSIVE.items():
            for other in others if getattr(self, name) else ():
                if getattr(self, other):
                    raise exclusion(name, other)
        if self.has_conditions:
            self._check_conditions()

    def _check_conditions(self) -> None:
        if len(words(self.having) + words(self.lacking) + words(self.where)) > MAX_CONDITIONS:
            raise invalid("There are too many conditions.", f"Give at most {MAX_CONDITIONS}.")
        for test in words(self.where):
            read_test(test)
        for name in ("having", "lacking"):
            with located(notices.option(name)):
                for pattern in words(getattr(self, name)):
                    self.condition(pattern)

    def condition(self, pattern: str) -> "Matching":
        """One of `having` or `lacking`: read as the main pattern is, and found in any region."""
        options = taken_by(Matching, vars(self))
        options.update(dict.fromkeys(("skip", "only", "having", "lacking", "where")))
        options.update(pattern=[pattern], invert=False, term=False)
        return Matching(**options)

    def as_term(self) -> Self:
        """What `rename` finds."""
        for other in ("regex", "multiline", "whole_url"):
            if getattr(self, other):
                raise exclusion("rename", other)
        return replace(self, phrase=True, term=True, word=False)

    @property
    def has_conditions(self) -> bool:
        return bool(self.having or self.lacking or self.where)

    @property
    def patterns(self) -> tuple[str, ...]:
        """A line matches when any of them does."""
        return words(self.pattern)

    @property
    def has_many_patterns(self) -> bool:
        """Whether testing every line against them all would be slow, so that it takes an index."""
        return len(self.patterns) > _FEW_PATTERNS

    @property
    def as_given(self) -> str | list[str]:
        """The pattern or patterns, as a reply repeats them."""
        return self.patterns[0] if len(self.patterns) == 1 else list(self.patterns)

    @property
    def is_exact_case(self) -> bool:
        return self.case_sensitive or self.whole_url

    @property
    def spans_lines(self) -> bool:
        return self.phrase or self.multiline

    @property
    def has_regions(self) -> bool:
        return bool(self.skip or self.only or self.term)

    @property
    def is_filtered(self) -> bool:
        """Whether hits pass through Python, so that SQL alone cannot count them."""
        return self.has_regions or self.spans_lines
