"""Filters, history and browsing, over HTTP and MCP."""

import json

import pytest

from tests.support import commit

LIMIT = 5000
FILES = {
    "top.md": "---\ntype: spec\ntags: [db, x]\n---\n# Top\nword\n",
    "a/one.md": "---\ntype: note\ntags: [db]\n---\n# Élan\nword\n",
    "a/b/two.md": "word\n",
    "a/code.py": "word\n",
}


@pytest.fixture
def server(serve):
    return serve(BEAD_GREP_MCP_CHARS=str(LIMIT))


def test_the_tools_and_routes_browse_and_filter(add, server, token_for):
    add(FILES)
    add({}, "w")
    token_for(vault="w")
    token = token_for()

    def listed(**asked):
        items = server.tool(token, "akb_browse", **asked)["items"]
        return [(item["path"], item.get("documents", item["title"])) for item in items]

    assert listed(vault="v") == [("a", 2), ("top.md", "Top")]
    assert listed(uri="akb://v/coll/a") == [("a/b", 1), ("a/one.md", "Élan")]
    assert listed(uri="akb://v", depth=0) == [("top.md", "Top")]
    assert listed(vault="v", depth=-1, filter="éLAN") == [("a/one.md", "Élan")]
    assert listed(vault="v", depth=2, where="type=note") == [("a", 1), ("a/one.md", "Élan")]
    assert listed(vault="v", depth=-1, offset=1, limit=2) == [("a/b", 1), ("a/b/two.md", "two.md")]
    assert server.tool(token, "akb_browse")["code"] == "invalid_argument"
    for asked in ({"tags": ["db", "x"]}, {"type": "SPEC", "tags": "db"}):
        found = server.tool(token, "akb_search", query="word", **asked)["results"]
        assert [result["path"] for result in found] == ["top.md"]
    for asked in ({"filter": "W"}, {"offset": 1, "limit": 1}):
        found = server.tool(token, "akb_list_vaults", **asked)["vaults"]
        assert [vault["name"] for vault in found] == ["w"]
    assert server.grep(token, "word", where=["tags=db", "type!=spec"])["total_docs"] == 1
    assert server.get("/api/v1/browse", token, vault="v").json["total"] == 2
    narrowed = token_for(collection="a")
    offered = server.get("/api/v1/properties", narrowed).json["properties"]
    assert [each["values"] for each in offered] == [{"db": 1}, {"note": 1}]


def test_the_past_is_served_and_every_result_fits(add, server, token_for, bead_grep, monkeypatch):
    repo, token = add({f"{n:03}.md": "word\n" for n in range(100)}), token_for()
    tip, uri = commit(repo, {"000.md": "word\n" + "other word\n" * 600}), "akb://v/doc/000.md"

    def call(name, **arguments):
        reply = server.tool(token, name, **arguments)
        assert len(json.dumps(reply, ensure_ascii=False, separators=(",", ":"))) < LIMIT
        return reply

    changes, cursor = 0, ""
    while cursor is not None:
        page = call("akb_grep", pattern="word", history=True, cursor=cursor)
        changes += sum(len(each["changes"]) for each in page["commits"])
        cursor = page.get("next_cursor")
    assert changes == page["total_changes"] == 700
    page = call("akb_browse", vault="v")
    assert page["hint"] == f"For the rest, pass offset {len(page['items'])}."
    page = call("akb_history", uri=uri, limit=1)
    assert ([each["commit"] for each in page["history"]], page["truncated"]) == ([tip], True)
    page = call("akb_diff", uri=uri, commit=tip)
    assert (page["type"], page["truncated"], "+other word\n" in page["diff"]) == (
        "modified",
        True,
        True,
    )
    assert (
        call("akb_grep", pattern="other", blame=True)["results"][0]["matches"][0]["commit"] == tip
    )
    assert (
        server.get("/api/v1/diff", token, uri=uri, commit=tip).json["diff"].count("+other") == 600
    )
    records = server.get("/api/v1/grep", token, q="word", history=True, format="jsonl").text
    monkeypatch.setenv("BEAD_GREP_TOKEN", token)
    assert bead_grep("word", "--history", "--json", "--url", server.url).out == records
    assert records.count("\n") == 700
