"""Text as the words that ranked search knows."""

import re
import unicodedata

_ASCII_PUNCTUATION_TO_SPACE = bytes(
    code if code > 127 or chr(code).isalnum() else 32 for code in range(256)
)
_OTHER_PUNCTUATION = re.compile("[\x80-\xbf\u2000-\u206f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]")
# Letters, with perhaps one number among or after them as in keccak256. That leaves out hashes.
_LETTER = r"[^\W\d\u2e80-\ud7ff]"
SPELLABLE = re.compile(rf"(?=.{{3,24}}\Z)(?=(?:\d*\D){{3}}){_LETTER}+(?:\d{{1,4}}{_LETTER}*)?")
"""A word that ranked search may mend, or offer as another's correction."""


def without_accents(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def plain_words(text: str) -> str:
    """Lower-case words between spaces. PostgreSQL's parser would keep a path or a URL whole."""
    spaced = text.encode().translate(_ASCII_PUNCTUATION_TO_SPACE).decode().lower()
    return (
        spaced
        if text.isascii()
        else _OTHER_PUNCTUATION.sub(" ", unicodedata.normalize("NFC", spaced))
    )
