"""An option that is declared once is on every face, and in every digest."""

import json
import random
import socket

import click

from beadgrep_pg import Query, Settings
from beadgrep_pg.faces import rendezvous
from beadgrep_pg.faces.cli.grep import grep_command
from beadgrep_pg.faces.client import Client
from beadgrep_pg.replace.planning.edit import Edit
from tests.support import make_bare, refused, write

FILES = {"a.md": "one\none two\n", "b.md": "one\r\n"}


def test_line_regexp_works_on_every_face(add, service, serve, token_for, bead_grep, tmp_path):
    add(FILES)
    server, token = serve(), token_for()
    rule = 'vaults = "v"\n[[rule]]\npattern = "one"\nreplace = "1"\nline_regexp = true'
    planned = service.plan_campaign(write(tmp_path, {"c.toml": rule}) / "c.toml")
    remote = Client.at(server.url)
    remote._headers["Authorization"] = f"Bearer {token}"
    assert {
        "python": service.grep("one", line_regexp=True)["total_matches"],
        "command": len(bead_grep("-x", "one", "--vault", "v").out.splitlines()),
        "get": server.grep(token, "one", line_regexp=True)["total_matches"],
        "post": remote.grep(Query("one", line_regexp=True))["total_matches"],
        "mcp": server.tool(token, "akb_grep", pattern="one", line_regexp=True)["total_matches"],
        "campaign": planned["vaults"][0]["rules"][0]["matches"],
    } == dict.fromkeys(["python", "command", "get", "post", "mcp", "campaign"], 2)


def test_a_tables_rows_can_be_whole_lines(add, service, tmp_path):
    repo = add(FILES)
    rule = 'vaults = "v"\n[[rule]]\ntable = "t.csv"\nline_regexp = true'
    service.apply_campaign(write(tmp_path, {"c.toml": rule, "t.csv": "old,new\none,1"}) / "c.toml")
    assert (repo / "a.md").read_text() == "1\none two\n"


def test_a_new_option_is_part_of_a_cursor(add, service):
    add(FILES)
    cursor = service.grep("one", limit=1)["next_cursor"]
    with refused("invalid_argument", "cursor"):
        service.grep("one", line_regexp=True, cursor=cursor)


def test_a_new_option_is_part_of_a_plans_id(add, service):
    add({"a.md": "one\n"})
    plan = service.replace("one", "1", dry_run=True)["plan_id"]
    with refused("conflict", "changed since the preview"):
        service.replace("one", "1", line_regexp=True, plan_id=plan)


def test_an_edits_id_holds_while_its_document_does():
    edit = Edit(0, 3, "1")
    others = [edit.id("b.md", "h"), edit.id("a.md", "i"), Edit(4, 7, "1").id("a.md", "h")]
    assert edit.id("a.md", "h") == Edit(0, 3, "1").id("a.md", "h") not in others


def test_a_client_sends_only_the_options_that_are_set():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.shutdown(socket.SHUT_WR)
        with refused("unavailable"):
            Client.on(ours, 1).grep(Query("a", word=True, before=0, glob=(), sync=False))
        body = theirs.recv(4096).partition(b"\r\n\r\n")[2]
    assert json.loads(body) == {"pattern": "a", "word": True, "before": 0, "sync": False}


def test_a_nearby_server_keeps_to_the_commands_timeout(
    service, serve, bead_grep, monkeypatch, sql, tmp_path
):
    # Not a folder, whose new files a search would read again, with no limit on the time.
    service.add_vault("v", make_bare(tmp_path / "r.git", FILES)[0])
    server = serve()
    assert rendezvous.socket_path(Settings()).exists()
    # The limit must run out at the lock, and not while the server prepares for its first search.
    assert bead_grep("one", "--vault", "v").code == 0
    monkeypatch.setenv("BEAD_GREP_TIMEOUT", "1.5")
    sql("BEGIN; LOCK blob_lines; SET LOCAL idle_in_transaction_session_timeout = '25s'")
    ran = bead_grep("one", "--vault", "v")
    sql("ROLLBACK")
    assert "ran out of time" in ran.err
    assert '"status": 408' in server.logged()


def test_a_command_line_is_parsed_as_if_every_flag_had_been_looked_at():
    def parsed(command, arguments):
        try:
            given = command.make_context("bead-grep", list(arguments)).params
        except click.UsageError as error:
            return error.format_message()
        return {name: value for name, value in given.items() if value not in (None, ())} | {
            "unrestricted": given.get("unrestricted", 0)
        }

    params = grep_command.command.params
    flags = [flag for each in params for flag in each.opts + each.secondary_opts]
    flags = sorted(set(flags) - {"-V", "--version", "-T", "--type-not"})
    plain, chance = click.Command("bead-grep", params=params), random.Random(0)
    words = [*flags, "-inC2", "-uu", "--limit=3", "--glob=-c", "--contex", "--", *"12-" * 15]
    for _ in range(500):
        arguments = chance.choices(words, k=chance.randrange(1, 6))
        assert parsed(grep_command.command, arguments) == parsed(plain, arguments), arguments
