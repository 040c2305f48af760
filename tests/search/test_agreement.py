"""The index, a scan, SQL's grep() and Python's `re` must agree, whatever filter serves."""

import random
import re
import unicodedata
from collections import Counter

import pytest

from tests.support import hits, write

WORDS = [
    "the",
    "kernel",
    "Kernel",
    "KERNEL",
    "Kernel",
    "class",
    "claſs",
    "CLASS",
    "list",
    "LIST",
    "İstanbul",
    "istanbul",
    "deprecated",
    "Deprecated",
    "backwards",
    "compatibility",
    "CONFIG_PREEMPT_RT",
    "config_preempt",
    "zq",
    "ZQ",
    "a",
    "I",
    "x1",
    "42",
    "1.2.3",
    "10.20.30",
    "007",
    "->",
    "=>",
    "::",
    "...",
    "%",
    "_",
    "\\",
    "'",
    '"',
    "https://www.example.org/doc/html",
    "νομος",
    "ΝΟΜΟΣ",
    "νομοσ",
    "Привет",
    "ПРИВЕТ",
    "école",
    "ÉCOLE",
    "école",
    "straße",
    "STRASSE",
    "内核",
    "文件系统",
    "東京",
    "😀",
    "(a)",
    "[b]",
    "{c}",
    "#",
    "##",
    "a_b",
    "a%b",
    "\t",
    "\x01",
]
ATOMS = (".", r"\d", "[0-9]", "[a-c]", "[^a-z ]", "[-=]", r"\.", "[ks]", "[σé]", " ")
REPEATS = ("", "", "", "?", "*", "+", "{2}", "{1,3}")
# Python reads İ and ı as cases of i. Unicode's simple folding, which is our rule, does not.
APART = str.maketrans("İ", "\ue000")


def fragment(chance, lines):
    line = chance.choice(lines)
    start = chance.randrange(len(line))
    text = line[start : start + chance.choice((1, 2, 2, 3, 4, 6, 12, 24))]
    return text.swapcase() if chance.random() < 0.2 and "İ" not in text else text


def random_regex(chance, lines, depth=0):
    parts = []
    for _ in range(chance.randint(1, 3)):
        kind = chance.random()
        if kind < 0.55:
            parts.append(
                re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", fragment(chance, lines))
                + chance.choice(REPEATS[:5])
            )
        elif kind < 0.85 or depth:
            parts.append(chance.choice(ATOMS) + chance.choice(REPEATS))
        else:
            branches = (random_regex(chance, lines, 1) for _ in range(chance.randint(1, 3)))
            parts.append(f"({'|'.join(branches)}){chance.choice(('', '', '?', '{2}'))}")
    return chance.choice(("", "", "", "^")) + "".join(parts) + chance.choice(("", "", "", "$"))


def expected(files, pattern, regex, case_sensitive, word):
    literal = None if regex else pattern
    if regex and re.fullmatch(r"(?:\\[^d]|[^\\.^$*+?()\[\]{}|])+", pattern):
        literal = re.sub(r"\\(.)", r"\1", pattern)
    if literal:
        spellings = {literal, *(unicodedata.normalize(form, literal) for form in ("NFC", "NFD"))}
        pattern = "|".join(map(re.escape, spellings))
    if word:
        pattern = rf"(?<![\w\u0300-\u036f\ue000])(?:{pattern})(?![\w\u0300-\u036f\ue000])"
    compiled = re.compile(pattern.translate(APART), 0 if case_sensitive else re.IGNORECASE)
    return [
        (path, n)
        for path in sorted(files)
        for n, line in enumerate(files[path], 1)
        if compiled.search(line.translate(APART))
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_every_method_gives_the_same_lines(either_service, sql, tmp_path, seed):
    chance, service = random.Random(seed), either_service
    files = {
        f"{number}.md": [
            chance.choice((" ", " ", "")).join(chance.choices(WORDS, k=chance.randint(0, 5)))
            for _ in range(chance.choice((3, 40, 300)))
        ]
        for number in range(14)
    }
    service.add_vault(
        "v", write(tmp_path, {path: "\n".join(lines) + "\n" for path, lines in files.items()})
    )
    # On so few rows the planner would scan, and the indexes would go untested.
    for setting in (f"ALTER DATABASE {sql('SELECT current_database()').fetchone()[0]} SET", "SET"):
        sql(f"{setting} enable_seqscan = off")
    service.database.close()
    lines, methods = [line for each in files.values() for line in each if line], Counter()
    for _ in range(200):
        regex = chance.random() < 0.5
        pattern = random_regex(chance, lines) if regex else fragment(chance, lines)
        options = {
            "regex": regex,
            "case_sensitive": chance.random() < 0.3,
            "word": chance.random() < 0.15,
        }
        right = expected(files, pattern, **options)
        assert hits(service, pattern, **options) == right, (pattern, options)
        assert hits(service, pattern, **options, use_index=False) == right, (pattern, options)
        reply = service.grep(pattern, **options, stats=True, count_only=True)
        assert reply["total_matches"] == len(right)
        methods.update(reply["stats"]["methods"])
        if not options["word"]:
            rows = sql(
                "SELECT path, line FROM beadgrep.grep(%s, %s, %s)",
                pattern,
                regex,
                options["case_sensitive"],
            )
            assert rows.fetchall() == right, (pattern, options)
    assert min(methods[name] for name in ("trigrams", "pairs", "scan")) >= 3, methods
