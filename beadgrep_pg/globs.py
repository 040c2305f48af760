"""Globs as git and ripgrep read them, as regexes that Python and PostgreSQL read alike."""

import re

from beadgrep_pg.errors import BeadGrepError

_TOKEN = re.compile(
    r"(?P<deep>(?:^|(?<=/))\*\*+(?:/|$))|\*+|\\."
    r"|\[(?P<negated>[!^]?)(?P<set>\]?(?:\[:[a-z]+:\]|\\.|[^\]\\])*+)\]|.",
    re.DOTALL,
)
_MEMBER = re.compile(r"\[:([a-z]+):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


def escape(text: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def glob_regex(glob: str, *, below: bool = False) -> str:
    """A regex for the paths that `glob` names; with `below`, for the files in those folders too.

    A glob with no inner slash matches at any depth. A last slash names all that a folder holds.
    """
    start = "^" if "/" in glob.rstrip("/") else "(?:^|/)"
    end = "/" if glob.endswith("/") else r"(?:/|\Z)" if below else r"\Z"
    try:
        regex = start + translate(glob.removeprefix("./").strip("/"), braces=True) + end
        re.compile(regex)
    except (ValueError, RecursionError) as error:
        fault = error if isinstance(error, ValueError) else "has too many braces"
        raise BeadGrepError(
            "invalid_argument",
            f"The glob {glob!r} {fault}.",
            "Mend it, or escape with a backslash.",
        ) from None
    return regex


def translate(glob: str, *, braces: bool) -> str:
    """A regex for exactly what `glob` spells. The ValueError of a broken one says what it has."""
    parts, depth = [], 0
    for token in _TOKEN.finditer(glob):
        text = token[0]
        if token["deep"]:
            parts.append("(?:.*/)?" if text.endswith("/") else ".+")
        elif text[0] == "*":
            parts.append("[^/]*")
        elif text == "?":
            parts.append("[^/]")
        elif token["set"]:
            members = "".join(map(_member, _MEMBER.finditer(token["set"])))
            parts.append(f"(?!/)[{'^' if token['negated'] else ''}{members}]")
        elif text[0] == "[" or text == "\\":
            raise ValueError("has an unclosed [ or a last backslash")
        elif braces and (text == "{" or (depth and text in ",}")):
            depth += {"{": 1, ",": 0, "}": -1}[text]
            parts.append({"{": "(?:", ",": "|", "}": ")"}[text])
        else:
            parts.append(escape(text[-1]))
    if depth or not glob:
        raise ValueError("has an unclosed {" if depth else "is empty")
    return "".join(parts)


def _member(found: re.Match[str]) -> str:
    name, low, high = found.groups()
    if name:
        if name not in _CLASSES:
            raise ValueError("has an unknown class")
        return _CLASSES[name]
    if high and high < low:
        raise ValueError("has a backward range")
    return "-".join(f"\\U{ord(char):08x}" for char in (low, high) if char)
