"""Globs as ripgrep reads them, turned into regexes that Python and PostgreSQL read alike."""

import re

from beadgrep_pg.errors import BeadGrepError

_TOKEN = re.compile(
    r"(?P<deep>(?:^|(?<=/))\*\*(?:/|$))|\*+|\\.|\[(?P<negated>[!^]?)(?P<set>\]?[^\]]*)\]|.",
    re.DOTALL,
)


def escape(text: str) -> str:
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def glob_regex(glob: str, *, below: bool = False) -> str:
    """A regex for the paths that `glob` names; with `below`, for the files in those folders too.

    A glob with no inner slash matches at any depth. A last slash names all that a folder holds.
    """
    body = glob.removeprefix("./").strip("/")
    anchored = "/" in glob.rstrip("/")
    parts = ["^" if anchored else "(?:^|/)"]
    depth = 0
    for token in _TOKEN.finditer(body):
        text = token[0]
        if token["deep"]:
            parts.append("(?:.*/)?" if text.endswith("/") else ".*")
        elif text[0] == "*":
            parts.append("[^/]*")
        elif text == "?":
            parts.append("[^/]")
        elif token["set"]:
            members = re.sub(r"[\\\[\]^&~|]", r"\\\g<0>", token["set"])
            parts.append(f"(?!/)[{'^' if token['negated'] else ''}{members}]")
        elif text in ("[", "[]"):
            raise _broken(glob, "has an unclosed [")
        elif text == "{" or (depth and text in ",}"):
            depth += {"{": 1, ",": 0, "}": -1}[text]
            parts.append({"{": "(?:", ",": "|", "}": ")"}[text])
        else:
            parts.append(escape(text[-1]))
    if depth or not body:
        raise _broken(glob, "has an unclosed {" if depth else "is empty")
    regex = "".join(parts) + ("/" if glob.endswith("/") else r"(?:/|\Z)" if below else r"\Z")
    try:
        re.compile(regex)
    except (re.error, RecursionError):
        raise _broken(glob, "has a backward range or too many braces") from None
    return regex


def _broken(glob: str, fault: str) -> BeadGrepError:
    return BeadGrepError(
        "invalid_argument", f"The glob {glob!r} {fault}.", "Mend it, or escape with a backslash."
    )
