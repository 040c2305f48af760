"""An automatic vault's journal outlives its index, and an undo finds only the folder it changed."""

import shutil

import pytest

from beadgrep_pg import Service, Settings
from tests.replace.destinations.test_crashes import die_at
from tests.support import contents, make_repo, paths, refused, write

either_write = pytest.mark.parametrize("no_commit", [False, True], ids=["committed", "no_commit"])
OLD, NEW = {"a.md": b"old\n"}, {"a.md": b"new\n"}


@pytest.fixture
def repo(tmp_path):
    return make_repo(tmp_path / "notes", OLD)


def replace(service, repo, **options):
    campaign = service.replace("old", "new", paths=[str(repo)], **options)["campaign_id"]
    return campaign, service.campaign(campaign)["vault"]


@either_write
def test_remove_keeps_the_undo_and_no_text_in_the_index(service, repo, bead_vault, sql, no_commit):
    campaign, vault = replace(service, repo, no_commit=no_commit)
    assert "1 campaign(s) can be undone" in bead_vault("remove", vault).err
    assert [each["id"] for each in service.campaigns()] == [campaign]
    service.undo(campaign)
    assert contents(repo) == OLD
    assert service.list_vaults(automatic=True) == []
    assert sql("SELECT count(*) FROM blob_lines").fetchone() == (0,)


def test_prune_keeps_the_undo_for_when_the_folder_is_back(service, repo, tmp_path):
    campaign, vault = replace(service, repo, no_commit=True)
    repo.rename(tmp_path / "away")
    assert service.prune()["removed_vaults"] == [vault]
    assert service.prune()["removed_vaults"] == []
    with refused("not_found", str(repo)):
        service.undo(campaign)
    (tmp_path / "away").rename(repo)
    service.undo(campaign)
    assert contents(repo) == OLD


def test_a_pruned_vault_can_be_pointed_at_its_moved_folder(service, repo, tmp_path):
    campaign, vault = replace(service, repo)
    moved = repo.rename(tmp_path / "moved")
    service.prune()
    service.set_vault(vault, source=moved)
    service.undo(campaign)
    assert contents(moved) == OLD


@pytest.mark.parametrize("own_table_bytes", [1, 2**30], ids=["own tables", "shared tables"])
def test_a_search_indexes_a_removed_vault_again(database, repo, own_table_bytes):
    with Service(Settings(own_table_bytes=own_table_bytes)) as service:
        campaign, vault = replace(service, repo)
        service.remove_vault(vault)
        with refused("not_found"):
            service.status(vault)
        assert len(paths(service, "new", paths=[str(repo)])) == 1
        assert service.verify(vault) == []
        assert service.campaign(campaign)["vault"] == vault


def test_removing_it_again_deletes_the_journal(service, repo, bead_vault, sql):
    _, vault = replace(service, repo, no_commit=True)
    service.remove_vault(vault)
    assert "is deleted" in bead_vault("remove", vault).err
    assert sql("SELECT count(*) FROM campaign_files").fetchone() == (0,)


def swap_for_a_link_to_a_copy(folder):
    copy = shutil.copytree(folder, folder.with_name("copy"))
    folder.rename(folder.with_name("original"))
    folder.symlink_to(copy)
    return copy


@either_write
def test_an_undo_does_not_follow_a_link_to_a_copy(service, repo, no_commit):
    campaign, _ = replace(service, repo, no_commit=no_commit)
    copy = swap_for_a_link_to_a_copy(repo)
    with refused("conflict", "symbolic link"):
        service.undo(campaign)
    assert contents(copy) == NEW


@either_write
def test_nor_does_the_recovery_of_a_killed_write(service, add, no_commit):
    repo = add(OLD)
    die_at("Writing files", 0, no_commit=no_commit)
    copy = swap_for_a_link_to_a_copy(repo)
    with refused("conflict", "symbolic link"):
        service.grep("new", vault="v")
    assert contents(copy) == OLD


def test_nor_for_a_folder_inside_the_vault(service, tmp_path):
    folder = write(tmp_path / "v", {"d/a.md": "old\n"})
    service.add_vault("v", folder)
    die_at("Writing files", 0, no_commit=True)
    copy = swap_for_a_link_to_a_copy(folder / "d")
    assert service.campaign(service.campaigns()[0]["id"])["left_alone"] == ["d/a.md"]
    assert contents(copy) == OLD
