"""Globs as git and ripgrep read them, as regexes for PostgreSQL and for Python."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise, takewhile

from beadgrep_pg.errors import invalid

FOLDERS, _STAR = "(?:.*/)?", "[^/]*"
# Limits on a glob once its braces are expanded: how many globs, and their length in all.
_MAX_EXPANSIONS = 4096
_MAX_EXPANDED_LENGTH = 2**20
_BRACE_PARTS = {"{": "(?:", ",": "|", "}": ")"}
_ORDINARY_TOKEN = r"\*+|\\.|\[(?P<negated>[!^]?)(?P<set>\]?(?:\[:[a-z]+:\]|\\.|[^\]\\])*+)\]|."
_TOKEN = re.compile(rf"(?P<deep>(?:^|(?<=/))\*\*+(?:/|$))|{_ORDINARY_TOKEN}", re.DOTALL)
# Between braces, `**` may also begin or end an alternative.
_TOKEN_IN_BRACES = re.compile(
    rf"(?P<deep>(?<=[/{{,])\*\*+/|(?<=/)\*\*+(?=[,}}]))|{_ORDINARY_TOKEN}", re.DOTALL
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
    """For PostgreSQL, a regex for the paths that `glob` names; with `below`, for the files in those
    folders too. Python's `re` can take exponential time over it: use `glob_matcher` there.

    A glob with no inner slash matches at any depth. A last slash names all that a folder holds.
    """
    with _refusing(glob):
        regex = f"^{''.join(_path_parts(glob, below))}\\Z"
        re.compile(regex)
    return regex


def glob_matcher(glob: str, *, below: bool = False, ignores_case: bool = True) -> re.Pattern[str]:
    """The same paths as `glob_regex`, as a pattern for Python's `fullmatch`."""
    with _refusing(glob):
        flags = re.DOTALL | (re.IGNORECASE if ignores_case else 0)
        return re.compile(alternatives(_path_parts(glob, below)), flags)


def require_small(glob: str) -> None:
    """Refuse a glob whose `glob_matcher` would take seconds to compile.

    `glob_matcher` does not check this, since a vault that has such a glob stored must still open.
    """
    with _refusing(glob):
        ways = _without_braces(iter(_path_parts(glob, False)))
        if sum(len("".join(way)) for way in ways) > _MAX_EXPANDED_LENGTH:
            raise ValueError("is too long once its braces are spelled out")


def file_namings(glob: str) -> list[str]:
    """The globs, after braces are expanded, that name an extension or a whole file name."""
    if "/" in glob:
        glob = "/" + glob.removeprefix("./").lstrip("/")  # Each stays anchored, if it has no slash.
    with _refusing(glob):
        translated = zip(_tokens(glob, braces=True), translate(glob, braces=True), strict=True)
        marked = (
            part if part in _BRACE_PARTS.values() else "\\" * (token[0] in "|){,}") + token[0]
            for token, part in translated
        )
        return ["".join(way) for way in _without_braces(marked) if _names_files(way)]


def _names_files(tokens: list[str]) -> bool:
    slashes = [at for at, token in enumerate(tokens) if token.endswith("/")]
    name = tokens[slashes[-1] + 1 :] if slashes else tokens
    if "." in name:
        extension = _split(name, ".")[-1]
        return bool(extension) and extension[0][0] not in "*?"
    return bool(name) and not any(token[0] in "*?" for token in name)


def alternatives(parts: list[str]) -> str:
    """Parts that may have braces, as a regex for Python."""
    return "|".join(map(backtracking_little, _without_braces(iter(parts))))


@contextmanager
def _refusing(glob: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError) as error:
        fault = error if isinstance(error, ValueError) else "has too many braces"
        hint = "Mend it, or escape with a backslash."
        raise invalid(f"The glob {glob!r} {fault}.", hint) from None


def _path_parts(glob: str, below: bool) -> list[str]:
    start = [] if "/" in glob.rstrip("/") else [FOLDERS]
    end = "/.*" if glob.endswith("/") else "(?:/.*)?" if below else ""
    return [*start, *translate(glob.removeprefix("./").strip("/"), braces=True), end]


def _without_braces(parts: Iterator[str]) -> list[list[str]]:
    """Each way to choose among the braces, up to the end of the one that is open."""
    done: list[list[str]] = []
    ways: list[list[str]] = [[]]
    for part in takewhile(")".__ne__, parts):
        if part == "|":
            done, ways = done + ways, [[]]
        elif part == "(?:":
            tails = _without_braces(parts)
            if len(done) + len(ways) * len(tails) > _MAX_EXPANSIONS:
                raise ValueError(f"has braces that spell over {_MAX_EXPANSIONS} globs")
            ways = [way + tail for way in ways for tail in tails]
        else:
            for way in ways:
                way.append(part)
    return done + ways


def backtracking_little(parts: list[str]) -> str:
    """Parts with no braces, as a regex for Python.

    Text between two wildcards can always be matched at its first occurrence. So it goes in an
    atomic group, which tries no later one, and the time taken stays polynomial.
    """

    def joined(pieces: list[str], lazy: str, wildcard: str) -> str:
        middle = "".join(f"(?>{lazy}{piece})" for piece in pieces[1:-1])
        return pieces[0] + middle + (wildcard + pieces[-1] if pieces[1:] else "")

    def name(parts: list[str]) -> str:
        return joined(list(map("".join, _split(parts, _STAR))), "[^/]*?", _STAR)

    runs = ["/".join(map(name, _split(run, "/"))) for run in _split(parts, FOLDERS)]
    return joined(runs, "(?:[^/]*/)*?", FOLDERS)


def _split(parts: list[str], at: str) -> list[list[str]]:
    cuts = [-1, *(n for n, part in enumerate(parts) if part == at), len(parts)]
    return [parts[start + 1 : end] for start, end in pairwise(cuts)]


def _tokens(glob: str, braces: bool) -> Iterator[re.Match[str]]:
    at = depth = 0
    while token := (_TOKEN_IN_BRACES if depth else _TOKEN).match(glob, at):
        yield token
        at = token.end()
        if braces and token[0] in "{}":
            depth = depth + 1 if token[0] == "{" else max(depth - 1, 0)


def translate(glob: str, *, braces: bool) -> list[str]:
    """A regex for each part of `glob`. Raises ValueError with the fault of a broken one."""
    parts, depth = [], 0
    for token in _tokens(glob, braces):
        text = token[0]
        if token["deep"]:
            parts.append(FOLDERS if text.endswith("/") else ".+")
        elif text[0] == "*":
            parts.append(_STAR)
        elif text == "?":
            parts.append("[^/]")
        elif token["set"]:
            members = "".join(map(_member, _MEMBER.finditer(token["set"])))
            parts.append(f"(?!/)[{'^' if token['negated'] else ''}{members}]")
        elif text[0] == "[" or text == "\\":
            raise ValueError("has an unclosed [ or a last backslash")
        elif braces and (text == "{" or (depth and text in ",}")):
            depth += {"{": 1, ",": 0, "}": -1}[text]
            parts.append(_BRACE_PARTS[text])
        else:
            parts.append(escape(text[-1]))
    if depth or not glob:
        raise ValueError("has an unclosed {" if depth else "is empty")
    return parts


def _member(found: re.Match[str]) -> str:
    name, low, high = found.groups()
    if name:
        if name not in _CLASSES:
            raise ValueError("has an unknown class")
        return _CLASSES[name]
    if high and high < low:
        raise ValueError("has a backward range")
    return "-".join(f"\\U{ord(char):08x}" for char in (low, high) if char)
