"""`--rename`, and the defaults for case and URLs."""

import pytest

from beadgrep_pg.notice_codes import NoticeCode
from tests.support import contents, refused, write

RENAMED = {
    "A block list, a *block list*, BLOCK LIST.": "An access set, an *access set*, ACCESS SET.",
    "_block list_, a type A block list": "_access set_, a type A access set",
    "a\nblock list": "an\naccess set",
    "[A block list](d) [[Block list|block list]]": "[An access set](d) [[Block list|access set]]",
    "[block list], [the block list or block list][]": (
        "[access set][block list], [the access set or access set][the block list or block list]"
    ),
    '<img alt="block list" class="block list">': '<img alt="access set" class="block list">',
    "!!! note\n\n    The block list.": "!!! note\n\n    The access set.",
}
LEFT = (
    "`block list`, block lists, block-list, my_block list.\n\n    block list\n\n"
    "[block list]: https://x.org\n[the block list or block list]: https://x.org\n"
)


def test_only_the_term_in_prose_changes_and_the_rest_is_counted(add, service):
    before, after = ("\n\n".join([*texts, LEFT]) for texts in (RENAMED, RENAMED.values()))
    repo = add({"a.md": before, "Block list.md": "", "d": ""})
    done = service.replace("block list", rename="access set")
    assert contents(repo)["a.md"].decode() == after
    assert done["left"] == {"code": 2, "urls": 5, "longer_forms": 3}


def test_names_in_front_matter_paths_and_addresses_stay(add, service):
    text = (
        "---\nkiln: The {0}\nslug: kiln\n---\n{0} docs/kiln.md kiln@x.org #kiln https://x.org/kiln"
    )
    toml = "+++\nkiln = 'The {0}'\n[params.kiln]\n+++\n"
    repo = add({"a.md": text.format("kiln"), "b.md": toml.format("kiln")})
    service.replace("kiln", rename="oven")
    assert contents(repo) == {
        "a.md": text.format("oven").encode(),
        "b.md": toml.format("oven").encode(),
    }


def test_names_that_a_program_reads_stay_outside_backticks_too(add, service):
    stay = (
        "$kiln^2$ {{ kiln }} {% if kiln %} {{< kiln >}} &kiln; :kiln: @kiln $kiln --kiln kiln()"
        " kiln.py shop.kiln shop::kiln kiln=1 kiln++\n\n$$\nkiln\n$$\n\n"
    )
    change = "`$a` {0} `b$`, $5 a {0} or $6, {0}(s), one--{0}, {0}.Next\n\nT\n:   x\n\n    {0}\n"
    in_mdx = "{{kiln}} {{/* {0} */}} {0}\n"
    repo = add({"a.md": stay + change.format("kiln"), "b.mdx": in_mdx.format("kiln")})
    service.replace("kiln", rename="stove")
    assert contents(repo) == {
        "a.md": (stay + change.format("stove")).encode(),
        "b.mdx": in_mdx.format("stove").encode(),
    }


@pytest.mark.parametrize(
    ("term", "after"),
    [
        ("C++", "Go, C++11, C#, C, ASP.NET, .NET"),
        ("C", "C++, C++11, C#, Go, ASP.NET, .NET"),
        (".NET", "C++, C++11, C#, C, ASP.NET, Go"),
    ],
)
def test_marks_can_make_a_longer_term(add, service, term, after):
    repo = add({"a.md": "C++, C++11, C#, C, ASP.NET, .NET"})
    service.replace(term, rename="Go")
    assert contents(repo)["a.md"].decode() == after


def test_a_link_follows_a_heading_that_its_page_includes(add, service):
    links = "[a](a.md#{0}) [b](b.md#{0}) [c](a.md#own)\n"
    files = {
        "mkdocs.yml": "site_name: S\n",
        "SETUP.md": '## First steps\n\n--8<-- "SETUP.md"\n',
        "docs/a.md": '# Own\n\n--8<-- "SETUP.md"\n',
        "docs/b.md": '{%\n  include-markdown "./a.md"\n%}\n',
        "docs/c.md": links.format("first-steps"),
    }
    repo = add(files)
    with refused("would_break"):
        service.replace("First steps", rename="Ready & go", fix_anchors=False)
    service.replace("First steps", rename="Ready & go")
    assert contents(repo)["docs/c.md"].decode() == links.format("ready-go")


def test_a_terms_own_capitals_are_required_and_not_passed_on(add, bead_grep):
    text = "# The API key\n\n{}. {} in the {}, an api key.\n\n## Your {}\n"
    repo = add({"a.md": text.format("An API key", "API key", "API\nkey", "API Key")})
    bead_grep("API key", "--rename", "secret token", "--vault", "v", "--write")
    expected = text.format("A secret token", "Secret token", "secret\ntoken", "Secret Token")
    assert contents(repo)["a.md"].decode() == expected.replace("API key", "secret token")


def test_the_command_renames_in_any_number_of_documents_unless_given_a_budget(add, bead_grep):
    repo = add({f"{n}.md": "A library.\n" for n in range(51)})
    asked = ("library", "--rename", "crate", "--vault", "v", "--write")
    assert "51 documents match" in bead_grep(*asked, "--max-replacements", "50").err
    assert bead_grep(*asked).code == 0
    assert set(contents(repo).values()) == {b"A crate.\n"}


def test_plurals_that_do_not_hold_the_term_are_counted(add, bead_grep):
    add({"a.md": "A library, two libraries.\n"})
    assert "1 in longer forms" in bead_grep("library", "--rename", "crate", "--vault", "v").err


@pytest.mark.parametrize(
    ("flags", "after"),
    [
        (["colour", "-r", "color"], "Color color"),
        (["colour", "-r", "color", "--no-preserve-case"], "color color"),
        (["colour", "-r", "color", "-i"], "color color"),
        (["colour", "-r", "eColor"], "eColor eColor"),
        (["Colour", "-r", "color"], "color colour"),
        (["c(olo)ur", "-r", "c${1}r"], "color color"),
        (["colour", "-r", "colour"], "colour colour"),
    ],
)
def test_the_command_keeps_case_only_if_it_ignored_case_unasked(add, bead_grep, flags, after):
    repo = add({"a.md": "Colour colour"})
    assert bead_grep(*flags, "--vault", "v", "--write").code == 0
    assert contents(repo)["a.md"].decode() == after


def test_the_grep_call_stays_literal_and_a_campaign_file_does_not(add, service, tmp_path):
    repo = add({"a.md": "Colour, Grey https://x.org/colour\n"})
    done = service.replace("colour", "color")
    assert [warning.code for warning in done["warnings"]] == [NoticeCode.CHANGES_URLS]
    rules = 'vaults = "v"\n[[rule]]\npattern = "grey"\nreplace = "gray"\n'
    rules += '[[rule]]\npattern = "color"\nreplace = "hue"\n'
    file = write(tmp_path, {"c.toml": rules}) / "c.toml"
    with refused("would_break", "rename"):
        service.apply_campaign(file)
    service.apply_campaign(file, plan_id=service.plan_campaign(file)["plan_id"])
    assert contents(repo)["a.md"] == b"hue, Gray https://x.org/hue\n"


def test_a_rename_works_over_http_mcp_and_in_a_rule(add, service, serve, token_for, tmp_path):
    repo = add({"a.md": "An ant, `ant`.\n"})
    server, token = serve(), token_for()
    body = {"pattern": "ant", "rename": "bee"}
    assert server.request("POST", "/api/v1/replace", token, body).json["replaced_docs"] == 1
    assert server.tool(token, "akb_grep", pattern="bee", rename="owl")["replaced_docs"] == 1
    rule = 'vaults = "v"\n[[rule]]\npattern = "owl"\nrename = "cat"\n'
    service.apply_campaign(write(tmp_path, {"c.toml": rule}) / "c.toml")
    assert contents(repo)["a.md"] == b"A cat, `ant`.\n"
    for bad in ({"regex": True}, {"replace": "x"}):
        assert server.request("POST", "/api/v1/replace", token, body | bad).status == 422
