"""The docs name everything that exists, and their examples run."""

import json
import os
import re
import socket
import subprocess
from typing import get_args

import pytest

from beadgrep_pg import Query
from beadgrep_pg.errors import Code
from beadgrep_pg.faces.http import routes
from beadgrep_pg.faces.http.guard import MAX_BODY_BYTES
from beadgrep_pg.faces.mcp.tools import TOOLS
from beadgrep_pg.options import match, where
from beadgrep_pg.options.declare import declared
from beadgrep_pg.options.writing import MAX_MESSAGE, Writing
from beadgrep_pg.prose.front_matter import plain_values
from beadgrep_pg.replace import rules
from beadgrep_pg.replace.planning import csv_table
from beadgrep_pg.search.documents import reading
from beadgrep_pg.search.ranked import ranking
from beadgrep_pg.search.results.budget import LIMITS, MAX_LIST_BYTES
from beadgrep_pg.sources.text import MAX_FILE_BYTES
from docs import keywords, reference
from tests.support import BIN, ROOT, make_bare, need, write

PAGES = {page.name: page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md")}
SKILL = (ROOT / "skills/bead-grep/SKILL.md").read_text("utf-8")


def missing(names, page):
    quoted = " ".join(re.findall(r"`([^`\n]+)`", PAGES[page]))
    return [
        name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", quoted)
    ]


def blocks(text, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


def test_the_reference_is_what_the_code_generates():
    assert PAGES["reference.md"] == reference.page(), "Run `make reference`."


def test_the_typed_keywords_are_what_the_code_generates():
    assert keywords.MODULE.read_text("utf-8") == keywords.source(), "Run `make reference`."


def test_every_setting_is_listed():
    sources = [*(ROOT / "beadgrep_pg").rglob("*.py"), ROOT / "docker-compose.yml"]
    names = {
        name
        for file in sources
        for name in re.findall(r"\bBEAD_GREP_[A-Z_]+[A-Z]\b", file.read_text("utf-8"))
    }
    for_sign_in = {name for name in names if "_OIDC_" in name}
    assert missing(names - for_sign_in - {"BEAD_GREP_NOTHING"}, "deploying.md") == []
    assert missing({name.removeprefix("BEAD_GREP_") for name in for_sign_in}, "signing-in.md") == []


def test_every_route_tool_and_error_is_listed():
    assert missing([*get_args(Code), *(r.path for r in routes.router.routes)], "api.md") == []
    assert missing(TOOLS, "mcp.md") == []


def bound(group, name):
    return next(each.bounds[1] for each in declared(group) if each.name == name)


@pytest.mark.parametrize(
    ("row", "values"),
    [
        ("A pattern", [match.MAX_PATTERN_BYTES]),
        ("Patterns; globs", [match.MAX_PATTERNS, where.MAX_GLOBS]),
        ("`limit`; context lines", [bound(Query, "limit"), bound(Query, "context")]),
        (
            "`max_replacements`; a table's rows",
            [bound(Writing, "max_replacements"), csv_table.MAX_ROWS],
        ),
        ("A replacement; a commit message", [rules.MAX_REPLACEMENT_BYTES, MAX_MESSAGE]),
        ("Words of a ranked query", [ranking.MAX_WORDS]),
        ("A document read at once", [reading.MAX_CONTENT_BYTES]),
        ("A request's body", [MAX_BODY_BYTES]),
        ("A file, campaign file or table", [MAX_FILE_BYTES]),
        ("`resource_limit`", [MAX_LIST_BYTES]),
        ("`per_resource_match_limit`", [LIMITS["matches_per_resource"], LIMITS["total_matches"]]),
        ("`snippet_byte_limit`", [LIMITS["snippet_bytes"]]),
        (
            "`per_resource_snippet_byte_limit`",
            [LIMITS["snippet_bytes_per_resource"], LIMITS["total_snippet_bytes"]],
        ),
    ],
)
def test_each_limit_stands_in_its_own_row(row, values):
    [said] = re.findall(rf"(?m)^\| {re.escape(row)}(?:, `\w+`)? \| (.*)", PAGES["api.md"])
    units = {"": 1, "KiB": 2**10, "MiB": 2**20}
    numbers = re.findall(r"(\d[\d,]*\d|\d) ?([KM]iB)?", said)
    assert [int(number.replace(",", "")) * units[unit] for number, unit in numbers] == values


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return str(free.getsockname()[1])


def shell(script, **env):
    env = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"} | env
    return subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        env=env,
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
    )


def test_the_readmes_tour_runs_and_its_replace_can_be_undone(database, monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    [tour] = blocks((ROOT / "README.md").read_text("utf-8"), "bash")
    done = shell(tour, TMPDIR=str(tmp_path))
    assert done.returncode == 0, done.stderr
    [about] = tmp_path.glob("*/examples/.agents/8158*/about.md")
    assert "#requirements)" in about.read_text("utf-8")
    assert shell(re.findall(r"bead-vault undo \w+", done.stdout)[0]).returncode == 0
    assert "#what-we-need)" in about.read_text("utf-8")


def test_the_tutorial_runs_and_does_what_it_says(database, tmp_path):
    need("curl")
    script = "trap 'kill $!; wait' EXIT\n" + "".join(blocks(PAGES["tutorial.md"], "sh"))
    done = shell(script, TMPDIR=str(tmp_path), PORT=free_port())
    assert done.returncode == 0, done.stderr
    [process] = tmp_path.glob("*/process.md")
    assert process.read_text("utf-8").split("\n")[2:] == [
        "## Edit proposal",
        "",
        "Open an edit proposal for each fix. One reviewer must approve the edit",
        "proposal, with `change request approve`.",
        "",
    ]
    assert "(process.md#edit-proposal)" in process.with_name("README.md").read_text("utf-8")
    assert json.loads(done.stdout.splitlines()[-1])["total_docs"] == 3


def test_the_campaign_how_to_runs(database, monkeypatch, tmp_path):
    monkeypatch.chdir(ROOT)
    done = shell("".join(blocks(PAGES["campaigns.md"], "sh")), TMPDIR=str(tmp_path))
    assert done.returncode == 0, done.stderr
    assert "+Repeat only the upload" in done.stdout
    text = "".join(file.read_text("utf-8") for file in tmp_path.rglob("*.md"))
    assert (
        "See https://docs.example.org/network and https://wiki.example.org/proxy/timeouts." in text
    )
    assert "Retry only the upload" in text


def test_the_way_to_a_tenants_first_search_runs(database, tmp_path):
    need("curl")
    make_bare(tmp_path / "acme.git", {"a.md": "Welcome, Ann.\n"})
    script = "trap 'kill $!; wait' EXIT\n" + "".join(blocks(PAGES["deploying.md"], "sh"))
    done = shell(script, FORGE=tmp_path.as_uri(), PORT=free_port())
    assert (done.returncode, "Welcome, Ann." in done.stdout) == (0, True), done.stderr


def test_every_sql_recipe_finds_something(commons, service, sql):
    service.add_vault("v", commons)
    write(commons, {"links.md": "## Links\n\nhttps://example.org\n"})
    service.replace("reflex", "habit")
    assert [bool(sql(recipe).rowcount) for recipe in blocks(PAGES["sql.md"], "sql")] == [True] * 9


@pytest.fixture
def handbook(add):
    text = "Acme Ltd: [a](http://wiki.example.org/a), and https://wiki.example.org/a/b.\n"
    return add({"new.md": f"# Current\n{text}", "old.md": "# Archived\nAcme Ltd\n"}, "handbook")


def test_the_ways_from_a_query_to_a_replace_run(handbook, monkeypatch, tmp_path):
    need("psql")
    monkeypatch.chdir(tmp_path)
    done = shell("".join(blocks(PAGES["sql.md"], "sh")))
    assert done.returncode == 0, done.stderr
    assert (handbook / "new.md").read_text() == (
        "# Current\nAcme Inc: [a](https://docs.example.org/a), and https://docs.example.org/a/b.\n"
    )
    assert "Acme Ltd" in (handbook / "old.md").read_text()


def test_the_views_are_read_from_sqlalchemy_and_pandas(handbook):
    if not os.environ.get("CI"):
        pytest.importorskip("pandas")
    done = shell(f"python - <<'END'\n{blocks(PAGES['sql.md'], 'python')[0]}END")
    assert re.search(r"(?s)old.md +Archived.*new.md +1", done.stdout), done.stderr


def test_the_python_example_runs(commons, database, monkeypatch, capsys):
    monkeypatch.chdir(commons.parent)
    exec(blocks(PAGES["api.md"], "python")[0])
    assert "+a vector DB by habit." in capsys.readouterr().out


def test_the_skill_has_the_fields_of_an_agent_skill():
    fields = plain_values(SKILL)
    assert (fields["name"], len(fields["description"]) > 50) == ("bead-grep", True)


@pytest.mark.parametrize("program", ["bead-grep", "rg", "curl"])
def test_the_skills_commands_run(commons, service, serve, token_for, program):
    if program != "bead-grep":
        need(program)
    service.add_vault("v", commons)
    env = {"SERVER": serve().url, "BEAD_GREP_TOKEN": token_for("reader")}
    lines = [
        line
        for block in blocks(SKILL, "sh")
        for line in block.splitlines()
        if line.startswith(program)
    ]
    assert lines
    for line in lines:
        done = shell(line, **env)
        assert (done.returncode, bool(done.stdout)) == ("exits 1" in line, True), (
            line,
            done.stderr,
        )
