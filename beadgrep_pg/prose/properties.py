"""Front matter as keys and values, each value the text as it was written."""

import re
from collections.abc import Iterator
from datetime import date, time
from typing import Any, NamedTuple

MAX_CHARACTERS = 65536
NOT_A_MAPPING = "it is not a mapping of keys to values"
_MAX_DEPTH = 20
_MAX_PARSED_DEPTH = 200  # The parser's time grows with the square of the depth.
_MAX_KEY = 400  # A longer one might not fit in a btree index.
_MAX_EXPANDED = 2**20
# The TOML parser's time grows with the square of the number of dots in a key.
_DEEP_TOML_KEY = re.compile(rf"(?m)^(?:[^.=#\n]*+\.){{{_MAX_PARSED_DEPTH}}}[^=\]\n]*+[=\]]")
_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
# Escapes can spell a NUL or half a surrogate pair, which no database takes.
UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")

Node = str | list["Node"] | dict[str, "Node"]


class Fault(NamedTuple):
    line: int
    """In the file, whose first line is the opening rule."""
    reason: str


class FrontMatter(NamedTuple):
    fields: dict[str, Node]
    pairs: list[tuple[str, str | None]]
    """Each dotted key with each of its values, or with None for a mapping or an empty list."""
    problem: str | None = None
    repeats: tuple[Fault, ...] = ()
    """The keys that a mapping has twice. The last value wins."""


class _Refused(Exception):
    pass


def parse(block: str, *, is_toml: bool = False) -> FrontMatter:
    """`block` is the text between the two rules: YAML between `---`, or TOML between `+++`."""
    if len(block) > MAX_CHARACTERS:
        return FrontMatter({}, [], f"it is over {MAX_CHARACTERS:,} characters")
    try:
        fields, repeats = (_toml_fields(block), ()) if is_toml else _yaml_fields(block)
        fields = {key: _listed(key, node) for key, node in fields.items()}
        pairs, size = [], 0
        for key, value in _pairs("", fields):
            size += len(key) + len(value or "") + 16
            if size > _MAX_EXPANDED or len(key) > _MAX_KEY:
                raise _Refused("it expands to too much, or a key is too long")
            pairs.append((key, value))
        return FrontMatter(fields, pairs, None, repeats)
    except _Refused as error:
        return FrontMatter({}, [], str(error))


def _listed(key: str, node: Node) -> Node:
    """`tags: a, b` is a list. So is `aliases`, but another key's commas are part of its text."""
    if key.lower() in ("tags", "aliases") and isinstance(node, str) and "," in node:
        return [item.strip() for item in node.split(",") if item.strip()]
    return node


def syntax_fault(block: str, *, is_toml: bool = False) -> Fault | None:
    """Where `block` stops being YAML or TOML. Unlike `parse`, this reads on past the limits on
    size."""
    if is_toml:
        table = _toml_table(block)
        return table if isinstance(table, Fault) else None
    return _yaml_fault(block)


def _toml_table(block: str) -> dict[str, Any] | Fault:
    import tomllib

    if _DEEP_TOML_KEY.search(block):
        return Fault(2, "it is nested too deeply")
    try:
        return tomllib.loads(block, parse_float=str)
    except RecursionError:
        return Fault(2, "it is nested too deeply")
    except ValueError as error:
        place = _TOML_PLACE.search(str(error))
        line = int(place[1]) if place and place[1] else block.count("\n")
        return Fault(line + 1, _TOML_PLACE.sub("", str(error)))


def _toml_fields(block: str) -> dict[str, Node]:
    table = _toml_table(block)
    if isinstance(table, Fault):
        raise _Refused(f"it is not TOML, at line {table.line}")
    return _toml_mapping(table, 0)


def _toml_mapping(table: dict[str, Any], depth: int) -> dict[str, Node]:
    return {UNSTORABLE.sub("", key): _toml_node(value, depth + 1) for key, value in table.items()}


def _toml_node(value: object, depth: int) -> Node:
    if depth > _MAX_DEPTH:
        raise _Refused("it is nested too deeply")
    match value:
        case dict():
            return _toml_mapping(value, depth)
        case list():
            return [_toml_node(item, depth + 1) for item in value]
        case bool():
            return str(value).lower()
        case date() | time():
            return value.isoformat()
        case int() if value.bit_length() > 64:
            raise _Refused("it has an integer of over 64 bits")
    return UNSTORABLE.sub("", str(value))


def _yaml_fields(block: str) -> tuple[dict[str, Node], tuple[Fault, ...]]:
    import yaml

    try:
        composer = _Composer(_events(block))
        return composer.root(), tuple(sorted(composer.repeats))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise _Refused("it is not YAML" + (f", at line {_line(mark)}" if mark else "")) from None


def _yaml_fault(block: str) -> Fault | None:
    import yaml

    depth = 0
    try:
        for kind in map(_kind, _events(block)):
            depth += kind.endswith("Start") - kind.endswith("End")
            if depth > _MAX_PARSED_DEPTH:
                return Fault(2, "it is nested too deeply")
    except yaml.MarkedYAMLError as error:
        line = _line(error.problem_mark) if error.problem_mark else 2
        return Fault(min(line, block.count("\n") + 1), str(error.problem))
    except yaml.YAMLError:
        return Fault(2, "it holds a character that YAML forbids")
    return None


def _events(block: str) -> Iterator[Any]:
    """Every reader of front matter goes through here, since PyYAML's loaders disagree on what is
    valid: only libyaml's takes a tab after a colon."""
    import yaml

    events: Iterator[Any] = yaml.parse(block, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    return events


def _line(mark: Any) -> int:
    return int(mark.line) + 2


class _Composer:
    """Builds from the parser's events, so that it can stop at the first one past a limit."""

    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, Node | None] = {}
        """None for a node that holds an alias, or is not yet whole."""
        self._aliases = self._merged = 0
        self.repeats: list[Fault] = []

    def root(self) -> dict[str, Node]:
        next(self._events)
        if _kind(next(self._events)) == "StreamEnd":
            return {}
        root = self._node(next(self._events), 0)
        if not isinstance(root, dict) or len(list(self._events)) > 2:
            raise _Refused(NOT_A_MAPPING)
        return root

    def _node(self, event: Any, depth: int) -> Node:
        if depth > _MAX_DEPTH:
            raise _Refused("it is nested too deeply")
        kind, aliases = _kind(event), self._aliases
        if kind == "Alias":
            self._aliases += 1
            if (known := self._anchors.get(event.anchor)) is None:
                fault = "nested aliases" if event.anchor in self._anchors else "an unknown alias"
                raise _Refused(f"it has {fault}")
            return known
        if event.anchor:
            self._anchors[event.anchor] = None
        node: Node
        if kind == "Scalar":
            node = UNSTORABLE.sub("", event.value)
        else:
            items, marks = [], []
            while not _kind(inner := next(self._events)).endswith("End"):
                items.append(self._node(inner, depth + 1))
                marks.append(inner.start_mark)
            node = items if kind == "SequenceStart" else self._mapping(items, marks)
        if event.anchor and aliases == self._aliases:
            self._anchors[event.anchor] = node
        return node

    def _mapping(self, items: list[Node], marks: list[Any]) -> dict[str, Node]:
        own: dict[str, Node] = {}
        for name, value, mark in zip(items[::2], items[1::2], marks[::2], strict=True):
            if isinstance(name, str):
                if name in own:
                    self.repeats.append(Fault(_line(mark), f"the key {name!r} is repeated"))
                own[name] = value
        merged = own.pop("<<", [])
        for other in merged if isinstance(merged, list) else [merged]:
            if isinstance(other, dict):
                self._merged += len(other)
                if self._merged > MAX_CHARACTERS:
                    raise _Refused("it expands to too much")
                own |= {key: value for key, value in other.items() if key not in own}
        return own


def _kind(event: object) -> str:
    return type(event).__name__.removesuffix("Event")


def _pairs(key: str, node: Node) -> Iterator[tuple[str, str | None]]:
    if isinstance(node, str):
        yield key, node
        return
    if key and (isinstance(node, dict) or not node):
        yield key, None
    if isinstance(node, list):
        for item in node:
            yield from _pairs(key, item)
    else:
        for name, item in node.items():
            if name.strip():
                yield from _pairs(f"{key}.{name}" if key else name, item)
