"""One call's deadline and budget bind its Python as well as its SQL."""

import random
import time
import tracemalloc

import pytest

from beadgrep_pg import Service, Settings
from beadgrep_pg.deadline import Deadline
from beadgrep_pg.replace.planning.diff import hunks
from tests.support import contents, refused

SLOW_TO_PARSE = "*a* `b` [c](d)\n" * 300_000 + "word\n"


@pytest.fixture
def hurried(database):
    with Service(Settings(timeout=0.5)) as service:
        yield service


@pytest.mark.parametrize("piece", ["![", "[a](b", "<a ", "<!--", "]: a", "[[", "`a ``b "])
def test_unclosed_markup_is_parsed_within_the_usual_limit(add, service, piece):
    add({"a.md": "word\n\n" + piece * 150_000 + "\n"})
    assert service.grep("word", skip="code")["total_matches"] == 1


def test_parsing_markdown_runs_out_of_time_and_frees_the_vault(add, hurried, service):
    repo = add({"a.md": SLOW_TO_PARSE, "b.md": "word\n"})
    with refused("timeout"):
        hurried.grep("word", skip="code")
    with refused("timeout"):
        list(hurried.stream("word", skip="code"))
    assert hurried.grep("word")["total_matches"] == 2
    with refused("timeout"):
        hurried.replace("word", "other", skip="code")
    assert contents(repo)["b.md"] == b"word\n"
    assert service.replace("word", "other", glob="b.md")["replaced_docs"] == 1


def test_comparing_two_texts_runs_out_of_time():
    choices = random.Random(1).choices
    old, new = ([str(n) for n in choices(range(150), k=200_000)] for _ in range(2))
    with refused("timeout"), Deadline(0.2).enforced():
        hunks(old, new)


def test_a_slow_reader_does_not_use_up_the_calls_time(add, hurried):
    add({"a.md": "word\n", "b.md": "word\n"})
    diffs = []

    def read_slowly(diff):
        time.sleep(0.6)
        diffs.append(diff["path"])

    hurried.replace("word", "other", dry_run=True, on_diff=read_slowly)
    assert diffs == ["a.md", "b.md"]


@pytest.mark.parametrize("dry_run", [True, False])
def test_a_replace_that_would_multiply_a_vault_is_refused_in_little_memory(add, service, dry_run):
    repo = add({f"{n}.md": "the tree here\n" * 70 for n in range(30)})
    before = contents(repo)
    tracemalloc.start()
    with refused("invalid_argument", "far more text"):
        service.replace("e", "x" * 65_536, dry_run=dry_run)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 64 * 2**20
    assert contents(repo) == before


def test_one_match_cannot_be_multiplied_past_a_files_limit(add, service):
    add({"a.md": "a" * 100_000 + "\n"})
    with refused("invalid_argument", "over 32 MiB"):
        service.replace("a+", r"\&" * 30_000, regex=True, dry_run=True)


def test_a_long_notice_can_be_added_to_many_short_documents(add, service):
    add({f"{n}.md": f"NOTICE {n}\n" for n in range(2500)})
    preview = service.replace("NOTICE", "All rights reserved. " * 200, dry_run=True)
    assert preview["changed_docs"] == 2500
