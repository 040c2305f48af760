"""Names of things: vaults, their sources and branches, paths inside them, and `akb://` URIs."""

import re
from typing import NamedTuple

from beadgrep_pg.errors import invalid, require_text

MAX_VAULT_NAME = 100
_VAULT_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
# The rules of `git check-ref-format --branch`.
_NO_BRANCH = re.compile(r"^-|(^|/)[./]|\.lock(/|\Z)|[./]\Z|\.\.|@\{|[\0- ~^:?*\[\\\x7f]")
_URI = re.compile(r"akb://([^/]+)/(?:coll/(.+)/)?(doc|file)/([^/]+)", re.DOTALL)


class Resource(NamedTuple):
    vault: str
    path: str
    is_document: bool


def check_vault_name(name: str) -> str:
    if len(name) > MAX_VAULT_NAME or not _VAULT_NAME.fullmatch(name):
        raise invalid(
            f"{name[:MAX_VAULT_NAME]!r} is not a vault name.",
            f"Use up to {MAX_VAULT_NAME} lowercase letters, digits and single inner hyphens.",
        )
    return name


def is_branch_name(name: str) -> bool:
    return 0 < len(name) <= 255 and not _NO_BRANCH.search(name)


def clean_path(path: str, what: str = "collection") -> str:
    """`path` with no empty or `.` parts; the vault's root is the empty string."""
    parts = [part for part in require_text(what, path).split("/") if part not in ("", ".")]
    if ".." in parts:
        raise invalid(f"The {what} holds '..'.", "Name it from the vault's root.")
    return "/".join(parts)


def join(*paths: str) -> str:
    return "/".join(path for path in paths if path)


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it."""
    return not folder or path == folder or path.startswith(folder + "/")


def make_uri(vault: str, path: str, is_document: bool) -> str:
    collection, _, name = path.rpartition("/")
    place = f"coll/{collection}/" if collection else ""
    return f"akb://{vault}/{place}{'doc' if is_document else 'file'}/{name}"


def is_uri(text: str) -> bool:
    return text.startswith("akb://")


def parse_uri(uri: str) -> Resource:
    found = _URI.fullmatch(require_text("URI", uri))
    if not found:
        raise invalid(
            f"{uri[:200]!r} is not a document URI.",
            "Use akb://VAULT/doc/NAME or akb://VAULT/coll/FOLDER/doc/NAME, as a search returns.",
        )
    vault, collection, kind, name = found.groups()
    return Resource(vault, clean_path(join(collection or "", name), "URI"), kind == "doc")


class GuardedUrl(str):
    """A source that was given over the network. No redirect may lead git away from it."""


def redact(text: str) -> str:
    """`text` without the credentials of any URL in it."""
    text = re.sub(r"(?<=://)[^/\s]*@", "***@", text)
    return re.sub(r"(://[^\s?]*\?)[^\s'\"]+", r"\1***", text)
