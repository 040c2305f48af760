"""Work grows with the job. Sizes are counted, since a timed test would prove nothing."""

import tracemalloc

from tests.support import contents, write


def test_only_matching_vimgrep_prints_each_match_once(add, bead_grep):
    add({"a.md": "ab " * 2000 + "\n"})
    out = bead_grep("-o", "--format", "vimgrep", "ab", "--vault", "v").out.splitlines()
    assert [line.partition("a.md:")[2] for line in out] == [
        f"1:{3 * n + 1}:ab" for n in range(2000)
    ]


def test_a_reply_keeps_few_of_a_lines_many_matches_in_memory(add, service):
    add({"a.md": "a " * 200_000 + "\n"})
    tracemalloc.start()
    [match] = service.grep("a")["results"][0]["matches"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert match["spans"] == [[2 * n, 2 * n + 1] for n in range(100)]
    assert peak < 8 * 2**20


def test_many_matches_in_one_line_are_replaced(add, service):
    repo = add({"a.md": "http://x a " * 30_000 + "\r\n"})
    service.replace("a", "b\nc", word=True)
    assert contents(repo)["a.md"] == b"http://x b\r\nc " * 30_000 + b"\r\n"


def test_a_large_table_on_a_small_vault_is_applied(add, service, tmp_path):
    repo = add({"a.md": "Row17x row29999x\n", "b.md": "none\n", "c.py": "row5x\n", "d.py": "no\n"})
    rows = "".join(f"row{n}x,new{n}\n" for n in range(30_000))
    files = {"c.toml": 'vaults = "v"\n[[rule]]\ntable = "t.csv"', "t.csv": f"old,new\n{rows}"}
    [result] = service.apply_campaign(write(tmp_path, files) / "c.toml")["vaults"]
    assert contents(repo)["a.md"] == b"New17 new29999\n"
    assert "left in 1 text file" in result["warnings"][0]
