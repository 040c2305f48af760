"""Files as people save them: with lines that end in CR, and with bytes that are not UTF-8."""

import random

import pytest

from beadgrep_pg.sources.text import decode
from tests.support import commit, hits, refused

MAC = "---\rtags: x\r---\r# One\rtwo\rthree"


def test_cr_ends_a_line_in_a_file_with_no_lf(service, add):
    add({"mac.md": MAC, "wide.md": MAC.encode("utf-16"), "unix.md": "one\rtwo\r\n"})
    assert hits(service, "^two$", regex=True, where="tags=x") == [("mac.md", 5), ("wide.md", 5)]
    reply = service.grep("two three", phrase=True, blame=True)
    assert (reply["total_docs"], reply.get("warnings")) == (2, None)
    assert service.read("akb://v/doc/mac.md")["content"] == MAC
    [change] = service.grep("^two$", regex=True, history=True, glob="mac.md")["commits"][0][
        "changes"
    ]
    assert change["line"] == 5


def test_a_write_keeps_cr_line_ends(service, add):
    repo = add({"mac.md": MAC})
    done = service.replace("^two$", r"2\n2", regex=True)
    service.edit("akb://v/doc/mac.md", "---\rtags: x", "---\rtags: y")
    assert (repo / "mac.md").read_bytes() == b"---\rtags: y\r---\r# One\r2\r2\rthree"
    service.undo(done["campaign_id"])
    assert (repo / "mac.md").read_bytes() == MAC.replace("x", "y").encode()
    assert service.verify("v") == []


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"])
def test_a_bom_alone_is_an_empty_text(data):
    assert (decode(data).text, decode(data).bom) == ("", data)


def test_a_replace_keeps_every_byte_outside_its_matches(service, add):
    chance = random.Random(3)
    valid = [each.encode() for each in ("café", "’", "東京", "\n", "\r\n", "old")]
    pieces = [*valid, b"it\x92s", b"\xe9", b"\x81", b"\xe6\x9d"]
    files = {f"{n}.md": b" ".join(chance.choices(pieces, k=12)) for n in range(40)}
    repo = add(files)
    assert {path for path, _ in hits(service, "café")} == {
        path for path, data in files.items() if "café".encode() in data
    }
    assert {path for path, _ in hits(service, "it’s")} == {
        path for path, data in files.items() if b"it\x92s" in data
    }
    done = service.replace("café|old", "new", regex=True)
    for path, data in files.items():
        right = data.replace("café".encode(), b"new").replace(b"old", b"new")
        assert (repo / path).read_bytes() == right
    # A later edit makes the undo merge, and not just restore.
    lead = b"later\n\n"
    files = {path: data for path, data in files.items() if not data.startswith(b"\n")}
    commit(repo, {path: lead + (repo / path).read_bytes() for path in files})
    service.undo(done["campaign_id"])
    assert {path: (repo / path).read_bytes().removeprefix(lead) for path in files} == files


def test_new_letters_take_the_encoding_of_most_of_a_file(service, add):
    stray = "un café".encode() + b" it\x92s\n"
    repo = add({"stray.md": stray, "unsure.md": stray + b"\x93x\x94\n"})
    with refused("invalid_argument", "unsure.md"):
        service.replace("un", "thè")
    done = service.replace("un", "thè", glob="stray.md")
    assert (repo / "stray.md").read_bytes() == "thè café".encode() + b" it\x92s\n"
    assert not done.get("warnings")
