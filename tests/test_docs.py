"""The docs name everything that exists, and their examples run."""

import os
import re
import subprocess
from typing import get_args

import click
import pytest

from beadgrep_pg import Service
from beadgrep_pg.errors import Code
from beadgrep_pg.faces.cli import format, grep, vault
from beadgrep_pg.faces.http import models, routes
from beadgrep_pg.faces.mcp.tools import TOOLS
from beadgrep_pg.prose.outline import front_matter
from beadgrep_pg.replace import rules, sheets
from beadgrep_pg.search import documents, query, ranked, reply
from beadgrep_pg.service import replacing
from beadgrep_pg.sources.text import MAX_FILE_BYTES
from tests.support import BIN, ROOT, need

PAGES = {page.name: page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md")}
SKILL = (ROOT / "skills/bead-grep/SKILL.md").read_text("utf-8")


def missing(names, page):
    quoted = " ".join(re.findall(r"`([^`\n]+)`", PAGES[page]))
    return [
        name for name in names if not re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", quoted)
    ]


def blocks(text, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


def flags(command):
    return [name for option in command.params for name in option.opts if name.startswith("-")]


def commands(group, lead=""):
    for name, command in group.commands.items():
        yield from (
            commands(command, f"{name} ")
            if isinstance(command, click.Group)
            else [(lead + name, command)]
        )


def test_every_command_and_flag_is_listed():
    assert missing(flags(grep.command) + flags(format.command), "searching.md") == []
    for name, command in commands(vault.command):
        assert missing([name, *flags(command)], "vaults.md") == []


def test_every_setting_is_listed():
    sources = [*(ROOT / "beadgrep_pg").rglob("*.py"), ROOT / "docker-compose.yml"]
    names = {
        name
        for file in sources
        for name in re.findall(r"BEAD_GREP_[A-Z_]+", file.read_text("utf-8"))
    }
    assert missing(names - {"BEAD_GREP_NOTHING"}, "deploying.md") == []


def test_every_route_argument_method_tool_and_error_is_listed():
    arguments = [field.alias or name for name, field in models.ReplaceBody.model_fields.items()]
    methods = [name for name in dir(Service) if not name.startswith("_")]
    assert (
        missing(
            [
                *get_args(Code),
                *arguments,
                *methods,
                *(route.path for route in routes.router.routes),
            ],
            "api.md",
        )
        == []
    )
    assert missing(TOOLS, "mcp.md") == []


def test_every_limit_is_listed():
    def spellings(number):
        return (f"{number:,}", f"{number / 2**10:g} KiB", f"{number / 2**20:g} MiB")

    modules = (query, reply, documents, ranked, rules, sheets, replacing)
    limits = {
        name: value
        for module in modules
        for name, value in vars(module).items()
        if name.startswith("MAX_")
    }
    for name, value in (limits | reply.LIMITS | {"file": MAX_FILE_BYTES}).items():
        assert any(
            re.search(rf"(?<![\d,]){text}(?!,?\d)", PAGES["api.md"]) for text in spellings(value)
        ), name


def test_every_link_leads_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for path, anchor in re.findall(
            r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor else [""]
            assert anchor in [h.lower().replace("'", "").replace(" ", "-") for h in headings], (
                page.name,
                anchor,
            )


def shell(script, **env):
    env = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}"} | env
    return subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        env=env,
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
    )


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


def test_every_sql_recipe_finds_something(commons, service, sql):
    service.add_vault("v", commons)
    service.replace("reflex", "habit")
    assert [bool(sql(recipe).rowcount) for recipe in blocks(PAGES["sql.md"], "sql")] == [True] * 6


def test_the_python_example_runs(commons, database, monkeypatch, capsys):
    monkeypatch.chdir(commons.parent)
    exec(blocks(PAGES["api.md"], "python")[0])
    assert "+a vector DB by habit." in capsys.readouterr().out


def test_the_skill_has_the_fields_of_an_agent_skill():
    fields = front_matter(SKILL)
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
