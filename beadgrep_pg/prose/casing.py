"""Giving a new text the case of the one that it replaces."""

import re

_WORD = re.compile(r"[^\s_/–—-]+")
_CAMEL_HEAD = re.compile(r"^[A-Z]+(?=[A-Z][a-z])|^\w")
_SMALL_WORDS = re.compile(
    r"an?|and|a[st]|b(?:ut|y)|f(?:or|rom)|i[fn]|into|nor|o[fnr]|per|the|to|vs\.?|via|with", re.I
)


def in_case_of(model: str, text: str) -> str:
    """`text` with the capitals of `model`, the match that it replaces.

    A capital that `text` has of its own stays, as in `PostgreSQL`. The exception is the head of a
    name in camel case: `oldName` makes `NewName` into `newName`.
    """
    old_words = [word for word in _WORD.findall(model) if _letters(word)]
    if not old_words:
        return text
    if _is_all_capitals(model):
        return text.upper()
    has_capital = [_letters(word)[0].isupper() or word.istitle() for word in old_words]
    is_camel_case = len(old_words) == 1 and not has_capital[0] and not model.islower()
    if is_camel_case and len(text.split()) == 1:
        return _CAMEL_HEAD.sub(lambda head: head[0].lower(), text)

    new_words = [word for word in _WORD.finditer(text) if _letters(word[0])]
    gets_capital = _capitals_for([word[0] for word in new_words], old_words, has_capital)
    # In `HTTP-client` each part passes its case to the new part in its place. Between spaces, a
    # word in capitals is an acronym, and says nothing of the new word.
    is_part_for_part = len(model.split()) == 1 and len(new_words) == len(old_words)
    # From the end, since a capital may be longer than its small letter.
    for index in reversed(range(min(len(new_words), len(gets_capital)))):
        if gets_capital[index]:
            word = new_words[index]
            is_upper = is_part_for_part and _is_all_capitals(old_words[index])
            new = word[0].upper() if is_upper else _capitalised(word[0])
            text = text[: word.start()] + new + text[word.end() :]
    return text


def _capitals_for(
    new_words: list[str], old_words: list[str], has_capital: list[bool]
) -> list[bool]:
    """Whether each new word begins with a capital. Words past the end of the list do not."""
    if len(old_words) == 1:
        return has_capital
    if all(has_capital) and any(map(_is_small, old_words[1:-1])):  # As in `Out Of Memory`.
        return [True] * len(new_words)
    if sum(has_capital) > 1 and has_capital[0] and _is_title(old_words, has_capital):
        ends = (0, len(new_words) - 1)
        return [index in ends or not _is_small(word) for index, word in enumerate(new_words)]
    return has_capital if len(new_words) == len(old_words) else has_capital[:1]


def _letters(text: str) -> list[str]:
    return [char for char in text if char.lower() != char.upper()]


def _is_all_capitals(text: str) -> bool:
    return text.isupper() and len(_letters(text)) > 1


def _is_small(word: str) -> bool:
    """Whether title case leaves it in lower case."""
    return bool(_SMALL_WORDS.fullmatch(word))


def _is_title(words: list[str], has_capital: list[bool]) -> bool:
    """Whether the words are in title case. In `Use the API`, an acronym explains the capital."""
    if any(map(_is_all_capitals, words[1:])) and not all(has_capital):
        return False
    pairs = zip(words, has_capital, strict=True)
    return all(is_capital or _is_small(word) for word, is_capital in pairs)


def _capitalised(word: str) -> str:
    return re.sub(r"\w", lambda first: first[0].title(), word, count=1)
