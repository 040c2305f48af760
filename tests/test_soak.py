"""A short soak, and proof that its checks can fail."""

import re
import subprocess
import sys
from random import Random

import pytest

from soak import Fault, model, sources
from tests.support import ROOT, git


def test_a_short_soak_finds_no_fault():
    command = [sys.executable, "-m", "soak", "--seed=1", "--kills=8", "--queries=400"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"^  kills: 8 ", done.stdout, re.MULTILINE), done.stdout


@pytest.mark.parametrize("kind", [sources.Folder, sources.Bare])
def test_half_a_campaign_is_a_fault(kind, tmp_path):
    source = kind("v", tmp_path / "v", Random(0))
    changed = model.replaced(source.files, {"pattern": "e", "replace": "o"})
    source.save(dict(list(changed.items())[1:]))
    source.commit()
    source.check()
    source.landed(changed)
    with pytest.raises(Fault, match="The branch of v differs"):
        source.check()


@pytest.mark.parametrize(
    ("left", "complaint"), [(".scratch", "The work tree"), (".git/index.lock", "index.lock")]
)
def test_a_file_left_behind_is_a_fault(left, complaint, tmp_path):
    source = sources.Folder("v", tmp_path / "v", Random(0))
    (source.path / left).touch()
    with pytest.raises(Fault, match=complaint):
        source.check()


def test_an_index_that_git_would_commit_wrongly_is_a_fault(tmp_path):
    source = sources.Folder("v", tmp_path / "v", Random(0))
    git(source.path, "rm", "-q", "--cached", min(source.files))
    with pytest.raises(Fault, match="The index of v differs"):
        source.check()
