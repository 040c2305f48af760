"""Refusing a plan that would make valid JSON or front matter invalid."""

import json
import re
from collections.abc import Callable, Iterator
from typing import NoReturn

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.notices import Wording
from beadgrep_pg.prose.front_matter import Block, block_of
from beadgrep_pg.prose.outline import is_markdown
from beadgrep_pg.prose.properties import NOT_A_MAPPING, Fault, syntax_fault
from beadgrep_pg.replace.planning.changes import Changes
from beadgrep_pg.replace.planning.edit import lf_text

_OPENING = re.compile(r"(?:---|\+\+\+)[ \t]*\n")


def refusals(changes: Changes, shown: Callable[[str], str]) -> Iterator[BeadGrepError]:
    """`would_break`, if the changes break a file."""
    if not (faults := list(_faults(changes))):
        return
    path, kind, (line, reason) = faults[0]
    others = f", and so would {len(faults) - 1} more file(s)" if len(faults) > 1 else ""
    yield BeadGrepError(
        "would_break",
        f"The {kind} of {shown(path)} would become invalid at line {line} ({reason}){others}.",
        Wording(
            "Change the new text, leave those matches out with {option:skip} or a glob, or add "
            "{option:allow_breaking}."
        ),
        {"path": shown(path), "line": line, "paths": [shown(each) for each, _, _ in faults[:1000]]},
    )


def _faults(changes: Changes) -> Iterator[tuple[str, str, Fault]]:
    for change in changes.listed:
        is_json = change.path.lower().endswith(".json")
        if not (is_json or is_markdown(change.path)):
            continue
        old_data, new_data = changes.read(change)
        # Front matter starts with - or +, after at most a byte order mark. Decode no other file.
        if not is_json and not re.search(b"[-+]", old_data[:8]):
            continue
        old, new = lf_text(old_data), lf_text(new_data)
        if is_json and (fault := _in_json(new)) and not _in_json(old):
            yield change.path, "JSON", fault
        elif not is_json and (fault := _in_front_matter(old, new)):
            yield change.path, "front matter", fault


def _in_json(text: str) -> Fault | None:
    def refuse(name: str) -> NoReturn:
        raise json.JSONDecodeError(f"{name} is no value", text, text.find(name))

    try:
        # Only the syntax matters, so nothing is built.
        json.loads(text, parse_constant=refuse, parse_int=len, object_pairs_hook=len)
    except json.JSONDecodeError as error:
        return Fault(error.lineno, error.msg.removesuffix(" at"))
    except RecursionError:
        return Fault(1, "it is nested too deeply")
    return None


def _in_front_matter(old: str, new: str) -> Fault | None:
    before, after = block_of(old), block_of(new)
    if not before or before == after:
        return None
    was = before.parsed()
    # What the index does not read only because of a limit, such as its size, is guarded too.
    is_past_limit = was.problem not in (None, NOT_A_MAPPING) and not _syntax_fault(before)
    if not (was.fields or is_past_limit):
        return None
    if not after:
        return Fault(1, f"its closing {new[:3]} is gone") if _OPENING.match(new) else None
    if fault := _syntax_fault(after):
        return fault
    now = after.parsed()
    if now.problem and not was.problem:
        return Fault(2, now.problem)
    repeats_another_key = len(now.repeats) > len(was.repeats) and not was.problem
    return now.repeats[-1] if repeats_another_key else None


def _syntax_fault(block: Block) -> Fault | None:
    return syntax_fault(block.text, is_toml=block.is_toml)
