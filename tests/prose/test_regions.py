import re

import pytest

from beadgrep_pg.prose.outline import headings
from beadgrep_pg.prose.regions import outside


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
    def spans(pattern):
        found = {
            n: [m.span() for m in re.finditer(pattern, line)]
            for n, line in enumerate(text.split("\n"), 1)
        }
        return {n: own for n, own in found.items() if own}

    assert outside(
        text + "\n", ("code", "urls", "frontmatter"), spans("KEEP|skip"), markdown=True
    ) == spans("KEEP")


def test_headings_leave_out_code_and_front_matter():
    text = "---\n# no\n---\nTop\n===\n```\n# no\n```\n## Two ##\n#no\n"
    assert headings(text) == [(4, 1, "Top"), (9, 2, "Two")]
