"""Every route, tool and SQL object, as every kind of caller."""

import json
from datetime import timedelta

import psycopg
import pytest

from beadgrep_pg.faces.http.app import create_app
from tests.support import GUID, OTHER_GUID, commit, git, refused

URI = "akb://v/coll/closed/doc/a.md"
FILES = {
    "open/a.md": "word in the open\n",
    "closed/a.md": "# Zanzibar\nword zanzibar\n",
    "closed/zanzibar.md": b"\0",
    "closed/zanzibar.py": "onlyhere\n",
    f".agents/{GUID}/notes/01.md": "word in a bead\n",
    f".agents/{OTHER_GUID}/about.md": "Slug: zanzibar\nword\n",
}
PREVIEW = {"pattern": "word", "replace": "term", "vault": "v", "dry_run": True}
MOVE = {"vault": "v", "old": "closed/a.md", "new": "closed/moved.md", "dry_run": True}
# What each call needs: a token, a role in the vault, or that and a scope which holds `closed/`.
ROUTES = {
    ("GET", "/api/v1/grep"): ("reader", "?q=word&vault=v", None),
    ("POST", "/api/v1/grep"): (
        "reader",
        "",
        {"pattern": "onlyhere", "vault": "v", "then_ranked": True},
    ),
    ("POST", "/api/v1/events"): ("reader", "", {"pattern": "word", "vault": "v", "at": "HEAD"}),
    ("POST", "/api/v1/replace"): ("writer", "", PREVIEW),
    ("POST", "/api/v1/move"): ("writer of closed", "", MOVE),
    ("POST", "/api/v1/check"): ("reader", "", {"text": 'vaults = "v"\n[[rule]]\npattern = "word"'}),
    ("GET", "/api/v1/vaults/{name}/writes/{write_id}"): ("writer, and finds nothing", "", None),
    ("GET", "/api/v1/search"): ("reader", "?q=zanzibra&vault=v", None),
    ("GET", "/api/v1/documents"): ("reader of closed", f"?uri={URI}", None),
    ("GET", "/api/v1/links"): ("reader", "?vault=v", None),
    ("GET", "/api/v1/browse"): ("reader", "?vault=v", None),
    ("GET", "/api/v1/properties"): ("reader", "?vault=v", None),
    ("GET", "/api/v1/history"): ("reader of closed", f"?uri={URI}", None),
    ("GET", "/api/v1/diff"): ("reader of closed", f"?uri={URI}&commit=main", None),
    ("GET", "/api/v1/vaults"): ("token", "", None),
    ("GET", "/api/v1/vaults/{name}"): ("reader", "", None),
    ("POST", "/api/v1/vaults/{name}/sync"): ("writer", "", None),
    ("GET", "/api/v1/campaigns"): ("writer", "?vault=v", None),
    ("GET", "/api/v1/campaigns/{campaign_id}/diffs"): ("writer of closed", "", None),
    ("GET", "/api/v1/campaigns/{campaign_id}"): ("writer of closed", "", None),
    ("POST", "/api/v1/campaigns/{campaign_id}/undo"): ("admin of closed", "", None),
    ("DELETE", "/api/v1/session"): ("token", "", None),
    ("POST", "/api/v1/session"): ("invitation", "", None),
    ("POST", "/api/v1/hooks/{name}"): ("signature", "", {}),
    ("GET", "/api/v1/admin/vaults"): ("admin token", "", None),
    ("GET", "/api/v1/admin/vaults/{name}"): ("admin token", "", None),
    ("PUT", "/api/v1/admin/vaults/{name}"): ("admin token", "", {}),
    ("POST", "/api/v1/admin/vaults/{name}/hook"): ("admin token", "", None),
    ("PUT", "/api/v1/admin/vaults/{name}/grants/{user}"): ("admin token", "", {"role": "reader"}),
    ("DELETE", "/api/v1/admin/vaults/{name}/grants/{user}"): ("admin token", "", None),
    ("GET", "/api/v1/admin/users"): ("admin token", "", None),
    ("GET", "/api/v1/admin/tokens"): ("admin token", "", None),
    ("POST", "/api/v1/admin/tokens"): ("admin token", "", {"user": "spare"}),
    ("PUT", "/api/v1/admin/tokens/{token_id}"): ("admin token", "", {"note": "Spare"}),
    ("PUT", "/api/v1/admin/users/{user}"): ("admin token", "", {"name": "Spare"}),
    ("DELETE", "/api/v1/admin/tokens/{token_id}"): ("admin token", "", None),
    ("DELETE", "/api/v1/admin/users/{user}"): ("admin token", "", None),
    ("DELETE", "/api/v1/admin/vaults/{name}"): ("admin token", "", None),
    ("GET", "/api/v1/admin/audit"): ("admin token", "", None),
    ("GET", "/openapi.json"): ("token", "", None),
    ("GET", "/metrics"): ("token", "", None),
    ("POST", "/mcp"): ("token", "", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}),
    ("POST", "/mcp/"): ("token", "", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}),
    ("GET", "/.well-known/oauth-protected-resource"): ("nothing", "", None),
    ("GET", "/.well-known/oauth-protected-resource/mcp"): ("nothing", "", None),
    ("GET", "/auth/methods"): ("nothing", "", None),
    ("GET", "/auth/login"): ("nothing", "", None),
    ("GET", "/auth/callback"): ("nothing", "", None),
    ("GET", "/healthz"): ("nothing", "", None),
    ("GET", "/"): ("nothing", "", None),
    ("GET", "/static"): ("nothing", "/app.js", None),
}
TOOLS = {
    "akb_grep": ("writer", PREVIEW),
    "akb_list_vaults": ("token", {}),
    "akb_get": ("reader of closed", {"uri": URI}),
    "akb_drill_down": ("reader of closed", {"uri": URI}),
    "akb_browse": ("reader", {"vault": "v"}),
    "akb_history": ("reader of closed", {"uri": URI}),
    "akb_diff": ("reader of closed", {"uri": URI, "commit": "main"}),
    "links": ("reader", {"vault": "v"}),
    "akb_edit": ("writer of closed", {"uri": URI, "old_string": "word", "new_string": "word"}),
    "akb_search": ("reader", {"query": "zanzibra word", "vault": "v"}),
    "bead_grep": ("token", {"pattern": "word", "then_ranked": True}),
    "undo_replace": ("admin of closed", {"campaign_id": None}),
    "move": ("writer of closed", {"vault": "v", "old": URI, "new": "new.md", "dry_run": True}),
}
RANKS = ["reader", "writer", "admin", "owner"]


def expected(needs, role, is_narrowed):
    """The error's code, or None."""
    if needs == "nothing":
        return None
    if role == "no token" or needs in ("invitation", "signature"):
        return "unauthenticated"
    if needs == "token":
        return None
    if needs == "admin token":
        return None if role == "administrator" else "permission_denied"
    if role in ("stranger", "administrator") or (is_narrowed and "closed" in needs):
        return "not_found"
    if RANKS.index(role) < RANKS.index(needs.split()[0].rstrip(",")):
        return "permission_denied"
    return "not_found" if "nothing" in needs else None


def test_every_route_and_tool_as_every_caller(service, add, serve, token_for, provider):
    add(FILES | {"closed/b.md": "zanzibar one\n"})
    add({"a.md": "word of another tenant\n"}, "w")
    campaign = service.replace("zanzibar one", "zanzibar two", vault="v")["campaign_id"]
    service.grant("owner", "w", "owner")
    add({"a.md": "word\n"}, "spare")
    spare = token_for(vault="spare", user="spare").split("_")[1]
    ids = {"campaign_id": campaign, "user": "spare", "token_id": spare, "write_id": "none"}
    revoked, removed = token_for(), token_for(user="gone")
    service.grant("group:readers", "v", "reader")
    service.grant("group:writers", "v", "writer")
    service.grant("group:others", "w", "owner")
    callers = [(role, False, token_for(role)) for role in RANKS] + [
        ("stranger", False, token_for("owner", "w", user="other")),
        ("stranger", False, service.create_token("owner", vault="w")),
        ("administrator", False, service.create_token("root", admin=True)),
        ("reader", False, token_for(read_only=True)),
        ("reader", False, provider.access_token(groups=["readers", "others"])),
        ("writer", False, provider.access_token(groups=["writers", "readers"])),
        ("stranger", False, provider.access_token(groups=["others"], preferred_username="owner")),
        ("owner", True, token_for(collection="open")),
        ("owner", True, token_for(bead=GUID)),
        *(
            ("no token", False, token)
            for token in (
                None,
                "bg_wrong",
                provider.access_token("https://other.example.org", groups=["writers"]),
                revoked,
                removed,
                token_for(expires=timedelta(microseconds=1)),
            )
        ),
    ]
    server = serve(**provider.settings, BEAD_GREP_OIDC_ADMIN_GROUP="writers")
    assert server.get("/api/v1/vaults", revoked).status == 200
    service.revoke_token(revoked.split("_")[1])
    service.remove_user("gone")

    app = create_app()
    app.state.runner.close()
    listed = {
        (method.upper(), path)
        for path, methods in app.openapi()["paths"].items()
        for method in methods
    }
    served = {
        (min(getattr(route, "methods", None) or ["GET"]), route.path.replace(":path", ""))
        for route in app.routes
    }
    assert listed | served == ROUTES.keys()
    offered = [server.rpc(token, "tools/list").json for role, _, token in callers if role in RANKS]
    assert {tool["name"] for each in offered for tool in each["result"]["tools"]} == TOOLS.keys()

    for role, is_narrowed, token in callers:
        seen = []
        for (method, path), (needs, rest, body) in ROUTES.items():
            name = "spare" if "/admin/" in path else "v"
            reply = server.request(method, path.format(name=name, **ids) + rest, token, body)
            assert (reply.json["code"] if reply.status >= 400 else None) == expected(
                needs, role, is_narrowed
            ), (path, role, reply.text)
            seen.append(reply.text)
        for name, (needs, arguments) in TOOLS.items() if role != "no token" else ():
            reply = server.tool(
                token, name, **{key: value or campaign for key, value in arguments.items()}
            )
            assert reply.get("code") == expected(needs, role, is_narrowed), (name, role, reply)
            seen.append(json.dumps(reply))
        may_know = role in RANKS and not is_narrowed
        assert (
            ("zanzibar" in "".join(seen).lower())
            == ("1 text file holds" in "".join(seen))
            == may_know
        ), role
        assert (str(service.status("v")["source"]) in "".join(seen)) == (role == "administrator")
        assert "bead-vault" not in "".join(text for text in seen if text.startswith('{"error'))


@pytest.fixture
def acting(service, token_for):
    return lambda *args, **narrowing: service.acting_as(
        service.authenticate(token_for(*args, **narrowing))
    )


def test_a_vault_out_of_reach_is_exactly_like_none(service, add, acting):
    add(FILES)
    add(FILES, "w")
    reader, bodies = acting("reader"), []
    for _ in range(2):
        with refused("not_found") as caught:
            reader.grep("word", vault="w")
        bodies.append(caught.value.body())
        service.remove_vault("w") if len(bodies) == 1 else None
    assert bodies[0] == bodies[1]


def test_a_narrowed_token_writes_and_lists_only_its_scope(service, add, acting):
    repo = add(FILES)
    narrow = acting("writer", collection="open")
    done = narrow.replace("word", "term")
    assert [row["path"] for row in done["replacements"]] == ["open/a.md"]
    assert "term" not in (repo / "closed/a.md").read_text()
    assert [c["id"] for c in narrow.campaigns()] == [done["campaign_id"]]
    assert narrow.undo(done["campaign_id"])["replaced_docs"] == 1
    with refused("not_found") as caught:
        acting("reader", bead=GUID).grep("word", bead="zanz")
    assert caught.value.details == {"candidates": [{"guid": GUID, "slug": GUID[:8]}]}
    with refused("permission_denied"):
        narrow.grep("word", paths=str(repo))


def test_a_revision_off_the_branch_is_for_the_operator_alone(service, add, acting):
    repo = add(FILES)
    git(repo, "switch", "-qc", "secret")
    hidden = commit(repo, {"s.md": "unreleased\n"})
    git(repo, "switch", "-q", "main")
    assert service.grep("unreleased", at=hidden)["total_docs"] == 1
    for revision in (hidden, "secret"):
        with refused("not_found"):
            acting("owner").grep("unreleased", at=revision)


SQL_OBJECTS = {
    "documents": "SELECT DISTINCT vault FROM documents",
    "lines": "SELECT DISTINCT vault FROM lines",
    "vaults": "SELECT name FROM (SELECT * FROM vaults OFFSET 0) v",
    "skipped_files": "SELECT DISTINCT vault FROM skipped_files",
    "campaigns": "SELECT DISTINCT vault FROM campaigns",
    "grep": "SELECT DISTINCT vault FROM grep('word')",
    "grep_phrase": "SELECT DISTINCT vault FROM grep_phrase('word of')",
    "links": "SELECT DISTINCT vault FROM links",
    "properties": "SELECT DISTINCT vault FROM properties",
    "changes": "SELECT DISTINCT vault FROM changes",
    "headings": "SELECT DISTINCT vault FROM headings",
    "urls": "SELECT DISTINCT vault FROM urls",
    "preview_replace": "SELECT DISTINCT split_part(uri, '/', 3) FROM preview_replace('word', 'x')",
}


def test_every_sql_object_as_every_role(service, add, sql):
    for name in "vw":
        text = f"---\nk: 1\n---\nword of {name} old [b](b.md)\n# https://example.org\n"
        add({"a.md": text, "b.md": b"\0"}, name)
        service.replace("old", "new", vault=name)
        service.grep("new", vault=name, history=True)
    names = sql(
        "SELECT relname FROM pg_class WHERE relnamespace = 'beadgrep'::regnamespace"
        " AND relkind <> 'c'"
        " UNION SELECT proname FROM pg_proc WHERE pronamespace = 'beadgrep'::regnamespace"
    )
    assert {name for (name,) in names} == {*SQL_OBJECTS, "audit"}
    service.grant("ann", "v", "reader")
    url = service.database_login("ann")
    with psycopg.connect(url, autocommit=True) as tenant:
        for role in RANKS:
            service.grant("ann", "v", role)
            for name, statement in SQL_OBJECTS.items():
                assert tenant.execute(statement).fetchall() == [("v",)] * (
                    (name, role) != ("campaigns", "reader")
                )
        for statement in (
            "SELECT * FROM audit",
            "SELECT * FROM beadgrep_store.tokens",
            "SELECT * FROM beadgrep_store.blob_lines",
            "SELECT * FROM grep('word', vault => 'w')",
        ):
            with pytest.raises(psycopg.ProgrammingError):
                tenant.execute(statement)
        # A failing cast would quote any row that the filter had not yet removed.
        assert (
            tenant.execute(
                "SELECT FROM lines WHERE CASE WHEN text LIKE '%of w%' THEN text::int > 0 END"
            ).rowcount
            == 0
        )
        service.revoke("ann", "v")
        assert {tenant.execute(statement).rowcount for statement in SQL_OBJECTS.values()} == {0}
        service.remove_user("ann")
    with pytest.raises(psycopg.OperationalError):
        psycopg.connect(url)


def test_tokens_are_stored_hashed(service, add, bead_vault, sql):
    add(FILES)
    bead_vault("grant", "ann", "v", "reader")
    token = bead_vault(
        "token", "create", "ann", "--expires", "30d", "--bead", "zanzibar"
    ).out.strip()
    assert service.authenticate(token).bead == OTHER_GUID
    assert (
        token.split("_", 2)[2]
        not in str(sql("SELECT * FROM tokens").fetchall()) + bead_vault("token", "list").out
    )
    assert (
        bead_vault("token", "revoke", bead_vault("token", "list", "--json").json[0]["id"]).code == 0
    )
    with refused("unauthenticated"):
        service.authenticate(token)
