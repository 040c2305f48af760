import os
import signal
import subprocess

from tests.support import BIN, eventually, run


def test_a_killed_first_run_leaves_no_second_cluster(private_home):
    first = subprocess.Popen([BIN / "bead-vault", "list"], start_new_session=True)
    eventually(lambda: list(private_home.glob("*/tmp*/data/base/1")))
    os.killpg(first.pid, signal.SIGKILL)
    first.wait()
    assert run("bead-vault", "list").returncode == 0
    assert list(private_home.glob("*/tmp*")) == []
