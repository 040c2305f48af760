"""How an option is declared, and what follows from its declaration."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from typing import Any, NamedTuple, TypeVar

from beadgrep_pg import notices
from beadgrep_pg.errors import BeadGrepError, invalid, require_text
from beadgrep_pg.options.json_lists import refuse_list_as_text

MAX_TEXT = 16384
_Value = TypeVar("_Value")

Words = str | Sequence[str]


def words(value: Words | None) -> tuple[str, ...]:
    """An argument that takes one string or several, as several."""
    if isinstance(value, str | os.PathLike):
        return (os.fspath(value),)
    return tuple(map(os.fspath, value or ()))


class Option(NamedTuple):
    help: str
    flags: Sequence[str] = ()
    """On the command. A boolean's flag gives it the value that is not its default."""
    metavar: str | None = None
    flag_help: str | None = None
    """Where the flag means something other than the argument does."""
    choices: Sequence[str] = ()
    bounds: tuple[int, int] | None = None
    agents: bool = True
    """MCP offers it. Every argument of a tool costs an agent tokens."""
    ranked: bool = False
    """Ranked search takes it."""
    campaigns: bool = True
    """A campaign file takes it."""
    replaces: bool = True
    """It can go with a replace."""
    decides: bool = True
    """It decides which lines match, so a cursor holds only while it stays the same."""
    may_be_empty: bool = False
    """An empty text or list is a value of its own, and not the same as none."""

    # These come from the field.
    name: str = ""
    kind: Any = None
    default: Any = None

    @property
    def description(self) -> str:
        """`help`, with the values that it takes."""
        sentences = [self.help]
        if self.choices:
            sentences.append(f"Any of {', '.join(f'`{word}`' for word in self.choices)}.")
        if self.bounds:
            sentences.append("From {} to {}.".format(*self.bounds))
        return " ".join(sentences)


def option(default: _Value, help: str, *flags: str, **traits: Any) -> _Value:
    """A field of a `Declared` class. `traits` are the fields of `Option`."""
    return field(default=default, metadata={"option": Option(help, flags, **traits)})


@cache
def declared(group: type) -> tuple[Option, ...]:
    return tuple(
        each.metadata["option"]._replace(name=each.name, kind=each.type, default=each.default)
        for each in fields(group)
    )


def taken_by(group: type, given: Mapping[str, Any]) -> dict[str, Any]:
    return {each.name: given[each.name] for each in declared(group) if each.name in given}


def _check(declaration: Option, value: Any) -> None:
    def refusal(template: str, remedy: str, **facts: notices.Fact) -> BeadGrepError:
        name = notices.option(declaration.name)
        return invalid(notices.Wording(template, name=name, **facts), remedy)

    if declaration.kind == Words | None:
        refuse_list_as_text(declaration.name, value)
    if declaration.bounds:
        lowest, highest = declaration.bounds
        if not lowest <= value <= highest:
            raise refusal("{name} cannot be {value}.", f"Use {lowest} to {highest}.", value=value)
    for text in () if isinstance(value, int) else words(value):
        if len(require_text(declaration.name, text)) > MAX_TEXT:
            raise refusal("The value of {name} is too long.", "Shorten it.")
        if declaration.choices and value != "" and text not in declaration.choices:
            remedy = f"Use {', '.join(declaration.choices)}."
            raise refusal("{name} cannot be {value}.", remedy, value=repr(text[:40]))


def exclusion(first: str, second: str) -> BeadGrepError:
    """The error for two options that cannot go together."""
    names = {"first": notices.option(first), "second": notices.option(second)}
    cause = notices.Wording("{first} and {second} exclude each other.", **names)
    return invalid(cause, "Drop one of the two.")


@dataclass(frozen=True)
class Declared:
    """A group of options, checked as it is made. Every value is plain JSON."""

    def __post_init__(self) -> None:
        group: type = self.__class__
        for each in declared(group):
            value = getattr(self, each.name)
            if value is each.default or value is None or each.default is MISSING:
                continue
            _check(each, value)

    def chosen(self, group: type | None = None) -> dict[str, Any]:
        """The options, of `group` if it is given, that are not at their defaults."""
        return {
            each.name: value if isinstance(value, int | str) else list(words(value))
            for each in declared(group or self.__class__)
            if (value := getattr(self, each.name)) != each.default
            and (value or isinstance(value, int) or each.may_be_empty)
        }

    def digest(self, names: Iterable[str]) -> str:
        """A short hash of these options. One at its default adds nothing, and `"a"` is `["a"]`."""
        chosen = self.chosen()
        values = {
            name: value if isinstance(value, int) else words(value)
            for name in names
            if (value := chosen.get(name)) is not None
        }
        return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]
