"""What we tell a caller, in a form that each face can word in its own terms.

The same option is `include_text_files` in Python and over HTTP, `--all` on the command, and a
checkbox on the page. So a text that names an option is a `Wording`, which keeps its template. A
warning or a hint is a `Notice`, which also has a code for programs to test.

Both are strings, worded as the API words them, so replies stay plain JSON. Joining or formatting
one gives an ordinary string, so pass it as a fact of another `Wording`, or use `joined`.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self, TypedDict

from beadgrep_pg.notice_codes import NoticeCode

Fact = str | int | float
NameOption = Callable[[str, str], str]
"""How a face writes an option, from its argument's name and a value, which may be empty."""

_PLACEHOLDER = re.compile(r"\{option:(?P<option>\w+)(?:=(?P<value>[^}]*))?\}|\{(?P<fact>\w+)\}")


class WordingJson(TypedDict):
    template: str
    """Text in which `{name}` stands for a fact, and `{option:name}` or `{option:name=value}` for
    an option."""
    facts: dict[str, Any]
    """Each is a string, a number, or another wording."""


def argument_name(name: str, value: str) -> str:
    return f"{name}={value}" if value else name


class Wording(str):
    """A text made from `template`, which must be ours. Users' text goes in `facts`, where braces
    mean nothing.

        Wording("Add {option:include_text_files} to search {count} more.", count=3)
    """

    template: str
    facts: Mapping[str, Fact]

    def __new__(cls, template: str, /, **facts: Fact) -> Self:
        self = super().__new__(cls, fill(template, facts, argument_name))
        self.template, self.facts = template, facts
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[str, ...], dict[str, Fact]]:
        return (self.template,), dict(self.facts)


class Notice(Wording):
    """A warning or a hint in a reply."""

    code: NoticeCode

    def __new__(cls, code: NoticeCode, template: str, /, **facts: Fact) -> Self:
        self = super().__new__(cls, template, **facts)
        self.code = code
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[str, ...], dict[str, Fact]]:
        return (self.code, self.template), dict(self.facts)


def option(name: str, value: str = "") -> Wording:
    """An option whose name is not known until run time, for use as a fact."""
    return Wording(f"{{option:{argument_name(name, value)}}}")


def joined(texts: Iterable[str], separator: str = " ") -> Wording:
    """Several texts as one, each of which a face can still word."""
    facts = {f"part{number}": text for number, text in enumerate(texts)}
    return Wording(separator.join(f"{{{name}}}" for name in facts), **facts)


def some_of(names: Sequence[str], total: int) -> str:
    """The first few of `total` things, for a notice that is one line."""
    more = total - len(names)
    return ", ".join(names) + (f" and {more:,} more" if more else "")


def notices_in(text: Fact) -> list[Notice]:
    """The notices that a text is made of."""
    if isinstance(text, Notice):
        return [text]
    facts = text.facts.values() if isinstance(text, Wording) else ()
    return [notice for fact in facts for notice in notices_in(fact)]


def fill(template: str, facts: Mapping[str, Fact], name_option: NameOption) -> str:
    def filled(placeholder: re.Match[str]) -> str:
        if placeholder["option"]:
            return name_option(placeholder["option"], placeholder["value"] or "")
        fact = facts[placeholder["fact"]]
        if isinstance(fact, Wording):
            return fill(fact.template, fact.facts, name_option)
        return str(fact)

    return _PLACEHOLDER.sub(filled, template)


def to_json(wording: Wording) -> WordingJson:
    facts = {
        name: to_json(fact) if isinstance(fact, Wording) else fact
        for name, fact in wording.facts.items()
    }
    return {"template": wording.template, "facts": facts}


def from_json(given: WordingJson) -> Wording:
    facts = {
        name: from_json(fact) if isinstance(fact, dict) else fact  # type: ignore[arg-type]
        for name, fact in given["facts"].items()
    }
    return Wording(given["template"], **facts)
