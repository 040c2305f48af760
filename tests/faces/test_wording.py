"""Each face names an option in its own terms, and programs get codes."""

import ast
import re

import click
import pytest

from beadgrep_pg.faces.cli.grep import grep_command
from beadgrep_pg.faces.cli.vault import vault_command
from beadgrep_pg.faces.cli.wording import WITHOUT_A_FLAG, flag_for
from beadgrep_pg.faces.notice_json import restore_notices, with_notices
from beadgrep_pg.notice_codes import NoticeCode, Reason
from beadgrep_pg.notices import Notice, joined, notices_in
from beadgrep_pg.options.declare import declared
from beadgrep_pg.options.query import Query
from beadgrep_pg.options.writing import Writing
from tests.support import ROOT

PACKAGE = ROOT / "beadgrep_pg"
# Only Python, HTTP and MCP can meet the messages that name these.
NOT_AT_THE_SHELL = {"old_string", "replace_all", "start_line", "end_line", "offset", "cursor"}
NOT_AT_THE_SHELL |= {"write_id"}


def strings_below_faces():
    """Each string in the code, with its place. Docstrings and options' help are left out."""
    for file in PACKAGE.rglob("*.py"):
        if "faces" in file.relative_to(PACKAGE).parts:
            continue
        pending = [ast.parse(file.read_text())]
        while pending:
            node = pending.pop()
            is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield f"{file.relative_to(PACKAGE)}:{node.lineno}", node.value
            elif not is_docstring and not (
                "options" in file.parts and isinstance(node, ast.AnnAssign)
            ):
                pending += ast.iter_child_nodes(node)


def flags_of(command):
    flags = {flag for param in command.params for flag in param.opts if flag.startswith("-")}
    below = command.commands.values() if isinstance(command, click.Group) else ()
    return flags.union(*map(flags_of, below))


def test_no_message_below_the_faces_spells_a_flag():
    flags = flags_of(grep_command.command)
    strings = list(strings_below_faces())
    assert len(strings) > 1000
    # A whole command in backticks is advice for the operator's shell on any face. Git's arguments
    # and SQL are not sentences.
    sentences = [
        (place, re.sub(r"`[^`]*`?", "", text))
        for place, text in strings
        if re.search(r"[a-z]{2,} [a-z]{2,}", text)
    ]
    assert [
        (place, flag)
        for place, text in sentences
        for flag in re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", text)
        if flag in flags
    ] == []


def test_no_message_below_the_faces_spells_an_argument():
    # One-word names, such as `phrase`, cannot be told from English.
    names = {each.name for each in (*declared(Query), *declared(Writing)) if "_" in each.name}
    assert [
        (place, word)
        for place, text in strings_below_faces()
        if re.search(r"[a-z]{2,} [a-z]{2,}", text) and not re.search(r"SELECT|UPDATE|WHERE", text)
        # Braces hold a fact or an option, and backticks a key of a campaign file.
        for word in re.findall(r"\w+", re.sub(r"\{[^}]*\}|`[^`]*`", "", text))
        if word in names
    ] == []


def test_the_command_has_a_flag_for_each_option_that_a_message_names():
    named = {
        name for _, text in strings_below_faces() for name in re.findall(r"\{option:(\w+)", text)
    }
    assert "include_text_files" in named
    flags = flags_of(grep_command.command) | flags_of(vault_command.command)
    expected = named - NOT_AT_THE_SHELL - WITHOUT_A_FLAG.keys()
    assert {name for name in expected if flag_for(name, "") not in flags} == set()


def test_the_page_tests_only_reasons_that_exist_and_no_message():
    scripts = "".join(file.read_text() for file in (PACKAGE / "faces/web").glob("*.js"))
    tests = re.findall(
        r"\[[^\]]*\]\.includes\(error\.reason\)|error\.reason [!=]== \"\w+\"", scripts
    )
    reasons = set(re.findall(r'"(\w+)"', "".join(tests)))
    assert "outcome_unknown" in reasons
    assert reasons <= set(Reason)
    assert re.findall(r"\.(?:message|hint|error)\??\.(?:includes|startsWith|match)", scripts) == []


def test_the_pages_scripts_keep_to_100_columns():
    # Biome wraps code, but leaves a long string or comment as it is.
    files = list((PACKAGE / "faces/web").glob("*.js"))
    assert files
    assert [
        line for file in files for line in file.read_text().split("\n") if len(line) > 100
    ] == []


def test_notices_survive_json_with_their_codes():
    first = Notice(NoticeCode.EMPTY_SCOPE, "No {name}: add {option:phrase}.", name="{braces}")
    reply = {"warnings": ["Plain {text}.", first], "hint": joined([first, "And more."])}
    sent = dict(with_notices(reply))
    assert [(each["field"], each["code"]) for each in sent["notices"]] == [
        ("warnings", None),
        ("warnings", "empty_scope"),
        ("hint", "empty_scope"),
        ("hint", None),
    ]
    restored = restore_notices(sent | {"warnings": [], "hint": ""})
    assert restored == reply
    assert [notice.code for notice in notices_in(restored["hint"])] == [NoticeCode.EMPTY_SCOPE]


def test_http_names_arguments_and_the_command_flags_with_or_without_a_server(
    add, serve, token_for, bead_grep, monkeypatch
):
    add({"a.md": "one\n", "c.md": "one\n", "b.py": "word\n"})
    server, token = serve(), token_for()
    monkeypatch.setenv("BEAD_GREP_TOKEN", token)
    reply = server.grep(token, "word")
    [notice] = reply["notices"]
    assert (notice["code"], notice["text"]) == ("only_text_files_match", reply["hint"])
    assert "include_text_files" in reply["hint"]
    assert "--" not in reply["hint"]
    for arguments, flag in [
        (["word"], "--all"),
        (
            ["one", "-r", "two", "--write", "--max-replacements", "1"],
            "raise --max-replacements to 2",
        ),
    ]:
        local = bead_grep("--vault", "v", *arguments)
        assert flag in local.err
        assert bead_grep("--url", server.url, "--vault", "v", *arguments) == local


@pytest.mark.parametrize("flags", [["-c", "--blame"], ["--history", "--max-count", "1"]])
def test_the_commands_errors_name_no_argument(bead_grep, flags):
    ran = bead_grep(*flags, "--vault", "v", "word")
    assert ran.code == 2
    assert "--" in ran.err
    assert re.findall(r"\b[a-z]+_[a-z_]+", ran.err) == []


def test_a_preview_can_come_as_hunks(add, serve, token_for):
    add({"a.md": "one\r\nold\r\nend"})
    body = {"pattern": "old", "replace": "new", "dry_run": True, "hunks": True}
    [entry] = serve().request("POST", "/api/v1/replace", token_for(), body).json["diffs"]
    [hunk] = entry["hunks"]
    assert [(line["sign"], line["number"], line["text"]) for line in hunk] == [
        (" ", 1, "one"),
        ("-", 2, "old"),
        ("+", 2, "new"),
        (" ", 3, "end"),
    ]
