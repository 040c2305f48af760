"""The journal: who changed what, and whether it took."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from psycopg.types.json import Json

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.replace.stored_reply import from_stored, to_stored
from beadgrep_pg.search.scope.parts import Part, allowed
from beadgrep_pg.store.bulk import copy_rows
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.store.queries import integers, literal, queries
from beadgrep_pg.store.vaults import VaultRow


class CampaignRecord(NamedTuple):
    """A campaign's row in the journal."""

    vault: int
    id: str
    kind: str
    name: str
    user_name: str | None
    author: str
    created_at: datetime
    state: str
    """`prepared` until it is settled as `applied`, `abandoned` or `proposed`. A proposal becomes
    `applied` when it is merged, or else `superseded`."""
    plan_id: str | None
    undoes: str | None
    host: str
    """The machine of its writer, to which the next two paths belong."""
    repository: str
    work_tree: str | None
    prefix: str
    """The vault's folder inside its repository."""
    ref: str
    """The branch that it moves. Empty if it commits nothing."""
    old_head: str
    new_head: str | None
    """None until its files are recorded. Empty if it commits nothing."""
    documents: int
    left_alone: list[str] | None
    head_switched: bool
    """For this field and the one before, see `Ending`."""
    proposed_to: str | None
    """For a proposal: the vault's own branch, into which it is to be merged."""
    checked_head: str | None
    """For a proposal: the last commit of that branch that was checked for the merge. Once it is
    merged, the commit that brought it."""
    remote_said: str | None
    undone_by: str | None
    is_pending: bool
    """It is not settled, and its writer has gone."""

    @property
    def key(self) -> tuple[int, str]:
        return self.vault, self.id

    @property
    def left_alone_because(self) -> Literal["edited", "head_switched"]:
        return "head_switched" if self.head_switched else "edited"

    @property
    def commits(self) -> bool:
        return bool(self.ref)

    @property
    def branch(self) -> str | None:
        """The branch for review, if it was proposed on one."""
        return self.ref.removeprefix("refs/heads/") if self.proposed_to else None


class Ending(NamedTuple):
    """How a campaign is settled."""

    state: str
    left_alone: Sequence[str] = ()
    """The files that did not get the new text."""
    head_switched: bool = False
    """Whether that is because HEAD left the commits, and not because of an edit."""
    remote_said: str | None = None


class FileRecord(NamedTuple):
    """One file of a campaign."""

    path: str
    is_document: bool
    title: str
    commit: str = ""
    previous_commit: str = ""
    mode: str = ""
    old_blob: str = ""
    new_blob: str = ""
    """These five are git's, and are empty if nothing is committed."""
    moved_from: str | None = None
    """If it was moved to `path`, where it was."""
    old_bytes: bytes | None = None
    new_bytes: bytes | None = None
    """The bytes are kept only where git's blobs would not give them back: when nothing is
    committed, or when git converts the file's line endings or encoding. They are empty for a
    file that was only moved."""

    @property
    def old_path(self) -> str:
        return self.moved_from or self.path


# The last two fields of a campaign are computed by the query, and those of a file are read apart.
_CAMPAIGN_COLUMNS = ", ".join(CampaignRecord._fields[:-2])
_FILE_COLUMNS_WITHOUT_BYTES = ", ".join(FileRecord._fields[:-2])
# For a binary COPY: the campaign's key, and then the fields of `FileRecord`.
_ENTRY_TYPES = ("int4", "text", "text", "bool", *["text"] * 7, "bytea", "bytea")


def _sql(name: str) -> str:
    return queries("journal")[name]


def _select(
    conn: Connection, test: str, *values: Any, limit: int | None = None
) -> list[CampaignRecord]:
    """The campaigns that pass `test`, newest first. With no `values`, a % in it is no parameter."""
    statement = _sql("select").format(columns=_CAMPAIGN_COLUMNS, test=test, limit=limit or "ALL")
    return list(map(CampaignRecord._make, conn.execute(statement, values or None).fetchall()))


def get(conn: Connection, vault: int, campaign: str) -> CampaignRecord:
    return _select(conn, "vault = %s AND id = %s", vault, campaign)[0]


def find(conn: Connection, vault: int, campaign: str) -> CampaignRecord | None:
    return next(iter(_select(conn, "vault = %s AND id = %s", vault, campaign)), None)


class Request(NamedTuple):
    """What a replace or a campaign file asks for, whatever the files hold."""

    kind: str
    name: str
    rules: Sequence[Mapping[str, object]]
    scope_digest: str


def made_for(conn: Connection, vault: int, request: Request, state: str) -> list[CampaignRecord]:
    """The campaigns in this state that the same request made, undone or not."""
    kind, name, rules, scope_digest = request
    return _select(conn, _sql("same_request"), vault, state, kind, name, Json(rules), scope_digest)


def count(conn: Connection, vault: int) -> int:
    """The campaigns that have taken effect, or yet may."""
    return int(conn.execute(_sql("count"), [vault]).fetchall()[0][0])


def prepared(conn: Connection, vault: int) -> list[CampaignRecord]:
    return _select(conn, "vault = %s AND state = 'prepared'", vault)


def proposed(conn: Connection, vault: int) -> list[CampaignRecord]:
    return _select(conn, "vault = %s AND state = 'proposed'", vault)


def proposed_as(conn: Connection, vault: int, ref: str, head: str) -> CampaignRecord | None:
    """The proposal that left a branch at this commit."""
    test = "vault = %s AND ref = %s AND new_head = %s AND proposed_to IS NOT NULL"
    return next(iter(_select(conn, test, vault, ref, head)), None)


def record_merge_check(conn: Connection, campaign: CampaignRecord, state: str, tip: str) -> None:
    conn.execute(_sql("checked"), [state, tip, *campaign.key])


def last_in_chain(conn: Connection, campaign: CampaignRecord) -> CampaignRecord:
    """The campaign, or else its undo, or else the undo of that, and so on."""
    test = "vault = %s AND undoes = %s AND state = 'applied'"
    while later := _select(conn, test, *campaign.key):
        campaign = later[0]
    return campaign


def visible(
    conn: Connection,
    vaults: Sequence[VaultRow],
    caller: Caller,
    limit: int,
    only: str | None = None,
) -> list[CampaignRecord]:
    """The campaigns in `vaults` that the caller may see, or the one with the id `only`."""
    tests = [f"vault = ANY({integers(vault.id for vault in vaults)})"]
    if caller.is_narrowed and vaults:
        each = _sql("within_reach").format
        tests = [" OR ".join(each(vault=v.id, allowed=allowed(Part(v), caller)) for v in vaults)]
    if only is not None:
        tests.append(f"id = {literal(only)}")
    return _select(conn, " AND ".join(f"({test})" for test in tests), limit=limit)


def begin(conn: Connection, **values: Any) -> CampaignRecord:
    """Add a campaign in the state `prepared`. `values` are its columns."""
    values |= {
        "state": "prepared",
        "rules": Json(values["rules"]),
        "reply": Json(to_stored(values["reply"])),
    }
    columns, slots = ", ".join(values), ", ".join(["%s"] * len(values))
    conn.execute(_sql("begin").format(columns=columns, slots=slots), list(values.values()))
    return get(conn, values["vault"], values["id"])


def record(
    conn: Connection, campaign: CampaignRecord, new_head: str, entries: Iterable[FileRecord]
) -> CampaignRecord:
    """Store the campaign's files and last commit. After this, another process can finish it."""
    with conn.transaction():
        target = f"campaign_files (vault, campaign, {', '.join(FileRecord._fields)})"
        copy_rows(conn, target, _ENTRY_TYPES, ((*campaign.key, *entry) for entry in entries))
        conn.execute(_sql("record"), [new_head, *campaign.key])
    return campaign._replace(new_head=new_head)


def close(conn: Connection, campaign: CampaignRecord, ending: Ending) -> CampaignRecord:
    values = [ending.state, Json(ending.left_alone), ending.head_switched, ending.remote_said]
    with conn.transaction():
        conn.execute(_sql("close"), [*values, *campaign.key])
        if ending.state == "proposed":  # It takes the place of earlier ones on the same branch.
            conn.execute(_sql("supersede"), [*campaign.key, campaign.ref])
    return get(conn, *campaign.key)


def forget(conn: Connection, campaign: CampaignRecord) -> None:
    conn.execute(_sql("forget"), campaign.key)


def stored_rules(conn: Connection, campaign: CampaignRecord) -> list[dict[str, object]]:
    return list(_column(conn, campaign, "rules"))


def stored_reply(conn: Connection, campaign: CampaignRecord) -> Any:
    """The reply that the campaign's request got, less what the write itself added."""
    return from_stored(_column(conn, campaign, "reply"))


def _column(conn: Connection, campaign: CampaignRecord, column: Literal["rules", "reply"]) -> Any:
    [(value,)] = conn.execute(_sql("detail").format(column=column), campaign.key)
    return value


def entries(conn: Connection, campaign: CampaignRecord) -> list[FileRecord]:
    """The campaign's files in order of path, without their bytes."""
    statement = _sql("entries").format(columns=_FILE_COLUMNS_WITHOUT_BYTES)
    return [FileRecord(*row) for row in conn.execute(statement, campaign.key)]


def only_moved(conn: Connection, campaign: CampaignRecord) -> set[str]:
    """The new paths of the files that kept their bytes."""
    return {path for (path,) in conn.execute(_sql("only_moved"), campaign.key)}


def stored_bytes(
    conn: Connection, campaign: CampaignRecord, listed: Sequence[FileRecord]
) -> Iterator[tuple[bytes, bytes] | None]:
    """For each file, its old and new bytes if the journal has them. Else git's blobs do."""
    paths = {path for (path,) in conn.execute(_sql("converted"), campaign.key)}
    for entry in listed:
        if entry.path in paths:
            yield conn.execute(_sql("bytes"), [*campaign.key, entry.path], binary=True).fetchone()
        else:
            yield None
