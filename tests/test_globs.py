import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beadgrep_pg.globs import glob_matcher, glob_regex
from tests.support import make_repo, paths, refused, write

NAME = "a" * 200
DEEP = "a/" * 100
# Each would take years to fail on these names, if every choice were tried.
SLOW = ["*a" * 12 + "*b", "**/a/" * 12 + "**/b", "*a*/**/" * 12 + "b", "*?" * 12 + "[b]"]
FILES = {NAME: "word\n", f"{DEEP}a": "word\n", f"{DEEP}{NAME}b": "word\n", f"{DEEP}b": "word\n"}


@pytest.mark.parametrize("glob", SLOW)
def test_a_glob_of_many_wildcards_is_quick_wherever_it_is_given(service, tmp_path, glob):
    chosen = f"{DEEP}b" if glob.endswith("/b") else f"{DEEP}{NAME}b"
    service.add_vault("documents", write(tmp_path / "documents", FILES), documents=[glob])
    assert paths(service, "word", vault="documents") == [chosen]

    repo = write(make_repo(tmp_path / "ignoring", {}), FILES)
    service.add_vault("ignoring", repo, documents=["*"])
    assert paths(service, "word", vault="ignoring", glob=glob) == [chosen]
    write(repo, {".gitignore": f"{glob}\n{' ' * 100_000}x\n"})
    assert paths(service, "word", vault="ignoring") == sorted(FILES.keys() - {chosen})


def test_braces_that_spell_too_many_globs_are_refused(service, tmp_path):
    with refused("invalid_argument", "over 4096 globs"):
        service.add_vault("v", tmp_path, documents=["{a,a}" * 40])


parts = st.sampled_from(["a", "b", "ab", "*", "*", "?", "/", "**/", "/**/", "[!a]", "{a,*b,/{,a}}"])


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(
    st.lists(parts, min_size=1, max_size=7).map("".join).filter(lambda glob: glob.strip("/")),
    st.booleans(),
    st.lists(st.lists(st.text("ab", min_size=1, max_size=4), min_size=1, max_size=5), min_size=8),
)
def test_backtracking_little_changes_no_match(glob, below, candidates):
    plain, quick = re.compile(glob_regex(glob, below=below)), glob_matcher(glob, below=below)
    for path in map("/".join, candidates):
        assert bool(quick.fullmatch(path)) == bool(plain.search(path)), path


def test_a_long_glob_with_many_braces_is_refused(service, tmp_path):
    with refused("invalid_argument", "too long once its braces are spelled out"):
        service.add_vault("v", tmp_path, documents=["[a-z]" * 300 + "{a,b}" * 12])
    service.add_vault("v", tmp_path, documents=["{a,b}" * 12 + "/*.md"])
    assert service.vault_names() == ["v"]
