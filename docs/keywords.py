"""Writes `options/keywords.py` from the options' declarations: `make reference`."""

from pathlib import Path

from beadgrep_pg.options import calls
from beadgrep_pg.options.declare import Words

MODULE = Path(calls.__file__).with_name("keywords.py")
HEAD = '''"""The keyword arguments of the service's calls, for type checkers and editors.

`make reference` writes this file from `calls.py`. `docs/reference.md` says what each option means.
"""

from typing import TypedDict

from beadgrep_pg.options.declare import Words
'''


def annotation(kind):
    if kind == Words | None:
        return "Words | None"
    return kind.__name__ if isinstance(kind, type) else str(kind)


def source():
    classes = [
        f"class {call.title()}Keywords(TypedDict, total=False):\n"
        + "".join(f"    {each.name}: {annotation(each.kind)}\n" for each in options)
        for call, options in calls.OPTIONS.items()
    ]
    return "\n\n".join([HEAD, *classes])


if __name__ == "__main__":
    MODULE.write_text(source(), "utf-8")
