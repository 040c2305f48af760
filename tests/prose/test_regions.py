import re

import pytest

from beadgrep_pg.prose.markdown import Markdown
from beadgrep_pg.prose.regions import Regions


@pytest.mark.parametrize(
    "text",
    [
        "KEEP `skip` KEEP ``a ` skip`` KEEP",
        "> - KEEP `skip\n>   skip` KEEP\n\n\tskip",
        "\\`KEEP\\` and an unclosed ` KEEP",
        "~~~ skip\nskip\n```\nskip\n~~~\nKEEP",
        "1. KEEP\n\n    KEEP\n\n       skip",
        "## KEEP `skip` ##\n\nKEEP `skip`\n===",
        '[KEEP](./skip.md "skip") ![KEEP `skip`](skip.png) [![KEEP](skip)](skip)',
        "[KEEP][skip] [skip] [skip][] [KEEP]\n\n[skip]: ../skip",
        "<https://x.org/skip> https://x.org/(skip)/skip KEEP <a href='skip'>KEEP</a>",
        "---\nskip: skip\n---\nKEEP\n\n---\nKEEP\n---",
        "😀 a\rKEEP `skip`\nKEEP",
        "[[skip]] [[skip#skip|KEEP]] ![[skip.png]] | [[skip\\|KEEP]] | [[KEEP]](skip)",
        "KEEP <code>skip</code> `<pre>`\n\nKEEP\n\n<pre>\nskip\n\nskip\n</pre>\n\n<code> KEEP",
    ],
)
def test_only_prose_is_kept(text, path="a.md"):
    found = list(re.finditer("KEEP|skip", text))
    kinds, spans = ("code", "urls", "frontmatter"), [each.span() for each in found]
    regions = Regions(path, text + "\n", kinds, spans)
    assert regions.touching(kinds) == regions.holding(kinds) == [m[0] == "skip" for m in found]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.mjs", "const skip = 'skip'"),
        ("a.json", '{"skip"\n: "KEEP \\"KEEP\\": KEEP", "a\\"skip": ["KEEP", "http:\\/\\/skip"]}'),
        ("a.html", "KEEP<PRE a>skip<code>skip</code>skip</pre>KEEP<script>'<pre>' skip</script>"),
        ("a.txt", "`KEEP` <code>KEEP</code> [[KEEP]]"),
    ],
)
def test_code_is_known_by_the_files_kind(path, text):
    test_only_prose_is_kept(text, path)


def test_headings_leave_out_code_and_front_matter():
    text = "---\n# no\n---\nTop\n===\n```\n# no\n```\n## Two ##\n#no\n"
    assert Markdown(text).headings == [(4, 1, "Top"), (9, 2, "Two")]
