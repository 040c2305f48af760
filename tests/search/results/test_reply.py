import hashlib
import random

import pytest

from tests.support import commit, git, hits, refused, write


def test_a_result_describes_its_document(service, add):
    text = "---\ntitle: API\n---\n# API\n## Errors\nan error here\n"
    repo = add({"specs/api.md": text, "run.py": "error\n"})
    reply = service.grep("error here")
    [result] = reply["results"]
    assert result == {
        "uri": "akb://v/coll/specs/doc/api.md",
        "vault": "v",
        "collection": "specs",
        "path": "specs/api.md",
        "title": "API",
        "payload_placement": "pg-lines-v1",
        "resource_type": "document",
        "revision": git(repo, "rev-parse", "HEAD:specs/api.md"),
        "content_hash": hashlib.sha256(text.encode()).hexdigest(),
        "total_matches": 1,
        "matches": [
            {
                "line": 6,
                "col": 4,
                "section": "# API > ## Errors",
                "text": "an error here",
                "spans": [[3, 13]],
            }
        ],
    }
    assert (reply["truncated"], "truncation" in reply) == (False, False)
    assert service.grep("error", count_only=True) == {
        "text_files_left_out": 1,
        "pattern": "error",
        "regex": False,
        "total_matches": 2,
        "total_docs": 1,
        "by_doc": {result["uri"]: 2},
    }
    assert service.grep("error", files_with_matches=True, include_text_files=True) == {
        "pattern": "error",
        "regex": False,
        "n_files": 2,
        "files": ["akb://v/file/run.py", result["uri"]],
    }


@pytest.mark.parametrize(
    ("files", "lines", "width", "reasons"),
    [
        (25, 2, 5, ["resource_limit"]),
        (2, 9000, 5, ["per_resource_match_limit"]),
        (7, 900, 5, ["total_match_limit"]),
        (1, 2, 9000, ["snippet_byte_limit"]),
        (2, 100, 4000, ["per_resource_snippet_byte_limit"]),
        (6, 60, 4000, ["total_snippet_byte_limit"]),
    ],
)
def test_each_bound_is_named_and_paging_reaches_every_hit_once(
    service, add, files, lines, width, reasons
):
    add({f"{n:02}.md": f"{n}{'.' * width} hit\n" * lines for n in range(files)})
    reply = service.grep("hit")
    assert reply["truncation"]["reasons"] == reasons
    seen = []
    while True:
        assert (reply["total_docs"], reply["total_matches"]) == (files, files * lines)
        page = [
            (r["path"], m["line"])
            for r in reply["results"]
            for m in r["matches"]
            if "hit" in m["text"]
        ]
        assert len(page) == reply["returned_matches"] <= 5000
        seen += page
        if "next_cursor" not in reply:
            break
        reply = service.grep("hit", cursor=reply["next_cursor"])
    assert sorted(seen) == hits(service, "hit")
    assert len(seen) == files * lines


def test_a_cursor_belongs_to_its_search(service, add):
    add({"a.md": "ab\n", "b.md": "ab\n"})
    with refused("invalid_argument", "cursor"):
        service.grep("b", cursor=service.grep("a", limit=1)["next_cursor"])


def test_a_list_past_a_megabyte_is_cut_and_can_be_paged(service, tmp_path):
    service.add_vault(
        "v", write(tmp_path, {f"{'d' * 200}/{'e' * 200}/{n}.md": "hit\n" for n in range(3000)})
    )
    first = service.grep("hit", count_only=True)
    rest = service.grep("hit", count_only=True, cursor=first["next_cursor"])
    assert (first["truncated"], first["total_docs"], "truncated" in rest) == (True, 3000, False)
    assert (
        len(first["by_doc"]) + len(rest["by_doc"]) == len(first["by_doc"] | rest["by_doc"]) == 3000
    )


@pytest.mark.parametrize(("before", "after"), [(2, 2), (0, 3), (200, 0)])
def test_context_is_right_across_the_batches_of_a_long_file(service, add, before, after):
    chance = random.Random(before)
    is_hit = [chance.random() < (0.3 if n % 5000 < 3000 else 0.001) for n in range(12000)]
    add({"a.md": "".join(f"{'hit' if hit else 'no'} {n}\n" for n, hit in enumerate(is_hit, 1))})
    shown = [
        (e["line"], e["hit"])
        for e in service.stream("hit", before=before, after=after)
        if e["type"] == "line"
    ]
    assert shown == [
        (n + 1, hit)
        for n, hit in enumerate(is_hit)
        if any(is_hit[max(0, n - after) : n + before + 1])
    ]


def test_a_zero_says_why(service, add):
    add({"a.md": "foo1\n", "b.py": "bar\n", "c.md": b"\0"})
    assert "looks like a regex" in service.grep(r"foo\d")["hint"]
    assert "1 text file" in service.grep("bar")["hint"]
    assert service.grep("none")["warnings"] == ["Not searched in v: c.md (binary)."]
    assert "warnings" not in service.grep("none", glob="a.md")


def test_results_are_ordered_by_vault_and_code_point(service, add):
    add({"é.md": "x\n", "Z.md": "x\n", "a.md": "x\n", "a/b.md": "x\n"}, "b")
    add({"z.md": "x\n"}, "a")
    assert [r["path"] for r in service.grep("x")["results"]] == [
        "z.md",
        "Z.md",
        "a.md",
        "a/b.md",
        "é.md",
    ]


def test_at_searches_a_commit_and_nothing_else(service, add):
    repo = add({"a.md": "first\n", "sub/b.md": "first\n"})
    commit(repo, {"a.md": "second\n"})
    service.add_vault("sub", repo / "sub")
    assert hits(service, "first", vault="v", at="HEAD~1") == [("a.md", 1), ("sub/b.md", 1)]
    assert hits(service, "first", vault="sub", at="HEAD~1") == [("b.md", 1)]
    assert hits(service, "first", vault="v") == [("sub/b.md", 1)]
    assert service.read("akb://v/doc/a.md", version="HEAD~1")["content"] == "first\n"
    for revision in (
        "HEAD:a.md",
        git(repo, "rev-parse", "HEAD^{tree}"),
        "--all",
        "HEAD~1..HEAD",
        "nope",
    ):
        with refused("not_found"):
            service.grep("first", vault="sub", at=revision)


def test_a_document_is_read_with_its_own_endings_and_in_ranges(service, add):
    add({"doc/doc/a.md": "one\r\ntwo\nthree", "big.md": ("x" * 99 + "\n") * 3000})
    uri = "akb://v/coll/doc/doc/doc/a.md"
    assert service.read(uri)["content"] == "one\r\ntwo\nthree"
    assert service.read(uri, start_line=2, end_line=2)["content"] == "two\n"
    big = service.read("akb://v/doc/big.md")
    assert (big["truncated"], big["total_lines"], big["end_line"], len(big["content"])) == (
        True,
        3000,
        2621,
        262100,
    )
    with refused("not_found"):
        service.read("akb://v/doc/none.md")


def test_many_small_vaults_are_searched_together_and_kept_apart(service, tmp_path):
    names = [f"v{n:02}" for n in range(12)]
    for name in names:
        service.add_vault(name, write(tmp_path / name, {"a.md": f"word zq\n{name}\n"}))
    for pattern in ("word", "zq", "o"):
        for chosen in (names[1:], names[3:6]):
            assert [r["vault"] for r in service.grep(pattern, vault=chosen)["results"]] == chosen


def test_warnings_about_files_follow_each_sync(service, tmp_path):
    service.add_vault("v", write(tmp_path, {"a.md": "é\n"}))
    assert "warnings" not in service.grep("é")
    for name, data in ("b.md", b"\0"), ("c.md", b"caf\xe9\n"):
        (tmp_path / name).write_bytes(data)
        assert any(name in warning for warning in service.grep("é")["warnings"])
        (tmp_path / name).unlink()
        assert "warnings" not in service.grep("é")


def test_a_hit_past_max_count_is_only_context(service, add, bead_grep):
    repo = add({"a.md": "gas\nx\ngas\n"})
    reply = service.grep("gas", max_count=1, context=2)
    assert (reply["total_matches"], reply["returned_matches"]) == (1, 1)
    [record] = bead_grep("--json", "-m1", "gas", repo).records
    assert [line["text"] for line in record["context"]] == ["x", "gas"]
