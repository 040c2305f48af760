"""The empty values and JSON text that models send for a tool's arguments."""

import json

import pytest

from beadgrep_pg.faces.mcp.tools import TOOLS
from tests.support import GUID, commit, contents, git, refused

FILES = {
    "a.md": "---\ntags: [x]\n---\n# One\nold [b](d/b.md)\nold again\n",
    "d/b.md": "# Two\nold secret\n- [ ] task [1]\n",
    "c.py": "old\n",
    f".agents/{GUID}/notes/01-n.md": "before\nold note\nafter\n",
}
URI = "akb://v/doc/a.md"
# The least that each tool needs. The edit changes nothing and the undo is a repeat, so that every
# call finds the vault as the last one did.
CALLS = {
    "akb_grep": {"pattern": "old"},
    "akb_list_vaults": {},
    "akb_get": {"uri": URI},
    "akb_edit": {"uri": URI, "old_string": "old again", "new_string": "old again"},
    "akb_search": {"query": "old"},
    "bead_grep": {"pattern": "old"},
    "undo_replace": {},
    "akb_drill_down": {"uri": URI},
    "links": {"vault": "v"},
    "akb_browse": {"vault": "v"},
    "akb_history": {"uri": URI},
    "akb_diff": {"uri": URI, "commit": "HEAD"},
    "move": {"vault": "v", "old": "d/b.md", "new": "e.md", "dry_run": True},
}
LISTS = {
    "vault": ["v"],
    "glob": ["d/*"],
    "files_from": ["d/b.md"],
    "kind": ["notes"],
    "type": ["py"],
    "skip": ["headings"],
    "only": ["headings"],
    "having": ["secret"],
    "lacking": ["secret"],
    "where": ["tags=x"],
    "tags": ["x"],
    "exclude_hits": ["0123456789ab"],
}


class Agent:
    def __init__(self, server, token, repo):
        self.server, self.token, self.repo = server, token, repo

    def call(self, tool, **arguments):
        return self.server.tool(self.token, tool, **arguments)

    def optional(self, tool):
        """The schema of each optional argument, listed or not."""
        schema = self.server.arguments(self.token, tool)
        required = schema.get("required", ())
        return {name: each for name, each in schema["properties"].items() if name not in required}


@pytest.fixture
def agent(add, serve, token_for):
    repo = add(FILES)
    return Agent(serve(), token_for(), repo)


@pytest.mark.parametrize("tool", TOOLS)
def test_an_empty_optional_argument_is_absent(agent, tool):
    least = CALLS[tool]
    if tool == "undo_replace":
        done = agent.call("akb_grep", pattern="secret", replace="open")
        least = {"campaign_id": done["campaign_id"]}
        agent.call(tool, **least)
    expected, head = agent.call(tool, **least), git(agent.repo, "rev-parse", "HEAD")
    assert "code" not in expected
    for empty in (None, "", [], 0):
        have_meaning = (("replace", ""), ("context", 0), ("depth", 0))
        names = [
            n for n in agent.optional(tool) if n not in least and (n, empty) not in have_meaning
        ]
        for name in names:
            assert agent.call(tool, **least, **{name: empty}) == expected, (name, empty)
        assert agent.call(tool, **least, **dict.fromkeys(names, empty)) == expected, empty
    assert git(agent.repo, "rev-parse", "HEAD") == head


def test_zero_context_and_zero_depth_are_kept(agent):
    for tool, name in (("bead_grep", "context"), ("akb_browse", "depth")):
        with_zero = agent.call(tool, **CALLS[tool], **{name: 0})
        assert "code" not in with_zero
        assert with_zero != agent.call(tool, **CALLS[tool])


def test_a_list_sent_as_text_is_that_list(agent):
    tried = set()
    for tool, least in CALLS.items():
        for name, schema in agent.optional(tool).items():
            if any(kind["type"] == "array" for kind in schema.get("anyOf", ())):
                tried.add(name)
                for items in (LISTS[name], []):
                    expected = agent.call(tool, **least, **{name: items})
                    assert expected.get("code") != "invalid_argument", (tool, name)
                    assert agent.call(tool, **least, **{name: json.dumps(items)}) == expected
    assert tried == set(LISTS)


def test_a_filter_sent_as_text_narrows_a_replace(agent):
    agent.call("akb_grep", pattern="old", replace="new", lacking='["secret"]')
    assert "new again" in (agent.repo / "a.md").read_text()
    assert (agent.repo / "d/b.md").read_text() == FILES["d/b.md"]


@pytest.mark.parametrize(
    "given",
    [
        {"pattern": "old", "lacking": '["secret"]'},
        {"pattern": "old", "lacking": ' ["secret", 2024]'},
        {"pattern": "old", "glob": '["!d/*"]'},
        {"pattern": "old", "exclude_hits": '["0123456789ab"]'},
        {"pattern": '["old", "secret"]', "regex": True},
    ],
)
def test_http_and_python_refuse_a_list_sent_as_text(agent, service, given):
    before = contents(agent.repo)
    reply = agent.server.request("POST", "/api/v1/replace", agent.token, given | {"replace": "x"})
    assert reply.status == 422
    assert "JSON list" in reply.text
    options = dict(given)
    with refused("invalid_argument", "JSON list"):
        service.replace(options.pop("pattern"), "x", **options)
    assert contents(agent.repo) == before


@pytest.mark.parametrize("text", ["[ ]", "[1]"])
def test_a_checkbox_or_a_footnote_is_not_a_list(agent, text):
    found = agent.call("akb_grep", pattern="old", having=text)
    assert [result["path"] for result in found["results"]] == ["d/b.md"]


def test_a_pattern_that_looks_like_a_list_is_literal_and_never_a_class(agent):
    commit(agent.repo, {"j.md": 'keys = ["old"]\n'})
    assert agent.call("akb_grep", pattern='["old"]')["total_matches"] == 1
    assert agent.call("akb_grep", pattern="keys", having=['["old"]'])["total_matches"] == 1
    as_regex = agent.call("akb_grep", pattern='["old"]', regex=True, replace="x")
    assert as_regex["code"] == "invalid_argument"
    assert agent.call("bead_grep", pattern='["old"]')["code"] == "invalid_argument"


def test_an_empty_replace_deletes_only_with_a_plan_id(agent):
    before = contents(agent.repo)
    everything_empty = dict.fromkeys(agent.optional("akb_grep"), "") | {"dry_run": False}
    preview = agent.call("akb_grep", pattern=" secret", **everything_empty)
    assert preview["dry_run"]
    assert contents(agent.repo) == before
    agent.call("akb_grep", pattern=" secret", replace="", plan_id=preview["plan_id"])
    assert (agent.repo / "d/b.md").read_text() == FILES["d/b.md"].replace(" secret", "")


def test_an_empty_replace_that_cannot_be_previewed_is_a_search(agent, token_for):
    counted = agent.call("akb_grep", pattern="old", replace="", count_only=True)
    assert counted["total_matches"] == 4
    read = agent.server.tool(token_for("reader"), "akb_grep", pattern="old", replace="")
    assert read["total_matches"] == 4


def test_an_empty_required_argument_writes_nothing(agent):
    agent.call("akb_grep", pattern="secret", replace="open")
    before = contents(agent.repo)
    for empty in (None, "", [], 0):
        assert "code" in agent.call("undo_replace", campaign_id=empty)
        assert "code" in agent.call("akb_grep", pattern=empty, replace="x")
        assert "code" in agent.call("akb_edit", uri=URI, old_string=empty, new_string="x")
    assert "code" in agent.call("akb_edit", uri=URI, old_string="again", new_string=None)
    assert contents(agent.repo) == before
