"""The public surface as a set of one-line facts, read as a program that uses it would.

A fact is `SUBJECT: STATEMENT`. Most are offers, and a later release must still make each. Those
that begin with `requires` are demands on the caller, and a later release may add none to a subject
that was released. Annotations, help texts and descriptions are left out.
"""

import dataclasses
import inspect
import json
import re
from ast import literal_eval
from collections.abc import Iterator
from contextlib import suppress

import click
import psycopg

import beadgrep_pg
from beadgrep_pg import BeadGrepError, Query, Settings
from beadgrep_pg.faces.cli.grep import format_command, grep_command
from beadgrep_pg.faces.cli.vault import vault_command

_DEMAND = ": requires "


def breaks(released, today):
    """What a program written against `released` would miss in `today`."""
    subjects = {fact.partition(": ")[0] for fact in released}
    lost = [f"lost {fact}" for fact in released - today if _DEMAND not in fact]
    demanded = [
        f"new {fact}"
        for fact in today - released
        if _DEMAND in fact and fact.partition(": ")[0] in subjects
    ]
    return sorted(lost + demanded)


def documented(facts, docs):
    """Those of `facts` that are about names which the text `docs` shows.

    HTTP and MCP describe themselves, so all that they list counts. A program cannot know from the
    docs the order of a dataclass's fields past the first.
    """
    shown = set(re.findall(r"-{0,2}\w[\w-]*|-\.", docs))

    def is_shown(fact):
        subject, _, statement = fact.partition(": ")
        if subject.startswith("python "):
            if re.match(r"python (Query|Settings): argument (?!1 )", fact):
                return False
            named = re.fullmatch(
                r"(?:takes keyword|has field) (\w+)|(\w+) defaults to .*", statement
            )
            names = subject.removeprefix("python ").split(".")
            return shown.issuperset([*names, *filter(None, named.groups() if named else ())])
        return not subject.startswith("command ") or shown.issuperset(
            re.findall(r"(?<!\S)--?[\w-]+", statement)
        )

    return list(filter(is_shown, facts))


def python(service, released=()):
    """`service` has a vault `v`. `released` names more keywords to try on `**options`."""
    instances = [service, Query("x"), Settings(), BeadGrepError("not_found", "x")]
    for name in beadgrep_pg.__all__:
        exported = getattr(beadgrep_pg, name)
        subject = f"python {name}"
        yield f"{subject}: is exported"
        if inspect.isfunction(exported) or type(exported) in (type, type(Iterator)):
            yield from _signature(subject, exported, released)
        if dataclasses.is_dataclass(exported):
            yield from (f"{subject}: has field {f.name}" for f in dataclasses.fields(exported))
        for instance in (each for each in instances if type(each) is exported):
            yield from _members(subject, instance, released)


def _members(subject, instance, released):
    if isinstance(instance, Exception):
        yield f"{subject}: is an exception"
    if hasattr(instance, "__enter__"):
        yield f"{subject}: is a context manager"
    for name in set(dir(instance)) - set(dir(Exception)):
        if not name.startswith("_"):
            yield f"{subject}.{name}: exists"
            if inspect.ismethod(member := getattr(instance, name)):
                yield from _signature(f"{subject}.{name}", member, released)


def _signature(subject, function, released):
    parameters = inspect.signature(function).parameters
    for place, (name, parameter) in enumerate(parameters.items(), 1):
        if parameter.kind is parameter.VAR_KEYWORD:
            for keyword, default in _keywords_to_try(subject, released).items():
                if keyword not in parameters and _works(function, keyword, default):
                    yield f"{subject}: takes keyword {keyword}"
                    yield f"{subject}: {keyword} defaults to {default!r}"
        elif parameter.kind is parameter.VAR_POSITIONAL:
            yield f"{subject}: takes any number of arguments"
        else:
            if parameter.kind is not parameter.KEYWORD_ONLY:
                yield f"{subject}: argument {place} is {name}"
            if parameter.kind is not parameter.POSITIONAL_ONLY:
                yield f"{subject}: takes keyword {name}"
            if parameter.default is parameter.empty:
                yield f"{subject}: requires {name}"
            else:
                yield f"{subject}: {name} defaults to {parameter.default!r}"


def _keywords_to_try(subject, released):
    keywords = {f.name: f.default for f in dataclasses.fields(Query) if f.name != "pattern"}
    for fact in released:
        if found := re.fullmatch(rf"{re.escape(subject)}: (\w+) defaults to (.*)", fact):
            with suppress(ValueError, SyntaxError):
                keywords[found[1]] = literal_eval(found[2])
    return keywords


def _works(function, keyword, value):
    """Whether a call gets past its arguments. Its text matches nothing, so it writes nothing."""
    samples = {"uri": "akb://v/doc/a.md", "name": "v", "vault": "v"}
    required = {
        name: samples.get(name, "absent")
        for name, parameter in inspect.signature(function).parameters.items()
        # `replace` has a default only so that `rename` can take its place.
        if (parameter.default is parameter.empty or name == "replace")
        and parameter.kind is not parameter.VAR_KEYWORD
    }
    try:
        result = function(**required, **{keyword: value})
        if isinstance(result, Iterator):
            list(result)
    except TypeError:
        return False
    except BeadGrepError as error:
        return error.code != "invalid_argument"
    return True


def commands():
    for command in (grep_command.command, vault_command.command, format_command.command):
        yield from _command(command, command.name)


def _command(command, words, parent=None):
    subject = f"command {words}"
    context = click.Context(command, parent, **command.context_settings)
    yield f"{subject}: exists"
    operands = " ".join(command.collect_usage_pieces(context)[1:]).split()
    for place, operand in enumerate(operands, 1):
        yield f"{subject}: takes operand {place}"
        if not operand.startswith("["):
            yield f"{subject}: requires operand {place}"
        if operand.endswith("..."):
            yield f"{subject}: takes any number of operands"
    for option in command.get_params(context):
        if isinstance(option, click.Option):
            yield from _flags(subject, option, context)
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from _command(subcommand, f"{words} {name}", context)


def _flags(subject, option, context):
    flags = [*option.opts, *option.secondary_opts]
    value = "" if option.is_flag or option.count else option.make_metavar(context)
    for flag in flags:
        yield f"{subject}: {flag} takes {'a value' if value else 'no value'}"
        yield from (f"{subject}: {flag} is {other}" for other in flags if flag < other)
        if "|" in value:
            yield from (f"{subject}: {flag} may be {v}" for v in value.strip("[]").split("|"))


def http(server, token):
    document = server.get("/openapi.json", token).json
    components, sent = document["components"]["schemas"], set()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            subject = f"http {method.upper()} {path}"
            yield f"{subject}: is operation {operation['operationId']}"
            for parameter in operation.get("parameters", ()):
                name = f"{parameter['in']} parameter {parameter['name']}"
                yield from _argument(subject, name, parameter["schema"], parameter.get("required"))
            for media, body in operation.get("requestBody", {}).get("content", {}).items():
                sent |= set(_types(body["schema"]))
                yield from (
                    f"{subject}: takes {kind} as {media}" for kind in _types(body["schema"])
                )
            for status, reply in operation["responses"].items():
                for media, body in reply.get("content", {}).items():
                    for kind in _types(body.get("schema", {})):
                        yield f"{subject}: replies {status} with {kind} as {media}"
    for name, schema in components.items():
        describe = _arguments if name in sent else _reply
        yield f"http {name}: exists"
        yield from describe(f"http {name}", schema)


def mcp(server, token):
    for tool in server.rpc(token, "tools/list").json["result"]["tools"]:
        yield f"mcp {tool['name']}: exists"
        # The list of tools names only the usual arguments. A resource has all that a tool takes.
        yield from _arguments(f"mcp {tool['name']}", server.arguments(token, tool["name"]))


def _types(schema):
    if "$ref" in schema:
        yield schema["$ref"].rpartition("/")[2]
    elif choices := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        for choice in choices:
            yield from _types(choice)
    elif schema.get("type") == "array":
        yield from (f"array of {kind}" for kind in _types(schema.get("items", {})))
    else:
        yield schema.get("type", "anything")


def _arguments(subject, schema):
    for name, each in schema.get("properties", {}).items():
        yield from _argument(subject, name, each, name in schema.get("required", ()))


def _argument(subject, name, schema, required):
    yield from (f"{subject}: {name} may be {kind}" for kind in _types(schema))
    if required:
        yield f"{subject}: requires {name}"
    if "default" in schema:
        yield f"{subject}: {name} defaults to {json.dumps(schema['default'])}"


def _reply(subject, schema):
    for name, each in schema.get("properties", {}).items():
        yield f"{subject}: has {name}"
        if name in schema.get("required", ()):
            yield f"{subject}: always has {name}"
        # To be more exact than before, or never null, takes nothing from a reader.
        for kind in _types(each):
            if not kind.endswith(("null", "object", "anything")):
                yield f"{subject}: {name} is {kind}"


def sql(url):
    with psycopg.connect(url) as conn:
        columns = conn.execute(
            "SELECT table_name, ordinal_position, column_name, data_type"
            " FROM information_schema.columns WHERE table_schema = 'beadgrep'"
        ).fetchall()
        functions = conn.execute(
            "SELECT proname, pg_get_function_arguments(oid), pg_get_function_result(oid)"
            " FROM pg_proc WHERE pronamespace = 'beadgrep'::regnamespace"
        ).fetchall()
    for view, place, name, kind in columns:
        yield f"sql beadgrep.{view}: column {place} is {name} {kind}"
    for name, arguments, result in functions:
        subject = f"sql beadgrep.{name}()"
        yield f"{subject}: returns {result}"
        for place, argument in enumerate(filter(None, arguments.split(", ")), 1):
            declared, _, default = argument.partition(" DEFAULT ")
            yield f"{subject}: argument {place} is {declared}"
            yield (
                f"{subject}: argument {place} defaults to {default}"
                if default
                else f"{subject}: requires argument {place}"
            )
