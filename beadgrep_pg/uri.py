"""Names of things: vaults, their sources and branches, paths inside them, and `akb://` URIs."""

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from beadgrep_pg.errors import NoSuchFile, invalid, require_text

MAX_VAULT_NAME = 100
_VAULT_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
# The rules of `git check-ref-format --branch`.
_NO_BRANCH = re.compile(r"^-|(^|/)[./]|\.lock(/|\Z)|[./]\Z|\.\.|@\{|[\0- ~^:?*\[\\\x7f]")
_URI = re.compile(r"akb://([^/]+)(?:/(.*))?", re.DOTALL)
_FILE = re.compile(r"(?:coll/(.+)/)?(?:doc|file)/([^/]+)", re.DOTALL)
_VERSIONED = re.compile(r"(.+)@([0-9a-f]{7,64}\^?)", re.DOTALL)
_Found = TypeVar("_Found")


class Resource(NamedTuple):
    """What a URI names."""

    vault: str
    path: str
    version: str | None = None
    """The commit, if it is a past version."""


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


def make_uri(vault: str, path: str, is_document: bool, version: str | None = None) -> str:
    collection, _, name = path.rpartition("/")
    place = f"coll/{collection}/" if collection else ""
    uri = f"akb://{vault}/{place}{'doc' if is_document else 'file'}/{name}"
    return f"{uri}@{version}" if version else uri


def is_uri(text: str) -> bool:
    return text.startswith("akb://")


def split_uri(uri: str) -> tuple[str, str]:
    """Split a URI into its vault's name and all that follows it."""
    if not (found := _URI.fullmatch(require_text("URI", uri))):
        remedy = "Use akb://VAULT/PATH, or a URI that a search returned."
        raise invalid(f"{uri[:200]!r} is not a document URI.", remedy)
    return found[1], found[2] or ""


def parse_uri(uri: str) -> Resource:
    """The likeliest of its `readings`, for when the vault has none of them."""
    every = readings(uri)
    return next((each for each in every if each.version), every[0])


def readings(uri: str) -> list[Resource]:
    """What a URI may name. The first that exists is meant.

    `akb://v/doc/a.md` is how a search names `a.md`, and also the short form for a file in a folder
    called `doc`. Likewise a file's own name may end in what looks like `@COMMIT`.
    """
    vault, rest = split_uri(uri)
    if not clean_path(rest, "URI"):
        raise invalid(f"{uri[:200]!r} is not a document URI.", "Add a path: akb://VAULT/PATH.")
    found = [Resource(vault, path) for path in _paths(rest)]
    if versioned := _VERSIONED.fullmatch(rest):
        found += [Resource(vault, path, versioned[2]) for path in _paths(versioned[1])]
    return found


def _paths(rest: str) -> list[str]:
    """The paths that the rest of a URI may mean: a file's, a collection's, or a plain one."""
    file = _FILE.fullmatch(rest)
    paths = [join(file[1], file[2])] if file else []
    paths += [rest.removeprefix("coll/"), rest]
    return list(dict.fromkeys(filter(None, (clean_path(path, "URI") for path in paths))))


def first_found(uri: str, find: Callable[[Resource], _Found]) -> _Found:
    """What `find` gives for the first of the URI's readings that exists."""
    errors = {}
    for resource in readings(uri):
        try:
            return find(resource)
        except NoSuchFile as error:
            errors[resource] = error
    raise errors[parse_uri(uri)]


class GuardedUrl(str):
    """A source that was given over the network. No redirect may lead git away from it."""


def redact(text: str) -> str:
    """`text` without the credentials of any URL in it."""
    text = re.sub(r"(?<=://)[^/\s]*@", "***@", text)
    return re.sub(r"(://[^\s?]*\?)[^\s'\"]+", r"\1***", text)
