"""Starting one of our modules as a process that outlives this one."""

import os
import subprocess
import sys
from collections.abc import Mapping


def spawn(
    module: str, *arguments: str, env: Mapping[str, str], inherit: tuple[int, ...] = ()
) -> "subprocess.Popen[bytes]":
    """Run a module's `main`. It inherits no terminal, pipe or working folder."""
    path = list(map(os.path.abspath, sys.path))
    program = f"import sys; sys.path[:] = {path!a}; from {module} import main; main()"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", program, *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=inherit,
        start_new_session=True,
        cwd="/",
        env=env,
    )
