"""A write keeps all that a file has besides its bytes, or refuses that file by name."""

import os
import subprocess
from contextlib import contextmanager

import pytest

from beadgrep_pg.replace.destinations import attributes
from tests.replace.destinations.test_crashes import die_at
from tests.support import contents, need, paths, refused, write

FILES = {"a.md": "old\n", "b.md": "old\n"}
NOBODY = 65534
either_write = pytest.mark.parametrize("no_commit", [False, True], ids=["committed", "no_commit"])
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


def set_acl(path, *arguments):
    if subprocess.run([need("setfacl"), *arguments, path]).returncode:
        pytest.skip("this file system has no ACLs")


def described(file):
    extended = {name: os.getxattr(file, name) for name in os.listxattr(file)}
    return file.stat().st_mode, file.stat().st_uid, file.stat().st_gid, extended


@either_write
def test_an_acl_and_other_attributes_survive_a_replace_and_its_undo(service, add, no_commit):
    file = add(FILES) / "a.md"
    set_acl(file, "-m", f"u:{NOBODY}:rw,g::-,o::-")
    os.setxattr(file, "user.tags", b"\0red")
    before = described(file)
    assert {"system.posix_acl_access", "user.tags"} <= before[-1].keys()
    done = service.replace("old", "new", no_commit=no_commit)
    assert (file.read_text(), described(file)) == ("new\n", before)
    service.undo(done["campaign_id"])
    assert (file.read_text(), described(file)) == ("old\n", before)


@either_write
def test_a_file_does_not_gain_its_folders_default_acl(service, add, no_commit):
    repo = add(FILES)
    set_acl(repo, "-d", "-m", f"u:{NOBODY}:rw")
    before = described(repo / "a.md")
    service.replace("old", "new", no_commit=no_commit)
    assert ((repo / "a.md").read_text(), described(repo / "a.md")) == ("new\n", before)


@either_write
def test_a_hard_link_is_refused_by_name(service, add, tmp_path, no_commit):
    repo = add(FILES)
    os.link(repo / "b.md", tmp_path / "link")
    [warning] = service.replace("old", "new", no_commit=no_commit, dry_run=True)["warnings"]
    assert "hard link" in warning
    with refused("conflict", "hard link") as caught:
        service.replace("old", "new", no_commit=no_commit)
    assert caught.value.details == {"paths": ["b.md"]}
    assert contents(repo) == {"a.md": b"old\n", "b.md": b"old\n"}


@either_write
def test_an_undo_does_not_split_a_link_that_was_made_since(service, add, tmp_path, no_commit):
    repo = add(FILES)
    done = service.replace("old", "new", no_commit=no_commit)
    os.link(repo / "b.md", tmp_path / "link")
    with refused("conflict", "b.md"):
        service.undo(done["campaign_id"])
    assert (repo / "b.md").samefile(tmp_path / "link")


def test_recovery_does_not_split_a_link_that_was_made_since(service, add, tmp_path):
    repo = add(FILES)
    die_at("Writing files", 1, no_commit=True)
    os.link(repo / "b.md", tmp_path / "link")
    assert paths(service, "new") == ["a.md"]
    assert service.campaign(service.campaigns()[0]["id"])["left_alone"] == ["b.md"]
    assert (repo / "b.md").samefile(tmp_path / "link")


@either_write
@pytest.mark.parametrize("flag", "ia")
def test_an_immutable_file_is_refused_by_name(service, add, no_commit, flag):
    repo = add(FILES)
    if subprocess.run([need("chattr"), f"+{flag}", repo / "b.md"]).returncode:
        pytest.skip("a file cannot be made immutable here")
    try:
        with refused("conflict", "b.md"):
            service.replace("old", "new", no_commit=no_commit)
    finally:
        subprocess.run(["chattr", f"-{flag}", repo / "b.md"], check=True)
    assert contents(repo) == {"a.md": b"old\n", "b.md": b"old\n"}


@contextmanager
def as_nobody():
    os.setegid(NOBODY)
    os.seteuid(NOBODY)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(0)


@as_root
def test_another_users_file_is_refused_where_its_access_would_change(private_home):
    folder = write(private_home, dict.fromkeys(("acl.md", "group.md", "plain.md"), "old\n"))
    folder.chmod(0o777)
    set_acl(folder / "acl.md", "-m", f"u:{NOBODY}:rw")
    os.chown(folder / "group.md", NOBODY, 12345)
    (folder / "group.md").chmod(0o640)
    (folder / "plain.md").chmod(0o644)
    with as_nobody():
        found = attributes.obstacles(folder, {name: name for name in sorted(os.listdir(folder))})
    assert list(found.values()) == [["acl.md", "group.md"]]


@as_root
def test_another_users_file_in_a_sticky_folder_is_refused(private_home):
    folder = write(private_home, {"theirs.md": "old\n", "own.md": "old\n"})
    folder.chmod(0o1777)
    os.chown(folder / "own.md", NOBODY, NOBODY)
    with as_nobody():
        found = attributes.obstacles(folder, {name: name for name in os.listdir(folder)})
    assert list(found.values()) == [["theirs.md"]]
