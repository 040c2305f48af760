"""The new text of a replace: its case, its escapes, and what is refused or warned of."""

import pytest

from beadgrep_pg.prose.articles import misfits
from beadgrep_pg.prose.casing import in_case_of
from tests.support import contents, hits, refused, write


@pytest.mark.parametrize(
    ("model", "new", "expected"),
    [
        ("github", "GitLab", "GitLab"),
        ("Row_Count", "line_total", "Line_Total"),
        ("check-Out", "hand-over", "hand-Over"),
        ("HTTP-server", "web-host", "WEB-host"),
        ("API key", "access token", "Access token"),
        ("Sign-In", "log-on", "Log-On"),
        ("Checkout", "hand-over", "Hand-over"),
        ("rowCount", "URLTotal", "urlTotal"),
        ("RowCount", "lineTotal", "LineTotal"),
        ("Standard\n> Library", "library of the core", "Library of the Core"),
        ("Terms Of Service", "rules of use", "Rules Of Use"),
        ("Terms of service", "the user's rules", "The user's rules"),
        ("Terms of Service", "the user's rules", "The User's Rules"),
    ],
)
def test_case_follows_the_match(model, new, expected):
    assert in_case_of(model, new) == expected


def test_only_a_sure_misfit_of_an_article_is_named():
    right = "an hour, a user, a one-off, an HTML page, a NASA plan, an SQL or a SQL query, an 8, "
    wrong = "A apple, an **user**, a\n> HTTP call, an tree, a 11"
    assert [pair[2] for pair in misfits(right + wrong)] == ["apple", "user", "HTTP", "tree", "11"]


def test_a_preview_warns_of_articles_and_literal_escapes(add, service):
    add({"a.md": "a apple\nand a widget\n"})
    [article] = service.replace("widget", "item", dry_run=True)["warnings"]
    assert "a.md, line 2, would read 'a item'" in article
    [escapes] = service.replace("widget", r"$0\n\\t\g<1>", dry_run=True)["warnings"]
    assert r"holds $0, \n, \g<1>, which" in escapes
    assert not service.replace("widget", r"$0\n", regex=True, dry_run=True).get("warnings")


@pytest.mark.parametrize(
    ("name", "text", "old", "new", "line"),
    [
        ("a.json", '{\n"a": 1\n}', "1", "NaN", 2),
        ("a.json", '\ufeff{\r\n"a":\r\n"x"}'.encode("utf-16le"), "x", "\\", 3),
        ("a.md", "---\r\na: 1\r\nb: x\r\n---\r\n", "x", "y: z", 3),
        ("a.md", "---\na: 1\nb: 2\n---\n", "b:", "a:", 3),
        ("a.md", "---\na:\t1\nb: x\n---\n", "x", "y: z", 3),
        ("a.md", "---\na: x\n---\n", "x", "*unknown", 2),
        ("a.md", "---\na: x\n---\n", "x", "[" * 30 + "]" * 30, 2),
        ("a.md", "---\na:\n  b: 1\n  x: 2\n---\n", "x", "b", 4),
        ("a.md", "---\na: &a 1\nb: &b [*a]\nc: *b\nd: x\n---\n", "x", "y: z", 5),
        ("a.md", "---\na: 1\n...\n", "...", "…", 1),
    ],
)
def test_breaking_is_refused_by_file_and_line(add, service, name, text, old, new, line):
    repo = add({name: text})
    before = contents(repo)
    assert "would_break" in service.replace(old, new, dry_run=True)["warnings"][0]
    with refused("would_break", f"{name} would become invalid at line {line}"):
        service.replace(old, new)
    assert contents(repo) == before
    assert service.replace(old, new, allow_breaking=True)["replaced_docs"] == 1


def test_front_matter_that_the_index_reads_is_not_refused(add, service):
    add({"a.md": "---\nkey: x\n---\n"})
    service.replace(": x", ":\ty")
    assert service.grep("key", where="key=y")["total_docs"] == 1


def test_a_campaign_is_judged_by_its_final_text_and_warns_of_wrapped_hits(add, service, tmp_path):
    repo = add({"a.json": '["x"]', "b.md": "change\nlog\n"})
    rules = [("[", "("), ("(", "[1,"), ("change log", "history")]
    text = "".join(f'[[rule]]\npattern = "{old}"\nreplace = "{new}"\n' for old, new in rules)
    file = write(tmp_path, {"c.toml": f'vaults = ["v"]\n{text}'}) / "c.toml"
    assert "1 more hit" in service.plan_campaign(file)["vaults"][0]["warnings"][0]
    service.apply_campaign(file)
    assert contents(repo)["a.json"] == b'[1,"x"]'


def test_an_escaped_url_is_whole_and_an_attribute_gets_entities(add, service):
    longer = (
        r'["http:\/\/a.org\/x\/y", "http:\/\/a.org\/x\u0026y", "http:\/\/b\/http:\/\/a.org\/x"]'
    )
    repo = add({"a.json": longer, "b.html": '<a href="http://a.org/x">'})
    service.replace("http://a.org/x", "http://a.org/?p&q", whole_url=True)
    assert contents(repo) == {
        "a.json": longer.encode(),
        "b.html": b'<a href="http://a.org/?p&amp;q">',
    }


def test_only_headings_and_a_no_break_space(add, service):
    add({"a.md": "# a\u00a0b\na b\n\na b\n===\n\n```\n# a b\n```\n"})
    assert hits(service, r"a\sb", regex=True, only="headings") == [("a.md", 1), ("a.md", 4)]
    assert hits(service, r"a\Sb|a[\S]b", regex=True) == []
