import re

import pytest

from beadgrep_pg.prose.outline import headings
from beadgrep_pg.prose.regions import touching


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
    ],
)
def test_only_prose_is_kept(text):
    found = list(re.finditer("KEEP|skip", text))
    kinds, spans = ("code", "urls", "frontmatter"), [each.span() for each in found]
    assert touching(text + "\n", kinds, spans, markdown=True) == [m[0] == "skip" for m in found]


def test_headings_leave_out_code_and_front_matter():
    text = "---\n# no\n---\nTop\n===\n```\n# no\n```\n## Two ##\n#no\n"
    assert headings(text) == [(4, 1, "Top"), (9, 2, "Two")]
