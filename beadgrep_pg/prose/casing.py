"""Giving a new text the case of the one that it replaces."""

import re

_PART = re.compile(r"[^\s_/–—-]+")
_CAMEL_HEAD = re.compile(r"^[A-Z]+(?=[A-Z][a-z])|^\w")
_SMALL_WORDS = re.compile(
    r"an?|and|a[st]|b(?:ut|y)|f(?:or|rom)|i[fn]|into|nor|o[fnr]|per|the|to|vs\.?|via|with", re.I
)


def in_case_of(model: str, text: str) -> str:
    """`text` with the capitals of `model`. A capital of its own stays, but for camel case's."""
    parts = [part for part in _PART.findall(model) if _letters(part)]
    if not parts:
        return text
    if _is_shouted(model):
        return text.upper()
    capitals = [_letters(part)[0].isupper() or part.istitle() for part in parts]
    own = [part for part in _PART.finditer(text) if _letters(part[0])]
    is_compound = len(model.split()) == 1
    if len(parts) == 1:
        if not capitals[0] and not model.islower() and len(text.split()) == 1:
            return _CAMEL_HEAD.sub(lambda head: head[0].lower(), text)
        wanted = [capitals[0]]
    elif all(capitals) and any(map(_SMALL_WORDS.fullmatch, parts[1:-1])):
        wanted = [True] * len(own)
    elif sum(capitals) > 1 and capitals[0] and _is_title(parts, capitals):
        wanted = [n in (0, len(own) - 1) or not _is_small(part[0]) for n, part in enumerate(own)]
    else:
        wanted = capitals if len(own) == len(parts) else capitals[:1]
    # Between spaces, a part in capitals is an acronym, and says nothing of the new word.
    shouts = [is_compound and len(own) == len(parts) and _is_shouted(part) for part in parts]
    for index, part in reversed(list(enumerate(own[: len(wanted)]))):
        if wanted[index]:
            new = part[0].upper() if any(shouts[index : index + 1]) else _capitalised(part[0])
            text = text[: part.start()] + new + text[part.end() :]
    return text


def _letters(text: str) -> list[str]:
    return [char for char in text if char.lower() != char.upper()]


def _is_shouted(text: str) -> bool:
    return text.isupper() and len(_letters(text)) > 1


def _is_small(word: str) -> bool:
    return bool(_SMALL_WORDS.fullmatch(word))


def _is_title(parts: list[str], capitals: list[bool]) -> bool:
    has_acronym = any(map(_is_shouted, parts[1:])) and not all(capitals)
    return not has_acronym and all(c or _is_small(p) for p, c in zip(parts, capitals, strict=True))


def _capitalised(word: str) -> str:
    return re.sub(r"\w", lambda first: first[0].title(), word, count=1)
