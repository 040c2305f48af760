"""The daemon is never the reason for a wrong answer or a hang."""

import os
import pty
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from beadgrep_pg.faces.daemon import wire
from tests.support import BIN, GUID, ROOT, eventually, make_repo, run, write
from tests.test_limits import SLOW_TO_PARSE

FILES = {"a.md": "one word\ntwo\n", "sub/b.md": "Word é\r\n", "c.py": "word\n"}
SLOW = r"(.*)(.*)(.*)(.*)\1\2\3\4x\d"
# PostgreSQL shows only a statement's first 1,024 bytes, which need not reach the pattern.
RUNNING = (
    "SELECT FROM pg_stat_activity WHERE state = 'active' AND datname = current_database() "
    "AND query ~ 'part_inde[x]'"
)


@pytest.fixture
def here(database, tmp_path, monkeypatch):
    monkeypatch.chdir(make_repo(tmp_path / "here", FILES))
    monkeypatch.setenv("BEAD_GREP_IDLE", "60")
    yield tmp_path / "here"
    run("bead-vault", "db", "stop")


def grep(*args, **env):
    done = run("bead-grep", *args, env=os.environ | env)
    return done.returncode, done.stdout, done.stderr


def daemons():
    """The processes that listen in this test's home folder."""
    parents = {}
    for path in Path(wire.folder()).glob("*.daemon"):
        for file in Path("/proc").glob("[0-9]*/cmdline"):
            try:
                if os.fsencode(path) in file.read_bytes():
                    stat = file.with_name("stat").read_text().rpartition(")")[2].split()
                    parents[int(file.parent.name)] = int(stat[1])
            except OSError:
                continue
    # A daemon's child has the same command line until it has become git or an indexer.
    return [process for process, parent in parents.items() if parent not in parents]


def is_gone(process):
    try:
        return not Path(f"/proc/{process}/cmdline").read_bytes()
    except OSError:
        return True


def started(*args, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([BIN / "bead-grep", *args], **pipes | options)


def test_links_are_listed_the_same_either_way(here, monkeypatch):
    write(here, {"sub/l.md": "[a](../a.md) [b](gone.md)\n"})
    monkeypatch.chdir(here / "sub")
    run("bead-vault", "links")
    assert len(daemons()) == 1
    for line, code in (("--broken", 1), (". --to ../a.md", 0), ("missing", 2)):
        ways = (os.environ | {"BEAD_GREP_DAEMON": way} for way in "10")
        warm, cold = (run("bead-vault", "links", *line.split(), env=env) for env in ways)
        assert (warm.returncode, warm.stdout, warm.stderr) == (code, cold.stdout, cold.stderr)


def test_output_codes_and_settings_are_the_same_either_way(here):
    write(here, {f"notes/.agents/{GUID}/notes/01-a.md": "a word\n"})
    grep("word")
    for line, env in [
        *((line, {}) for line in ("word", "-c word sub a.md", "--json word", "absent", "( .")),
        *((line, {}) for line in ("--nope", "word missing", "-ih", "--color always -C1 word")),
        ("word", {"BEAD_GREP_COMMONS": "notes"}),
        ("word", {"BEAD_GREP_TIMEOUT": "soon"}),
        ("word", {"BEAD_GREP_POOL_SIZE": "many"}),
    ]:
        assert grep(*line.split(), **env) == grep(*line.split(), **env, BEAD_GREP_DAEMON="0"), line


@pytest.mark.parametrize("before", ["-e", "--"])
def test_a_pattern_that_looks_like_a_flag_goes_to_the_daemon(here, before):
    write(here, {"d.md": "See --help.\n"})
    assert grep("-l", before, "--help")[:2] == (0, "d.md\n")
    assert len(daemons()) == 1


def test_the_client_imports_next_to_nothing(here):
    grep("word")
    said = grep("word", PYTHONPROFILEIMPORTTIME="1")[2]
    imported = {line.rpartition("|")[2].strip() for line in said.split("| site\n")[1].splitlines()}
    assert "beadgrep_pg.faces.daemon.client" in imported
    assert imported & {"re", "click", "typing", "socket", "beadgrep_pg.settings"} == set()


@pytest.fixture(params=["by stats", "by inotify"])
def watched(request, here):
    if request.param == "by inotify":
        write(here, {f"many/{'long' * 50}{n}.md": "" for n in range(200)})
    return here


def test_a_write_through_a_hard_link_is_seen(watched, sql):
    os.link(watched / "a.md", outside := watched.parent / "outside.md")
    reach_the_fast_path(sql)
    outside.write_text("heron\n")
    assert grep("-l", "heron")[1] == "a.md\n"
    os.link(watched / "sub/b.md", watched / "twin.md")
    write(watched, {"twin.md": "egret\n"})
    assert grep("-l", "egret")[1] == "sub/b.md\ntwin.md\n"


def reach_the_fast_path(sql):
    """Search until the daemon trusts its stats or watches, and so answers without a sync."""

    def searched_without_a_sync():
        before = sql("SELECT synced_at FROM vaults").fetchall()
        assert grep("word")[0] == 0
        after = sql("SELECT synced_at FROM vaults").fetchall()
        return after == before and after[0][0]

    eventually(searched_without_a_sync)


def test_one_commands_path_binds_no_other(here):
    grep("word", PATH="/nonexistent")
    assert grep("-c", "two")[:2] == (0, "a.md:1\n")


def test_every_save_is_seen(watched, sql):
    here = watched
    reach_the_fast_path(sql)
    for number in range(5):
        write(here, {"sub/new/d.md": f"saved {number}\n"})
        assert grep("saved")[1] == f"sub/new/d.md:1:saved {number}\n"
    write(here, {"sub/new/.ignore": "d.md\n"})
    assert grep("saved")[0] == 1


def test_many_first_commands_start_one_daemon(here):
    with ThreadPoolExecutor(32) as pool:
        answers = {answer[:2] for answer in pool.map(lambda _: grep("-c", "word"), range(32))}
    assert answers == {(0, "a.md:1\nsub/b.md:1\n")}
    eventually(lambda: len(daemons()) == 1)  # One that came second takes a moment to leave.


def test_it_can_be_started_inside_a_command_substitution(here):
    script = f'echo "[$({BIN}/bead-grep -l word 2>&1 3>&1 <&- | tail -1)]"'
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, timeout=50)
    assert done.stdout.startswith("[hint: Hits in 1 text file")
    assert len(daemons()) == 1


def test_a_killed_or_frozen_daemon_changes_no_answer(here):
    expected = grep("word")[:2]
    os.kill(first := daemons()[0], signal.SIGKILL)
    assert grep("word")[:2] == expected
    # A command that still reaches the dying one does the work itself, and starts none.
    [second] = eventually(lambda: grep("word")[:2] == expected and set(daemons()) - {first})
    os.kill(second, signal.SIGSTOP)
    try:
        assert grep("word")[:2] == expected
    finally:
        os.kill(second, signal.SIGCONT)


def test_a_kill_before_any_output_is_made_good(here, sql):
    expected = grep("word")[:2]
    sql("BEGIN; LOCK blob_lines")
    with started("word", text=True) as command:
        eventually(lambda: sql("SELECT FROM pg_locks WHERE NOT granted").rowcount)
        os.kill(daemons()[0], signal.SIGKILL)
        sql("ROLLBACK")
        assert (command.wait(), command.stdout.read()) == expected


def test_a_kill_amid_the_output_is_an_error(here):
    write(here, {"big.md": "word and more\n" * 100_000})
    grep("-q", "word", BEAD_GREP_DAEMON="0")
    with started("word") as command:
        command.stdout.read(10)
        os.kill(daemons()[0], signal.SIGKILL)
        assert b"output is incomplete" in command.communicate()[1]
        assert command.returncode == 2


def test_a_reader_that_stops_holds_nobody_up(here):
    write(here, {"big.md": "word and more\n" * 100_000})
    grep("-q", "word", BEAD_GREP_DAEMON="0")
    with (
        started("word", env=os.environ | {"BEAD_GREP_TIMEOUT": "600"}) as paged,
        started("word") as head,
    ):
        assert paged.stdout.read(10) == head.stdout.read(10)
        head.stdout.close()
        assert (head.wait(), head.stderr.read()) == (0, b"")
        write(here, {"a.md": "heron\n"})
        assert grep("heron")[1] == "a.md:1:heron\n"
        assert paged.stdout.read().count(b"\n") == 100_002


def test_ctrl_c_ends_the_command_and_its_query(here, sql):
    write(here, {"slow.md": "ab" * 3000 + "x1\n"})
    with started(SLOW, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as command:
        eventually(lambda: sql(RUNNING + " AND now() > query_start + '0.3s'").rowcount)
        command.send_signal(signal.SIGINT)
        assert command.wait() == 130
    eventually(lambda: not sql(RUNNING).rowcount, 20)  # Sooner than its timeout would.
    assert "ran out of time" in grep(SLOW, BEAD_GREP_TIMEOUT="0.2")[2]


def test_ctrl_c_ends_the_daemons_own_work(here, sql):
    write(here, {"slow.md": SLOW_TO_PARSE})
    grep("-c", "word")
    parsing = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND "
    parsing += "state = 'idle in transaction' AND now() > state_change + '0.3s'"
    restore_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with started("word", "--skip", "code", preexec_fn=restore_ctrl_c) as command:
        eventually(lambda: sql(parsing).rowcount)
        command.send_signal(signal.SIGINT)
        assert command.wait() == 130
    eventually(lambda: not sql(parsing).rowcount, 10)  # Sooner than its timeout would.


def test_a_terminal_is_known_for_one(here):
    leader, follower = pty.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    subprocess.run([BIN / "bead-grep", "two"], stdout=follower, env=env, check=True)
    assert os.read(leader, 4096).startswith(b"\x1b[35ma.md\x1b[0m\r\n")


def test_an_upgrade_gets_a_new_daemon(here, tmp_path):
    installed = tmp_path / "installed"
    for name in ("beadgrep_pg", "migrations"):
        shutil.copytree(ROOT / name, installed / name)
    assert "Hits in 1" in grep("word", PYTHONPATH=str(installed))[2]
    [old], source = daemons(), installed / "beadgrep_pg/faces/cli/grep/search.py"
    source.write_text(source.read_text().replace("Hits in", "Matches in"))
    assert "Matches in 1" in grep("word", PYTHONPATH=str(installed))[2]
    eventually(lambda: is_gone(old))


@pytest.mark.parametrize("cause", ["idle", "stop", "home removed"])
def test_it_ends(here, cause):
    grep("word")
    [daemon] = daemons()
    if cause == "stop":
        assert "Stopped the daemon." in run("bead-vault", "db", "stop").stdout
    elif cause == "idle":
        grep("word", BEAD_GREP_IDLE="0.2s")
    else:
        shutil.rmtree(os.environ["BEAD_GREP_HOME"])
    eventually(lambda: is_gone(daemon))
    assert grep("-c", "two")[1] == "a.md:1\n"


def test_a_folder_that_is_deleted_and_made_again_is_followed(here):
    grep("word")
    shutil.rmtree(here)
    assert grep("word", here)[0] == 2
    os.chdir(make_repo(here, {"new.md": "word\n"}))
    assert grep("word")[1] == "new.md:1:word\n"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_another_user_gets_nothing_even_through_an_open_folder(here):
    grep("word")
    [path] = Path(wire.folder()).glob("*.daemon")
    assert path.parent.stat().st_mode & 0o777 == 0o700
    path.chmod(0o777), path.parent.chmod(0o777)
    os.chdir(path.parent)
    with socket.socket(socket.AF_UNIX) as stranger:
        os.seteuid(65534)
        try:
            stranger.connect(path.name)
        finally:
            os.seteuid(0)
        stranger.settimeout(20)
        assert stranger.recv(100) == b""


def test_the_first_answer_does_not_wait_for_the_index_and_is_the_same(here, sql):
    files = {
        f"d{n % 7}/{n}.md": f"line\n{'A word ſo' if n % 40 == 0 else 'no'}\n" for n in range(400)
    }
    odd = {"w.md": "café word\r\n".encode("utf-16"), "x.md": b"caf\xe9 word", "y.md": b"word\0"}
    about = {f".agents/{GUID}/about.md": "# Herons\n", f".agents/{GUID}/notes/01-a.md": "word\n"}
    write(here, files | odd | about | {"d0/.ignore": "0.md\n", "z.md": "内核\n"})
    lines = [
        "word .",
        "-C1 -i SO .",
        "-c -v no .",
        "--json café .",
        "内核 .",
        "--files d1",
        "-w w.rd d0 c.py",
    ]
    lines += [
        "--format api --bead herons word .",
        f"word .agents/{GUID}/notes",
        "--files-without-match line .",
        "--format rg-json -c word .",
    ]
    sql("BEGIN; LOCK words IN SHARE MODE")  # No index can be finished.
    early = [grep(*line.split()) for line in lines]
    [name] = [row[0] for row in sql("SELECT name FROM vaults WHERE synced_at IS NULL")]
    # A `status` that came before the indexer would sync the vault itself, and wait for our lock.
    waiting = "SELECT FROM pg_locks WHERE NOT granted AND relation = 'words'::regclass"
    eventually(lambda: sql(waiting).rowcount)
    assert eventually(lambda: "indexing:" in run("bead-vault", "status", name).stdout)
    sql("ROLLBACK")
    eventually(lambda: sql("SELECT FROM vaults WHERE synced_at IS NOT NULL").rowcount)
    early[0] = (*early[0][:2], early[0][2].partition("\n")[2])  # Less the note that it is indexed.
    assert early == [grep(*line.split()) for line in lines]
    assert [answer[0] for answer in early] == [0] * len(lines)
