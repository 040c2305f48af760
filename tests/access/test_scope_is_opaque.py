"""A narrowed token gets the same replies whatever lies outside its scope.

Two servers have vaults that agree inside the scope, and differ in every way outside it. The routes,
the tools and their arguments are read from the server, each is called with every sample value, and
the two servers must answer alike. Without `LONG_TESTS`, a seeded eighth of those calls is made.
"""

import base64
import json
import math
import random
import re
from itertools import count, product
from urllib.parse import urlencode

import pytest

from beadgrep_pg import Service, Settings
from beadgrep_pg.faces.http.app import create_app
from beadgrep_pg.uri import make_uri
from tests.support import GUID, OTHER_GUID, commit, git, rounds, write

# `{in}` is the token's scope, and `{up}` leads from there to the vault's root.
SCOPES = {
    "collection": ({"collection": "pub"}, {"in": "pub", "up": ".."}),
    "bead": ({"bead": GUID}, {"in": f".agents/{GUID}", "up": "../.."}),
}
INSIDE = {
    "a.md": (
        "---\nstatus: open\ntags: [blue]\n---\n# Title\n\nThe word is a common\nphrase -> café.\n\n"
        "[near](b.md#part) [far]({up}/sec/plan.md#launch) [folder]({up}/sec)\n"
        "[[plan]] [[deep#Low]]\n"
    ),
    "b.md": "# Part\n\nword [back](a.md#title) [[b]] zanzibor\n",
    "notes/deep.md": "# Low\nword running launched\n",
    "code.py": "word = 1\n",
}
SECRETS = {
    "sec/plan.md": (
        "---\nstatus: secret\ntags: [red]\nowner: zanzibar\n---\n# Launch\n\n"
        "word zanzibar launching common"
        "\nphrase -> café [in](../{in}/a.md#title) [[a#Title]] [gone](nowhere.md)\n"
    ),
    "deep.md": "# A namesake, which a wiki link prefers\nword\n",
    "{in}.md": "word beside the scope\n",
    "{in}2/a.md": "word in a folder with a longer name\n",
    "sec/binary.md": b"\0word",
    "sec/latin.md": "word café".encode("latin-1"),
    "sec/mac.md": "word\rword\r",
    "sec/broken.md": "---\nstatus: [\n---\nword\n",
    "sec/code.py": "zanzibar word\n",
    "sec/data.json": '{{"word": 1}}\n',
    "overview/vault-skill.md": "# Guide\nzanzibar\n",
    f".agents/{OTHER_GUID}/about.md": "Slug: zanzibar\nword\n",
    f".agents/{OTHER_GUID}/notes/01.md": "word zanzibar\n",
}
MOVED = "".join(f"word {number}\n" for number in range(9))

FILES = [
    "{in}/a.md",
    "{in}/moved.md",
    "sec/plan.md",
    "sec/binary.md",
    "sec/moved.md",
    "sec",
    "{in}",
]
URIS = [make_uri("v", path, True) for path in FILES]
REVISIONS = [
    *("HEAD", "HEAD~1", "HEAD~2", "HEAD~3", "main^", "2024-01-02", "2020-01-01", "side", "<first>"),
    *("HEAD^{{/zanzibar}}", ":/zanzibar", "HEAD:sec/plan.md", "HEAD:sec", "HEAD@{{1}}", "HEAD~2^2"),
]
PATTERNS = ["word", "zanzibar", "common phrase", "café", "->", "Title", "Low"]
WORDS = ["word", "zanzibar", "zanzibra", "runnign", "launchimg", "launch plan"]
LINK_TARGETS = ["{up}/sec/plan.md#launch", "{up}/sec/plan.md#none", "{up}/sec", "/deep.md"]

# Values for each argument that takes text. The first is the usual one.
SAMPLES = {
    "pattern": PATTERNS,
    "q": WORDS,
    "query": WORDS,
    "vault": ["v", "other"],
    "name": ["v", "other"],
    "uri": URIS,
    "to": FILES,
    "collection": ["{in}", "sec", "{in}2", ".agents"],
    "paths": ["/"],
    "working_folder": ["/"],
    "files_from": [*FILES, *URIS],
    "glob": ["*.md", "sec/**", "!{in}/**"],
    "iglob": ["SEC/**"],
    "type": ["py"],
    "type_not": ["md"],
    "type_add": ["plan:plan.*"],
    "bead": [GUID, OTHER_GUID, "zanzibar", OTHER_GUID[:4]],
    "at": REVISIONS,
    "version": REVISIONS,
    "commit": REVISIONS,
    "base_commit": REVISIONS,
    "since": ["2024-01-02"],
    "until": ["2024-01-02"],
    "skip": ["code", "urls"],
    "only": ["headings"],
    "kind": ["notes", "other"],
    "sort": ["path"],
    "having": ["zanzibar", "café"],
    "lacking": ["zanzibar"],
    "where": ["status=secret", "ownr=x", "due<2025-01-01", "owner", "!status", "status~e"],
    "tags": ["red", "blue"],
    "filter": ["plan", "a"],
    "section": ["Title", "Launch"],
    "cursor": ["nonsense"],
    "replace": ["term"],
    "rename": ["term"],
    "substitute": ["[$0]"],
    "old": FILES,
    "new": ["{in}/notes/new.md", "{in}/plan.md", "sec/plan.md", "sec/free.md", "sec", "{in}2"],
    "write_id": ["named"],
    "text": [f'vaults = "v"\n[[rule]]\npattern = "{word}"' for word in ("word", "zanzibar")],
    "tables": [{}],
    "old_string": ["word", "zanzibar"],
    "new_string": ["word"],
    "expected_content_hash": ["0" * 64],
    "message": ["A message"],
    "branch": ["proposal"],
    "plan_id": ["0" * 16],
    "exclude_hits": ["0" * 12],
    "campaign_id": ["<inside>", "<outside>", "<both>"],
    "_vault_skill_ack": ["nonsense"],
    "user": ["ann"],
    "token_id": ["0"],
}
# Requests that need several arguments at once, for each call that takes them all.
COMBINATIONS = [
    *({"pattern": "b.md#part", "replace": target} for target in LINK_TARGETS),
    *({"pattern": "[[b]]", "replace": f"[[{name}]]"} for name in ("plan", "plan#None", "deep")),
    *({"pattern": old, "replace": "x"} for old in ("plan", "launch", "sec", "deep")),
    *(
        {"pattern": heading, "replace": "New", "case_sensitive": True, "fix_anchors": fixes}
        for heading, fixes in product(("# Title", "# Low", "Title"), (False, True))
    ),
    *({"pattern": pattern, "history": True} for pattern in ("word", "zanzibar")),
    {"pattern": "common phrase", "history": True, "phrase": True},
    *({"history": True, "at": revision} for revision in REVISIONS),
    *({"history": True, bound: "2024-01-02"} for bound in ("since", "until")),
    *({"pattern": word, "then_ranked": True} for word in WORDS),
    *({"pattern": pattern, "include_text_files": True} for pattern in PATTERNS),
    *({"uri": uri, "commit": f"HEAD~{back}"} for uri in URIS for back in range(7)),
    *({"uri": f"akb://v/coll/{folder}", "depth": -1} for folder in ("sec", "{in}")),
]
WRITES = [
    {"pattern": "Title", "replace": "Heading", "fix_anchors": True, "dry_run": False},
    {"pattern": "word", "replace": "term", "branch": "proposal", "dry_run": False},
    {"uri": "akb://v/coll/{in}/doc/b.md", "old_string": "# Part", "new_string": "# Piece"},
    {"vault": "v", "old": "{in}/a.md", "new": "{in}/notes/a.md", "write_id": "named"},
]
# /mcp is asked through its tools. /metrics has the whole server's counts, and names nothing.
NOT_ABOUT_VAULTS = {
    "/auth/callback",
    "/auth/login",
    "/auth/methods",
    "/.well-known/oauth-protected-resource",
    "/.well-known/oauth-protected-resource/mcp",
    "/",
    "/static",
    "/healthz",
    "/metrics",
    "/openapi.json",
    "/mcp",
    "/mcp/",
}


class World:
    """A server whose vault `v` has the secrets outside the scope, or else next to nothing."""

    def __init__(self, folder, database_url, serve, scope, has_secrets):
        narrowing, self.names = SCOPES[scope]
        self.has_secrets, self.repo, self._days = has_secrets, folder / "v", count(1)
        self.ids = {}
        self._make_history()
        settings = Settings(database_url=database_url, home=folder / "home")
        with Service(settings) as service:
            service.add_vault("v", self.repo)
            if has_secrets:
                service.add_vault("other", write(folder / "other", {"a.md": "word zanzibar\n"}))
            self._make_campaigns(service)
            service.grant("ann", "v", "owner")
            self.token = service.create_token("ann", **narrowing)
        if has_secrets:
            write(self.repo, {"sec/untracked.md": "word\n", "sec/code.py": "uncommitted word\n"})
        self.server = serve(BEAD_GREP_DATABASE_URL=database_url, BEAD_GREP_HOME=str(settings.home))

    def _commit(self, files, is_secret=False):
        date = f"2024-01-{next(self._days):02}T12:00:00Z"
        write(self.repo, {self.filled(path): self.filled(text) for path, text in files.items()})
        git(self.repo, "add", "-A")
        about = ("-m", "Zanzibar zanzibar", "--author", "Zanzibar <z@example.org>")
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("GIT_COMMITTER_DATE", date)
            patch.setenv("GIT_AUTHOR_DATE", "2023-06-01T00:00:00Z" if is_secret else date)
            git(
                self.repo, "commit", "-q", "--allow-empty", *(about if is_secret else ("-mPublic",))
            )
        return git(self.repo, "rev-parse", "HEAD")

    def _make_history(self):
        secrets = self.has_secrets
        self.repo.mkdir(parents=True)
        git(self.repo, "init", "-q", "-b", "main")
        inside = {f"{{in}}/{path}": text for path, text in INSIDE.items()}
        self.ids["<first>"] = self._commit(inside | {"misc.md": "first second\n"})
        # That a document was moved into the scope is part of its own history. From where is not.
        origin = "sec/moved.md" if secrets else "elsewhere.md"
        self._commit({origin: MOVED} | (SECRETS if secrets else {}), secrets)
        (self.repo / origin).unlink()
        self._commit({"{in}/moved.md": MOVED})
        if secrets:
            git(self.repo, "switch", "-qc", "side")
            commit(self.repo, {"sec/side.md": "zanzibar\n"})
            git(self.repo, "switch", "-q", "main")
            (self.repo / "sec/link.md").symlink_to("plan.md")
            module = write(self.repo / "sec/module", {"a.md": "word\n"})
            git(module, "init", "-q")
            commit(module)
        self._commit({}, secrets)

    def _make_campaigns(self, service):
        def replace(*patterns):
            done = service.replace(patterns, "new", vault="v", single_commit=True, message="Public")
            return done["campaign_id"]

        self.ids["<inside>"] = replace("word 8")
        self.ids["<outside>"] = replace("first")
        self.ids["<both>"] = replace("word 7", "beside the scope" if self.has_secrets else "second")
        if not self.has_secrets:
            # A campaign that reaches outside the scope must look like one that does not exist.
            self.ids["<outside>"] = self.ids["<both>"] = "0" * len(self.ids["<inside>"])

    def filled(self, value):
        if isinstance(value, list):
            return list(map(self.filled, value))
        if isinstance(value, str):
            return self.ids.get(value) or value.format(**self.names)
        return value

    def ask(self, call, arguments):
        """The reply, with what may differ between any two servers masked."""
        arguments = {name: self.filled(value) for name, value in arguments.items()}
        method, target = call
        if method == "tool":
            reply = self.server.rpc(
                self.token, "tools/call", {"name": target, "arguments": arguments}
            )
        else:
            in_path = {name: arguments.pop(name) for name in re.findall(r"{(\w+)}", target)}
            path, has_body = target.format(**in_path), method in ("POST", "PUT")
            query = "" if has_body else f"?{urlencode(arguments, doseq=True)}"
            reply = self.server.request(
                method, path + query, self.token, arguments if has_body else None
            )
        return reply.status, masked(reply.text)


def masked(text):
    """Without commit ids, random ids, timings and the present time. Hashes of content stay."""
    # A cursor is base64, and may hold a commit id.
    text = re.sub(r"\bWyI[\w-]+", lambda m: base64.urlsafe_b64decode(m[0] + "==").decode(), text)
    text = re.sub(r'(?<!"revision": ")(?<!"revision":")\b[0-9a-f]{40}\b', "COMMIT", text)
    text = re.sub(r"\b[0-9a-f]{12,16}\b", "ID", text)
    text = re.sub(r"\b20(?!2[34])\d\d-\d\d-\d\dT[\d:.]+\+00:00", "NOW", text)
    text = re.sub(r'"token_id":"\w+"', "TOKEN", text)
    text = re.sub(r'"elapsed(_total)?":{.*?}', "ELAPSED", text)
    return re.sub(r'(_ms\\?": ?)[\d.]+', r"\g<1>0", text)


def routes():
    """Each route with the schemas of its arguments, and the names of those that it requires."""
    app = create_app()
    app.state.runner.close()
    document = app.openapi()
    paths = {route.path.replace(":path", "") for route in app.routes}
    assert paths - document["paths"].keys() == NOT_ABOUT_VAULTS
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            parameters = operation.get("parameters", [])
            schemas = {each["name"]: each["schema"] for each in parameters}
            required = {each["name"] for each in parameters if each["required"]}
            # A token that is not an administrator's is refused before the body is read.
            if "requestBody" in operation and "/admin/" not in path:
                name = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"]
                body = document["components"]["schemas"][name.rpartition("/")[2]]
                schemas, required = schemas | body["properties"], {*required, *body["required"]}
            yield (method.upper(), path), schemas, required


def tools(world):
    for tool in world.server.rpc(world.token, "tools/list").json["result"]["tools"]:
        schema = tool["inputSchema"]
        yield ("tool", tool["name"]), schema["properties"], set(schema.get("required", ()))


def samples(name, schema):
    forms = [schema, *schema.get("anyOf", ())]
    forms += [form["items"] for form in forms if "items" in form]
    types = {form.get("type") for form in forms}
    if choices := [
        value for form in forms for value in form.get("enum", [form.get("const")]) if value
    ]:
        return choices
    if "boolean" in types:
        return [not schema.get("default")]
    if "integer" in types:
        return [1]
    assert name in SAMPLES, f"Add values of {name} that point outside the scope to SAMPLES."
    return SAMPLES[name]


def requests(schemas, required):
    """The usual request, then that with each other value of each argument. None of them writes."""
    needed = required | ({"vault", "q"} & schemas.keys())
    usual = {name: samples(name, schemas[name])[0] for name in needed}
    changes = [{name: value} for name in schemas for value in samples(name, schemas[name])]
    changes += [each for each in COMBINATIONS if each.keys() <= schemas.keys()]
    for change in [{}, *changes]:
        arguments = usual | change
        if "q" in arguments and arguments.keys() & {"pattern", "query"}:
            del arguments["q"]
        if {"replace", "hunks"} <= schemas.keys():  # That route needs it or `rename`.
            arguments.setdefault("replace", None if "rename" in arguments else "term")
        if arguments.keys() & {"replace", "rename", "old"}:
            arguments["dry_run"] = True
        yield arguments


@pytest.mark.parametrize("scope", SCOPES)
def test_a_narrowed_token_cannot_tell_what_lies_outside_its_scope(
    scope, database, new_database, serve, tmp_path
):
    with new_database() as second_database:
        full = World(tmp_path / "full", database, serve, scope, has_secrets=True)
        bare = World(tmp_path / "bare", second_database, serve, scope, has_secrets=False)
        calls = [*routes(), *tools(full)]
        asked = []
        for call, *schema in calls:
            usual, *others = requests(*schema)
            # A quick run sends each route and tool its usual request, and a sample of the others.
            size = math.ceil(len(others) / rounds(8, 1))
            sample = random.Random(f"{scope} {call}").sample(others, size)
            asked += [(call, each) for each in (usual, *sample)]
        # Undoing writes, so it comes after the reads; then everything is read once more.
        asked.sort(key=lambda each: "undo" in each[0][1])
        for call, schemas, _ in calls:
            asked += [(call, each) for each in WRITES if each.keys() <= schemas.keys()]
        asked += [(call, next(requests(*schema))) for call, *schema in calls]

        differences, answered = [], set()
        for call, arguments in asked:
            with_secrets, without = full.ask(call, arguments), bare.ask(call, arguments)
            if with_secrets != without:
                differences.append(f"{call} {json.dumps(arguments)}\n  {with_secrets}\n  {without}")
            status, text = with_secrets
            assert status < 500, (call, arguments, text)
            if status == 200 and not re.search(r'"isError": ?true', text):
                answered.add(call)
        bare.server.stop()

    assert not differences, f"{len(differences)} replies differ:\n" + "\n".join(differences[:5])
    refused = {target for (_, target), *_ in calls} - {target for _, target in answered}
    assert {path for path in refused if "/admin/" not in path} == {"/api/v1/hooks/{name}"}
