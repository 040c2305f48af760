"""What a file has besides its bytes: its owner, mode, ACL and other extended attributes.

A file is changed by renaming a new one over it, since a kill must never leave half of one. So the
new file has to be given all of these, and a file for which that cannot be done is refused.
"""

import errno
import fcntl
import os
import stat
import struct
import sys
import tempfile
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_ACL = "system.posix_acl_access"
# The kernel derives these from a file's content, so the old file's would be wrong for the new one.
_DERIVED = ("security.ima", "security.evm")
# From Linux's <linux/fs.h>: the request that `lsattr` makes, and the flags of `chattr +i` and `+a`.
_FS_IOC_GETFLAGS = 0x80006601 | struct.calcsize("l") << 16
_IMMUTABLE_OR_APPEND_ONLY = 0x10 | 0x20


class Attributes(NamedTuple):
    owner: int
    group: int
    mode: int
    extended: frozenset[tuple[str, bytes]]


def read(file: str, status: os.stat_result) -> Attributes:
    extended = frozenset(_extended(file).items())
    return Attributes(status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode), extended)


def give(descriptor: int, attributes: Attributes) -> None:
    """Give them to a new file. Raises OSError rather than change who may read it."""
    wanted = dict(attributes.extended)
    # Only root can give a file away. Others become its owner, as they do when git checks it out,
    # unless an ACL shows that someone has set out who may do what.
    keeps_owner = os.geteuid() == 0 or _ACL in wanted
    try:
        os.fchown(descriptor, attributes.owner if keeps_owner else -1, attributes.group)
    except PermissionError:
        group_matters = (attributes.mode >> 3) & 0o7 != attributes.mode & 0o7
        if _ACL in wanted or group_matters:
            raise
    inherited = _extended(descriptor)  # From the folder's default ACL, or a security module.
    if _ACL in inherited and _ACL not in wanted:
        os.removexattr(descriptor, _ACL)
    # The ACL goes last, since it may take away the write permission that setting the others needs.
    for name in sorted(wanted, key=lambda name: name == _ACL):
        if inherited.get(name) != wanted[name]:
            os.setxattr(descriptor, name, wanted[name])
    os.fchmod(descriptor, attributes.mode)


def obstacles(top: Path, shown: Mapping[str, str]) -> dict[str, list[str]]:
    """The files that cannot be replaced without a loss, by cause.

    `shown` has each path below `top`, with the name to report it by.
    """
    found = defaultdict(list)
    can_give: dict[tuple[str, Attributes], bool] = {}
    for path, name in shown.items():
        file = f"{top}/{path}"
        with suppress(FileNotFoundError, NotADirectoryError):  # The write will leave it alone.
            status = os.lstat(file)
            trial = os.path.dirname(file), read(file, status)
            if trial not in can_give:
                can_give[trial] = _can_give(*trial)
            if status.st_nlink > 1:
                found["A hard link to the file would keep the old text"].append(name)
            elif _is_protected(file, status):
                found["The file is immutable, or protected by a sticky folder"].append(name)
            elif not can_give[trial]:
                found["The file's owner, group, ACL or attributes could not be kept"].append(name)
    return found


def _is_protected(file: str, status: os.stat_result) -> bool:
    """Whether a rename over it would fail, though its folder is writable."""
    if os.geteuid() not in (0, status.st_uid):
        folder = os.stat(os.path.dirname(file))
        if folder.st_mode & stat.S_ISVTX and folder.st_uid != os.geteuid():
            return True
    if sys.platform != "linux" or not stat.S_ISREG(status.st_mode):
        return False
    # Not every file system has these flags.
    with suppress(OSError), open(file, "rb", buffering=0) as opened:
        (flags,) = struct.unpack_from("i", fcntl.ioctl(opened, _FS_IOC_GETFLAGS, bytes(8)))
        return bool(flags & _IMMUTABLE_OR_APPEND_ONLY)
    return False


def _can_give(folder: str, attributes: Attributes) -> bool:
    """Try it on a file that has no name, since only the file system knows what it allows."""
    is_own = (attributes.owner, attributes.group) == (os.geteuid(), os.getegid())
    if is_own and not attributes.extended:
        return True
    with tempfile.TemporaryFile(dir=folder) as trial:
        try:
            give(trial.fileno(), attributes)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
            return False
    return True


def _extended(file: str | int) -> dict[str, bytes]:
    if not hasattr(os, "listxattr"):  # Python has it only on Linux.
        return {}
    try:
        names = os.listxattr(file)
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        return {}
    return {name: os.getxattr(file, name) for name in names if name not in _DERIVED}
