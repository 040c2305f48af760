"""Text as the words that ranked search knows."""

import re
import unicodedata

_ASCII_SIGNS = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
_WIDE_SIGNS = re.compile("[\x80-\xbf\u2000-\u206f\u3000-\u303f\uff01-\uff0f\uff1a-\uff20]")


def plain_words(text: str) -> str:
    """Lower-case words between spaces. PostgreSQL's parser would keep a path or a URL whole."""
    spaced = text.encode().translate(_ASCII_SIGNS).decode().lower()
    return spaced if text.isascii() else _WIDE_SIGNS.sub(" ", unicodedata.normalize("NFC", spaced))
