"""What an agent is offered and told, and how many characters that takes."""

import asyncio
import json
import os
import random
import re

import pytest
from mcp import Client, StdioServerParameters

from beadgrep_pg.faces.mcp.compact import without_context
from beadgrep_pg.replace.planning.diff import unified
from tests.support import BIN, GUID, contents, git, write

BODY = "".join(f"## Part {n}\n\nBefore.\nAn elision in part {n}.\nAfter.\n\n" for n in range(60))
FILES = {"a.md": "# One\nabove\nAn elision [b](d/b.md)\nbelow\n", "d/b.md": "`elision`\n"}
NEEDED = {
    *("pattern", "regex", "case_sensitive", "vault", "collection", "limit", "count_only"),
    *("files_with_matches", "measurement_include_text_files"),
}
WRITING = {"replace", "rename", "max_replacements", "_vault_skill_ack", "dry_run", "plan_id"}


@pytest.fixture
def repo(add):
    return add(FILES | {"e/long.md": BODY.replace("elision", "ellipsis")})


@pytest.fixture
def server(repo, serve):
    return serve()


@pytest.fixture
def call(server, token_for):
    token = token_for()
    return lambda tool, **arguments: server.tool(token, tool, **arguments)


def test_the_list_of_tools_is_short_plain_and_fits_the_caller(server, token_for):
    def listed(token):
        return server.rpc(token, "tools/list").json["result"]["tools"]

    writer = listed(token_for("writer"))
    assert len(json.dumps(writer)) < 10_000
    assert writer[0]["inputSchema"]["properties"].keys() >= NEEDED | WRITING
    for tool in writer:
        schema = tool["inputSchema"]
        assert schema["properties"].keys() >= set(schema.get("required", ()))
        for argument in schema["properties"].values():
            assert argument["type"] in ("string", "integer", "boolean", "array")
            assert "anyOf" not in argument
    for token in (token_for("reader"), token_for("owner", read_only=True)):
        reader = listed(token)
        assert len(json.dumps(reader)) < 7_000
        assert all(tool["annotations"]["readOnlyHint"] for tool in reader)
        assert not any(tool["annotations"]["destructiveHint"] for tool in reader)
        assert reader[0]["inputSchema"]["properties"].keys() >= NEEDED
        assert not any(tool["inputSchema"]["properties"].keys() & WRITING for tool in reader)
        assert not server.arguments(token, "akb_grep")["properties"].keys() & WRITING


def test_a_resource_describes_the_arguments_that_are_not_listed(server, token_for, call):
    token = token_for()
    resources = server.rpc(token, "resources/list").json["result"]["resources"]
    assert "bead-grep://arguments/akb_grep" in [each["uri"] for each in resources]
    assert server.arguments(token, "akb_grep")["properties"]["lacking"]["description"]
    assert call("akb_grep", pattern="elision", lacking="above")["total_docs"] == 1
    assert "lacking" in call("akb_grep", pattern="elision", lakcing="above")["hint"]
    missing = server.rpc(token, "resources/read", {"uri": "akb://v/a.md"})
    assert missing.json["error"]["code"] == -32002


def test_a_read_only_server_offers_no_write_and_refuses_each(repo, service):
    campaign = service.replace("above", "over")["campaign_id"]
    before = contents(repo)
    writes = [
        ("akb_grep", {"pattern": "elision", "replace": "x"}),
        ("akb_grep", {"pattern": "elision", "rename": "x", "vault": "v"}),
        ("akb_edit", {"uri": "akb://v/a.md", "old_string": "over", "new_string": "x"}),
        ("move", {"vault": "v", "old": "a.md", "new": "z.md"}),
        ("undo_replace", {"campaign_id": campaign}),
    ]

    async def main():
        way = StdioServerParameters(
            command=str(BIN / "bead-vault"), args=["mcp", "--read-only"], env=dict(os.environ)
        )
        async with Client(way) as client:
            tools = (await client.list_tools()).tools
            calls = [("akb_grep", {"pattern": "elision"}), *writes]
            return tools, [json.loads((await client.call_tool(*c)).content[0].text) for c in calls]

    tools, (found, *refusals) = asyncio.run(main())
    assert all(tool.annotations.read_only_hint for tool in tools)
    assert found["total_docs"] == 2
    assert [each["code"] for each in refusals] == ["permission_denied"] * len(writes)
    assert contents(repo) == before


def test_a_result_has_only_what_was_asked_for(call):
    def first(**more):
        return call("akb_grep", pattern="an elision", **more)["results"][0]

    match = {"line": 3, "section": "# One", "text": "An elision [b](d/b.md)"}
    plain = {"uri": "akb://v/doc/a.md", "vault": "v", "path": "a.md", "title": "One"}
    assert first() == plain | {"matches": [match]}
    assert first(context=1)["matches"][0].keys() - match.keys() == {"context"}
    assert first(blame=True)["matches"][0].keys() - match.keys() == {"commit", "author", "date"}
    added = first(measurement_include_text_files=True).keys() - first().keys()
    assert added == {"resource_type", "revision", "content_hash", "payload_placement"}
    [commit] = call("akb_grep", pattern="an elision", history=True)["commits"]
    assert commit["changes"][0].keys() == {"path", "uri", "line", "change", "text"}


def test_a_preview_shows_each_change_once(call):
    preview = call("akb_grep", pattern="elision", rename="omission", dry_run=True, limit=1)
    assert [diff["diff"] for diff in preview["diffs"]] == [
        "--- a/a.md\n+++ b/a.md\n@@ -3,1 +3,1 @@\n"
        "-An elision [b](d/b.md)\n+An omission [b](d/b.md)\n"
    ]
    assert json.dumps(preview).count("[b]") == 2
    whole = call("akb_grep", pattern="elision", replace="x", dry_run=True, limit=1, context=1)
    assert " above\n" in whole["diffs"][0]["diff"]
    assert (len(whole["diffs"]), whole["truncated"], "hint" in whole) == (2, False, False)


def test_a_diff_without_context_still_applies(tmp_path):
    chance = random.Random(29)
    for _ in range(40):
        old = [f"{n}\n" for n in range(chance.randint(1, 12))]
        new = [chance.choice([line, line, "", f"x{line}", f"{line}@@ y\n"]) for line in old]
        old, new = ("".join(each).removesuffix(chance.choice(["", "\n"])) for each in (old, new))
        if old != new:
            diff = without_context(unified("f", old.encode(), new.encode()))
            assert not re.search("(?m)^ ", diff)
            write(tmp_path, {"f": old, "patch": diff})
            git(tmp_path, "apply", "--unidiff-zero", "patch")
            assert (tmp_path / "f").read_text() == new


def test_an_agent_renames_and_moves_and_takes_both_back(call, repo):
    before, done = contents(repo), []
    for tool, asked in (
        ("akb_grep", {"pattern": "elision", "rename": "gap", "replace": ""}),
        ("move", {"vault": "v", "old": "d/b.md", "new": "b.md"}),
    ):
        done.append(call(tool, **asked, plan_id=call(tool, **asked, dry_run=True)["plan_id"]))
    assert "A gap [b](b.md)" in (repo / "a.md").read_text()
    for each in reversed(done):
        call("undo_replace", campaign_id=each["campaign_id"])
    assert contents(repo) == before


def test_an_agent_is_told_what_a_rename_did_not_do(call, repo):
    write(repo, {"f.md": "Two elisions.\n"})
    asked = {"pattern": "elision", "rename": "gap"}
    plan_id = call("akb_grep", **asked, dry_run=True)["plan_id"]
    again = call("akb_grep", **asked, dry_run=True, plan_id=plan_id)
    assert any("leave dry_run out" in warning for warning in again["warnings"])
    done = call("akb_grep", **asked, plan_id=plan_id)
    assert any("1 longer form" in warning for warning in done["warnings"])
    assert (done["replaced_docs"], "results" in done) == (1, False)


def test_drilling_down_gives_less_than_a_long_document_unless_asked(call):
    plain = call("akb_drill_down", uri="akb://v/e/long.md")
    assert len(json.dumps(plain)) < len(BODY)
    assert (len(plain["outline"]), plain["truncated"]) == (60, True)
    assert len(call("akb_drill_down", uri="akb://v/e/long.md", mode="sections")["sections"]) == 60
    assert call("akb_drill_down", uri="akb://v/a.md")["sections"][0]["content"] == FILES["a.md"]


def test_clients_of_akb_get_their_fields(call):
    [entry] = call("akb_history", uri="akb://v/a.md")["history"]
    assert (entry["hash"], entry["message"]) == (entry["commit"], entry["subject"])
    assert call("akb_list_vaults", include_archived=True)["returned"] == 1
    listing = call("akb_browse", vault="v")
    assert call("akb_browse", vault="v", content_type="all", include_archived=False) == listing
    assert call("akb_browse", vault="v", content_type="tables")["code"] == "invalid_argument"


def test_an_empty_result_says_why(call, repo):
    assert "front matter" in call("akb_search", query="elision", type="md")["hint"]
    assert "front matter" in call("akb_grep", pattern="elision", type="note")["hint"]
    assert "kind" not in (hint := call("bead_grep", pattern="elision")["hint"])
    assert "akb_grep" in hint
    write(repo, {f".agents/{GUID}/notes/01-n.md": "note\n"})
    assert "hint" not in call("bead_grep", pattern="elision")


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# Summary\n\n# Motivation\n", "t.md"),
        ("## Summary\n\n### Detail\n\n## Motivation\n", "t.md"),
        ("# Name\n\n## Summary\n\n## Motivation\n", "Name"),
        ("---\ntitle: Given\n---\n# Summary\n\n# Motivation\n", "Given"),
    ],
)
def test_one_of_several_headings_at_its_level_is_no_title(add, service, text, title):
    add({"t.md": text})
    assert service.read("akb://v/t.md")["title"] == title
