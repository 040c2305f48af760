"""Dates, lists and unknown keys in `where`."""

from datetime import date

import pytest

from beadgrep_pg.options.written_dates import read_date
from tests.support import paths, refused

SPELLINGS = (
    *("2025-06-30", "2025-6-30", "2025/06/30", "2025.06.30", "30.06.2025", "30. 6. 2025"),
    *("6/30/2025", "30/06/2025", "30-06-2025", "June 30, 2025", "30 June 2025", "Jun. 30th 2025"),
    *(
        "30-Jun-2025",
        "2025-06-30T23:15",
        "2025-06-30T23:15:00.5-07:00",
        "2025-06-30 00:15:00 +0200",
    ),
    *("Mon, 30 Jun 2025 09:15:00 GMT", "Monday, June 30, 2025 at 9:15 PM", "[[2025-06-30]]"),
)
DUE = {
    "day": "2025-06-30",
    "moment": "2025-06-30T09:15+02:00",
    "early": "30.06.2021",
    "late": "July 1, 2025",
    "either": "03/04/2025",
    "word": "someday",
    "impossible": "2025-02-30",
}


@pytest.mark.parametrize("text", SPELLINGS)
def test_a_date_is_read_in_its_usual_spellings(text):
    assert read_date(text.lower())[:2] == (date(2025, 6, 30), None)


@pytest.mark.parametrize("text", ["2025", "1.2.3", "2025-13-01", "30 foo 2025", "2025-06-30x"])
def test_other_text_is_no_date(text):
    assert read_date(text) is None


def test_values_are_compared_as_dates(service, add):
    add({f"{name}.md": f"---\ndue: {due}\n---\npay\n" for name, due in DUE.items()})
    passing = {
        "due=30 June 2025": "day moment",
        "due<=2025-06-30": "day early either moment",
        "due>2025-06-30": "late",
        "due<2025-04-01": "early",
        "due!=2025/06/30": "early either impossible late word",
        "due>=2025-06-30T07:15Z": "day late moment",
        "due>=2025-06-30T07:16Z": "day late",
        "due>2025-06": "late",
        "due<2022": "early",
    }
    for test, names in passing.items():
        found = paths(service, "pay", where=test)
        assert " ".join(sorted(path.removesuffix(".md") for path in found)) == names, test
    [warning] = service.grep("pay", where="due<2025-04-01")["warnings"]
    assert (warning.code, "either.md in v (03/04/2025)" in warning) == ("ambiguous_date", True)
    with refused("invalid_argument", "2025-03-04 or 2025-04-03"):
        service.grep("pay", where="due<03/04/2025")
    with refused("invalid_argument", "no date"):
        service.grep("pay", where="due<2025-02-30")


def test_commas_make_a_list_of_tags_and_aliases_alone(service, add):
    add({"a.md": "---\nTags: a, b\naliases: c,d\ntitle: e, f\n---\nx\n"})
    assert paths(service, "x", where=["tags=b", "aliases=c", "title=e, f"]) == ["a.md"]
    assert paths(service, "x", where="title=e") == []


def test_a_key_that_no_document_in_scope_has_is_named(service, add):
    add({"a/x.md": "---\nstatus: Final\n---\nx\n", "b/x.md": "---\nowner: Ann\n---\nx\n"})

    def said(test, **scope):
        return " ".join(service.grep("x", where=test, **scope).get("warnings", ()))

    assert "'staus' in its front matter. Did you mean 'status'?" in said("staus!=draft")
    assert "Did you mean 'status=final'?" in said("status:Final")
    assert said("owner=Ann", collection="a").endswith("key 'owner' in its front matter.")
    assert said("owner=Bob") == said("!reviewed") == ""
    with refused("invalid_argument", "front matter") as error:
        service.grep("x", where="status: Final")
    assert "'status=Final'" in error.value.hint
