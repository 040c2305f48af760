"""What the files should hold, and what a search or a replace of them should give.

Nothing here comes from the product. Text and patterns keep to what Python's `re` and PostgreSQL
read alike, so that `re` can be the oracle.
"""

import re
from fnmatch import fnmatchcase
from random import Random
from typing import NamedTuple

_PROSE = """the a of retry Retry RETRY retrying proxy Proxy timeout kernel Kernel index vault bead
colour color gadget widget legacy modern CONFIG_PREEMPT snake_case café CAFÉ école Привет привет"""
NAMES = _PROSE.split()
WORDS = [
    *NAMES,
    "内核",
    "42",
    "8080",
    "1.2.3",
    "->",
    "::",
    "50%",
    "it's",
    "(x)",
    "[y]",
    "a\\b",
    "C++",
]
_FOLDERS = ("", "guide/", "guide/deep/", "été 2/")
_ENCODINGS = ("utf-8",) * 6 + ("utf-8-sig", "utf-16")
_REGEXES = (
    "^{0}",
    "{0}$",
    "{0}|{1}",
    "{0}.*{1}",
    r"\b{0}\b",
    r"{0}\s+\w+",
    "({0}|{1}) ({1}|{2})",
    "{0} [a-m]",
    r"\d+ {0}",
    r"{0}(ing)?\W",
    "{0}(?! {1})",
    r"[^ ]{{5,}} {0}",
)


class File(NamedTuple):
    lines: tuple[str, ...]
    ending: str
    encoding: str

    def data(self):
        return "".join(line + self.ending for line in self.lines).encode(self.encoding)


def new_path(chance: Random):
    suffix = chance.choice((".md",) * 5 + (".txt",))
    return f"{chance.choice(_FOLDERS)}{chance.choice('abcdefghij')}{suffix}"


def new_line(chance: Random):
    # The number makes each saved line unlike any that a stale index could hold.
    words = [*chance.choices(WORDS, k=chance.randint(0, 5)), f"n{chance.getrandbits(24):x}"]
    chance.shuffle(words)
    return " ".join(words)


def new_file(chance: Random):
    length = 140 if chance.random() < 0.02 else chance.randint(1, 8)  # A block is 128 lines.
    lines = tuple(new_line(chance) for _ in range(length))
    return File(lines, chance.choice(("\n", "\n", "\r\n")), chance.choice(_ENCODINGS))


def edited(chance: Random, file: File):
    lines, at = list(file.lines), chance.randrange(len(file.lines))
    if chance.random() < 0.3:  # The size stays, so only the times can tell.
        lines[at] = lines[at][::-1]
    else:
        lines[at : at + chance.randint(0, 1)] = [new_line(chance)]
    return file._replace(lines=tuple(lines))


EVERYTHING = {"pattern": "^", "regex": True, "include_text_files": True}


def new_query(chance: Random, files: dict[str, File]):
    """The arguments of a grep call."""

    def piece():
        line = chance.choice(chance.choice(list(files.values())).lines)
        start = chance.randrange(len(line))
        text = line[start : start + chance.randint(2, 14)]
        return chance.choice((text, text, text.upper(), chance.choice(WORDS), text + "q"))

    if chance.random() < 0.4:
        words = map(_escaped, chance.choices(NAMES, k=3))
        query = {"pattern": chance.choice(_REGEXES).format(*words), "regex": True}
    else:
        query = {"pattern": piece() if chance.random() < 0.85 else [piece(), piece()]}
    for name, value, share in (
        ("case_sensitive", True, 0.3),
        ("word", True, 0.15),
        ("invert", True, 0.03),
        ("include_text_files", True, 0.3),
        ("collection", chance.choice(_FOLDERS[1:]).rstrip("/"), 0.15),
        ("glob", chance.choice(("[a-e].md", "!*[b-h].*", "?.md")), 0.1),
        ("use_index", False, 0.05),
        ("count_only", True, 0.4),
    ):
        if chance.random() < share:
            query[name] = value
    return query


def new_rule(chance: Random):
    """The arguments of a replace."""
    old = chance.choice(NAMES)
    new = chance.choice([name for name in NAMES if name.lower() != old.lower()])
    rule = {"pattern": old, "replace": new, "word": True}
    if chance.random() < 0.25:
        rule = {"pattern": rf"\b{old} (n[0-9a-f]+)", "replace": rf"\1 {new}", "regex": True}
    shares = {"case_sensitive": 0.3, "include_text_files": 0.3, "single_commit": 0.3}
    return rule | {name: True for name, share in shares.items() if chance.random() < share}


def _escaped(text):
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def _compiled(query):
    given = [query["pattern"]] if isinstance(query["pattern"], str) else query["pattern"]
    regex = "|".join(given if query.get("regex") else map(re.escape, given))
    if query.get("word"):
        regex = rf"(?<!\w)(?:{regex})(?!\w)"
    return re.compile(regex, 0 if query.get("case_sensitive") else re.IGNORECASE)


def _in_scope(path, query):
    glob = query.get("glob", "*")
    return (
        (path.endswith(".md") or query.get("include_text_files"))
        and ("collection" not in query or path.startswith(query["collection"] + "/"))
        and fnmatchcase(path.rpartition("/")[2], glob.removeprefix("!")) != glob.startswith("!")
    )


def answer(files: dict[str, File], query):
    """By path and in its order: the numbers and texts of the matching lines, or their count."""
    search, invert = _compiled(query).search, query.get("invert", False)
    found = []
    for path in sorted(files):
        if _in_scope(path, query):
            lines = enumerate(files[path].lines, 1)
            if hits := [(n, line) for n, line in lines if bool(search(line)) != invert]:
                found.append((path, len(hits) if query.get("count_only") else hits))
    return found


def replaced(files: dict[str, File], rule):
    """The files that a replace changes, as they are after it."""
    regex, changed = _compiled(rule), {}
    for path, file in files.items():
        lines = tuple(regex.sub(rule["replace"], line) for line in file.lines)
        if _in_scope(path, rule) and lines != file.lines:
            changed[path] = file._replace(lines=lines)
    return changed
