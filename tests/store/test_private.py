import os
import select
import shutil
import signal
import stat
import subprocess
import sys
import zipfile

import pytest

from beadgrep_pg import Service
from tests.support import BIN, ROOT, eventually, run, write


def test_first_commands_at_once_share_one_new_server(private_home, tmp_path):
    write(tmp_path, {"a.md": "word\n"})
    command = [BIN / "bead-grep", "word", "."]
    started = [
        subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) for _ in range(3)
    ]
    assert [each.communicate()[0] for each in started] == ["./a.md:1:word\n"] * 3
    assert stat.S_IMODE((private_home / "server").stat().st_mode) == 0o700
    assert stat.S_IMODE((private_home / "server.json").stat().st_mode) == 0o600
    assert (
        run(
            "bead-vault",
            "db",
            "psql",
            "-Atc",
            "SHOW listen_addresses",
            "-c",
            "SELECT count(*) FROM lines",
        ).stdout
        == "\n0\n"
    )

    lock = private_home / "server/data/postmaster.pid"
    os.kill(postmaster(private_home), signal.SIGQUIT)
    eventually(lambda: not lock.exists())
    assert run("bead-grep", "-c", "--no-sync", "word", ".", cwd=tmp_path).stdout == "./a.md:1\n"
    assert "Stopped" in run("bead-vault", "db", "stop").stdout
    assert "not running" in run("bead-vault", "db", "stop").stdout


def postmaster(home):
    return int((home / "server/data/postmaster.pid").read_text().split()[0])


def test_a_killed_server_is_started_again_even_before_it_is_reaped(private_home, tmp_path):
    write(tmp_path, {"a.md": "word\n"})
    # This parent of the server reaps nothing, as a container's first process may not.
    code = "import beadgrep_pg as p; p.Service().list_vaults(); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as parent:
        parent.stdout.readline()
        killed = postmaster(private_home)
        os.kill(killed, signal.SIGKILL)
        done = run("bead-grep", "-c", "word", ".", cwd=tmp_path)
        os.kill(killed, 0)  # Its number is still taken.
        parent.communicate(b"\n")
    assert done.stdout == "./a.md:1\n", done.stderr

    with Service() as service:
        with service.database.apart() as victim, service.database.apart() as witness:
            os.kill(victim.info.backend_pid, signal.SIGKILL)
            select.select([witness], [], [], 30)  # It is hung up on as recovery begins.
        assert service.grep("word", paths=tmp_path)["total_matches"] == 1


@pytest.mark.parametrize("upgrade", ["in place", "to another folder"])
def test_the_server_is_restarted_when_its_package_is_upgraded(
    private_home, programs, tmp_path, monkeypatch, upgrade
):
    monkeypatch.setenv("BEAD_GREP_DAEMON", "0")  # It would go on while its connection works.
    package = install_copy(programs, private_home.parent / "package")
    monkeypatch.setenv("BEAD_GREP_PG_BIN", str(package))
    assert run("bead-grep", "word", write(tmp_path, {"a.md": "word\n"})).returncode == 0
    before = postmaster(private_home)
    assert run("bead-grep", "word", tmp_path).returncode == 0
    assert postmaster(private_home) == before

    if upgrade == "in place":
        os.replace(shutil.copy(package / "postgres", package / "new"), package / "postgres")
    else:
        shutil.rmtree(private_home.parent / "package")
        monkeypatch.setenv("BEAD_GREP_PG_BIN", str(programs))
    done = run("bead-grep", "word", tmp_path)
    assert done.returncode == 0, done.stderr
    assert postmaster(private_home) != before


def install_copy(programs, root):
    """A copy of the programs, which find the rest of PostgreSQL through links beside them."""
    folder = root / programs.relative_to("/")
    folder.mkdir(parents=True)
    for name in ("postgres", "initdb"):
        shutil.copy(programs / name, folder)
    for real in programs.parents:
        for entry in real.iterdir():
            if not (link := root / entry.relative_to("/")).exists():
                link.symlink_to(entry)
    return folder


def test_a_home_too_deep_for_a_socket_still_works(private_home, tmp_path, monkeypatch):
    monkeypatch.setenv("BEAD_GREP_HOME", f"{private_home} with spaces, 'quotes' and {'x' * 120}")
    assert run("bead-grep", "word", write(tmp_path, {"a.md": "word\n"})).returncode == 0


@pytest.mark.skipif(os.geteuid(), reason="only root hands the server to another user")
def test_root_is_told_when_no_other_user_can_reach_the_home(tmp_path, monkeypatch):
    tmp_path.chmod(0o700)
    monkeypatch.setenv("BEAD_GREP_HOME", str(tmp_path / "home"))
    done = run("bead-vault", "list")
    assert (done.returncode, "Set BEAD_GREP_HOME" in done.stderr) == (2, True)
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700


def test_the_wheel_holds_everything_and_works_outside_the_checkout(new_database, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert (tmp_path / "site/beadgrep_pg/skills/bead-grep/SKILL.md").exists()
    assert (tmp_path / "site/beadgrep_pg/faces/web/index.html").exists()
    shutil.copytree(ROOT / "examples", tmp_path / "notes")
    code = (
        "import beadgrep_pg as p; print(p.__file__, p.Service().grep('reflex', "
        "paths='../notes')['total_docs'])"
    )
    with new_database("TEMPLATE template0") as url:
        env = os.environ | {"BEAD_GREP_DATABASE_URL": url, "BEAD_GREP_HOME": str(tmp_path / "home")}
        done = subprocess.run(
            [sys.executable, "-c", code],
            cwd=tmp_path / "site",
            env=env,
            capture_output=True,
            text=True,
        )
    assert done.stdout == f"{tmp_path}/site/beadgrep_pg/__init__.py 1\n", done.stderr
