"""Today's public surface holds every release's. `record.py` says how to pin the next."""

import re
import tomllib

import pytest

from tests.released import surface
from tests.released.releases import HERE, RELEASES, surface_of
from tests.support import ROOT

ANNOUNCED = tomllib.loads((HERE / "breaks.toml").read_text("utf-8"))["break"]


def is_announced(fact):
    return any(re.search(each["facts"], fact) for each in ANNOUNCED)


def assert_kept(face, facts):
    today = set(facts)
    for release in RELEASES:
        assert surface_of(release, face), f"{release.name} has no facts of {face}"
        broken = surface.breaks(surface_of(release, face), today)
        broken = [fact for fact in broken if not is_announced(fact)]
        assert not broken, f"Against {release.name}:\n" + "\n".join(broken)


@pytest.mark.parametrize("announced", ANNOUNCED, ids=lambda each: each["changelog"])
def test_the_changelog_names_each_accepted_break(announced):
    changelog = " ".join((ROOT / "CHANGELOG.md").read_text("utf-8").split())
    assert announced["changelog"] in changelog


def test_each_release_is_pinned():
    assert [release.name for release in RELEASES] == ["0.1.0", "0.2.0"]


def test_python_keeps_its_names_and_signatures(service, add):
    add({"a.md": "text\n"})
    released = {fact for release in RELEASES for fact in surface_of(release, "python")}
    assert_kept("python", surface.python(service, released))


def test_a_keyword_that_options_do_not_hold_is_missed(service, add):
    add({"a.md": "text\n"})
    invented = "python Service.grep: invented defaults to False"
    assert invented not in set(surface.python(service, {invented}))


def test_commands_keep_their_flags_and_subcommands():
    assert_kept("command", surface.commands())


def test_http_and_mcp_keep_their_routes_tools_arguments_and_replies(add, token_for, serve):
    add({"a.md": "text\n"})
    token, server = token_for(), serve()
    assert_kept("mcp", surface.mcp(server, token))
    assert_kept("http", surface.http(server, token))


def test_sql_keeps_its_views_and_functions(database):
    assert_kept("sql", surface.sql(database))


@pytest.mark.parametrize(
    ("today", "broken"),
    [
        ({"f: requires a", "f: b defaults to 1", "f: c defaults to 2", "g: requires a"}, []),
        ({"f: a defaults to 0", "f: b defaults to 1"}, []),
        ({"f: requires a", "f: b defaults to 2"}, ["lost f: b defaults to 1"]),
        ({"f: requires a", "f: b defaults to 1", "f: requires c"}, ["new f: requires c"]),
    ],
)
def test_additions_pass_and_changes_or_new_demands_do_not(today, broken):
    assert surface.breaks({"f: requires a", "f: b defaults to 1"}, today) == broken
