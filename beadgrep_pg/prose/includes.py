"""The lines with which a MkDocs page takes in another file's text."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from beadgrep_pg.events import Span
from beadgrep_pg.prose.dialects import Site

MARKERS = ("8<-", "{%", "{!")
"""Every include holds one of these."""

# A snippet's name may be followed by a section or a range of lines, as in `a.md:intro`.
_SNIPPET = re.compile(r"""(?m)^[ \t]*+-+8<-+[ \t]+["']([^"':\n]++)[^\n]*+""")
_SNIPPET_BLOCK = re.compile(r"(?m)^[ \t]*+-+8<-+[ \t]*+\n((?:[^\n<]*+\n)+?)[ \t]*+-+8<-+[ \t]*+$")
_IN_SNIPPET_BLOCK = re.compile(r"(?m)^[ \t]*+([^\s;:][^:\n]*+)[^\n]*+")
_TEMPLATE_TAG = re.compile(
    r"""\{%-?\s*+include(?:-markdown)?\s++["']([^"'\n]++)["'][^%]{0,1000}+%\}"""
)
_MARKDOWN_INCLUDE = re.compile(r"\{![ \t]*+([^\s!{}]++)[ \t]*+![^{}\n]*+\}")


class Include(NamedTuple):
    span: Span
    """What the file's text replaces."""
    name_span: Span
    name: str
    is_template_tag: bool

    def bases(self, page: str, site: Site) -> list[str]:
        """The folders that the name may start from, the likeliest first."""
        project = posixpath.dirname(site.config) if site.config else site.folder
        if not self.is_template_tag:
            return [project, site.folder]
        if self.name.startswith(("./", "../")):
            return [posixpath.dirname(page)]
        return [site.folder, posixpath.dirname(page), project]


def includes(text: str) -> list[Include]:
    """The includes in `text`, in order. Those in code count too, since a build expands them."""
    return sorted(
        Include(found.span(), found.span(1), found[1], found.re is _TEMPLATE_TAG)
        for found in _matches(text)
    )


def _matches(text: str) -> Iterator[re.Match[str]]:
    for form in (_SNIPPET, _TEMPLATE_TAG, _MARKDOWN_INCLUDE):
        yield from form.finditer(text)
    for block in _SNIPPET_BLOCK.finditer(text):
        yield from _IN_SNIPPET_BLOCK.finditer(text, *block.span(1))
