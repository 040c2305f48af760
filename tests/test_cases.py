"""The cases in `cases/`: each commits its files, and runs `bead-grep ARGS .` on them."""

import tomllib

import pytest

from tests.support import ROOT, git, make_repo, write

CASES = [
    case
    for file in sorted((ROOT / "tests" / "cases").glob("*.toml"))
    for case in tomllib.loads(file.read_text("utf-8"))["case"]
]


def as_bytes(spec):
    if isinstance(spec, str):
        return spec.encode()
    repeated = "".join(text * times for text, times in spec.get("parts", ()))
    return (spec.get("text", "") + repeated).encode(spec.get("encoding", "utf-8"))


@pytest.fixture
def repo(case, tmp_path, monkeypatch):
    for name, spec in case["files"].items():
        extras = spec if isinstance(spec, dict) else {}
        if "link" in extras:
            (tmp_path / name).symlink_to(extras["link"])
        else:
            write(tmp_path, {name: as_bytes(spec)})
            (tmp_path / name).chmod(extras.get("mode", 0o644))
    monkeypatch.chdir(tmp_path)
    return make_repo(tmp_path, {})


def those(*keys):
    chosen = [case for case in CASES if case.keys() & keys]
    return pytest.mark.parametrize("case", chosen, ids=[case["name"] for case in chosen])


@those("hits")
def test_search_finds_exactly_the_hits(case, repo, bead_grep):
    for more in ([], ["--no-index"]):
        ran = bead_grep("--json", *more, *case["args"], ".")
        found = [[r["path"], r["line"], r["col"]][: len(case["hits"][0])] for r in ran.records]
        assert (ran.code, found) == (0, case["hits"])


@those("prints")
def test_output_is_exactly_this_and_nothing_is_written(case, repo, bead_grep):
    assert bead_grep("-N", "-I", *case["args"], ".")[:2] == (0, case["prints"])
    assert git(repo, "status", "--porcelain") == ""


@those("after", "error")
def test_replace_or_refusal_leaves_exactly_these_bytes(case, repo, bead_grep):
    def state():
        return {
            name: ((repo / name).read_bytes(), (repo / name).lstat().st_mode)
            for name in case["files"]
        }

    before, after = state(), case.get("after", {})
    write = ["--write"] if {"-r", "--rename"} & set(case["args"]) else []
    ran = bead_grep("--format", "api", *write, *case["args"], ".")
    assert (ran.code, ran.json.get("code")) == (2 if "error" in case else 0, case.get("error"))
    assert state() == before | {
        name: (as_bytes(spec), before[name][1]) for name, spec in after.items()
    }
    assert git(repo, "status", "--porcelain") == ""
    assert int(git(repo, "rev-list", "--count", "HEAD")) == 1 + len(after)
