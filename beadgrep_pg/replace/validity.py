"""Refusing a plan that would make valid JSON or front matter invalid."""

import json
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, NoReturn

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.options.writing import Writing
from beadgrep_pg.prose.outline import body_start, is_markdown
from beadgrep_pg.replace.edit import lf_text
from beadgrep_pg.replace.plan import Changes

_OPENING = re.compile(r"---[ \t]*\n")


class _Fault(NamedTuple):
    line: int
    reason: str


def check(changes: Changes, writing: Writing, shown: Callable[[str], str]) -> list[str]:
    """Raises `would_break`; a preview only warns of it."""
    faults = [] if writing.allow_breaking else list(_faults(changes))
    if not faults:
        return []
    path, kind, (line, reason) = faults[0]
    others = f", and so would {len(faults) - 1} more file(s)" if len(faults) > 1 else ""
    error = BeadGrepError(
        "would_break",
        f"The {kind} of {shown(path)} would become invalid at line {line} ({reason}){others}.",
        "Change the new text, leave those matches out with skip or a glob, or add "
        "--allow-breaking (allow_breaking).",
        {"path": shown(path), "line": line, "paths": [shown(each[0]) for each in faults[:1000]]},
    )
    if writing.dry_run:
        return [f"This cannot be applied yet (would_break). {error}"]
    raise error


def _faults(changes: Changes) -> Iterator[tuple[str, str, _Fault]]:
    for change in changes.listed:
        is_json = change.path.lower().endswith(".json")
        if not (is_json or is_markdown(change.path)):
            continue
        old_data, new_data = changes.read(change)
        if not is_json and b"-" not in old_data[:8]:
            continue
        old, new = lf_text(old_data), lf_text(new_data)
        if is_json and (fault := _in_json(new)) and not _in_json(old):
            yield change.path, "JSON", fault
        elif not is_json and (fault := _in_front_matter(old, new)):
            yield change.path, "front matter", fault


def _in_json(text: str) -> _Fault | None:
    def refuse(name: str) -> NoReturn:
        raise json.JSONDecodeError(f"{name} is no value", text, text.find(name))

    try:
        # Only the syntax matters, so nothing is built.
        json.loads(text, parse_constant=refuse, parse_int=len, object_pairs_hook=len)
    except json.JSONDecodeError as error:
        return _Fault(error.lineno, error.msg.removesuffix(" at"))
    except RecursionError:
        return _Fault(1, "it is nested too deeply")
    return None


def _in_front_matter(old: str, new: str) -> _Fault | None:
    before, after = old[: body_start(old)], new[: body_start(new)]
    if not before or before == after:
        return None
    was_keyed, fault, repeats = _read_yaml(before)
    if fault or not was_keyed:
        return None
    if not after:
        return _Fault(1, "its closing --- is gone") if _OPENING.match(new) else None
    is_keyed, fault, now = _read_yaml(after)
    if fault or is_keyed is False:
        return fault or _Fault(2, "it holds no keys")
    return now[-1] if len(now) > len(repeats) else None


def _read_yaml(block: str) -> tuple[bool | None, _Fault | None, list[_Fault]]:
    """Whether front matter is a mapping (None if empty), its error, and its repeated keys."""
    import yaml

    body = block[block.index("\n") : block.rindex("\n", 0, -1) + 1]
    try:
        root = yaml.compose(body, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        return None, _Fault(min(line, body.count("\n")), str(error.problem)), []
    except (yaml.YAMLError, RecursionError):
        return None, _Fault(1, "YAML cannot read it"), []
    if not isinstance(root, yaml.MappingNode):
        return False if root else None, None, []
    seen, repeats = set(), []
    for key in (key for key, _ in root.value if isinstance(key, yaml.ScalarNode)):
        if key.value in seen:
            repeats.append(_Fault(key.start_mark.line + 1, f"the key {key.value!r} is repeated"))
        seen.add(key.value)
    return True, None, repeats
