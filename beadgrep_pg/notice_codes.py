"""The stable codes of notices, and of errors' reasons. Programs test these, and never a wording."""

from enum import StrEnum


class NoticeCode(StrEnum):
    """What a warning or a hint is about."""

    # Searching

    EMPTY_SCOPE = "empty_scope"
    """No document is in scope."""
    NO_VAULT = "no_vault"
    """There is no vault that the caller may search."""
    ONLY_TEXT_FILES_MATCH = "only_text_files_match"
    """No document matches, but text files do, and were not asked for."""
    ONLY_DOCUMENTS_SEARCHED = "only_documents_searched"
    """A search of history found nothing, and did not look at text files."""
    NONE_PASS_CONDITIONS = "none_pass_conditions"
    """No document in scope passes `having`, `lacking` and `where`."""
    ALL_IN_SKIPPED_REGIONS = "all_in_skipped_regions"
    """Every match lies in what `skip` or `only` leaves out."""
    LOOKS_LIKE_REGEX = "looks_like_regex"
    """A literal pattern that found nothing may have been meant as a regex."""
    LOOKS_LITERAL = "looks_literal"
    """A regex that found nothing may have been meant literally."""
    BACKSPACE_IN_REGEX = "backspace_in_regex"
    """The regex holds a backspace, where a word boundary was probably meant."""
    MIXED_QUANTIFIERS = "mixed_quantifiers"
    """The regex mixes lazy and greedy parts, so a match may end elsewhere than in other tools."""
    PHRASE_FINDS_MORE = "phrase_finds_more"
    """A phrase search would find `count` more hits."""
    WRAPPED_HITS_UNCOUNTED = "wrapped_hits_uncounted"
    """A phrase search may find more hits."""
    NOT_SEARCHED = "not_searched"
    """A file was skipped. The fact `problem` is the code of a `Problem`."""
    MORE_NOT_SEARCHED = "more_not_searched"
    """More files were skipped than are named."""
    NOT_UTF8 = "not_utf8"
    """Files were read in another encoding, which may be the wrong one."""
    CR_LINE_ENDINGS = "cr_line_endings"
    """Files end their lines in CR alone, so each is read as one line."""
    UNREADABLE_FRONT_MATTER = "unreadable_front_matter"
    """Documents count as having no keys, because their front matter could not be parsed."""
    VAULT_LEFT_OUT = "vault_left_out"
    """A vault was not searched, because its source could not be read."""
    VAULT_BEHIND = "vault_behind"
    """A vault's last sync failed, so it was searched as of an earlier one."""
    NOT_IN_GIT = "not_in_git"
    """A vault has no commits to search or to blame."""
    SHALLOW_CLONE = "shallow_clone"
    """A vault's repository lacks its older commits."""
    MOVES_ARE_NO_CHANGES = "moves_are_no_changes"
    """In history, a line is found only under the path where it was written."""
    NO_OPERATORS = "no_operators"
    """A ranked search took what look like operators for words."""
    TOO_MANY_WORDS = "too_many_words"
    """A ranked search used only its first words."""
    NO_SECTION = "no_section"
    """No section of the document fits the request."""
    MORE_PAGES = "more_pages"
    """The reply is one page. The rest is at `next_cursor`, or at the fact `offset`."""
    TEXT_CUT = "text_cut"
    """Long lines or sections are shortened."""

    # Writing

    TEXT_FILES_LEFT = "text_files_left"
    """Text files match too, and were not asked for."""


class Reason(StrEnum):
    """Narrows an error's `code`, where a caller would act differently because of it."""

    OUTCOME_UNKNOWN = "outcome_unknown"
    """A write was cut off, and the next call will finish it or drop it whole."""
