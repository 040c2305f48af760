"""The index, a scan, SQL's grep() and Python's `re` must agree, whatever filter serves."""

import os
import random
import re
import string
import unicodedata
from collections import Counter

import psycopg
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from beadgrep_pg import Service, Settings
from tests.support import hits, rounds, write

_TEXT = (
    "the kernel Kernel KERNEL \u212aernel class claſs CLASS list LIST İstanbul "
    "istanbul deprecated Deprecated backwards compatibility CONFIG_PREEMPT_RT "
    "config_preempt zq ZQ a I x1 42 1.2.3 10.20.30 007 -> => :: ... % _ \\ ' \" "
    "https://www.example.org/doc/html νομος ΝΟΜΟΣ νομοσ Привет ПРИВЕТ école ÉCOLE "
    "e\u0301cole straße STRASSE 内核 文件系统 東京 😀 (a) [b] {c} # ## a_b a%b \t \x01 aa aA "
    "abab thethe ılık"
)
WORDS = _TEXT.split(" ")
_chance = random.Random(1)
FILES = {
    f"{number}.md": [
        _chance.choice((" ", " ", "")).join(_chance.choices(WORDS, k=_chance.randint(0, 5)))
        for _ in range(_chance.choice((3, 40, 300)))
    ]
    for number in range(14)
}
LINES = [line for lines in FILES.values() for line in lines if line]
ATOMS = (".", r"\d", r"\w", "[0-9]", "[a-c]", "[^a-z ]", "[-=]", r"\.", "[ks]", "[σé]", " ")
# Python reads İ and ı as cases of i. Unicode's simple folding, which is our rule, does not.
APART = str.maketrans("İı", "点无")


def one_of(*texts):
    return st.sampled_from(texts)


def joined(*parts):
    return st.tuples(*(st.just(p) if isinstance(p, str) else p for p in parts)).map("".join)


@st.composite
def fragments(draw):
    line = draw(st.sampled_from(LINES))
    start = draw(st.integers(0, len(line) - 1))
    text = line[start : start + draw(one_of(1, 2, 2, 3, 4, 6, 12, 24))]
    return text.swapcase() if draw(one_of(False, False, False, True)) else text


def escape(text):
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)


def sequences(*parts):
    return st.lists(st.one_of(parts), min_size=1, max_size=3).map("".join)


literals = fragments().map(escape)
atoms = one_of(*ATOMS)
simple = (
    joined(literals, one_of("", "", "", "?", "*")),
    literals,
    joined(atoms, one_of("", "", "?", "*", "+", "{2}", "{1,3}", "+?")),
)
branches = st.lists(sequences(*simple), min_size=1, max_size=3).map("|".join)
compound = sequences(
    *simple,
    joined("(?:", branches, one_of(")", ")", ")?", "){2}")),
    joined(one_of("(?=", "(?!", "(?<=", "(?<!"), literals | atoms, ")"),
    one_of(r"\b", r"\B"),
)
# Short groups, since a long one is seldom found twice.
backrefs = joined("(", atoms | one_of("ab", "the", r"\w\w", "a|ab"), ")", one_of("", ".?"), r"\1")
regexes = joined(
    one_of("", "", "", "(?i)", "(?c)"),
    one_of("", "", "", "^"),
    compound | compound.map(lambda part: f"({part})") | joined(st.just("") | literals, backrefs),
    one_of("", "", "", "$"),
)


@st.composite
def searches(draw):
    regex = draw(one_of(True, True, False))
    patterns = [draw(regexes if regex else fragments()) for _ in range(draw(one_of(1, 1, 1, 2, 3)))]
    edges = draw(one_of({}, {}, {}, {"word": True}, {"line_regexp": True}))
    return patterns, {"regex": regex, "case_sensitive": draw(one_of(False, False, True))} | edges


def in_python(pattern, regex, case_sensitive, word=False, line_regexp=False):
    if not regex:
        pattern = escape(pattern)
    elif pattern.startswith(("(?i)", "(?c)")):
        pattern, case_sensitive = pattern[4:], pattern[2] == "c"
    if re.fullmatch(r"(?:\\\W|[^\\.^$*+?()\[\]{}|])+", pattern):
        spellings = {pattern, *(unicodedata.normalize(form, pattern) for form in ("NFC", "NFD"))}
        pattern = "|".join(spellings)
    edges = {r"\b": "(?:(?<!W)(?=W)|(?<=W)(?!W))", r"\B": "(?:(?<=W)(?=W)|(?<!W)(?!W))"}
    edges = {edge: regex.replace("W", r"[\w\u0300-\u036f]") for edge, regex in edges.items()}
    pattern = re.sub(r"\\.", lambda m: edges.get(m[0], m[0]), pattern)
    if line_regexp:
        pattern = f"^(?:{pattern})$"
    elif word:
        pattern = rf"(?<![\w\u0300-\u036f])(?:{pattern})(?![\w\u0300-\u036f])"
    return re.compile(pattern.translate(APART), 0 if case_sensitive else re.IGNORECASE)


def expected(patterns, options):
    compiled = [in_python(pattern, **options) for pattern in patterns]
    return [
        (path, number)
        for path in sorted(FILES)
        for number, line in enumerate(FILES[path], 1)
        if any(regex.search(line.translate(APART)) for regex in compiled)
    ]


def check_agreement(service, folder, examples):
    """Returns how many searches each method served."""
    texts = {path: "\n".join(lines) + "\n" for path, lines in FILES.items()}
    service.add_vault("v", write(folder, texts))
    with service.database.apart() as conn:
        # On so few rows the planner would scan, and the indexes would go untested.
        conn.execute(f"ALTER DATABASE {conn.info.dbname} SET enable_seqscan = off")
    service.database.close()
    methods = Counter()

    @seed(int(os.environ.get("AGREEMENT_SEED", service.settings.own_table_bytes)))
    @settings(
        max_examples=int(os.environ.get("AGREEMENT_EXAMPLES", examples)),
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(searches())
    def agree(search):
        patterns, options = search
        right = expected(patterns, options)
        assert hits(service, patterns, **options) == right, search
        assert hits(service, patterns, **options, use_index=False) == right, search
        reply = service.grep(patterns, **options, stats=True, count_only=True)
        assert reply["total_matches"] == len(right), search
        in_one_round_trip = service.grep(patterns, **options, vault="v", count_only=True)
        assert in_one_round_trip["by_doc"] == reply["by_doc"], search
        methods.update(reply["stats"]["methods"])
        if len(patterns) == 1 and len(options) == 2:
            with service.database.connection() as conn:
                statement = "SELECT path, line FROM beadgrep.grep(%s, %s, %s)"
                assert conn.execute(statement, [*patterns, *options.values()]).fetchall() == right

    agree()
    return methods


def test_every_method_gives_the_same_lines(either_service, tmp_path):
    methods = check_agreement(either_service, tmp_path, rounds(120, 1000))
    assert min(methods[name] for name in ("trigrams", "pairs", "scan")) >= 3, methods


def test_a_databases_locale_changes_no_answer(cluster, new_database, tmp_path):
    locales = ["icu ICU_LOCALE 'en-US'"]
    with psycopg.connect(cluster) as conn:
        if conn.info.server_version >= 180000:
            locales.append("builtin BUILTIN_LOCALE 'PG_UNICODE_FAST'")
    lines = ["fooİbar", "İéçab", "İxyz", "٣", *string.punctuation]
    signs = list(range(5, len(lines) + 1))
    right = {
        "foo.bar": [1],
        "İÉÇab": [2],
        "\u0307xyz": [],
        "^[[:punct:]]$": signs,
        "^[^[:punct:]]$": [4],
        r"^\D$": [4, *signs],
        r"^[\D]$": [4, *signs],
    }
    for locale in locales:
        with (
            new_database(f"TEMPLATE template0 LOCALE_PROVIDER {locale}") as url,
            Service(Settings(database_url=url, home=tmp_path / "home")) as service,
        ):
            check_agreement(service, tmp_path / "v", rounds(60, 250))
            service.add_vault("w", write(tmp_path / "w", {"a.md": "\n".join(lines)}))
            for pattern, numbers in right.items():
                found = hits(service, pattern, regex=True, vault="w")
                assert [line for _, line in found] == numbers, (locale, pattern)


def test_many_patterns_give_the_lines_of_each(either_service, tmp_path):
    texts = {path: "\n".join(lines) + "\n" for path, lines in FILES.items()}
    either_service.add_vault("v", write(tmp_path, texts))
    either_service.grant("ann", "v", "reader")
    tenant = either_service.acting_as(
        either_service.authenticate(either_service.create_token("ann"))
    )
    patterns = [escape(word) for word in random.Random(2).sample(WORDS, 24) if word.strip()]
    for options in ({}, {"word": True}, {"case_sensitive": True}):
        options = {"regex": True, "case_sensitive": False} | options
        right = expected(patterns, options)
        assert 0 < len(right) < len(LINES)
        assert hits(either_service, patterns, **options) == right
        assert tenant.grep(patterns, **options)["total_matches"] == len(right)


def test_the_files_of_few_blobs_and_of_many_are_counted_alike(database, tmp_path):
    files = {f"d{n % 2}/{n}.md": f"common {n // 2}x\n" for n in range(200)}
    with Service(Settings(own_table_bytes=1)) as service:
        service.add_vault("v", write(tmp_path, files | {"a.txt": "common\n"}))
        for pattern, collection, count in [
            (" 7x", None, 2),
            ("common", None, 200),
            ("common", "d1", 100),
        ]:
            assert len(hits(service, pattern, collection=collection)) == count
