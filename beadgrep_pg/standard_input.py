"""What standard input is. The thin client imports this, so it imports little."""

import os
import stat


def has_piped_input() -> bool:
    """Whether it is a pipe or a file, and not a terminal, a socket or the null device."""
    try:
        mode = os.fstat(0).st_mode
    except OSError:
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISREG(mode)
