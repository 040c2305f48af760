"""Backups, the doctor, alert rules, and a pooler in front."""

import re
import shutil

import pytest

from beadgrep_pg import Service, Settings
from beadgrep_pg.store import backup
from beadgrep_pg.store.schema import declared
from tests.support import ROOT, hits, make_bare, make_repo, refused


def test_a_backup_holds_all_that_no_source_does(service, new_database, tmp_path):
    service.add_vault("v", make_bare(tmp_path / "r.git", {"a.md": "old\n"})[0].as_uri())
    service.add_vault("w", make_repo(tmp_path / "w", {"a.md": "old\n"}), max_bytes=99)
    service.grant("ann", "v", "admin")
    token, secret = service.create_token("ann"), service.new_hook_secret("v")
    campaign = service.replace("old", "new", vault="v")["campaign_id"]
    service.audit_log.add(service.caller, "an action", "ok", 0)
    service.audit_log.flush()
    service.backup(file := tmp_path / "backup")
    assert file.stat().st_mode & 0o77 == 0
    with refused("conflict"):
        service.restore(file)
    with new_database() as url, Service(Settings(home=tmp_path / "h", database_url=url)) as new:
        (cut := tmp_path / "cut").write_bytes(file.read_bytes().rpartition(b'["end"')[0])
        for damaged in (cut, tmp_path / "w" / "a.md"):
            with refused("invalid_argument", "not a whole backup"):
                new.restore(damaged)
        new.restore(file)
        ann = new.acting_as(new.authenticate(token))
        assert hits(ann, "new") == [("a.md", 1)]
        assert ann.undo(campaign)["replaced_docs"] == 1
        assert new.grep("old")["total_docs"] == 2
        assert new.status("w")["max_bytes"] == 99
        assert new.audit()["audit"] == service.audit()["audit"]
        new.receive_hook("v", {"x-gitlab-token": secret}, b"")
        assert new.add_vault("x", tmp_path / "w")["written"] == 1


def test_a_new_table_is_backed_up_or_said_to_be_derived():
    derived = {"blobs", "blob_lines", "line_blocks", "files", "passages", "words", "trigram_shares"}
    derived |= {"revisions", "revision_files", "case_folds", "installation", "blob_properties"}
    derived |= {"unicode_classes"}
    derived |= {"histories", "history_commits", "history_lines", "index_marks", "index_sizes"}
    assert {table.name for table in declared().tables.values()} == {*backup.TABLES, *derived}


@pytest.mark.parametrize("text", ["\n\n", "\nword\n", ""])
def test_a_whole_vault_is_not_read_again(either_service, tmp_path, text):
    either_service.add_vault("v", make_bare(tmp_path / "r.git", {"a.md": text})[0])
    with Service(either_service.settings) as other:
        assert other.sync_vault("v")["written"] == 0


def test_the_doctor_says_what_to_do(service, add, bead_vault, tmp_path, monkeypatch):
    add({"a.md": "word\n"})
    bare = make_bare(tmp_path / "r.git", {"a.md": "word\n"})[0]
    service.add_vault("u", bare.as_uri())
    ran = bead_vault("doctor", "--json")
    names = ["git", "disk space", "database", "watches", "vault u", "vault v"]
    checked = [check["name"] for check in ran.json if not check["name"].startswith("worker")]
    assert (ran.code, checked) == (0, names)
    shutil.rmtree(bare)
    ran = bead_vault("doctor")
    assert (ran.code, re.findall("FAIL  (.*?):", ran.out)) == (1, ["vault u"])
    assert "Check the URL" in ran.out
    monkeypatch.setenv("BEAD_GREP_DATABASE_URL", f"postgresql:///x?host={tmp_path}")
    assert re.findall("FAIL  (.*?):", bead_vault("doctor").out) == ["database"]


def test_the_alerts_use_metrics_that_exist_and_name_nobody(add, serve, token_for):
    add({"a.md": "word\n"}, "zanzibar")
    server, token = serve("--workers", "2"), token_for(vault="zanzibar", user="zanzibar")
    server.grep(token, "word", vault="zanzibar")
    page = server.get("/metrics", token).text
    used = set(re.findall(r"beadgrep_\w+", (ROOT / "deploy/alerts.yml").read_text()))
    assert used - set(re.findall(r"(?m)^\w+", page)) == set()
    assert "zanzibar" not in page
