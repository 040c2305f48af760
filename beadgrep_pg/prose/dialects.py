"""The dialects of Markdown, which differ in how a link resolves, and where each holds."""

import json
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from beadgrep_pg.prose.outline import is_markdown
from beadgrep_pg.uri import is_within

DIALECTS = ("github", "mkdocs", "obsidian")
"""Those that a vault can be set to."""


class Flavour(StrEnum):
    """How a document is parsed. It is the column `blobs.flavour`, which SQL tests too."""

    GITHUB = "markdown"
    MDX = "mdx"
    OBSIDIAN = "obsidian"
    MKDOCS = "mkdocs"
    # A MkDocs site may choose another function for its slugs.
    MKDOCS_UNICODE = "mkdocs_unicode"
    MKDOCS_PYMDOWN = "mkdocs_pymdown"
    MKDOCS_PYMDOWN_CASED = "mkdocs_pymdown_cased"

    @property
    def is_mkdocs(self) -> bool:
        return self.startswith("mkdocs")


def flavour_by_name(path: str) -> Flavour:
    """A Markdown file's flavour outside any site."""
    return Flavour.MDX if path.lower().endswith(".mdx") else Flavour.GITHUB


class Site(NamedTuple):
    """A folder whose documents are not in GitHub's dialect."""

    folder: str
    flavour: Flavour
    config: str | None = None
    """Its `mkdocs.yml`, if that is in the vault."""
    directory_urls: bool = True
    """Whether MkDocs publishes `a.md` as `a/`, and not as `a.html`."""
    is_root: bool = True
    """Whether a link that begins with a slash starts from `folder`. Else it cannot be judged."""


class Sites(NamedTuple):
    """What a vault's files say of its links. It is the column `vaults.sites`."""

    listed: tuple[Site, ...] = ()
    """A site comes before any that holds it."""
    exempt: tuple[str, ...] = ()
    """The globs of `.linkignore`, as regexes for PostgreSQL."""

    def holding(self, path: str) -> Site | None:
        return next((site for site in self.listed if is_within(path, site.folder)), None)

    def flavour_of(self, path: str) -> Flavour | None:
        """None for a file that is not Markdown."""
        if not is_markdown(path):
            return None
        flavour = flavour_by_name(path)
        site = self.holding(path) if self.listed and flavour == Flavour.GITHUB else None
        return site.flavour if site else flavour

    def as_dict(self) -> dict[str, object]:
        return {"listed": [site._asdict() for site in self.listed], "exempt": self.exempt}

    def as_json(self) -> str | None:
        return json.dumps(self.as_dict()) if any(self) else None


NO_SITES = Sites()


@lru_cache(1024)
def sites_from_json(stored: str | None) -> Sites:
    if not stored:
        return NO_SITES
    found = json.loads(stored)
    listed = (Site(**site | {"flavour": Flavour(site["flavour"])}) for site in found["listed"])
    return Sites(tuple(listed), tuple(found["exempt"]))
