"""A watched folder's dialects follow its files, and a commit alone does not have it walked."""

import shutil

import pytest

from beadgrep_pg import Service
from beadgrep_pg.sources.folder import Folder
from beadgrep_pg.sync.sites import needs_whole_sync
from tests.support import commit, write

# The link works in Obsidian, and the anchor in MkDocs.
NOTE = {"n/docs/a.md": "# A & B\n\n[x](b.md) [y](#a-b)\n", "n/docs/sub/b.md": "text\n"}
HIDDEN = {".gitignore": "out\n", "n/.gitignore": "tmp\n", ".linkignore": "built/\n"}


@pytest.fixture
def broken(token_for):
    """The broken links' targets, as a tenant sees them through a service that watches."""
    with Service(watch=True) as watching:

        def listed():
            tenant = watching.acting_as(watching.authenticate(token_for()))
            return [link["target"] for link in tenant.links("v", broken=True)["links"]]

        yield listed


@pytest.mark.parametrize(
    ("files", "left"),
    [
        ({"n/.obsidian/app.json": "{}"}, ["#a-b"]),
        ({"n/mkdocs.yml": "site_name: S\n"}, ["b.md"]),
        ({".gitignore": ".obsidian\n"}, ["#a-b"]),
        ({".linkignore": "n/\n"}, []),
    ],
)
def test_a_deciding_file_comes_and_goes(add, broken, files, left):
    repo = add(NOTE)
    assert broken() == ["b.md", "#a-b"]
    write(repo, files)
    assert broken() == left
    commit(repo)
    assert broken() == left
    [path] = files
    if ".obsidian/" in path:
        shutil.rmtree((repo / path).parent)
    else:
        (repo / path).unlink()
    assert broken() == ["b.md", "#a-b"]


def test_a_new_folder_brings_its_dialect(add, broken, tmp_path):
    repo = add({"a.md": "text\n"})
    assert broken() == []
    (write(tmp_path / "elsewhere", NOTE | {"n/.obsidian/app.json": "{}"}) / "n").rename(repo / "n")
    assert broken() == ["#a-b"]


def test_hidden_names_that_are_as_they_were_need_no_whole_sync(add, service):
    repo = add(NOTE | HIDDEN | {"n/.obsidian/app.json": "{}"})
    [vault] = service._runtime.vaults(service.caller, ["v"])
    folder, within = Folder(repo, service.settings.home), [*HIDDEN, "n/.obsidian"]
    assert not needs_whole_sync(vault, folder, within, folder.snapshot(within).entries)
    shutil.rmtree(repo / "n/.obsidian")
    assert needs_whole_sync(vault, folder, within, folder.snapshot(within).entries)
