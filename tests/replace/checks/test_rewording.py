import random

from beadgrep_pg.prose.dialects import Flavour
from beadgrep_pg.replace.checks.rewording import is_rewording
from beadgrep_pg.replace.planning.document_shapes import Shape

PIECES = [
    *["\n", "\n", "\n\n", "\r\n", "\nplain words\n", "old", "old words ", " ", "> ", "- ", "    "],
    *["# ", "\n===\n", "\n---\n", "```", "`", "<!--", "-->", "<old>", "</pre>", "<pre>"],
    *["[a](", ")", "[a]: ", "[[", "]]", "https://old.example/", "old.md#old", "old://a"],
    *['<a name="old">', "<a id=", "<a\n", ">", " ^", "1. > # ", "\n1. # "],
]


def test_a_rewording_leaves_links_and_headings_as_they_were():
    chance, passed = random.Random(1), 0
    for _ in range(20_000):
        old = "".join(chance.choices(PIECES, k=chance.randint(1, 12))).encode() + b"\n"
        new = old.replace(
            b"old", chance.choice([b"new", b"x", b"pre", b"a b", b"# a", b"\xc3\xa9"])
        )
        if old != new and is_rewording(old, new):
            passed += 1
            a, b = Shape.of(old, Flavour.GITHUB), Shape.of(new, Flavour.GITHUB)
            assert (a.targets, a.titles, a.anchors) == (b.targets, b.titles, b.anchors), (old, new)
    assert passed > 1000
