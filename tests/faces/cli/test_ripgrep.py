"""The command beside the real ripgrep, byte for byte where their defaults agree."""

import random
import shlex
import subprocess
from itertools import product

import pytest

from tests.support import BIN, commit, current_ripgrep, make_repo, write

FILES = {
    "a.md": "one\n  two word word\nthree\nfour\nword five\nsix\n\n\té word and a long tail\nword\n",
    "a/deep/er.md": "word\n",
    "a/B.MD": "x\nword up\nlast\n",
    "sub/c.md": "none\n",
    "sub/d.py": "def word(): pass\n",
    "sub/e.rs": "// word\n",
    "sub/empty.md": "",
    "patterns.txt": "thre\nfou?r\n",
    "nothing.txt": "",
}
ASIDE = {
    ".hidden.md": "word\n",
    ".dir/in.md": "word\n",
    ".gitignore": "built/\n",
    "built/out.md": "word\n",
    ".ignore": "draft*\n!draft-kept.md\nvendor/\n",
    "sub/.rgignore": "/local.md\n!draft-sub.md\n",
}
IGNORED = ["draft.md", "draft-kept.md", "vendor/x/v.md", "sub/local.md", "sub/draft-sub.md"]


@pytest.fixture
def here(tmp_path, monkeypatch):
    repo = make_repo(tmp_path / "here", FILES | dict.fromkeys(IGNORED, "word\n"))
    monkeypatch.chdir(write(repo, ASIDE))
    return repo


def ripgrep(*args, **options):
    command = [current_ripgrep(), "--no-config", "-n", "-S", *args]
    done = subprocess.run(command, capture_output=True, **({"stdin": subprocess.DEVNULL} | options))
    return done.returncode, done.stdout.decode()


def differences(bead_grep, lines):
    asked = [["--sort", "path", *shlex.split(line)] for line in lines]
    pairs = {shlex.join(args): (bead_grep("--all", *args)[:2], ripgrep(*args)) for args in asked}
    return {line: pair for line, pair in pairs.items() if pair[0] != pair[1]}


def test_everyday_invocations(here, bead_grep):
    lines = """word | word sub a | word ./sub/ | -H word a.md | -I word | -N word | -x word
    -m1 word
    -m 2 -A1 word | -m0 word | -c -m2 word | --count-matches word | -c -o word | -c -I word
    -c -H word a.md | --count-matches -m1 word | --files | --files sub | --files -g '*.py' | -l word
    --files-without-match word | --files-without-match . sub/c.md | -0 --files | '' sub | -c '' a
    -x -c '' | -F -e '' -e '(' sub | -f patterns.txt | -f patterns.txt -e six . | -f nothing.txt
    --iglob '[a-z]*.md' word | --iglob '!b.md' word | -g '*.MD' word | --max-depth 1 word
    -d2 word
    --max-depth 0 word . | -tpy word | -t py -t rust word | -Tmd -Ttxt word | -t md -g '![.a]*' word
    --type-add 'mine:*.{rs,py}' -t mine word | --type-add 'two:include:py,rust' -ttwo word
    --no-config -j 4 word | --no-messages word missing sub | --hidden -g '!.git' word
    --no-ignore word | -u word | -uu -g '!.git' word | -u --files | -. -l -g '!.git' word sub .dir
    -T md -t md -g '!.*' word | -t md -T md word . | -Tall -tpy word
    -Tpy -tall -Tmd -tmarkdown -Trust -g '!.*' word
    word vendor | -H word draft.md | --vimgrep word | --vimgrep word a.md | --vimgrep -C1 word
    -x -w word | -w -x word | -c -l word | -l -c word | -l --count-matches word | word missing sub
    -v -c word | -q word | -q absent | --heading word | --heading -C1 word | -n -N -n word"""
    assert differences(bead_grep, lines.replace("\n", " | ").split(" | ")) == {}


@pytest.mark.parametrize("is_indexed", [False, True], ids=["from disk", "from the index"])
def test_many_named_files_make_no_vaults(here, bead_grep, service, is_indexed):
    odd = dict.fromkeys(('it\'s "é".md', "100%{x}.md", "back\\slash.md"), "a word\n")
    write(here, odd)
    if is_indexed:
        bead_grep("word", ".")
    before = service.vault_at(here)
    named = shlex.join([*FILES, *odd, ".dir/in.md", "built/out.md", "../here/draft.md"])
    flags = ["word", "-c word", "-C1 word", "-v -l word", "--files-without-match word", "--files"]
    flags += ["-U 'one\\n'", "--vimgrep -m1 word", "-g '!a.md' word"]
    assert differences(bead_grep, [f"{each} {named}" for each in flags]) == {}
    with service.database.connection() as conn:
        assert conn.execute("SELECT FROM vaults").rowcount == bool(before) == is_indexed


def test_a_lines_own_ending_counts_toward_max_columns(here, bead_grep):
    write(here, {"unended.md": "word 1\nword 2", "crlf.md": "word 1\r\n"})
    lines = [f"-H -M{n} {more} unended.md" for n in (5, 6, 7) for more in ("word", "-U '1\\nw'")]
    assert differences(bead_grep, [*lines, "-H -M7 word crlf.md"]) == {}


def test_layout_flags_in_combination(here, bead_grep):
    flags = [
        *("--column", "--heading", "--vimgrep", "-I", "-N", "--trim", "-0", "-w", "-m2", "-M12"),
        *("-M9 --max-columns-preview", "-C1", "-A2", "-o", "-v"),
    ]
    rng, lines = random.Random(1), set()
    while len(lines) < 120:
        some = sorted(rng.sample(flags, rng.randint(1, 4)), key=flags.index)
        # Here the defaults differ: with -o, ripgrep prints context lines and we print none.
        if not ("-o" in some and {"-C1", "-A2"} & set(some)):
            lines.add(" ".join([*some, "word"]))
    assert differences(bead_grep, sorted(lines)) == {}


def test_unsorted_output_has_the_same_lines(here, bead_grep):
    for line in ("word", "-N word", "-I word", "-0 word", "-m1 word", "-v word", "-u word"):
        ours, theirs = bead_grep("--all", *line.split()).out, ripgrep(*line.split())[1]
        assert sorted(ours.split("\n")) == sorted(theirs.split("\n")), line
    headed = bead_grep("--heading", "word", "sub", "a.md", "-tpy").out
    assert headed == ripgrep("--heading", "--sort=path", "word", "a.md", "sub", "-tpy")[1]


def test_standard_input_is_the_path_dash(here, database):
    def ours(*args):
        done = subprocess.run(
            [BIN / "bead-grep", *args], input=b"a word\r\nb\n", capture_output=True
        )
        return done.returncode, done.stdout.decode()

    assert ours("word", "-") == (0, "1:a word\n")
    assert ours("-H", "-c", "b", "-") == ripgrep("-H", "-c", "b", "-", input=b"b\n", stdin=None)
    assert ours("-l", "-f", "-", "a.md") == (1, "")


def test_the_types_that_we_know_hold_only_ripgreps_globs(bead_grep):
    def table(text):
        return {
            name: set(globs.split(", "))
            for name, globs in (r.split(": ") for r in text.splitlines())
        }

    ours, theirs = table(bead_grep("--type-list").out), table(ripgrep("--type-list")[1])
    assert len(ours) > 80
    assert {name: extra for name in ours if (extra := ours[name] - theirs.get(name, set()))} == {}


def test_every_other_flag_of_ripgreps_is_refused_by_name(here, bead_grep):
    listed = [
        line.split()[:2] for line in ripgrep("-h")[1].splitlines() if line.lstrip()[:1] == "-"
    ]
    flags = {
        word.split("=")[0].rstrip(",.") or word for row in listed for word in row if word[0] == "-"
    }
    assert len(flags) > 100
    unknown = [flag for flag in flags - {"-"} if "No such option" in bead_grep(flag, "-e", "(").err]
    assert unknown == []
    assert "-P is a flag of ripgrep's that bead-grep lacks. Leave" in bead_grep("-iP", "a").err


def test_left_out_text_files_are_counted_on_stderr(here, bead_grep):
    assert "Hits in 2 text files were left out" in bead_grep("word").err
    assert "left out" not in bead_grep("--all", "word").err


def test_ignore_files_bind_a_folder_and_not_a_vault(here, bead_grep, service):
    service.add_vault("v", here)
    assert "draft.md" not in bead_grep("-l", "word").out
    assert "draft.md" in bead_grep("-l", "word", "--vault", "v").out
    assert "b/draft.md" not in bead_grep("word", "-r", "x").out
    write(here, {"a/.ignore": "deep\n", ".ignore": ""})
    assert bead_grep("-l", "word", "-g", "{draft,er}.md").out == "draft.md\n"


def test_hidden_files_are_documents_when_asked_for_and_are_never_stored(here, bead_grep, sql):
    commit(here, {".github/notes.md": "pelican\n"})
    write(here, {".secret.md": "pelican\n", "built/x.md": "pelican\n"})
    assert bead_grep("-uu", "-l", "pelican").out == ".github/notes.md\n.secret.md\nbuilt/x.md\n"
    assert sql("SELECT FROM blob_lines WHERE text = 'pelican'").rowcount == 1


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completions_are_printed(bead_grep, shell):
    assert "_BEAD_GREP_COMPLETE" in bead_grep("--generate", f"complete-{shell}").out


def test_bash_completes_a_flag():
    script = """eval "$(bead-grep --generate complete-bash)"
    COMP_WORDS=(bead-grep --max-c); COMP_CWORD=1
    _bead_grep_completion bead-grep; echo "${COMPREPLY[@]}" """
    done = subprocess.run(
        ["bash", "-c", f"PATH={BIN}:$PATH; {script}"], capture_output=True, text=True
    )
    assert done.stdout.split() == ["--max-count", "--max-columns", "--max-columns-preview"]


def test_a_glob_may_start_with_the_path(here, bead_grep, monkeypatch):
    globs = ["!a/B.MD", "a/deep/**", "!/a/deep/", "a/*.MD", "!**/a/deep/**", "!{a,sub}/deep/**"]
    lines = [f"-g '{glob}' word a" for glob in globs] + ["--iglob '!A/b.md' word a/"]
    assert differences(bead_grep, lines) == {}
    assert "a/B.MD" not in bead_grep("word", "a", "-g", "!a/B.MD", "-r", "x").out
    monkeypatch.chdir(here / "sub")
    assert differences(bead_grep, ["-g '!../a/B.MD' word ../a"]) == {}


def test_a_glob_may_name_the_path_in_any_of_ripgreps_ways(here, bead_grep):
    names = ["old.md", "new.md", "v1/old.md"]
    write(here, {f"docs/{folder}/{name}": "word\n" for folder in ("api", "[id]") for name in names})
    globs = r"""docs/**/old.md docs/*/old.md **/docs/**/old.md **/api/old.md docs/api/old.md
    {docs/api/old.md,docs/api/v1/*} docs/{api/v1,x}/** */api/*.md docs/\[id\]/old.md docs/a?i/v1/*
    docs/[a-z]pi/**/*.md"""
    asked = product(("-g '!{}'", "-g new.md -g '{}'"), globs.split(), ("docs/api", "'docs/[id]'"))
    lines = [f"-l {flags.format(glob)} word {path}" for flags, glob, path in asked]
    assert differences(bead_grep, lines) == {}


def test_globs_start_at_the_working_folder(here, bead_grep):
    write(here, {"lib/old.md": "word\n", "lib/lib/old.md": "word\n", "lib/lib/c.md": "word\n"})
    globs = """-g lib/old.md | -g '!**/lib/**' | -g '!lib' | -g /old.md | -g '*/*.md' | -g 'lib/'
    -g '{**/c,a}.md' | -g '{lib/**,a.md}' | -g '!lib' -g lib/old.md | -g '!lib/' -g lib -g '*.md'
    -g '!*' -g 'o*.md' | -g '!*' -g 'l*/' -g 'o*.md' | -g '!old.md/' | -g vendor -g v.md"""
    asked = product(globs.replace("\n", " | ").split(" | "), (".", "lib a", f"{here}/lib"))
    assert differences(bead_grep, [f"-l word {each} -g '!.*' {path}" for each, path in asked]) == {}


def test_ignore_files_have_braces_and_can_show_what_git_hides(here, bead_grep):
    write(here, {".ignore": "{draft,a}.md\n!built/\n!.dir\n"})
    assert differences(bead_grep, ["-l word", "-l word sub built"]) == {}
    assert ".dir/in.md" in bead_grep("-l", "word").out
    refusal = bead_grep("word", "-r", "x", "--write")
    assert (refusal.code, ".dir/in.md matches" in refusal.err) == (2, True)
    assert bead_grep("five", "-r", "x").code == 1
