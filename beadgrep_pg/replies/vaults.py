"""The replies of adding, syncing, describing and checking vaults."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict


class Synced(TypedDict):
    """A vault that has been synced."""

    name: str
    """The vault's name."""
    commit: str | None
    """The commit that it is now at. Null outside git."""
    written: NotRequired[int]
    """How many files were added or changed in the index."""
    removed: NotRequired[int]
    """How many files were removed from the index."""


class Failed(TypedDict):
    """A vault whose sync has failed."""

    name: str
    """The vault's name."""
    error: str
    """The cause and the remedy."""


class Sizes(TypedDict):
    """How much of a vault the caller may read."""

    documents: int
    """How many files are searched by default."""
    text_files: int
    """How many other text files there are."""
    skipped_files: int
    """How many files cannot be searched, such as binary ones."""
    lines: int
    """How many lines are indexed."""
    bytes: int
    """The size of the indexed files."""
    collections: list[str]
    """Folders in the vault, up to a thousand."""


class OnHost(TypedDict, total=False):
    """A vault's settings, which only the operator is shown."""

    source: str
    """Its folder, repository or git URL, without credentials."""
    automatic: bool
    """Whether the command made it for a path that was searched."""
    document_globs: list[str] | None
    """Which files are documents. Null for the default."""
    poll: float | None
    """Seconds between fetches of a git URL. Null for the default."""
    max_bytes: int | None
    """The cap on its size, if it has one."""


class Vault(Sizes, OnHost):
    """A vault, as a list shows it."""

    name: str
    """Its name."""
    role: str | None
    """The caller's role in it."""
    kind: str
    """`folder`, `branch` or `url`."""
    branch: str | None
    """The branch that it follows. Null for a folder."""
    commits_to: str | None
    """The branch that a write commits to: for a folder, the one that is checked out, if any."""
    commit: str | None
    """The commit of its last sync."""
    synced_at: str | None
    """When it was last synced, in ISO 8601."""
    last_error: str | None
    """Why its last sync failed, if it did."""


class Skipped(TypedDict):
    """A file that cannot be searched."""

    path: str
    """Its path in the vault."""
    reason: str
    """Why, in words."""


class Encoded(TypedDict):
    """A text file that is not UTF-8."""

    path: str
    """Its path in the vault."""
    encoding: str
    """The encoding in which it is read."""


class Indexing(TypedDict):
    """How far a first sync is."""

    stage: str
    """What it is doing."""
    done: int
    """How many steps of that stage are done."""
    total: int | None
    """How many there are, if that is known."""


class Status(Vault):
    """A vault in detail."""

    indexing: Indexing | None
    """Null unless its first sync is running."""
    skipped: list[Skipped]
    """The files that cannot be searched."""
    not_utf8: list[Encoded]
    """The files that are read in another encoding."""


class Vaults(TypedDict):
    """The caller, and the vaults that they may read."""

    user: str | None
    """The caller's name. Null for the operator."""
    full_name: str | None
    """The name in their commits, if they have one."""
    token_id: str | None
    """The id of the token or the session that made this call."""
    admin: bool
    """Whether the caller may manage vaults, users and tokens."""
    vaults: list[Vault]
    """The vaults."""


class Difference(TypedDict):
    """A file on which the index and its source disagree."""

    path: str
    """Its path in the vault."""
    fault: str
    """How they differ."""


class Pruned(TypedDict):
    """What a prune removed."""

    removed_vaults: list[str]
    """The automatic vaults whose folders were gone."""
    removed_blobs: int
    """How many versions of files were no longer in use."""


class VaultState(TypedDict):
    """A vault as an administrator sees it over the network."""

    name: str
    """Its name."""
    kind: str
    """`folder`, `branch` or `url`."""
    source: str
    """Its folder, repository or git URL, without credentials."""
    branch: str | None
    """The branch that it follows."""
    follows_default: bool
    """Whether that is the source's default branch, whichever it is, and not one that was named."""
    documents: list[str] | None
    """Globs for the files that are documents. Null for the default."""
    poll: float | None
    """Seconds between fetches. Null for the default."""
    max_bytes: int | None
    """The cap on its size, if it has one."""
    dialect: str | None
    """The dialect of Markdown that it was set to. Null if its files decide."""
    has_webhook: bool
    """Whether a webhook secret has been made for it."""
    commit: str | None
    """The commit of its last sync."""
    synced_at: str | None
    """When it was last synced, in ISO 8601."""
    state: Literal["syncing", "ready", "failed"]
    """Whether its index is up to date."""
    reason: str | None
    """Why its last sync failed, if it did."""


class VaultStates(TypedDict):
    """Every registered vault."""

    vaults: list[VaultState]
    """The vaults."""


class Hook(TypedDict):
    """A vault's new webhook secret."""

    secret: str
    """Give it to the forge. It is shown only once."""


class Check(TypedDict):
    """One of the doctor's checks."""

    name: str
    """What was checked."""
    ok: bool
    """Whether it passed."""
    found: str
    """What was found."""
    remedy: str | None
    """What to do, if it failed."""
