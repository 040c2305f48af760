import json
import subprocess

import pytest

from beadgrep_pg.beads.slug import slug_of
from tests.support import GUID, OTHER_GUID, commit, git, need, run, write

CITATION = 'grep-capabilities (815840e8) · notes/02 · L6: "a vector DB by reflex."'


@pytest.mark.parametrize(
    ("about", "slug"),
    [
        ("---\nslug: given\nname: Other\n---\nSlug: line\n", "given"),
        ("---\nname: Other\n---\n- **Slug:** `listed`\n", "listed"),
        ("\ufeff---\r\nname: My Name\r\ntitle: T\r\n---\r\n", "my-name"),
        ("---\nslug: [broken\n---\n# Bead: Grep & Co.\n", "grep-co"),
        ("no heading\n", GUID[:8]),
        (None, GUID[:8]),
    ],
)
def test_a_slug_comes_from_the_first_source_that_has_one(about, slug):
    assert slug_of(GUID, about) == slug


def test_hits_are_cited_from_anywhere_in_the_repository(commons, bead_grep, monkeypatch):
    write(commons, {"deep/outside.md": "reflex\n"})
    monkeypatch.chdir(commons / "deep")
    out = bead_grep("reflex").out
    assert CITATION in out.split("\n")
    assert "the first proposal" in out
    assert "outside" not in out
    assert CITATION in bead_grep("reflex", f"../.agents/{GUID}/2026-06-20/notes").out


def test_a_number_that_is_not_unique_gives_way_to_the_path(commons, bead_grep):
    assert (
        "deploy-retries (2c9d41b7) · 2026-07-09/notes/01-fix.md · L9" in bead_grep("migration").out
    )


def test_scopes_narrow_by_bead_and_kind(commons, bead_grep):
    def kinds(*args):
        return {(r["slug"], r["kind"]) for r in bead_grep("--json", *args, "e").records}

    assert (
        kinds("--bead", "2c9d")
        == kinds("--bead", OTHER_GUID.upper())
        == {("deploy-retries", "notes"), ("deploy-retries", "other")}
    )
    assert kinds("--bead", "grep-capabilities", "--chats", "--skills") == {
        ("grep-capabilities", "chats"),
        ("grep-capabilities", "skills"),
    }
    unknown = bead_grep("--bead", "deploy", "e")
    assert (unknown.code, "deploy-retries (2c9d41b7)" in unknown.err) == (2, True)
    write(commons, {f".agents/{OTHER_GUID}/about.md": "Slug: grep-capabilities\n"})
    ambiguous = bead_grep("--bead", "grep-capabilities", "e")
    assert (ambiguous.code, GUID in ambiguous.err, OTHER_GUID in ambiguous.err) == (2, True, True)


def test_a_note_saved_a_moment_ago_is_cited_though_git_ignores_the_commons(commons, bead_grep):
    git(commons, "rm", "-rq", "--cached", ".agents")
    commit(commons, {".gitignore": ".agents\n"})
    assert bead_grep("reflex", ".").code == bead_grep("pelican").code == 1
    write(
        commons,
        {
            f".agents/{GUID}/notes/07-new.md": "a pelican\n",
            f".agents/{GUID}/about.md": "# Renamed\n",
        },
    )
    assert 'renamed (815840e8) · notes/07 · L1: "a pelican"' in bead_grep("pelican").out


def test_the_home_folders_agents_is_no_commons(commons, bead_grep, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(commons))
    ran = bead_grep("reflex")
    assert (ran.code, "Name a folder" in ran.err) == (2, True)
    monkeypatch.setenv(
        "BEAD_GREP_COMMONS", str((commons / ".agents").rename(tmp_path / "elsewhere"))
    )
    assert CITATION in bead_grep("--notes", "--bead", "grep-capabilities", "reflex").out


def test_ranked_results_are_labelled_and_exit_1(commons, bead_grep):
    ran = bead_grep("--then-orama", "proxy timeuot")
    assert (ran.code, ran.out.startswith("No exact match. Ranked")) == (1, True)
    first = bead_grep("--then-ranked", "--json", "proxy timeuot").records[0]
    assert (first["ranked"], first["slug"], "match" in first) == (True, "deploy-retries", False)
    assert bead_grep("--then-ranked", "-l", "proxy timeuot").out == ""


def formatted(*args, text=False):
    found = subprocess.run(
        [need("rg"), "--json", *args], capture_output=True, stdin=subprocess.DEVNULL
    ).stdout.decode()
    done = run("bead-grep-format", *([] if text else ["--json"]), input=found)
    return done.stdout if text else [json.loads(line) for line in done.stdout.splitlines()]


def comparable(records):
    return sorted(
        (record | {"uri": None} for record in records), key=lambda r: (r["path"], r["line"])
    )


@pytest.mark.parametrize(
    "pattern",
    [
        "vector db",
        "Decision",
        "^# ",
        r"\d+ seconds",
        "caf[eé]",
        "東京",
        "retry|timeout",
        r"https://\S+",
        "^$",
        r"\bthe\b",
    ],
)
def test_ripgrep_and_the_index_give_the_same_records(commons, bead_grep, pattern):
    ours = comparable(bead_grep("--json", "--all", pattern).records)
    assert comparable(formatted("-S", "-n", "-C", "2", pattern, ".agents")) == ours != []


def test_the_formatter_reads_crlf_other_encodings_and_absolute_paths(commons, bead_grep):
    note = f".agents/{GUID}/notes/"
    write(
        commons,
        {note + "08.md": "a\r\né pelican\r\n", note + "09.md": "é pelican\n".encode("cp1252")},
    )
    assert comparable(formatted("-C2", "pelican", commons / ".agents")) == comparable(
        bead_grep("--json", "pelican").records
    )
    assert formatted("-C2", "reflex", ".agents", text=True) == bead_grep("reflex").out
    assert [c["line"] for c in formatted("-A1", "reflex", ".agents")[0]["context"]] == [7]


@pytest.mark.parametrize(
    "given", ["a.md:1:text\n", '{"a": 1}\n', '{"type":"begin","data":{"path":{"text":"a"}}}\n']
)
def test_the_formatter_refuses_other_input(given):
    done = run("bead-grep-format", input=given)
    assert (done.returncode, done.stderr.count("\n"), "input" in done.stderr) == (2, 1, True)


def test_a_linked_commons_is_one_when_it_is_named(commons, bead_grep):
    (commons / ".agents").symlink_to((commons / ".agents").rename(commons / "store"))
    assert CITATION in bead_grep("--notes", "reflex", ".agents").out


def test_a_zero_says_that_only_the_commons_was_searched(commons, bead_grep, monkeypatch):
    (commons / "q.md").write_text("quagga\n")
    assert "Only .agents was searched" in bead_grep("quagga").err
    assert "Only .agents was searched" in bead_grep("quagga", "-r", "x").err
    assert bead_grep("quagga", ".").code == 0
    assert "Only" not in bead_grep("quagga", "--commons").err
    monkeypatch.chdir(commons / ".agents")
    assert "Only" not in bead_grep("quagga").err


def test_a_beads_lines_come_once_and_in_order_under_a_path_that_opens(commons, bead_grep):
    note = f".agents/{GUID}/notes/77-birds.md"
    write(commons, {note: "one\ntwo\npelican\nfour\npelican again\nsix\n"})
    assert bead_grep("pelican").out.splitlines() == [
        "## grep-capabilities",
        note,
        "       1  one",
        "       2  two",
        'grep-capabilities (815840e8) · notes/77 · L3: "pelican"',
        "       4  four",
        'grep-capabilities (815840e8) · notes/77 · L5: "pelican again"',
        "       6  six",
    ]
