"""A file system of the vaults' own, which can be made full."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

_SIZE = 4 * 2**30
_ROOM = 2**20
"""Left while a call runs: enough for any write of the soak's, and quick to fill."""


class Disk:
    """A tmpfs. Where that cannot be mounted it is a plain folder, and `can_fill` is False."""

    def __init__(self, path: Path):
        self.path = path
        path.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", f"size={_SIZE}", "tmpfs", path]
        self.can_fill = subprocess.run(mount, capture_output=True).returncode == 0

    @contextmanager
    def nearly_full(self):
        self._resize(shutil.disk_usage(self.path).used + _ROOM)
        try:
            yield
        finally:
            (self.path / "filler").unlink(missing_ok=True)
            self._resize(_SIZE)

    def fill(self, leave):
        """Take all but `leave` bytes, as another program might."""
        with open(self.path / "filler", "ab") as filler:
            while (more := shutil.disk_usage(self.path).free - leave) > 0:
                with suppress(OSError):  # The product has just taken some.
                    os.posix_fallocate(filler.fileno(), os.fstat(filler.fileno()).st_size, more)

    def unmount(self):
        """The files stay at their paths, for whoever looks into a failure."""
        if self.can_fill:
            copy = shutil.copytree(self.path, self.path.with_name("copy"), symlinks=True)
            subprocess.run(["umount", "--lazy", self.path], check=True)
            copy.replace(self.path)

    def _resize(self, size):
        subprocess.run(["mount", "-o", f"remount,size={size}", self.path], check=True)
