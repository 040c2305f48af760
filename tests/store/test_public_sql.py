"""The views and functions for people who think in SQL, and `db psql`."""

import random
import subprocess

import psycopg
import pytest
from psycopg import errors

from beadgrep_pg import BeadGrepError
from tests.support import BIN, commit, eventually, git, need, rounds, run

TEXT = """---
home: https://front.example/x
---
# The *Guide*

See [a](https://Docs.Example.org/a_(b)), <http://user:pw@host.example:8080/p?q=1&r=2#f>, and https://end.example/x.
**https://bold.example/y** | <a href="https://html.example/z">z</a> | \
見る https://cjk.example/ページ。 [in](b.md)

Set
up
--
## Set up {#own}
```
# no heading: git+ssh://[::1]:22/r
```
### The Guide
<a id="extra"></a>
"""


@pytest.fixture(params=["operator", "tenant"])
def ask(request, add, service, sql):
    """Run a query on a vault `v`. The tenant may not read the vault `other`."""
    add({"d/a.md": TEXT, "b.md": "cat\nconcat\nCAT scan\n", "c.py": "# cat https://py.example\n"})
    if request.param == "operator":
        yield lambda query: sql(query).fetchall()
        return
    add({"secret.md": "# cat https://secret.example\n"}, "other")
    service.grant("ann", "v", "reader")
    with psycopg.connect(service.database_login("ann"), autocommit=True) as conn:
        yield lambda query: conn.execute(query).fetchall()
    service.remove_user("ann")


def test_headings_urls_words_and_previews(ask):
    place = ("v", "d/a.md", "akb://v/coll/d/doc/a.md")
    assert ask("SELECT * FROM beadgrep.headings ORDER BY line") == [
        (*place, 4, 1, "The *Guide*", "the-guide"),
        (*place, 9, 2, "Set up", "setup"),
        (*place, 12, 2, "Set up {#own}", "own"),
        (*place, 16, 3, "The Guide", "the-guide-1"),
    ]
    assert ask('SELECT * FROM beadgrep.urls ORDER BY line, host COLLATE "C"') == [
        (*place, 2, "https://front.example/x", "front.example"),
        (*place, 6, "https://Docs.Example.org/a_(b)", "docs.example.org"),
        (*place, 6, "https://end.example/x", "end.example"),
        (*place, 6, "http://user:pw@host.example:8080/p?q=1&r=2#f", "host.example"),
        (*place, 7, "https://bold.example/y", "bold.example"),
        (*place, 7, "https://cjk.example/ページ", "cjk.example"),
        (*place, 7, "https://html.example/z", "html.example"),
        (*place, 14, "git+ssh://[::1]:22/r", "[::1]"),
    ]
    assert ask("SELECT text FROM beadgrep.grep('cat', word => true)") == [("cat",), ("CAT scan",)]
    assert ask("SELECT * FROM beadgrep.preview_replace('cat', 'CAT')") == [
        ("akb://v/doc/b.md", 1, "cat", "CAT"),
        ("akb://v/doc/b.md", 2, "concat", "conCAT"),
    ]
    lazy = (
        "SELECT new_text FROM beadgrep.preview_replace('(c.*?)(a+)', '$2$1', true, true, 'v', %s)"
    )
    assert ask(lazy % "''")[:2] == [("act",), ("aconct",)]
    assert ("act",) not in ask(lazy % "'d'")
    with pytest.raises(errors.UndefinedObject):
        ask("SELECT * FROM beadgrep.preview_replace('cat', 'x', vault => 'nowhere')")


ATOMS = [
    "a",
    "b",
    "A",
    "é",
    " ",
    ".",
    r"\w",
    r"\d",
    "[ab]",
    "[^a]",
    r"\p{Lu}",
    "#",
    r"\(",
    "[[:alpha:]]",
]
EDGES = ["^", "$", r"\b", "(?=a)", "(?<!b)"]
QUANTIFIERS = ["", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?", "{1,}"]
PIECES = ["x", "é", "$0", "$1", "${2}", "$3", r"\1", r"\g<1>", "$n0", r"\&", "&", "$", r"\$", r"\\"]
PIECES += [r"\n", r"\t", r"\.", r"\q", "$01", "'%s", "\\"]


def random_regex(chance, names, depth=0):
    def item():
        kind = chance.random()
        if kind < 0.12:
            return chance.choice(EDGES)
        if kind < 0.4 and depth < 2:
            opening = chance.choice(["(", "(", "(?:", f"(?P<n{next(names)}>"])
            return f"{opening}{random_regex(chance, names, depth + 1)}){chance.choice(QUANTIFIERS)}"
        return chance.choice(ATOMS) + chance.choice(QUANTIFIERS)

    branches = range(chance.choice([1, 1, 1, 2]))
    return "|".join("".join(item() for _ in range(chance.randint(1, 3))) for _ in branches)


def random_cases(chance):
    yield from ((r"(a|b)\1", "<$1>", True, exact) for exact in (False, True))
    yield "(.)" * 10, "${10}$1", True, True
    for _ in range(rounds(90, 1500)):
        is_regex = chance.random() < 0.85
        pattern = "".join(chance.choices("abAé (.", k=chance.randint(1, 2)))
        if is_regex:
            pattern = random_regex(chance, iter(range(99)))
        new = "".join(chance.choices(PIECES, k=chance.randint(0, 3)))
        yield pattern, f"<{new}>" if chance.random() < 0.7 else new, is_regex, chance.random() < 0.5


def after(text, hits):
    """A line with the hits of the service's preview applied."""
    for hit in sorted(hits, key=lambda hit: -hit["col"]):
        start = hit["col"] - 1
        text = text[:start] + hit["new"] + text[start + len(hit["old"]) :]
    return text


def test_preview_replace_agrees_with_the_service(add, service, sql):
    chance = random.Random(29)
    lines = ["".join(chance.choices("aaabbAB éÉ1#(.", k=chance.randint(0, 12))) for _ in range(25)]
    add({"a.js": "".join(f"{line}\n" for line in lines)})
    query = "SELECT line, text, new_text FROM beadgrep.preview_replace(%s, %s, %s, %s)"
    compared = unsupported = 0
    for case in random_cases(chance):
        pattern, new, regex, exact = case
        try:
            hits = service.replace(pattern, new, regex=regex, case_sensitive=exact, dry_run=True)
        except BeadGrepError:
            with pytest.raises(psycopg.DataError):
                sql(query, *case)
            continue
        rows = [
            (number, line, after(line, [hit for hit in hits["hits"] if hit["line"] == number]))
            for number, line in enumerate(lines, 1)
        ]
        try:
            assert sql(query, *case).fetchall() == [row for row in rows if row[1] != row[2]], case
            compared += bool(hits["hits"])
        except errors.FeatureNotSupported:
            unsupported += 1
    assert compared > 40
    assert unsupported < compared / 20


def test_psql_syncs_first_and_keeps_the_vaults_fresh(add):
    need("psql")
    repo = add({"a.md": "word\n"})
    commit(repo, {"a.md": "word\nword\n"})
    count = "SELECT count(*) FROM grep('word');"
    assert run("bead-vault", "db", "psql", "-XAtc", count).stdout == "2\n"
    assert run("bead-vault", "db", "psql", "-Xc", "nonsense").returncode == 1
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([BIN / "bead-vault", "db", "psql", "-XAt"], **pipes) as psql:

        def counted():
            print(count, file=psql.stdin, flush=True)
            return psql.stdout.readline()

        assert counted() == "2\n"
        git(repo, "reset", "--hard", "HEAD~1")
        eventually(lambda: counted() == "1\n")
    assert psql.returncode == 0
