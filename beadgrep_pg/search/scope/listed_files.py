"""The files that `files_from` lists: each by a URI, or by a path."""

import os
import posixpath
from collections.abc import Container, Iterable

from beadgrep_pg.access.caller import Caller
from beadgrep_pg.errors import invalid
from beadgrep_pg.notice_codes import NoticeCode
from beadgrep_pg.notices import Notice
from beadgrep_pg.options.declare import words
from beadgrep_pg.options.where import Where
from beadgrep_pg.search.scope.parts import Part, Scope, allowed, is_listed
from beadgrep_pg.sources.real_paths import RealPaths
from beadgrep_pg.store.connection import Connection
from beadgrep_pg.uri import Resource, is_uri, is_within, parse_uri, readings


def vaults_named(options: Where) -> list[str] | None:
    """The vaults that hold the listed files, or None if some entry does not say."""
    entries = words(options.files_from)
    if not all(map(is_uri, entries)):
        return None
    return list(dict.fromkeys(parse_uri(entry).vault for entry in entries))


def narrowed_to_list(parts: list[Part], options: Where, caller: Caller) -> list[Part]:
    """The parts of folders and vaults, with the files that are listed in each."""
    if options.files_from is None:
        return parts
    return [
        part if part.file else part._replace(listed=tuple(_paths(part, options, caller).values()))
        for part in parts
    ]


def _readings(part: Part, options: Where) -> list[Resource]:
    uris = filter(is_uri, words(options.files_from))
    return [each for uri in uris for each in readings(uri) if each.vault == part.vault.name]


def has_uris(options: Where) -> bool:
    return any(map(is_uri, words(options.files_from)))


def version_named(conn: Connection, part: Part, options: Where, caller: Caller) -> str | None:
    """The commit that the listed URIs of the part's vault name, if they are of a past version."""
    every = _readings(part, options)
    if not any(each.version for each in every):
        return None
    present = _present(conn, part, (each.path for each in every), caller)
    versions = set()
    for uri in filter(is_uri, words(options.files_from)):
        if (likeliest := parse_uri(uri)).vault == part.vault.name:
            is_a_name = any(not r.version and r.path in present for r in readings(uri))
            versions.add(None if is_a_name else likeliest.version)
    if len(versions) > 1:
        cause = f"The listed URIs name several versions of {part.vault.name}."
        raise invalid(cause, "List the files of one commit, or leave out each @COMMIT.")
    return versions.pop()


def with_uris_read(conn: Connection, part: Part, options: Where, caller: Caller) -> Part:
    """`part`, whose vault is fresh, with each listed URI read as the file that is there."""
    if part.listed is None or not part.vault.is_stored:
        return part
    present = _present(conn, part, (each.path for each in _readings(part, options)), caller)
    return part._replace(listed=tuple(_paths(part, options, caller, present).values()))


def _present(conn: Connection, part: Part, paths: Iterable[str], caller: Caller) -> set[str]:
    statement = (
        f"SELECT f.path FROM {part.files} f WHERE f.vault = {part.vault.id} "
        f"AND {is_listed(part._replace(listed=tuple(paths)))} AND {allowed(part, caller)}"
    )
    return {path for (path,) in conn.execute(statement, prepare=False)}


def _paths(
    part: Part, options: Where, caller: Caller, present: Container[str] = ()
) -> dict[str, str]:
    """For each entry that may name a file of the part's vault, that file's path there. `present`
    has the paths that exist, which decide how a URI is read."""
    vault, real_paths, paths = part.vault, RealPaths(), {}
    is_on_disk = vault.kind == "folder" and caller.names_paths
    for entry in words(options.files_from):
        if is_uri(entry):
            if (resource := parse_uri(entry)).vault == vault.name:
                existing = (each.path for each in readings(entry) if each.path in present)
                paths[entry] = next(existing, resource.path)
            continue
        on_disk = os.path.join(options.working_folder or "", entry)
        if is_on_disk and os.path.isabs(on_disk):
            place = real_paths.of(on_disk)[0]
            if is_within(place, vault.source):
                paths[entry] = os.path.relpath(place, vault.source)
            if entry in paths or os.path.isabs(entry) or part.named is not None:
                continue
        paths[entry] = posixpath.normpath(posixpath.join(part.root, entry)).lstrip("/")
    return paths


def missing(conn: Connection, scope: Scope) -> list[str]:
    """A warning of the listed files that no searched vault has. A list is only a filter on named
    paths, so those get none."""
    if scope.options.paths or not (unfound := dict.fromkeys(words(scope.options.files_from))):
        return []
    for part in scope.parts:
        found = _present(conn, part, part.listed or (), scope.caller)
        for entry, path in _paths(part, scope.options, scope.caller, found).items():
            if path in found:
                unfound.pop(entry, None)
    if not unfound:
        return []
    template = "No vault that was searched has {count} of the listed files, such as {path}."
    first = next(iter(unfound))
    return [Notice(NoticeCode.LISTED_FILES_MISSING, template, count=len(unfound), path=first)]
