"""Links, sections, and what a replace does to them."""

import random
from itertools import pairwise

import pytest
from markdown_it import MarkdownIt

from beadgrep_pg.prose.anchors import slugs
from beadgrep_pg.prose.dialects import Flavour
from beadgrep_pg.prose.markdown import Markdown, structure_of
from tests.support import contents, git, refused, write

GUIDE = "# Guide\n\nintro\n\n## Usage\n\none\n\n### Deep: `dive`\n\ntwo\n\n## Usage\n\nthree ^b1\n"


def headings(text):
    return structure_of(text).headings


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ('[a](b) ![c](<d e> "t") [![f](g)](h(1)) [i](https://x) [j](mailto:x)', "b,d e,g,h(1)"),
        ("`[a](no)` ``[a](no) ` `` \\[a](no) a](no) <!-- [a](no) --> ` [a](b)", "b"),
        ("```\n[a](no)\n````\n[a](b)\n\n    [a](no)\n\n- x\n\n    [a](c)", "b,c"),
        ("- ```\n  [a](no)\n  ```\n> ~~~\n> [a](no)\n\n[a\nb](c)", "c"),
        ("<!--\n\n[a](no)\n-->\n<pre>\n[a](no)\n</pre>\n\n[a](b)", "b"),
        (
            'é <a href="b#c">x</a> <IMG alt=x src=d> `<a href="no">`\n\n<p>\n<a href=\'e\'>',
            "b#c,d,e",
        ),
        ('!!! note "[a](b)"\n\n    [a](c)\n\n        [a](no)\n\n???+ tip\n    [a](d)', "b,c,d"),
        ("<div markdown>\n    [a](b)\n</div>\n\n<div>\n[a](no)\n</div>", "b"),
        ("[a][r]\n\n[r]: b 'title'\n[s]:\n  <c>\n[^1]: no\n\ntext\n[t]: no", "b,c"),
        (
            "---\nup: '[[a]]'\n---\n[[b#c|d]] ![[e.png]] | [[f\\|g]] [[1]](h) `[[no]]`",
            "a,b#c,e.png,f,h",
        ),
    ],
)
def test_links_are_found_outside_code(text, targets):
    assert [link.target for link in structure_of(text + "\n").links] == targets.split(",")


@pytest.mark.parametrize(
    "block",
    [
        "- ```sh\n  # no\n  ```\n",
        "10. - ~~~\n      # no\n\n      ~~~\n",
        "1. ```\n   # no\n",
        "- ```a``` b\n",
        "<!--\n# no\n```\n-->\n",
        "<!-- no -->\n",
        "<PRE>\n\n# no\n</pre>\n",
        "```\n<!--\n- ```\n```\n",
    ],
)
def test_code_and_comments_have_no_headings_and_hide_none_after_them(block):
    assert headings(f"# a\n{block}# b\n") == [(1, 1, "a"), (block.count("\n") + 2, 1, "b")]


def test_headings_are_those_that_a_full_parser_finds():
    rows = ["a", "b c", " d", "", "", "===", "---", "# h", "- # i", "1. ## j #", "> q", "***"]
    texts = ["- a\n  ===\n", "1. a\n   b\n   ---\n", "- a\nb\n---\n", "a\n    b\n===\n"]
    texts += ["[r]: x\na\n===\n", "<!--\nx\n-->\na\n===\n", "    a\nb\n===\n"]
    rng, parser = random.Random(0), MarkdownIt()
    texts += ["\n" + "\n".join(rng.choices(rows, k=5)) + "\n" for _ in range(1000)]
    for text in texts:
        expected = [
            (token.map[0] + 1, int(token.tag[1]), inner.content.split())
            for token, inner in pairwise(parser.parse(text))
            if token.type == "heading_open"
        ]
        assert [(*place, title.split()) for *place, title in headings(text)] == expected, text


def test_a_note_that_is_not_parsed_gets_the_structure_that_a_parse_would_give():
    rows = ["a", "", "", "===", "# h", "[a](b)", "[a](https://x)", "[r]", "[r]:", "c", "`", "```"]
    rows += ["<a id=x>", "<https://x>", "<!--", "-->", "[[w]]", "é ^b", "<h2>t", "</h2>", "- i"]
    rng = random.Random(0)
    for _ in range(3000):
        text = "# A title\n" + "\n".join(rng.choices(rows, k=rng.randint(1, 4))) + "\n"
        short, whole = structure_of(text), Markdown(text)
        assert (short.headings, short.links) == (whole.headings, whole.links), text
        assert short.anchors == whole.anchors, text


def test_headings_in_html_quotes_and_lists_are_numbered_in_document_order():
    text = (
        "<h2 align=center>A <b>b</b></h2>\n\n> # A b\n\n- ## A b\n\n# C {#own}\n# D {: #d2 .e }\n"
    )
    assert Markdown(text).anchors == ["a-b", "a-b-1", "a-b-2", "own", "d2"]


def test_mdx_has_markdown_inside_its_elements():
    text = '<Tabs>\n  <Tab label="x">\n    [a](b)\n\n    ## Deep\n  </Tab>\n</Tabs>\n'
    document = Markdown(text, Flavour.MDX)
    assert [(link.line, link.target) for link in document.links] == [(3, "b")]
    assert document.headings == [(5, 2, "Deep")]


def test_a_headings_lines_run_together_in_its_anchor():
    assert slugs(headings("One two\nthree\n===\n- # In a list\n")) == ["one-twothree", "in-a-list"]


def test_anchors_are_githubs():
    titles = ["A `b_c` & _d_", "[É](x.md) — 日本?", "A", "A", "A-1", "<b>x</b> &amp; y\\_"]
    assert slugs([(1, 1, title) for title in titles]) == [
        *("a-b_c--d", "é--日本", "a", "a-1", "a-1-1", "x--y_")
    ]


def test_links_lead_where_github_and_obsidian_take_them(add, service, sql):
    leads = {
        "[x](../My%20Guide.md#usage-1)": ("My Guide.md", False),
        "[x](</My Guide.md#deep-dive>)": ("My Guide.md", False),
        "[x](../My%20Guide.md#usage-2)": ("My Guide.md", True),
        "[x](gone.md)": ("d/gone.md", True),
        "[x](../e/)": ("e", False),
        "[x](#own)": ("d/a.md", False),
        "[x](../e/code.py#L3)": ("e/code.py", False),
        "[[my guide#Deep dive]]": ("My Guide.md", False),
        "[[My Guide#Guide#Usage|u]]": ("My Guide.md", False),
        "[[My Guide#^b1]]": ("My Guide.md", False),
        "[[My Guide#Gone]]": ("My Guide.md", True),
        "[[note]]": ("d/note.md", False),
        "[[e/note.md]]": ("e/note.md", False),
        "![[café.png]]": ("e/cafe\u0301.png", False),
        "[[gone]]": (None, True),
    }
    text = "\n".join(leads) + '\n[out](../../x.md)\n<a id="own"></a>\n'
    others = {"d/note.md": "", "e/note.md": "", "e/code.py": "", "e/cafe\u0301.png": b"\0"}
    add({"My Guide.md": GUIDE, "d/a.md": text} | others)
    found = [(link["to_path"], link["broken"]) for link in service.links("v")["links"]]
    assert found == list(leads.values())
    assert sql("SELECT to_path, broken FROM beadgrep.links ORDER BY line").fetchall() == found


def test_links_are_filtered_paged_and_kept_up(add, service, bead_vault):
    repo = add({"a.md": "[x](b.md#h) [y](c.md)\n", "b.md": "# H\n", "c.md": ""})
    assert service.links("v", broken=True)["total"] == 0
    write(repo, {"b.md": "# Other\n"})
    assert bead_vault("links", "v", "--broken", "--json").json == [
        {
            "path": "a.md",
            "line": 1,
            "target": "b.md#h",
            "to_path": "b.md",
            "anchor": "h",
            "broken": True,
        }
    ]
    assert [link["target"] for link in service.links("v", to="./c.md")["links"]] == ["c.md"]
    assert "offset 1" in service.links("v", limit=1)["hint"]


def test_a_narrowed_token_neither_sees_nor_mends_links_outside_its_scope(add, service, token_for):
    repo = add({"d/a.md": "# Old\n[x](#old) [y](../b.md)\n", "b.md": "[z](d/a.md#old)\n"})
    narrowed = service.acting_as(service.authenticate(token_for("writer", collection="d")))
    assert [link["target"] for link in narrowed.links("v")["links"]] == ["#old"]
    narrowed.replace("Old", "New", case_sensitive=True, fix_anchors=True)
    assert contents(repo) == {
        "d/a.md": b"# New\n[x](#new) [y](../b.md)\n",
        "b.md": b"[z](d/a.md#old)\n",
    }


def test_links_follow_rightly_whatever_outline_is_stored(add, service, sql):
    repo = add({"a.md": "# One\n# Two\n# Old\n[a](#one) [b](#old)\n"})
    sql("UPDATE blobs SET anchors = E'extra\\n' || anchors")
    service.replace("Old", "New", case_sensitive=True, fix_anchors=True)
    assert contents(repo)["a.md"] == b"# One\n# Two\n# New\n[a](#one) [b](#new)\n"


def test_links_follow_renamed_and_renumbered_headings_and_undo_takes_it_back(add, service):
    repo = add(
        {
            "d/a.md": "# Quick Tour\r\n# Größe\r\n# Size\r\n# Size\r\n",
            "b.md": "[[a#Quick Tour|t]] [r] [s](d/a.md#size-1)\r\n"
            "\r\n[r]: d/a.md#gr%C3%B6%C3%9Fe\r\n",
        }
    )
    tree = git(repo, "rev-parse", "HEAD^{tree}")
    asked = {"regex": True, "case_sensitive": True, "collection": "d"}
    preview = service.replace("Quick Tour|Größe", "Size", dry_run=True, fix_anchors=False, **asked)
    assert [link["target"] for link in preview["broken_links"]] == [
        *("a#Quick Tour", "d/a.md#size-1", "d/a.md#gr%C3%B6%C3%9Fe")
    ]
    done = service.replace("Quick Tour|Größe", "Size", **asked)
    assert (
        contents(repo)["b.md"]
        == b"[[a#Size|t]] [r] [s](d/a.md#size-3)\r\n\r\n[r]: d/a.md#size-1\r\n"
    )
    service.undo(done["campaign_id"])
    assert git(repo, "rev-parse", "HEAD^{tree}") == tree


def test_an_anchor_that_the_replace_itself_spoils_is_mended(add, service):
    repo = add({"a.md": "# The tour\n[x](#the-tour) [y](tour.md)\n", "tour.md": ""})
    done = service.replace("tour", "first steps", allow_breaking=True)
    assert "[x](#the-first-steps)" in (repo / "a.md").read_text()
    assert ["'tour.md'" in text and "skip=urls" in text for text in done["warnings"]] == [True]


@pytest.mark.parametrize(
    ("section", "lines"),
    [("Usage", (5, 12)), ("usage-1", (13, 15)), ("#deep-dive", (9, 12)), ("# Guide", (1, 15))],
)
def test_a_section_is_read_by_its_text_or_anchor(add, service, section, lines):
    add({"a.md": GUIDE})
    read = service.read("akb://v/doc/a.md", section=section)
    assert read["content"] == "".join(GUIDE.splitlines(True)[lines[0] - 1 : lines[1]])


def test_drilling_down_gives_headings_or_the_sections_that_fit(add, service):
    add({"a.md": GUIDE})
    uri = "akb://v/doc/a.md"

    def anchors(**asked):
        return [section["anchor"] for section in service.drill_down(uri, **asked)["sections"]]

    assert service.drill_down(uri, mode="outline")["outline"][:2] == [
        "# Guide",
        "# Guide > ## Usage",
    ]
    assert anchors(section="usag") == ["usage", "deep-dive", "usage-1"]
    assert anchors(section="usage-1") == anchors(pattern="THREE") == ["usage-1"]
    with refused("not_found", "'Usage'"):
        service.read(uri, section="Nothing")
