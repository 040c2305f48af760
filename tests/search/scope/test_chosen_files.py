"""Which files a search and a replace reach: text files, listed files and named files."""

import random

import pytest

from tests.support import contents, make_repo, paths, rounds, write

NAMES = ["a.md", "b.sh", "Makefile", "docs/c.md", "docs/d.py", "src/e.py", "src/f.sh"]
FILES = dict.fromkeys(NAMES, "word\n")


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(make_repo(tmp_path / "here", FILES))
    return tmp_path / "here"


def test_a_glob_that_names_an_extension_or_a_file_brings_text_files_in(service, here):
    service.add_vault("v", here)
    for globs, found, left_out in [
        ("*.{md,sh}", "a.md b.sh docs/c.md src/f.sh", None),
        ("Makefile", "Makefile", None),
        ("docs/** src/*.py", "docs/c.md src/e.py", 1),
        ("{docs/*,*.s[h]}", "b.sh docs/c.md", 1),
        ("docs/", "docs/c.md", 1),
        ("!*.md", "", 5),
    ]:
        for more in ({}, {"phrase": True}):
            assert paths(service, "word", glob=globs.split(), **more) == found.split(), globs
        reply = service.grep("word", glob=globs.split(), count_only=True)
        assert reply.get("text_files_left_out") == left_out, globs
    assert service.replace("word", "new", glob="src/*.py")["replaced_docs"] == 1


def test_a_path_with_no_document_has_its_text_files_searched_but_not_replaced(bead_grep, here):
    assert bead_grep("-l", "word", "docs", "src").out == "docs/c.md\nsrc/e.py\nsrc/f.sh\n"
    assert bead_grep("word", "-r", "new", "--write", "src").code == 1
    assert (here / "src/e.py").read_text() == "word\n"


def test_only_listed_files_are_searched(bead_grep, service, here, serve, token_for, monkeypatch):
    def found(listed, *args):
        (here.parent / "list").write_text(listed, newline="")
        return bead_grep("-l", "word", "--files-from", here.parent / "list", *args)

    assert found("a.md\r\nsrc\r\nsrc/e.py\r\n\r\n").out == "a.md\nsrc/e.py\n"
    assert found("a.md\0src/e.py\0docs/d.py\0", "-g", "src/*").out == "src/e.py\n"
    assert found("a.md\ndocs/c.md\n", "docs").out == "docs/c.md\n"
    assert found("a.md\ngone.md\n")[:2] == (2, "a.md\n")
    service.add_vault("v", here)
    assert found("") == (1, "", "")
    assert found("akb://v/coll/docs/doc/c.md\nb.sh\n").out == "b.sh\ndocs/c.md\n"
    assert "has 1 of the listed files, such as gone.md" in found("gone.md\n", "--vault", "v").err
    monkeypatch.setenv("BEAD_GREP_TOKEN", token_for("reader"))
    url = serve().url
    assert found("docs/c.md\n", "--url", url).out == "akb://v/coll/docs/doc/c.md\n"
    assert found("", "--url", url, "--vault", "v")[:2] == (1, "")


def test_a_replace_takes_files_that_no_vault_holds_yet(bead_grep, here):
    listed = write(here.parent, {"list": "a.md\nsrc/e.py\n", "empty": ""})
    assert bead_grep("word", "-r", "x", "--write", "--files-from", listed / "empty").code == 1
    bead_grep("word", "-r", "x", "--write", "--files-from", listed / "list")
    assert sorted(p for p, data in contents(here).items() if data == b"x\n") == ["a.md", "src/e.py"]


def test_a_replace_changes_the_files_that_the_same_search_lists(bead_grep, tmp_path, monkeypatch):
    rng, folders = random.Random(26), ["", "a/", "a/b/", "c/"]
    names = [f + n for f in folders for n in ("x.md", "y.md", "x.py", "y.sh", "Makefile")]
    monkeypatch.chdir(repo := make_repo(tmp_path / "r", dict.fromkeys(names, "word\n")))
    globs = [
        "*.md",
        "*.{md,py}",
        "x.*",
        "a",
        "a/",
        "a/**",
        "b",
        "**/b/*",
        "/x.md",
        "a/*.sh",
        "Makefile",
        "{a,c}/y*",
        "*",
        "c/x.py",
    ]

    def some_globs(most):
        return [rng.choice(["", "!"]) + glob for glob in rng.sample(globs, rng.randint(0, most))]

    outcomes = set()
    for _ in range(rounds(25, 500)):
        ignores = {f"{f}{n}": some_globs(2) for f in ("", "a/") for n in (".ignore", ".rgignore")}
        write(repo, {name: "\n".join(lines) for name, lines in ignores.items()})
        args = ["word", *(f"--glob={glob}" for glob in some_globs(2)), "--glob=!.*"]
        args += rng.choice([[], [], ["-tpy"], ["-Tmd"], ["--all"], ["-d2"]])
        args += rng.choice([[], ["a"], ["a", "c"], ["c/x.py", "a"]])
        listed = set(bead_grep("-l", *args).out.split())
        replaced = bead_grep(*args, "-r", "new", "--write", "--no-commit")
        changed = {path for path, data in contents(repo).items() if data == b"new\n"}
        assert changed == listed, (args, ignores, replaced.err)
        write(repo, dict.fromkeys(changed, "word\n"))
        outcomes.add(frozenset(changed))
    assert len(outcomes) > 10
