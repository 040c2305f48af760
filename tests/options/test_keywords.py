"""A call takes the options that it can use, and no other."""

import re

import pytest

from tests.support import ROOT, refused, run, write

PROGRAM = """
from beadgrep_pg import Service

service = Service()
service.grep("a", word=True, limit=3)
service.rank("a", vault="v", having="b", regex=True)
service.replace("a", "b", dry_run=True, glob=["*.md"])
service.grep("a", wrod=True)  # wrong
service.grep("a", dry_run=True)  # wrong
service.grep("a", limit="3")  # wrong
service.rank("a", invert=True)  # wrong
service.replace("a", "b", count_only=True)  # wrong
service.replace("a", "b", dryrun=True)  # wrong
"""


def test_mypy_catches_a_misspelt_or_misplaced_keyword(tmp_path):
    done = run("mypy", write(tmp_path, {"program.py": PROGRAM}) / "program.py", cwd=ROOT)
    caught = {int(line) for line in re.findall(r"program.py:(\d+): error", done.stdout)}
    lines = enumerate(PROGRAM.split("\n"), 1)
    assert caught == {number for number, line in lines if line.endswith("# wrong")}, done.stdout


@pytest.mark.parametrize("options", [{"invert": True}, {"regex": True}, {"context": 2}])
def test_ranked_search_refuses_what_it_would_ignore(service, options):
    with refused("invalid_argument", f"Ranked search takes no {next(iter(options))}"):
        service.rank("word", **options)


def test_an_option_at_its_default_is_not_refused(add, service):
    add({"a.md": "word\n"})
    assert service.rank("word", invert=False, skip=[])["total"] == 1
