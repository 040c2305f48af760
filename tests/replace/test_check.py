"""`campaign check`, and the hooks for pre-commit."""

import os
import subprocess

import pytest

from tests.support import BIN, ROOT, git, make_repo, write

STYLE = """glob = ["!old/**"]
[[rule]]
pattern = "simply"
word = true
message = "Leave it out."
[[rule]]
pattern = "postgresql"
replace = "PostgreSQL"
"""
FILES = {"a.md": "PostgreSQL, simply.\n", "d/b.md": "\npostgresql\n", "old/c.md": "simply\n"}
IN_A, IN_B = "a.md:1:13: Leave it out.\n", "d/b.md:2:1: postgresql → PostgreSQL\n"


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.chdir(made := make_repo(tmp_path / "r", FILES | {".bead-grep.toml": STYLE}))
    return made


def test_the_working_folder_or_some_paths_are_checked(repo, bead_vault, service):
    assert bead_vault("campaign", "check", ".bead-grep.toml", "d", "old/c.md")[:2] == (1, IN_B)
    assert bead_vault("campaign", "check", ".bead-grep.toml", "old")[:2] == (0, "")
    assert service.vault_names(automatic=True) == []
    assert bead_vault("campaign", "check", ".bead-grep.toml")[:2] == (1, IN_A + IN_B)


def test_a_rule_that_only_forbids_changes_nothing(repo, bead_vault):
    assert bead_vault("campaign", "apply", ".bead-grep.toml").code == 0
    assert git(repo, "diff", "--name-only", "HEAD~") == "d/b.md"


def test_staged_is_what_git_would_commit(repo, bead_vault):
    write(repo, {"new.md": "simply\n", "clean.md": "fine\n"})
    git(repo, "add", "-A")
    write(repo, {"new.md": "fine\n", "clean.md": "simply\n"})
    ran = bead_vault("campaign", "check", ".bead-grep.toml", "--staged")
    assert ran[:2] == (1, "new.md:1:1: Leave it out.\n")


def test_a_reader_checks_a_servers_vault(add, serve, token_for, bead_vault, tmp_path, monkeypatch):
    add(FILES)
    monkeypatch.setenv("BEAD_GREP_TOKEN", token_for("reader"))
    text = f'vaults = ["v"]\n{STYLE}[[rule]]\ntable = "t.csv"\n'
    write(tmp_path, {"c.toml": text, "t.csv": "old,new\n.,!\n"})
    ran = bead_vault("--url", serve().url, "campaign", "check", tmp_path / "c.toml")
    assert ran[:2] == (1, f"{IN_A}a.md:1:19: . → !\n{IN_B}")


def test_the_hooks_stop_a_commit_in_the_real_pre_commit(repo, database, tmp_path, monkeypatch):
    hooks = {".pre-commit-hooks.yaml": (ROOT / ".pre-commit-hooks.yaml").read_text()}
    revision = git(make_repo(tmp_path / "hooks", hooks), "rev-parse", "HEAD")
    # With `system`, it runs the commands of this checkout, and installs nothing.
    listed = ", ".join(f"{{id: bead-grep-{name}, language: system}}" for name in ("check", "links"))
    config = f"repos: [{{repo: '{tmp_path}/hooks', rev: '{revision}', hooks: [{listed}]}}]\n"
    write(repo, {".pre-commit-config.yaml": config})
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    subprocess.run([BIN / "pre-commit", "install"], check=True)
    write(repo, {"new.md": "simply [x](gone.md)\n"})
    git(repo, "add", "-A")
    write(repo, {"new.md": "fine [x](a.md)\n"})
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    stopped = subprocess.run(
        ["git", *identity, "commit", "-m", "x"], capture_output=True, text=True
    )
    assert stopped.returncode == 1
    assert "new.md:1:1: Leave it out." in stopped.stderr and "gone.md" in stopped.stderr
    git(repo, "commit", "-qam", "Mended")
    assert git(repo, "show", "HEAD:new.md") == "fine [x](a.md)"
