"""Pin a release: `python -m tests.released.record`, at its commit and with its version set.

It runs the `beadgrep_pg` that is installed, and writes a folder beside this file:

    surface.txt     the public surface that the user docs show, as `surface.py` reads it
    database.sql    a dump of the database that `scenario.py` leads to
    *.fast-import   its vaults' repositories
    calls.json      the calls that were made, and the replies

The tests take up every such folder. First add the release's new options to `scenario.py`, and its
new kinds of stored data to `_populate`. Use the oldest PostgreSQL that is supported, since a dump
loads into later ones only. A folder is never recorded again once its release is out.
"""

import json
import os
import socket
import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlsplit

from beadgrep_pg import Service, Settings
from tests.released import releases, scenario, surface
from tests.support import ROOT, Server, git, make_bare, make_repo, run, write


def _populate(service, root):
    service.add_vault("folder", make_repo(root / "folder", scenario.FILES))
    service.add_vault("bare", make_bare(root / "bare.git", scenario.FILES)[0])
    service.add_vault("remote", make_bare(root / "remote.git", scenario.FILES)[0].as_uri())
    with Service(Settings(own_table_bytes=1)) as eager:
        eager.add_vault("large", make_repo(root / "large", scenario.FILES))
    service.set_vault("remote", max_bytes=scenario.MAX_BYTES, poll=3600)
    service.grant("writer", "folder", "writer")
    service.grant("writer", "bare", "reader")
    service.grant("reader", "large", "reader")
    return {
        "narrowed": service.create_token("writer", vault="folder", collection="guide"),
        "whole": service.create_token("writer"),
        "admin": service.create_token("reader", admin=True),
    }


def _uncommitted(service, root):
    notes = write(root / "notes", scenario.NOTES)
    reply = service.replace(**scenario.UNCOMMITTED, paths=[str(notes)])
    files = {name: (notes / name).read_bytes().decode() for name in scenario.NOTES}
    return {"campaign_id": reply["campaign_id"], "files": files}


def _audited(service, root, token):
    server = Server(root)
    try:
        server.grep(token, "retry", vault="folder")
    finally:
        server.stop()
    return service.audit()


def _applied(service, call):
    plan_id = service.replace(**call, dry_run=True)["plan_id"]
    reply = service.replace(**call, plan_id=plan_id)
    assert reply["replaced_docs"], call
    return {"call": call, "plan_id": plan_id, "reply": reply}


def _paged(service, call):
    cursor = service.grep(**call).get("next_cursor")
    assert cursor, f"{call} needs a second page"
    page = service.grep(**call, cursor=cursor)
    return {"call": call, "cursor": cursor, "results": page["results"]}


def _calls(service, root, tokens):
    first_trees = {
        place: git(root / place, "rev-parse", "main^{tree}")
        for place in ("folder", "large", "bare.git", "remote.git")
    }
    narrowed = service.acting_as(service.authenticate(tokens["narrowed"]))
    files = write(root / "campaigns", scenario.CAMPAIGN_FILES)
    plan_id = json.loads(run("bead-grep", *scenario.BY_COMMAND).stdout)["plan_id"]
    command = [*scenario.BY_COMMAND, "--write", "--plan", plan_id]
    return {
        "first_trees": first_trees,
        "tokens": tokens,
        "applied": [_applied(service, call) for call in scenario.APPLIED],
        "by_token": _applied(narrowed, scenario.BY_TOKEN),
        "by_command": {"call": command, "reply": json.loads(run("bead-grep", *command).stdout)},
        "campaign_files": scenario.CAMPAIGN_FILES,
        "applied_file": [
            vault["campaign_id"]
            for vault in service.apply_campaign(files / "applied.toml")["vaults"]
        ],
        "planned_file": service.plan_campaign(files / "planned.toml")["plan_id"],
        "proposed": service.replace(**scenario.PROPOSED)["campaign_id"],
        "uncommitted": _uncommitted(service, root),
        "history": service.grep("modern", vault="bare", history=True),
        "hook_secret": service.new_hook_secret("remote"),
        "audit": _audited(service, root, tokens["whole"]),
        "previews": [
            {"call": call, "plan_id": service.replace(**call, dry_run=True)["plan_id"]}
            for call in scenario.PREVIEWS
        ],
        "paged": [_paged(service, call) for call in scenario.PAGED],
        "searches": [{"call": call, "reply": service.grep(**call)} for call in scenario.SEARCHES],
        "journal": service.campaigns(),
    }


def _dump(url, root, role):
    pg_dump = Path(os.environ["BEAD_GREP_PG_BIN"], "pg_dump")
    text = subprocess.check_output([pg_dump, "--no-owner", url], text=True)
    text = text.replace(str(root), releases.ROOT).replace(role, releases.ROLE)
    text = text.replace(f"\t{socket.gethostname()}\t", f"\t{releases.HOST}\t")
    # An older psql does not know \restrict.
    lines = (
        line for line in text.split("\n") if not line.startswith(("\\restrict", "\\unrestrict"))
    )
    return "\n".join(lines)


def _surface(service, url, root):
    for name in service.vault_names(automatic=True):
        service.remove_vault(name)
    service.add_vault("v", make_repo(root / "v", {"a.md": "text\n"}))
    service.grant("owner", "v", "owner")
    token, server = service.create_token("owner"), Server(root)
    try:
        served = {*surface.http(server, token), *surface.mcp(server, token)}
    finally:
        server.stop()
    facts = {*surface.python(service), *surface.commands(), *served, *surface.sql(url)}
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    docs = "\n".join(page.read_text("utf-8") for page in pages if page.name != "architecture.md")
    return sorted(surface.documented(facts, docs))


def record(folder, root):
    url = run("bead-vault", "db", "url").stdout.strip()
    with Service() as service:
        calls = _calls(service, root, _populate(service, root))
        role = urlsplit(service.database_login("reader")).username
        (folder / "database.sql").write_text(_dump(url, root, role), "utf-8")

        [clone] = (root / "home" / "clones").glob("*.git")
        places = {place: place.removesuffix(".git") for place in calls["first_trees"]}
        for place, name in places.items():
            stream = subprocess.check_output(["git", "fast-export", "--branches"], cwd=root / place)
            (folder / f"{name}.fast-import").write_bytes(stream)
        calls["repositories"] = places | {str(clone.relative_to(root)): "remote"}
        (folder / "calls.json").write_text(_json(calls), "utf-8")
        (folder / "surface.txt").write_text("\n".join(_surface(service, url, root)) + "\n", "utf-8")


def _json(calls):
    """One call to a line."""

    def value(each):
        if not isinstance(each, list):
            return json.dumps(each, ensure_ascii=False)
        return "[\n" + ",\n".join(json.dumps(item, ensure_ascii=False) for item in each) + "\n]"

    return "{\n" + ",\n".join(f'"{key}": {value(each)}' for key, each in calls.items()) + "\n}\n"


def main():
    if "BEAD_GREP_PG_BIN" not in os.environ:
        raise SystemExit("Set BEAD_GREP_PG_BIN to the programs of the oldest supported PostgreSQL.")
    folder = releases.HERE / version("bead-grep")
    if folder.exists():
        raise SystemExit(f"{folder} exists. Set the new release's version, and install it.")
    folder.mkdir()
    with tempfile.TemporaryDirectory(prefix="bead-grep-record-") as scratch:
        root = Path(scratch).resolve()
        root.chmod(0o755)
        os.environ.pop("BEAD_GREP_DATABASE_URL", None)
        os.environ.update(BEAD_GREP_HOME=str(root / "home"), GIT_CONFIG_GLOBAL=os.devnull)
        try:
            record(folder, root)
        finally:
            run("bead-vault", "db", "stop")


if __name__ == "__main__":
    main()
