"""`having`, `lacking` and `where`."""

import json
import random

import pytest

from beadgrep_pg.prose.front_matter import properties
from tests.support import commit, hits, make_repo, paths, refused, write

WORDS = ["alpha", "Beta", "gamma", "->", "x1", "délta", "rare"]
TESTS = {
    "status=FINAL": lambda f: f.get("status") == "final",
    "status!=draft": lambda f: f.get("status") != "draft",
    "status~^dr": lambda f: f.get("status") == "draft",
    "n": lambda f: "n" in f,
    "!tags": lambda f: "tags" not in f,
    "n>=10": lambda f: f.get("n", 0) >= 10,
    "n<9.5": lambda f: f.get("n", 99) < 9.5,
    "tags=db": lambda f: "db" in f.get("tags", ()),
}
LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


def front(block, body="word\n"):
    return f"---\n{block}\n---\n{body}"


def generated(chance, count):
    files, fields = {}, {}
    for number in range(count):
        own = {
            "status": chance.choice(["final", "draft"]),
            "n": chance.randrange(5, 15),
            "tags": chance.sample(["db", "dba", "x"], chance.randrange(3)),
        }
        path = f"d{number % 3}/{number}.md"
        fields[path] = own = dict(chance.sample(sorted(own.items()), chance.randrange(4)))
        lines = (" ".join(chance.choices(WORDS, [5, 4, 3, 3, 2, 2, 0.3], k=2)) for _ in range(3))
        block = "\n".join(f"{key}: {json.dumps(value)}" for key, value in own.items())
        text = front(block, "\n".join(lines)) if own else "\n".join(lines)
        files[path] = text.replace("\n", chance.choice(["\n", "\r\n"]))
    return files, fields


def test_conditions_are_set_arithmetic_over_plain_searches(either_service, tmp_path):
    service, chance, fields = either_service, random.Random(16), {}
    for name in ("v", "w"):
        files, own = generated(chance, 200)
        fields |= {f"{name}/{path}": value for path, value in own.items()}
        service.add_vault(
            name, make_repo(tmp_path / name, {f"{name}/{p}": t for p, t in files.items()})
        )
    plain = {word: hits(service, word) for word in WORDS}
    holding = {word: {path for path, _ in found} for word, found in plain.items()}
    answered = 0
    for _ in range(60):
        main, *others = chance.sample(WORDS, 4)
        having, lacking = others[: chance.randrange(3)], others[2 : chance.randrange(2, 4)]
        where, vault = chance.sample(sorted(TESTS), chance.randrange(3)), chance.choice(["v", ""])
        passing = {
            path
            for path, own in fields.items()
            if path.startswith(vault)
            and all(path in holding[word] for word in having)
            and not any(path in holding[word] for word in lacking)
            and all(TESTS[test](own) for test in where)
        }
        asked = {"having": having, "lacking": lacking, "where": where, "vault": vault or None}
        expected = [hit for hit in plain[main] if hit[0] in passing]
        assert hits(service, main, use_index=chance.random() < 0.8, **asked) == expected, asked
        assert service.grep(main, limit=1, **asked)["total_matches"] == len(expected)
        assert set(paths_listed(service, **asked)) == passing
        answered += bool(expected)
    assert answered > 40


def paths_listed(service, **options):
    return [e["path"] for e in service.stream("", files=True, **options) if e["type"] == "file"]


def test_files_read_from_disk_pass_as_indexed_ones_do(service, tmp_path):
    files, _ = generated(random.Random(2), 40)
    write(
        tmp_path,
        {f"{top}/{path}": text for top in ("seen", ".unseen") for path, text in files.items()},
    )
    asked = {"paths": [str(tmp_path)], "hidden": True, "where": ["n>6"], "lacking": ["x1"]}
    for found in (paths(service, "alpha", having="beta", **asked), paths_listed(service, **asked)):
        seen = [path for path in found if path.startswith("seen")]
        assert seen
        assert found == [f".un{path}" for path in seen] + seen


def test_conditions_are_read_as_the_main_pattern_is(service, add):
    add({"a.md": "word gas\nred\nwine\n", "b.md": "word Gasket red. wine\n"})
    assert paths(service, "word", having="gas", word=True) == ["a.md"]
    assert paths(service, "word", having="Gas", smart_case=True) == ["b.md"]
    assert paths(service, "word", lacking="g.s$", regex=True) == ["b.md"]
    assert paths(service, "word", having="red wine", phrase=True) == ["a.md"]
    with refused("invalid_regex", "having"):
        service.grep("word", where="absent", having="(", regex=True)


def test_the_command_lists_files_by_a_regex_condition(add, bead_grep):
    add({"a.md": "gas\n", "b.md": "oil\n"})
    assert bead_grep("--files", "--having", "g.s", "--vault", "v").out.endswith("/a.md\n")


@pytest.mark.parametrize("test", ["", "=x", "!", "!a=b", "a==b", "a=>1", "a<", "a~", "a!b", "a\nb"])
def test_a_bad_test_is_refused_with_an_example(service, test):
    with refused("invalid_argument", "status=final"):
        service.grep("x", where=[test])


def test_a_dot_goes_into_mappings_and_lists_of_them(service, add):
    block = "Owner: &o {name: Zoe\u0308}\nauthors:\n  - name: Al\n  - <<: *o\nnone: []\nblank:"
    add({"a.md": front(block), "b.md": "word\n"})
    for test in ("owner.NAME=ZOË", "authors.name=zoë", "owner", "none", "blank=", "authors.name<b"):
        assert paths(service, "word", where=test) == ["a.md"], test


@pytest.mark.parametrize(
    ("block", "problem"),
    [
        (LAUGHS, "nested aliases"),
        ("a: &a [*a]", "nested aliases"),
        ("- " * 30_000, "too deeply"),
        ("a: " + "x" * 70_000, "characters"),
        (f"a: &a [{'x,' * 5000}]\nb: [{'*a,' * 5000}]", "expands"),
        ("a: b: c", "not YAML, at line 2"),
        ("just words", "not a mapping"),
    ],
    ids=lambda value: value[:16],
)
def test_unreadable_front_matter_has_no_keys_and_a_reason(block, problem):
    found = properties(front(block))
    assert (found.pairs, problem in found.problem) == ([], True)


def test_a_document_with_unreadable_front_matter_is_named_and_harms_no_other(service, add):
    add({"bad.md": front(LAUGHS), "good.md": front("a0: x")})
    reply = service.grep("word", where="a0=x")
    assert [result["path"] for result in reply["results"]] == ["good.md"]
    assert ["bad.md" in warning for warning in reply["warnings"]] == [True]
    assert paths(service, "word", where="!a0") == ["bad.md"]
    assert "warnings" not in service.grep("word")


def test_front_matter_follows_edits_and_revisions(service, add):
    repo = add({"a.md": front("status: draft")})
    commit(repo, {"a.md": front("status: final")})
    assert paths(service, "word", where="status=draft") == []
    assert paths(service, "word", where="status=draft", vault="v", at="HEAD~") == ["a.md"]


def test_ranked_search_takes_conditions(service, add):
    add(
        {
            "a.md": front("tags: [db]", "refund gas\n"),
            "b.md": front("tags: [db]", "refund\n"),
            "c.md": "refund gas\n",
        }
    )
    found = service.rank("refunds", where="tags=db", having="gas")
    assert (found["total"], found["results"][0]["path"]) == (1, "a.md")


def test_a_rule_keeps_to_its_conditions_where_an_earlier_rule_has_written(service, add, tmp_path):
    files = {
        "a.md": front("n: 1", "one two\n"),
        "b.md": front("n: 2", "one two\n"),
        "c.md": "one\n",
    }
    repo = add(files)
    rules = (
        '[[rule]]\npattern="one"\nreplace="1"\n[[rule]]\npattern="two"\nreplace="2"\nwhere="n=2"'
    )
    write(tmp_path, {"c.toml": f'vaults=["v"]\nhaving=["two"]\n{rules}'})
    service.apply_campaign(tmp_path / "c.toml")
    assert [(repo / name).read_text().split("\n")[-2] for name in files] == ["1 two", "1 2", "one"]


def test_the_view_has_each_value_as_written(add, sql):
    add({"a.md": front("Tags: [x, DB]\nv: 1.10\nm: {k: no}"), "bad.md": front("a: b: c")})
    assert sorted(sql("SELECT * FROM beadgrep.properties")) == [
        ("v", "a.md", "akb://v/doc/a.md", *pair)
        for pair in [("Tags", "DB"), ("Tags", "x"), ("m.k", "no"), ("v", "1.10")]
    ]


def test_the_commonest_keys_and_values_are_offered(service, add):
    add({"a.md": front("s: x\nt: 1"), "b.md": front("s: x"), "c.md": front("s: a")})
    assert service.properties(vault="v") == [
        {"key": "s", "documents": 3, "values": {"x": 2, "a": 1}},
        {"key": "t", "documents": 1, "values": {"1": 1}},
    ]


@pytest.mark.one_server
def test_a_stored_vault_gains_its_front_matter_when_a_migration_asks_for_a_rebuild(
    either_service, tmp_path
):
    service = either_service
    service.add_vault("v", make_repo(tmp_path, {"a.md": front("s: x"), "b.md": "word\n"}))
    with service.database.connection() as conn:
        conn.execute("DELETE FROM blob_properties; UPDATE vaults SET needs_rebuild = true")
    assert paths(service, "word", where="s=x") == ["a.md"]
