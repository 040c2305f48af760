"""Where the home folder is. The thin client asks, so on Linux this imports nothing."""

import os
import sys

CONTENTS = (
    *("server", "server.json", "server.lock", "server.idle"),
    *("postgresql", "clones", "stats", "run"),
)
"""All that bead-grep keeps in the home folder."""


def home() -> str:
    if named := os.environ.get("BEAD_GREP_HOME"):
        return os.path.join(os.getcwd() if named[0] not in "/~" else "", os.path.expanduser(named))
    if os.geteuid() == 0:
        # PostgreSQL will not run as root, and no other user can enter root's data folder.
        return "/var/lib/bead-grep"
    if sys.platform == "linux":
        data = os.environ.get("XDG_DATA_HOME", "").strip() or os.path.expanduser("~/.local/share")
        return os.path.join(data, "bead-grep")
    from platformdirs import user_data_dir

    return user_data_dir("bead-grep")
