"""What the MCP specification and common clients require of a server."""

import json

import pytest

from tests.support import GUID

LIMIT = 6000
LINES = "".join(f'## Part {n}\nthe "needle" \\ é {"x" * (n * 7 % 300)}\n' for n in range(40))
FILES = {f".agents/{GUID}/notes/{n:02}-{'long-name-' * 8}.md": LINES for n in range(30)}


@pytest.fixture
def call(add, serve, token_for):
    add(FILES | {f"d{n}/{'sub' * 20}/a.md": "needle\n" for n in range(120)})
    server, token = serve(BEAD_GREP_MCP_CHARS=str(LIMIT)), token_for()

    def calling(name, **arguments):
        asked = {"name": name, "arguments": arguments}
        text = server.rpc(token, "tools/call", asked).json["result"]["content"][0]["text"]
        assert len(text) < LIMIT
        return json.loads(text)

    return calling


def pages(call, name, **arguments):
    yield (page := call(name, **arguments))
    while "next_cursor" in page:
        yield (page := call(name, **arguments, cursor=page["next_cursor"]))


def test_every_result_is_short_and_says_how_to_get_the_rest(call):
    asked = {"pattern": "needle", "collection": ".agents", "glob": "0[0-2]*"}
    hits = [
        (result["path"], match["line"])
        for page in pages(call, "akb_grep", **asked, context=1)
        for result in page["results"]
        for match in result["matches"]
    ]
    assert len(hits) == len(set(hits)) == 120
    counted = pages(call, "akb_grep", pattern="needle", count_only=True)
    assert sum(sum(page["by_doc"].values()) for page in counted) == 1320
    assert sum(len(page["records"]) for page in pages(call, "bead_grep", pattern="Part 3$")) == 30
    assert call("akb_grep", **asked, context=1000)["returned_matches"] >= 1

    uri, text, line = call("akb_grep", **asked)["results"][0]["uri"], "", 1
    while line <= 80:
        page = call("akb_get", uri=uri, start_line=line)
        text, line = text + page["content"], page["end_line"] + 1
    assert text == LINES

    change = {"pattern": "needle", "replace": "pin", "max_replacements": 200, "single_commit": True}
    cut = [
        call("akb_search", query="needle", limit=100),
        call("akb_list_vaults"),
        preview := call("akb_grep", **change, dry_run=True),
        done := call("akb_grep", **change, plan_id=preview["plan_id"]),
        undone := call("undo_replace", campaign_id=done["campaign_id"]),
    ]
    assert [(reply["truncated"], bool(reply["hint"])) for reply in cut] == [(True, True)] * 5
    assert done["replaced_docs"] == undone["replaced_docs"] == 150


def test_a_foreign_origin_and_an_unknown_tool_are_refused(add, serve, token_for):
    add({"a.md": "x\n"})
    server, token = serve(BEAD_GREP_CORS_ORIGINS="https://app.example"), token_for()

    def status(origin, **headers):
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        return server.request("POST", "/mcp", token, body, {"Origin": origin} | headers).status

    assert [status(server.url), status("https://app.example")] == [200, 200]
    assert [status("https://other.example"), status("null")] == [403, 403]
    assert status("http://rebound.example", Host="rebound.example") == 403
    assert server.rpc(token, "tools/call", {"name": "nope"}).json["error"]["code"] == -32602


def test_a_line_that_is_cut_says_so_and_a_cut_preview_keeps_its_spellings(call, tmp_path):
    change = {"pattern": "needle", "replace": "pin", "dry_run": True}
    assert call("akb_grep", **change)["spellings"] == {"needle": 1320}
    (tmp_path / "v/long.md").write_text("x" * 9000 + "\nnext\n")
    assert "Line 1 is too long" in call("akb_get", uri="akb://v/doc/long.md")["hint"]
