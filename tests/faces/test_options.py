"""An option that is declared once is on every face, and in every digest."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

from beadgrep_pg import Query
from beadgrep_pg.faces.client import Client
from beadgrep_pg.replace.planning.edit import Edit
from tests.support import refused, write

FILES = {"a.md": "one\none two\n", "b.md": "one\r\n"}


def test_line_regexp_works_on_every_face(add, service, serve, token_for, bead_grep, tmp_path):
    add(FILES)
    server, token = serve(), token_for()
    rule = 'vaults = "v"\n[[rule]]\npattern = "one"\nreplace = "1"\nline_regexp = true'
    planned = service.plan_campaign(write(tmp_path, {"c.toml": rule}) / "c.toml")
    remote = Client(server.url)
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
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        client = Client(f"http://127.0.0.1:{listener.getsockname()[1]}")
        call = pool.submit(client.grep, Query("a", word=True, before=0, glob=(), sync=False))
        with listener.accept()[0] as peer, peer.makefile("rb") as request:
            peer.shutdown(socket.SHUT_WR)
            body = request.read().partition(b"\r\n\r\n")[2]
        with refused("unavailable"):
            call.result()
    assert json.loads(body) == {"pattern": "a", "word": True, "before": 0, "sync": False}
