import asyncio
import hashlib
import json
import os
import subprocess

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support import BIN, ROOT, commit, git, need

GUIDE = "overview/vault-skill.md"
FILES = {"a.md": "old\n", "d/b.md": "old\n", GUIDE: "Be kind.\n"}
TOOLS = [
    "akb_grep",
    "akb_list_vaults",
    "akb_get",
    "akb_edit",
    "akb_search",
    "bead_grep",
    "undo_replace",
    "akb_drill_down",
    "links",
    "akb_browse",
    "akb_history",
    "akb_diff",
    "move",
]
JOURNEY = [TOOLS, 2, "vault_skill_required", 2, 2]


async def journey(tools, call):
    found = await call("akb_grep", pattern="old")
    asked = {"pattern": "old", "replace": "new"}
    asked["plan_id"] = (await call("akb_grep", **asked, dry_run=True))["plan_id"]
    challenge = await call("akb_grep", **asked)
    done = await call("akb_grep", **asked, _vault_skill_ack=challenge["vault_skill"]["ack_token"])
    undone = await call("undo_replace", campaign_id=done["campaign_id"])
    return [
        tools,
        found["total_docs"],
        challenge["code"],
        done["replaced_docs"],
        undone["replaced_docs"],
    ]


@pytest.mark.parametrize("transport", ["http", "stdio"])
def test_the_official_python_client(add, serve, token_for, transport):
    repo = add(FILES)

    async def main():
        way = StdioServerParameters(
            command=str(BIN / "bead-vault"), args=["mcp"], env=dict(os.environ)
        )
        if transport == "http":
            http = httpx2.AsyncClient(
                headers={"Authorization": f"Bearer {token_for()}"}, trust_env=False, timeout=90
            )
            way = streamable_http_client(f"{serve().url}/mcp", http_client=http)
        async with Client(way) as client:

            async def call(name, **arguments):
                return json.loads((await client.call_tool(name, arguments)).content[0].text)

            return await journey([tool.name for tool in (await client.list_tools()).tools], call)

    assert asyncio.run(main()) == JOURNEY
    assert git(repo, "rev-list", "--count", "HEAD") == "5"


def test_the_official_typescript_client(add, serve, token_for):
    need("@modelcontextprotocol/sdk")
    add(FILES)
    done = subprocess.run(
        [need("node"), ROOT / "tests/faces/mcp/mcp_client.js", f"{serve().url}/mcp", token_for()],
        capture_output=True,
        text=True,
    )
    assert json.loads(done.stdout or "null") == JOURNEY, done.stderr


def test_a_bare_client_that_only_initializes(add, serve, token_for):
    add(FILES)
    server, token = serve(), token_for()
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "bare", "version": "1"},
    }
    for path in ("/mcp", "/mcp/"):
        assert (
            server.rpc(token, "initialize", hello, path).json["result"]["protocolVersion"]
            == "2025-06-18"
        )
    tools = server.rpc(token, "tools/list").json["result"]["tools"]
    assert [tool["name"] for tool in tools if tool["annotations"]["destructiveHint"]] == [
        "akb_grep",
        "akb_edit",
        "undo_replace",
        "move",
    ]
    assert "_vault_skill_ack" in tools[0]["inputSchema"]["properties"]

    async def call(name, **arguments):
        return server.tool(token, name, **arguments)

    assert asyncio.run(journey([tool["name"] for tool in tools], call)) == JOURNEY
    assert server.tool(token, "akb_grep", pattern="a", limit="many")["code"] == "invalid_argument"
    assert server.tool(token, "akb_list_vaults") == {
        "vaults": [
            {"name": "v", "role": "owner", "documents": 3, "collections": ["d", "overview"]}
        ],
        "total": 1,
        "returned": 1,
    }


def test_the_guide_is_shown_once_for_each_token_and_version(add, serve, token_for):
    repo, server = add(FILES), serve()
    token, other = token_for("writer"), token_for("writer")

    def edit(token, **more):
        return server.tool(
            token, "akb_edit", uri="akb://v/doc/a.md", old_string="old", new_string="old!", **more
        )

    first = edit(token)
    ack = first["vault_skill"].pop("ack_token")
    version = hashlib.sha256(b"Be kind.\n").hexdigest()[:16]
    assert first["vault_skill"] == {
        "vault": "v",
        "version": version,
        "reason": "first_touch",
        "body": "Be kind.\n",
        "truncated": False,
    }
    assert (first["details"], (repo / "a.md").read_text()) == ({"retryable": True}, "old\n")
    assert edit(other, _vault_skill_ack=ack)["code"] == "vault_skill_required"
    assert "commit_hash" in edit(token, _vault_skill_ack=ack) and "commit_hash" in edit(token)
    assert (
        server.tool(token, "akb_grep", pattern="kind", replace="rude")["code"]
        == "permission_denied"
    )
    commit(repo, {GUIDE: "é" * 9000})
    updated = edit(token, _vault_skill_ack=ack)["vault_skill"]
    assert (updated["reason"], updated["truncated"], len(updated["body"])) == (
        "updated",
        True,
        8192,
    )


def test_bead_grep_gives_the_commands_records_with_citations(
    commons, service, serve, token_for, bead_grep
):
    service.add_vault("v", commons)
    reply = serve().tool(token_for(), "bead_grep", pattern="vector db", kind="notes")
    assert reply["records"] == bead_grep("--json", "--notes", "vector db").records
    assert reply["citations"] == [
        'grep-capabilities (815840e8) · notes/02 · L6: "a vector DB by reflex."'
    ]
