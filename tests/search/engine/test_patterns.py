import pytest

from tests.support import hits, paths, refused, write


@pytest.mark.parametrize(
    "pattern",
    [
        "(a",
        "a)",
        "[a",
        "a{2",
        "*a",
        r"\p{Nothing}",
        r"\p",
        r"\x{110000}",
        "(?P<x>a)(?P<x>b)",
        "(?P<1>a)",
        "(?-u)a",
        r"(?i:(a)\1)(?-i)B",
        r"a\Kb",
        "a(?z)b",
        "[z-a]",
        r"(a)\2",
        "\\",
        r"a\nb",
        "a{3000}",
    ],
)
def test_a_broken_or_foreign_regex_is_refused_with_a_hint(service, add, pattern):
    add({"a.md": "a\n"})
    with refused("invalid_regex") as caught:
        service.grep(pattern, regex=True)
    assert caught.value.hint


def test_bad_arguments_are_refused(service):
    for pattern in ("", "a\0b", "a\nb", "é" * 2049, "\ud800"):
        with refused("invalid_argument"):
            service.grep(pattern)
    bad = {
        "limit": 0,
        "context": -1,
        "kind": "x",
        "skip": "x",
        "glob": "[a",
        "collection": "../x",
        "cursor": "x",
        "at": "\0",
    }
    for name, value in bad.items():
        with refused("invalid_argument"):
            service.grep("a", **{name: value})


def test_a_pattern_of_the_greatest_length_is_found(service, add):
    text = "".join(f"{n} Sky-" for n in range(900))[:4096]
    add({"a.md": f"x\n{text}\n"})
    assert hits(service, text.upper()) == [("a.md", 2)]


def test_sharp_s_is_not_ss(service, add):
    add({"a.md": "straße\nstrasse\nSTRAẞE\n"})
    assert hits(service, "Straße") == [("a.md", 1), ("a.md", 3)]


def test_several_patterns_keep_their_own_back_references(service, add):
    add({"a.md": "aa\nbb\nab\n"})
    assert hits(service, [r"(a)\1", r"(b)\1"], regex=True) == [("a.md", 1), ("a.md", 2)]
    assert hits(service, [r"(a)\1", r"(b)\1"], regex=True, invert=True) == [("a.md", 3)]


def test_a_back_reference_may_have_two_digits(service, add):
    add({"a.md": "abcdefghijj\nabcdefghija0\n"})
    assert hits(service, r"(a)(b)(c)(d)(e)(f)(g)(h)(i)(j)\10", regex=True) == [("a.md", 1)]


@pytest.mark.parametrize(
    ("patterns", "case_sensitive"),
    [(["Foo", r"(?i)(a)\1"], True), (["(?c)Foo", r"(a)\1"], False), (["Foo", "(?i)aa"], True)],
)
def test_one_patterns_flag_never_reaches_another(service, add, patterns, case_sensitive):
    repo = add({"a.md": "Foo\nfoo\naA\nfoo Aa, Foo FOO aa\n"})
    options = {"regex": True, "case_sensitive": case_sensitive}
    for use_index in (True, False):
        assert [n for _, n in hits(service, patterns, **options, use_index=use_index)] == [1, 3, 4]
    service.replace(patterns, r"<\&>", **options)
    assert (repo / "a.md").read_text() == "<Foo>\nfoo\n<aA>\nfoo <Aa>, <Foo> FOO <aa>\n"


def test_a_back_reference_hides_no_empty_match_at_the_lines_end(service, add):
    repo = add({"a.md": "the\noox\n"})
    assert hits(service, r"^(\w)\1|$", regex=True) == [("a.md", 1), ("a.md", 2)]
    service.replace(r"^(\w)\1|$", "!", regex=True)
    assert (repo / "a.md").read_text() == "the!\n!x!\n"


def test_patterns_with_different_flags_number_their_groups_in_one_row(service, add):
    repo = add({"a.md": "bb bB aA\n"})
    service.replace([r"(b)\1", r"(?i)(a)\1"], r"[\1|\2]", regex=True, case_sensitive=True)
    assert (repo / "a.md").read_text() == "[b|] bB [|a]\n"


@pytest.mark.parametrize(
    ("patterns", "flags", "lines"),
    [
        (["ab cd"], {}, ["AB CD", "ab cd"]),
        (["ab cd"], {"word": True, "case_sensitive": True}, ["ab cd"]),
        (["a|ab cd", "-"], {"is_regex": True}, ["-", "AB CD", "a", "ab cd"]),
        (["x*"], {"is_regex": True}, [""]),
    ],
)
def test_line_regexp_matches_whole_lines_by_every_filter(sql, patterns, flags, lines):
    arguments = {"is_regex": False, "case_sensitive": False, "line_regexp": True} | flags
    named = ", ".join(f"{name} => {value}" for name, value in arguments.items())
    regex, *tests = sql(
        f"SELECT regex, by_scan, by_trigrams FROM compile_pattern(%s, {named})", patterns
    ).fetchone()
    texts = "unnest('{ab cd,AB CD,ab cd e,z ab cd,a,-,--,\"\"}'::text[]) text"
    for test in (f"text ~ $r${regex}$r$", *filter(None, tests)):
        assert sorted(text for (text,) in sql(f"SELECT text FROM {texts} WHERE {test}")) == lines


def test_users_text_stays_text_in_sql(service, add):
    odd = "'; {0} %s %(x)s $1 \\' --"
    add({f"{odd}/a.md": f"{odd}\n", "b.md": f"{odd}\n"})
    assert paths(service, odd, collection=odd, glob="!'%s") == [f"{odd}/a.md"]
    assert service.replace(odd, "%s $1", collection=odd)["replaced_docs"] == 1


def test_globs_follow_ripgrep(service, add):
    add(dict.fromkeys(("a.md", "b.json", "x/a.md", "x/y/c.md", "z/x/d.md"), "w\n"))
    assert paths(service, "w", glob="a.md") == ["a.md", "x/a.md"]
    assert paths(service, "w", glob="x/**") == ["x/a.md", "x/y/c.md"]
    assert paths(service, "w", glob="!x") == ["a.md", "b.json"]
    assert paths(service, "w", glob=["*.{md,json}", "!a.*"]) == ["b.json", "x/y/c.md", "z/x/d.md"]


def test_a_dotted_capital_i_is_no_i_and_a_vowel_sign_is_part_of_its_word(either_service, tmp_path):
    either_service.add_vault("v", write(tmp_path, {"a.md": "izmir\nİzmir\nहिन्दी\n"}))
    assert (
        either_service.grep("İzmir")["total_matches"]
        == either_service.grep("izmir")["total_matches"]
        == 1
    )
    assert hits(either_service, "हिन", word=True) == []


def test_a_file_of_only_a_bom_is_empty(service, add):
    repo = add({"a.md": b"\xff\xfe", "b.md": b"\xef\xbb\xbf", "c.md": "zap".encode("utf-16")})
    assert service.replace(".+", "", regex=True)["total_docs"] == 1
    assert (repo / "c.md").read_bytes() == "".encode("utf-16")


def test_an_empty_scope_is_named_as_the_reason_for_a_zero(service, add):
    repo = add({"a.py": "word\n", "1.md": "word\n"})
    assert "in scope" in service.grep("word", collection="nope")["hint"]
    assert paths(
        service, "word", paths=repo, glob="[[:alpha:]].*", measurement_include_text_files=True
    ) == ["a.py"]
