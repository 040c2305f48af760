"""How links resolve in MkDocs sites and Obsidian vaults, and `bead-vault links`."""

import json
import subprocess

import pytest

from tests.support import commit, make_repo, need, refused, write

SITE = {
    "mkdocs.yml": "site_name: S\nnav:\n  - index.md\n  - Menus: guide/menus.md\n",
    "docs/index.md": "# Home\n",
    "docs/guide/menus.md": "# Pages & Menus\n## Größe\n## Use\n## Use\n[x](){#spot}\n",
    "docs/guide/index.md": "# Guide\n",
    "docs/api.md": "::: package.module\n",
    "docs/img/a.png": b"\0",
}


def verdicts(service, path):
    links = service.links("v")["links"]
    return [(link["to_path"], link["broken"]) for link in links if link["path"] == path]


def test_links_in_a_mkdocs_site_lead_where_they_do_once_it_is_built(add, service):
    menus = "docs/guide/menus.md"
    leads = {
        "[x](menus.md#pages-menus)": (menus, False),
        "[x](menus.md#pages--menus)": (menus, True),
        "[x](menus.md#groe)": (menus, False),
        "[x](menus.md#use_1)": (menus, False),
        "[x](menus.md#use-1)": (menus, True),
        "[x](menus.md#spot)": (menus, False),
        "[x](../menus/#use)": (menus, False),
        "[x](/guide/)": ("docs/guide/index.md", False),
        "[x](../api.md#package.module.function)": ("docs/api.md", False),
        '<img src="../../img/a.png">': ("docs/img/a.png", False),
        '<img src="../img/a.png">': ("docs/guide/img/a.png", True),
    }
    add(SITE | {"docs/guide/a.md": "\n\n".join(leads), "README.md": f"[x]({menus}#use_1)\n"})
    assert verdicts(service, "docs/guide/a.md") == list(leads.values())
    assert verdicts(service, "README.md") == [(menus, False)]


def test_mkdocs_has_the_anchors_and_files_that_its_extensions_and_themes_add(add, service):
    page = (
        '#Tight\n\n## :rocket: Go\n\n=== "A tab"\n\n    Text.\n\n## One { id="1.0" }\n\n'
        "## Two { id=second }\n\n``` { .sh #shell }\n{#in-code}\n```\n"
    )
    anchors = ["tight", "go", "a-tab", "go-a-tab", "1.0", "second", "shell", "in-code", "two"]
    links = [f"a.md#{anchor}" for anchor in anchors] + ["b.md#made", "img/favicon.ico"]
    pages = {"docs/a.md": page, "docs/b.md": "## <!-- md:setting made -->\n"}
    add(SITE | pages | {"docs/c.md": " ".join(f"[x]({link})" for link in links)})
    broken = [link["target"] for link in service.links("v", broken=True)["links"]]
    assert broken == ["a.md#in-code", "a.md#two"]


@pytest.mark.parametrize("mark", [{".gitignore": ".obsidian/\n"}, {".obsidian/app.json": "{}"}])
def test_obsidian_finds_a_note_by_name_and_a_heading_by_text(add, service, mark):
    text = "[a](My%20Note.md#Long%20Title) %% [[gone]] %% [b](Gone.md)\n%%\n[[gone]]\n%%\n"
    add(mark | {"d/a.md": text, "e/My Note.md": "# Long Title\n"})
    assert verdicts(service, "d/a.md") == [("e/My Note.md", False), ("d/Gone.md", True)]


def test_a_dialect_follows_the_files_unless_it_is_set(add, service):
    repo = add({"docs/a.md": "# A & B\n[x](#a-b)\n"})
    assert verdicts(service, "docs/a.md") == [("docs/a.md", True)]
    commit(repo, {"mkdocs.yml": "site_name: S\n"})
    assert verdicts(service, "docs/a.md") == [("docs/a.md", False)]
    service.set_vault("v", dialect="github")
    assert verdicts(service, "docs/a.md") == [("docs/a.md", True)]


def test_github_has_anchors_of_folders_lines_and_text_and_hides_unused_definitions(add, service):
    text = "[a](d#top-part) [b](d/#gone) [c](d/README.md#L3C1-L4C5) [e](#:~:text=x)\n\n[u]: no.md\n"
    add({"a.md": text, "d/README.md": "# Top part\n"})
    assert verdicts(service, "a.md") == [
        *(("d", False), ("d", True), ("d/README.md", False), ("a.md", False))
    ]


def test_of_files_with_one_name_a_wiki_link_takes_the_nearest(add, service):
    files = {f"{folder}/index.md": "" for folder in ("a", "b/c", "b/c/d", "long/e")}
    add(files | {f"{folder}/n.md": "[[index]] [[e/index]]" for folder in ("b", "b/c/d", "z")})
    assert [link["to_path"] for link in service.links("v")["links"]] == [
        *("b/c/d/index.md", "long/e/index.md"),
        *("b/c/index.md", "long/e/index.md"),
        *("a/index.md", "long/e/index.md"),
    ]


def test_the_command_needs_no_vault_and_fails_until_links_are_exempt(
    bead_vault, tmp_path, monkeypatch
):
    files = {"docs/a.md": "[x](../top.md) [y](../built/x.html)\n", "parts/p.md": "[z](z.md)\n"}
    monkeypatch.chdir(repo := make_repo(tmp_path / "r", files | {"top.md": ""}))
    ran = bead_vault("links", "docs", "--broken", "--json")
    assert (ran.code, [link["target"] for link in ran.json]) == (1, ["../built/x.html"])
    assert "parts/p.md" in bead_vault("links", "--broken").out
    write(repo, {".linkignore": "# Made by the build\nbuilt/\nparts\n"})
    assert bead_vault("links", "--broken")[:2] == (0, "")


def test_orphans_and_links_to_a_path_a_folder_or_a_name(add, service):
    more = {"docs/a.md": "[x](guide/) [y](#self) [[Note]] [z](gone.md)\n", "docs/e/Note.md": ""}
    add(SITE | more)
    assert service.links("v", orphans=True)["orphans"] == ["docs/a.md", "docs/api.md"]
    for to, target in {
        "docs/guide": "guide/",
        "docs/guide/index.md": "guide/",
        "note": "Note",
        "docs/gone.md": "gone.md",
    }.items():
        assert [link["target"] for link in service.links("v", to=to)["links"]] == [target]
    with refused("not_found", "'nothing'"):
        service.links("v", to="nothing")


def test_a_server_lists_links_and_orphans(add, serve, token_for, bead_vault, monkeypatch):
    add({"a.md": "[x](b.md) [y](gone.md)\n", "b.md": ""})
    monkeypatch.setenv("BEAD_GREP_TOKEN", token_for("reader"))
    url = serve().url
    ran = bead_vault("--url", url, "links", "v", "--broken", "--json")
    assert (ran.code, [link["target"] for link in ran.json]) == (1, ["gone.md"])
    assert bead_vault("links", "v", "--orphans", "--url", url).out == "a.md\n"


def test_lychee_finds_no_broken_link_that_we_miss(add, service):
    good = ["b.md", "b.md#two-words", "d/", "#own", "<d/c e.md>", "d/c%20e.md#é"]
    bad = ["no.md", "b.md#two_words", "e/", "#gone", "d/c%20e.md#e", "B.md", "d/no.png"]
    forms = ["[x]({})", "![x]({})", "> - [x]({} 'title')", "| a |\n|-|\n| [x]({}) |"]
    files = {"b.md": "## Two words\n", "d/c e.md": "É\n=\n"}
    cases = [(form, target) for form in forms for target in good + bad]
    cases += [(form, t) for form in ('<a href="{}">x</a>', "[x][r]\n\n[r]: {}") for t in bad]
    repo = add(files | {f"{n}.md": f"# Own\n\n{f.format(t)}\n" for n, (f, t) in enumerate(cases)})
    command = [need("lychee"), "--offline", "--include-fragments", "--format", "json", "."]
    report = subprocess.run(command, cwd=repo, capture_output=True, text=True).stdout
    theirs = {path.removeprefix("./") for path in json.loads(report)["error_map"]}
    ours = {link["path"] for link in service.links("v", broken=True)["links"]}
    assert ours == {f"{n}.md" for n, (_, target) in enumerate(cases) if target in bad}
    assert len(theirs) > len(bad) and theirs <= ours
