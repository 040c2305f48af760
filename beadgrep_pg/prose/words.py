"""Text as the words that ranked search knows."""

import re
import unicodedata

_ASCII_PUNCTUATION_TO_SPACE = bytes(
    code if code > 127 or chr(code).isalnum() else 32 for code in range(256)
)
_OTHER_PUNCTUATION = re.compile("[\x80-\xbf\u2000-\u206f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]")


def plain_words(text: str) -> str:
    """Lower-case words between spaces. PostgreSQL's parser would keep a path or a URL whole."""
    spaced = text.encode().translate(_ASCII_PUNCTUATION_TO_SPACE).decode().lower()
    return (
        spaced
        if text.isascii()
        else _OTHER_PUNCTUATION.sub(" ", unicodedata.normalize("NFC", spaced))
    )
