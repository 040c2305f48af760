"""Matches that span lines: `multiline` beside ripgrep, and phrases under any wrapping."""

import json
import random
import re
import subprocess
import textwrap

import pytest

from beadgrep_pg import Service, Settings
from beadgrep_pg.search.engine import spanning
from beadgrep_pg.search.results import phrase_hint
from tests.support import contents, current_ripgrep, hits, make_repo, refused, write

# Where alternatives overlap, PostgreSQL takes the longer and ripgrep the first, so these have none.
ATOMS = [
    *(
        "alpha",
        "beta",
        "é",
        "x",
        " ",
        r"\n",
        r"\n",
        r"\n\n",
        r"\n+",
        r"\s+",
        r"\s",
        r"\W",
        "^",
        "$",
    ),
    *(r"\b", ".*", ".", r"[^x]", r"[^x]*", r"\w+", r"(?:x\n)+", r"(?:alpha|beta)", r"\n.*\n"),
    *("(?s:.).", "(?:(?s).(?-s:.)).", r"[ \n]{2}", r"(?:.*\n){2}", r"\S+"),
]
WORDS = ["the", "change", "log", "user's", "user’s", "a", "Change", "log,", "note:", "(change"]


def matches(service, pattern, **options):
    """The path, first line, column and text of every match."""
    found = []
    for event in service.stream(pattern, **options):
        if event["type"] == "file":
            path = event["path"]
        elif event["type"] == "line":
            found += [(path, event["line"], a, event["text"][a:b]) for a, b in event["spans"]]
    return found


def ripgreps_matches(folder, pattern):
    command = [current_ripgrep(), "-U", "--json", "--sort", "path", "-e", pattern]
    said = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    if b"panicked" in said.stderr:  # Its printer can, on a long match with a word's edge in it.
        return None
    assert said.returncode < 2, said.stderr
    found = []
    for record in map(json.loads, said.stdout.splitlines()):
        data = record["data"]
        for match in data.get("submatches", ()):
            before = data["lines"]["text"].encode()[: match["start"]].decode().split("\n")
            place = data["line_number"] + len(before) - 1, len(before[-1])
            found.append((data["path"]["text"], *place, match["match"]["text"].removesuffix("\n")))
    return found


def test_multiline_agrees_with_ripgrep(either_service, tmp_path):
    rng = random.Random(15)
    pieces = ["alpha", "beta", "x", "é", " ", " ", "\n", "\n", "\n\n\n\n", "\u00a0", "x\nx\n"]
    files = {
        f"{n:02}.md": "".join(rng.choices(pieces, k=rng.choice([3, 40, 400]))) for n in range(12)
    }
    either_service.add_vault("v", write(tmp_path, files))
    matched = 0
    for _ in range(80):
        atoms = rng.choices(ATOMS, k=rng.randint(1, 4))
        atoms.insert(rng.randint(0, len(atoms)), rng.choice(["alpha", "beta", "x", r"\n"]))
        pattern = "".join(atoms)
        if rng.random() < 0.1:
            pattern = rng.choice([r"(?s)alpha.*?beta", r"\Ax", r"alpha\z", r"alpha\s+x|é\nbeta"])
        expected = ripgreps_matches(tmp_path, pattern)
        options = {"regex": True, "multiline": True, "case_sensitive": True}
        if expected is not None:
            assert matches(either_service, pattern, **options) == expected, pattern
        matched += bool(expected)
    assert matched > 40


def test_a_large_vault_finds_the_phrases_that_a_scan_does(database, tmp_path):
    chance, pieces = random.Random(5), ["for ", "more ", "info ", "\n", "\n", "> ", "x ", "\n\n"]
    files = {f"{n}.md": "".join(chance.choices(pieces, k=400)) for n in range(12)}
    with Service(Settings(own_table_bytes=1)) as service:
        service.add_vault("v", write(tmp_path, files))
        for phrase in ("for more info", "more info", "info info x", "x for"):
            found = hits(service, phrase, phrase=True)
            assert len(found) > len(hits(service, phrase))
            assert found == hits(service, phrase, phrase=True, use_index=False)


def test_rewrapping_changes_neither_a_phrases_matches_nor_its_replacement(add, service, sql):
    rng = random.Random(15)
    margins = [("", ""), ("> ", "> "), ("- ", "  "), ("> 1. ", ">    ")]
    paragraphs = [(" ".join(rng.choices(WORDS, k=60)), margin) for margin in margins * 2]

    def filled(width):
        return "\n\n".join(
            textwrap.fill(
                text, width, initial_indent=first, subsequent_indent=rest, break_long_words=False
            )
            for text, (first, rest) in paragraphs
        )

    repo = add({f"{width}.md": filled(width) for width in (1, 9, 14, 23, 40, 72, 1000)})
    before = contents(repo)
    for _ in range(8):
        words = rng.choice(paragraphs)[0].split()[rng.randrange(50) :]
        phrase = " ".join(words[: rng.randint(2, 4)])
        new = " ".join(rng.choices(["release", "history", "of"], k=rng.randint(0, 4)))
        options = {"phrase": True, "word": rng.random() < 0.5}
        counts = service.grep(phrase, count_matches=True, **options)["by_doc"]
        assert (len(counts), len(set(counts.values()))) == (len(before), 1), phrase
        in_sql = sql("SELECT path, line FROM beadgrep.grep_phrase(%s)", phrase).fetchall()
        assert in_sql == hits(service, phrase, phrase=True, use_index=False)
        done = service.replace(phrase, new, single_commit=True, **options)
        results = {
            tuple(re.sub(r"[\s>]", "", part) for part in re.split(r"\n[ >]*\n", text.decode()))
            for text in contents(repo).values()
        }
        assert len(results) == 1, (phrase, new)
        service.undo(done["campaign_id"])
        assert contents(repo) == before


def test_a_phrase_stays_in_its_block(add, service):
    crossed = [
        "a change\nlog",
        "> a change\nlog",
        "> > a change\n> log",
        "1. a change  \n   log",
        "- > a change\n  > log",
        "#hashtag change\nlog",
        "---\ntitle: a change\n  log\n---",
        "text\n\n---\nNote: a change\nlog: here\n---",
        "a\n\n  change\n\tlog",
    ]
    stopped = [
        "# change\nlog",
        "> ## change\n> log",
        "change\n> log",
        "> change\n>\n> log",
        "> change\n> > log",
        "| change\nlog |",
        "a | change\nlog | b",
        "```change\nlog\n```",
        "---\ntitle: change\nlog: x\n---",
        "---\na: 1\ntags:\n  - change\nlog: x\n---",
        "> [!note] change\n> log",
    ]
    add({f"{n}.md": text for n, text in enumerate(crossed + stopped)})
    found = {path for path, _ in hits(service, "change log", phrase=True)}
    assert found == {f"{n}.md" for n in range(len(crossed))}


def test_a_break_that_is_not_crossed_hides_no_match_after_it(add, service):
    add({"a.md": "# no\nno no\n"})
    assert matches(service, "no no", phrase=True) == [("a.md", 2, 0, "no no")]


@pytest.mark.parametrize(
    ("text", "new", "expected"),
    [
        ("a change\nlog b", "list of all changes", "a list\nof all changes b"),
        ("a change\n  log b", "changelog", "a\n  changelog b"),
        ("a\nchange\nlog b", "changelog", "a\nchangelog b"),
        ("- change\n  log b", "changelog", "- changelog b"),
        ("a change\nlog b", "", "a\nb"),
        ("a change\nlog b", "this - that", "a this - that b"),
    ],
)
def test_a_replace_keeps_a_phrases_break_where_that_is_safe(add, service, text, new, expected):
    repo = add({"a.md": text})
    service.replace("change log", new, phrase=True)
    assert (repo / "a.md").read_text() == expected


def test_an_empty_search_says_what_a_phrase_would_add(add, service):
    add({"a.md": "change\nlog\n\nchange\u00a0log `change\nlog`\n\n# change\nlog\n"})
    assert "3 more hits" in service.grep("change log")["hint"]
    assert service.grep("change log", skip="code", count_only=True)["phrase_matches"] == 2
    assert "hint" not in service.grep("log, change")


def test_with_hits_only_a_preview_counts_what_a_phrase_would_add(add, service):
    add({"a.md": "change log, change\nlog\n"})
    found = service.grep("change log")
    assert (found["hint"], "phrase_matches" in found) == (phrase_hint.UNCOUNTED, False)
    assert service.replace("change log", "x", dry_run=True)["phrase_matches"] == 1


def test_a_spanning_hit_is_cited_once_with_context_after_its_end(add, service):
    add({"a.md": "1\nchange\nlog change\nlog\n5\n6\n"})
    [result] = service.grep("change log", phrase=True, context=1)["results"]
    assert [
        (m["line"], m["end_line"], [c["line"] for c in m["context"]]) for m in result["matches"]
    ] == [
        (2, 3, [1]),
        (3, 4, [2, 5]),
    ]


def test_pages_of_spanning_hits_add_up(add, service):
    add({"a.md": "change\nlog\n" * 1200, "b.md": "change log\n"})
    lines, cursor = [], None
    while cursor or not lines:
        reply = service.grep("change log", phrase=True, cursor=cursor)
        lines += [(r["path"], m["line"]) for r in reply["results"] for m in r["matches"]]
        cursor = reply.get("next_cursor")
    assert sorted(lines) == [*(("a.md", n) for n in range(1, 2400, 2)), ("b.md", 1)]


@pytest.mark.parametrize("flags", [[], ["-C1"], ["--vimgrep"], ["-o"], ["-l"]])
def test_the_command_prints_a_spanning_hit_as_ripgrep_does(flags, tmp_path, bead_grep):
    repo = make_repo(tmp_path, {"a.md": "0\n1 begin\nend begin\nend 2\n3\n4\n5\nbegin\nend\n"})
    args = ["-U", "-n", *flags, r"begin\nend", repo]
    theirs = subprocess.run([current_ripgrep(), *args], capture_output=True, text=True).stdout
    assert bead_grep(*args).out == theirs


def test_a_campaigns_table_takes_phrases_and_escaped_urls(add, service, tmp_path):
    repo = add({"a.md": "> a Change\n> Log, user’s  guide\n", "b.json": '["http:\\/\\/a.org\\/x"]'})
    rules = '[[rule]]\ntable = "t.csv"\nphrase = true\nword = true\npreserve_case = true\n'
    urls = '[[rule]]\ntable = "u.csv"\nwhole_url = true\n'
    files = {
        "c.toml": f'vaults = ["v"]\n{rules}{urls}',
        "t.csv": "old,new\nchange log,release history\nuser's guide,manual\n",
        "u.csv": "old,new\nhttp://a.org/x,http://b.org/y\n",
    }
    service.apply_campaign(write(tmp_path, files) / "c.toml")
    assert contents(repo) == {
        "a.md": b"> a Release\n> History, manual\n",
        "b.json": b'["http:\\/\\/b.org\\/y"]',
    }


def test_too_many_matches_in_one_file_are_refused(add, service, monkeypatch):
    monkeypatch.setattr(spanning, "MAX_MATCHES", 10)
    add({"a.md": "a\n" * 11})
    with refused("too_large", "over 10 times"):
        service.grep(r"a\n", regex=True, multiline=True)
