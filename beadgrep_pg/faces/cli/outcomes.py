"""What the commands say of a preview or of a write."""

import shlex
from collections.abc import Sequence

from beadgrep_pg.faces.cli import console
from beadgrep_pg.faces.output.style import counted
from beadgrep_pg.replies import Diff, Left, Planned, Written
from beadgrep_pg.uri import redact

_LEFT_ALONE = {
    "edited": "was edited before the change reached it, and is left as it was edited.",
    "head_switched": "is left as the checked-out branch has it: HEAD switched at that instant, "
    "and the commits are on the branch that it left.",
}


def written(reply: Written) -> str:
    some, name = counted(reply["replaced_docs"], "document"), reply["campaign_id"]
    if "branch" in reply:
        return f"Proposed changes to {some} on the branch {reply['branch']}, as campaign {name}."
    return f"Changed {some}, as campaign {name}."


def undo_command(campaign_id: str, url: str | None) -> str:
    server = ["--url", redact(url)] if url else []
    return shlex.join(["bead-vault", *server, "undo", campaign_id])


def left_by_rename(left: Left) -> str | None:
    places = {
        "in code": left["code"],
        "in URLs and markup": left["urls"],
        "in longer forms": left["longer_forms"],
    }
    counts = [f"{count:,} {place}" for place, count in places.items() if count]
    return f"Left as they are: {', '.join(counts)}." if counts else None


def print_write_notes(reply: Written, lead: str = "") -> None:
    """Print the remote's answer to a push, and each file that the write left alone."""
    for line in reply.get("remote_said", "").splitlines():
        console.echo(f"remote: {line}")
    for path in reply.get("left_alone", ()):
        why = _LEFT_ALONE[reply.get("left_alone_because", "edited")]
        console.note(f"{lead}{path} {why}")


def exit_code(*replies: Written) -> int:
    """2 if a write left any file alone, as for any other work that was not done."""
    return 2 if any(reply.get("left_alone") for reply in replies) else 0


def as_one_page(entries: Sequence[Diff]) -> Planned:
    """The entries that `on_diff` received, as the `diffs` and `hits` of a preview."""
    return {
        "diffs": list(map(_as_in_a_reply, entries)),
        "hits": [hit for entry in entries for hit in entry["hits"]],
    }


def _as_in_a_reply(entry: Diff) -> Diff:
    entry = entry.copy()
    entry.pop("hits", None)
    entry.pop("local_path", None)
    entry.pop("patch", None)
    return entry
