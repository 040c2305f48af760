"""The replies of reading and browsing documents, their links and their commits."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from beadgrep_pg.replies.common import Cut, Located, Logged, Named


class DocumentCommit(Logged):
    """A commit that changed a document."""

    uri: str
    """The document's URI as of this commit: `…@COMMIT`, or `…@COMMIT^` if that deleted it."""


class DocumentHistory(Cut):
    """The commits that changed one document."""

    uri: str
    """The document's URI today."""
    history: list[DocumentCommit]
    """Newest first, and across renames."""


class DocumentDiff(DocumentCommit, Cut):
    """What one commit changed in one document."""

    type: str
    """`added`, `modified`, `renamed`, `deleted` or `unchanged`."""
    diff: str
    """The change, as a unified diff."""


class Item(Named):
    """One entry of a folder."""

    type: Literal["collection", "document"]
    """`collection` for a folder."""
    documents: NotRequired[int]
    """For a collection: how many documents lie below it."""


class Listing(Cut):
    """A page of a folder's contents."""

    vault: str
    """The vault's name."""
    collection: str
    """The folder. The vault's root is empty."""
    total: int
    """How many items there are on all pages."""
    offset: int
    """How many come before this page."""
    returned: int
    """How many are on this page."""
    items: list[Item]
    """Its collections and documents."""


class Property(TypedDict):
    """A key of front matter."""

    key: str
    """Its name."""
    documents: int
    """How many documents have it."""
    values: dict[str, int]
    """Its commonest values, each with its count."""


class Properties(TypedDict):
    """The front matter that a scope uses."""

    properties: list[Property]
    """The commonest keys."""


class Document(Located):
    """A document's text, or some of its lines."""

    content: str
    """The text from `start_line` to `end_line`."""
    current_commit: str | None
    """The commit at which it was read. Null outside git."""
    content_hash: str
    """The SHA-256 of the whole file, which an edit takes as `expected_content_hash`."""
    total_lines: int
    """How many lines the whole file has."""
    start_line: int
    """The first line of `content`, from 1."""
    end_line: int
    """The last line of `content`."""
    truncated: bool
    """Whether `content` stops short of what was asked for."""


class SectionText(TypedDict):
    """The text from a heading up to the next one, of any level."""

    section_path: str
    """The heading, after those above it."""
    anchor: str
    """The fragment by which a link names the heading."""
    start_line: int
    """Its first line, from 1."""
    end_line: int
    """Its last line."""
    content: str
    """Its text."""


class Drilled(Located, Cut):
    """A document's outline, or some of its sections."""

    total: int
    """How many sections were selected."""
    returned: int
    """How many of them the reply holds."""
    outline: NotRequired[list[str]]
    """In the mode `outline`: the headings."""
    sections: NotRequired[list[SectionText]]
    """In the mode `sections`: the sections, with their text."""


class Link(TypedDict):
    """A link from one file of a vault to another."""

    path: str
    """The file that holds it."""
    line: int
    """Its line, from 1."""
    target: str
    """Its target, as written."""
    to_path: str | None
    """The file that it leads to, if there is one."""
    anchor: str | None
    """The part of the target that names a place in that file."""
    broken: bool
    """Whether that file or that place is missing."""


class Links(Cut):
    """A page of a vault's links."""

    vault: str
    """The vault's name."""
    total: int
    """How many links there are on all pages."""
    returned: int
    """How many are on this page."""
    links: list[Link]
    """The links."""
    orphans: NotRequired[list[str]]
    """If asked for: the Markdown documents that nothing links to. The counts are theirs."""
    folder: NotRequired[str]
    """If a path was given: the folder on disk from which the reply's paths start."""
