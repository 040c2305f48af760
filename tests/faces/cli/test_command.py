import json
import os
import pty
import shlex
import shutil
import subprocess

import pytest

from tests.support import BIN, contents, eventually, make_repo, need, run, write

FILES = {
    "a.md": "one\ntwo word word\nthree\nfour\nfive\nsix\né word\n",
    "sub/b.md": "Word\r\nend",
    "sub/c.md": "none\n",
}


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(make_repo(tmp_path / "here", FILES))
    return tmp_path / "here"


def ripgrep(*args):
    return subprocess.run(
        [need("rg"), "--sort=path", "-n", "-S", *args], capture_output=True
    ).stdout.decode()


@pytest.mark.parametrize(
    "args",
    [
        "word .",
        "word a.md sub",
        "-c word .",
        "-c word a.md",
        "-l word sub/",
        "-l -0 word .",
        "-o w.rd .",
        "-c -o word .",
        "-C1 word .",
        "-A1 -B2 word .",
        "-v o .",
        "-s Word .",
        "-s -i WORD .",
        "-w -e two -e thre .",
        "-g b.* word .",
        "-q word .",
        "absent .",
        "-x two|three .",
        "-x -F -c end .",
        "-x -w -v one .",
    ],
)
def test_output_is_ripgreps(here, bead_grep, args):
    expected = ripgrep(*args.split()).replace("\r", "")
    ran = bead_grep(*args.split())
    assert ran.out == expected
    assert ran.code == ("absent" in args)


def test_results_are_in_path_order_however_the_paths_were_given(here, bead_grep):
    assert bead_grep("-l", "word", "sub", "a.md").out == "a.md\nsub/b.md\n"


def test_vimgrep_and_rg_json_are_ripgreps(here, bead_grep):
    assert bead_grep("--format", "vimgrep", "word", ".").out == ripgrep(
        "--vimgrep", "word", "."
    ).replace("\r", "")
    ours = bead_grep("--format", "rg-json", "-C1", "word", ".").records
    theirs = [json.loads(line) for line in ripgrep("--json", "-C1", "word", ".").splitlines()]
    assert [r for r in ours if "stats" not in r["data"]] == [
        r for r in theirs if "stats" not in r["data"]
    ]
    assert [(r["type"], r["data"].get("stats", {}).get("matches")) for r in ours] == [
        (r["type"], r["data"].get("stats", {}).get("matches")) for r in theirs
    ]


def test_an_answer_does_not_depend_on_what_was_searched_before(here, bead_grep, bead_vault):
    def search():
        return [
            r | {"uri": None} for r in bead_grep("--json", "-g", "sub/b.md", "word", "sub").records
        ]

    first = search()
    bead_vault("remove", bead_vault("list", "--json").json[0]["name"])
    assert "Its text is kept in" in bead_grep("word", ".").err
    assert search() == first != []
    assert len(bead_vault("list", "--json").json) == 1
    assert bead_grep("-c", "word", ".", "sub", "a.md").out.count("\n") == 2


def test_a_named_file_is_searched_whatever_its_kind(here, bead_grep, bead_vault):
    write(here, {"x.py": "word\n"})
    assert bead_grep("word", "x.py").out == "x.py:1:word\n"
    shutil.rmtree(here / "sub")
    (here / "x.py").unlink()
    assert "Removed x-py-" in bead_vault("prune").out


def test_limit_says_what_it_left_out(here, bead_grep):
    ran = bead_grep("--limit", "1", "--stats", "word", ".")
    assert (
        "sub" in ran.out,
        "Showing 1 of 2 files" in ran.err,
        "3 matching lines in 2 files" in ran.err,
    ) == (False, True, True)


def test_a_preview_prints_the_command_that_applies_it(here, bead_grep, bead_vault):
    before = contents(here)
    preview = bead_grep("-r", "it's", "--max-replacements", "1", "--", "word", ".")
    assert "+two it's it's\n" in preview.out
    assert contents(here) == before
    applied = bead_grep(*shlex.split(preview.err.split("To apply it: bead-grep")[1]))
    assert (here / "sub/b.md").read_bytes() == b"It's\r\nend"
    campaign = applied.out.split()[-1]
    assert campaign in bead_vault("campaign", "list").out
    assert "sub/b.md" in bead_vault("campaign", "show", campaign).out
    assert bead_vault("undo", campaign).code == 0
    assert contents(here) == before


@pytest.mark.parametrize(
    "args",
    [
        ["(a", "."],
        ["", "-r", "x", "."],
        ["a", "missing"],
        ["--notes", "a"],
        [],
        ["--vault", "none", "a"],
        ["--write", "a", "."],
        ["--nope"],
    ],
)
def test_bad_input_gets_one_line_and_exit_2(here, bead_grep, args):
    bead_grep("a", ".")
    ran = bead_grep(*args)
    assert (ran.code, ran.out, ran.err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize("url", ["postgresql://u:s3cret@/db?host=/nonexistent", "s3cret://"])
def test_an_unreachable_database_gets_one_line(here, url):
    done = run("bead-grep", "a", ".", env=os.environ | {"BEAD_GREP_DATABASE_URL": url})
    assert (done.returncode, done.stderr.count("\n"), "s3cret" in done.stderr) == (2, 1, False)


def test_a_closed_pipe_ends_quietly(here, bead_grep):
    write(here, {"big.md": "word\n" * 50_000})
    bead_grep("-q", "word", ".")
    done = subprocess.run(
        f"{BIN}/bead-grep word . | head -1", shell=True, capture_output=True, text=True
    )
    assert (done.stdout.count("\n"), done.stderr) == (1, "")


def test_a_terminal_gets_colour_and_context_but_no_escape_from_a_file(here, database):
    write(here, {"\x1b]0;name\x07.md": "before\npelican \x1b[2J\n"})
    leader, follower = pty.openpty()
    subprocess.run(
        [BIN / "bead-grep", "pelican", "."],
        stdout=follower,
        env=os.environ | {"TERM": "xterm", "NO_COLOR": ""},
        check=True,
    )
    shown = os.read(leader, 4096).decode()
    assert "\x1b[1;31mpelican\x1b[0m \\x1b[2J" in shown
    assert ("before" in shown, "\x1b]" in shown) == (True, False)


def test_sync_goes_on_past_a_failing_vault(add, bead_vault):
    shutil.rmtree(add({"a.md": "x\n"}, "a"))
    add({"a.md": "x\n"}, "b")
    ran = bead_vault("sync")
    assert (ran.code, ran.out.startswith("b: synced")) == (1, True)
    assert "is gone" in bead_vault("list").out


def test_sync_watch_keeps_sql_fresh(add, sql):
    repo = add({"a.md": "x\n"})
    with subprocess.Popen(
        [BIN / "bead-vault", "sync", "--watch"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as watching:
        try:
            for word in ("heron", "egret"):
                write(repo, {"new/a.md": word})
                assert eventually(
                    lambda word=word: sql("SELECT FROM beadgrep.grep(%s)", word).rowcount
                )
        finally:
            watching.terminate()


def test_a_repository_inside_a_searched_folder_keeps_its_history(here, bead_grep):
    write(make_repo(here / "inner", {"a.md": "committed\n"}), {"a.md": "edited\n"})
    bead_grep("word", "sub")
    assert bead_grep("-c", "word|edited", ".", "sub", "inner").out.count("\n") == 3
    bead_grep("word", "..")
    assert bead_grep("--at", "HEAD", "committed", "inner").out == "inner/a.md:1:committed\n"
    assert bead_grep("-g", "*.txt", "word", "a.md").code == 0


def test_a_table_lines_up_wide_characters(add, service, bead_vault):
    add({"a.md": "x\n"})
    service.grant("山田", "v", "reader")
    service.grant("abcd", "v", "reader")
    service.create_token("山田"), service.create_token("abcd")
    rows = bead_vault("token", "list").out.splitlines()[1:]
    assert len({row.replace("山田", "abcd")[8:] for row in rows}) == 1


@pytest.mark.parametrize("flags", [["-v"], ["-C1"]])
def test_the_vimgrep_format_is_the_vimgrep_flag(here, bead_grep, flags):
    by_flag = bead_grep("--vimgrep", *flags, "Word", "sub/b.md")
    assert "end\n" in by_flag.out
    assert bead_grep("--format", "vimgrep", *flags, "Word", "sub/b.md").out == by_flag.out


def test_short_help_fits_one_screen_and_long_help_has_every_flag_in_a_section(bead_grep):
    short, long = bead_grep("-h").out, bead_grep("--help").out
    assert long.count("PATTERN [PATH]...") == 1
    assert len(short.splitlines()) <= 30
    assert short.count("\n  bead-grep ") == 3
    headings = [line for line in long.splitlines() if line.endswith(":") and line[0] != " "]
    assert headings == ["Matching:", "Scope:", "Output:", "Replace:", "Other:"]
    assert long.index("--ignore-case") < long.index("Scope:") < long.index("  -g, --glob")


def test_an_error_names_flags(here, bead_grep):
    assert "--count and --blame exclude each other" in bead_grep("-c", "--blame", "a").err
    assert "--limit cannot be 0" in bead_grep("--limit", "0", "a").err


def test_output_that_a_pipe_will_not_take_is_an_error(here, database):
    write(here, {"big.md": "word\n" * 50_000})
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    env = os.environ | {"PYTHONUNBUFFERED": "1", "BEAD_GREP_DAEMON": "0"}
    assert subprocess.run([BIN / "bead-grep", "word"], stdout=writer, env=env).returncode == 2
    os.close(reader), os.close(writer)
