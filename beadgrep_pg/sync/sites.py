"""Finding out, from a vault's files, which dialect holds where and which links are exempt."""

import os
import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import accumulate, chain

from beadgrep_pg.errors import BeadGrepError
from beadgrep_pg.globs import escape, glob_regex
from beadgrep_pg.prose import mkdocs_config
from beadgrep_pg.prose.dialects import Flavour, Site, Sites, sites_from_json
from beadgrep_pg.prose.links import joined_path
from beadgrep_pg.sources.folder import LINK_IGNORE, Folder
from beadgrep_pg.sources.snapshot import Entry, Source
from beadgrep_pg.sources.text import decode
from beadgrep_pg.store.vaults import VaultRow
from beadgrep_pg.uri import is_within, join

_OBSIDIAN = ".obsidian"
_IGNORES_OBSIDIAN = re.compile(r"(?m)^[*/]*\.obsidian\b")
_MAX_SITES = _MAX_EXEMPTIONS = 1000
_MAX_GLOB = 500
_BUILT_BY_MKDOCS = ("404.html", "sitemap.xml", "img/favicon.ico", "assets/images/favicon.png")
"""What MkDocs, or one of the usual themes, adds to every site."""


def may_change_sites(paths: Iterable[str]) -> bool:
    """Whether writing these files may change what `find_sites` gives."""
    return any(
        path in (".gitignore", LINK_IGNORE)
        or path.endswith(mkdocs_config.NAMES)
        or _OBSIDIAN in path.split("/")
        for path in paths
    )


def needs_whole_sync(
    vault: VaultRow, source: Source, within: Collection[str], entries: Mapping[str, Entry]
) -> bool:
    """Whether the sites may have changed, which a sync of only the paths `within` cannot settle.
    `entries` are the files at or below those paths.

    After a commit, `within` has every hidden name, so a name alone is no sign of a change.
    When an ignore file has changed, the watcher asks for a whole sync by itself.
    """
    listed = sites_from_json(vault.sites).listed
    if any(path.endswith(mkdocs_config.NAMES) for path in entries):
        return True
    if any(is_within(site.config, path) for site in listed if site.config for path in within):
        return True
    if vault.dialect:
        return False
    known = {site.folder for site in listed if site.flavour == Flavour.OBSIDIAN}
    markers = {path for path in within if posixpath.basename(path) == _OBSIDIAN}
    found = set(_obsidian_folders(source, entries, markers))
    gained = found - known
    # A known folder that was not found is lost only if this sync has looked for its `.obsidian`.
    lost = {f for f in known - found if any(is_within(join(f, _OBSIDIAN), p) for p in within)}
    return bool(gained or lost)


def find_sites(vault: VaultRow, source: Source, entries: Mapping[str, Entry]) -> Sites:
    """`entries` are all the vault's files."""
    found: list[Site] = []
    if vault.dialect in (None, "mkdocs"):
        found += _mkdocs_sites(source, entries)
    if vault.dialect is None:
        found += (Site(folder, Flavour.OBSIDIAN) for folder in _obsidian_folders(source, entries))
    elif vault.dialect != "github":
        found.append(Site("", Flavour(vault.dialect)))
    found.sort(key=lambda site: -len(site.folder))
    exempt = [
        f"^{escape(join(site.folder, name))}$"
        for site in found
        if site.flavour.is_mkdocs
        for name in _BUILT_BY_MKDOCS
    ][: _MAX_EXEMPTIONS // 2]
    for glob in map(str.strip, _text(source, entries, LINK_IGNORE).splitlines()):
        if glob and not glob.startswith("#") and len(glob) <= _MAX_GLOB:
            with suppress(BeadGrepError):  # As in a .gitignore, a broken glob matches nothing.
                exempt.append(glob_regex(glob, below=True))
    return Sites(tuple(found[:_MAX_SITES]), tuple(exempt[:_MAX_EXEMPTIONS]))


def _mkdocs_sites(source: Source, entries: Mapping[str, Entry]) -> Iterator[Site]:
    paths = (path for path in entries if path.endswith(mkdocs_config.NAMES))
    for path in sorted(p for p in paths if posixpath.basename(p) in mkdocs_config.NAMES):
        config = mkdocs_config.read_config(_text(source, entries, path))
        if (folder := joined_path(posixpath.dirname(path), config.docs_dir)) is not None:
            yield Site(folder, config.flavour, path, config.directory_urls, config.is_root)
    if not isinstance(source, Folder):
        return
    for above in source.folders_above:  # The vault may be a site's `docs_dir`, or a folder in it.
        for name in mkdocs_config.NAMES:
            if text := _text(source, entries, os.path.relpath(above / name, source.root)):
                config = mkdocs_config.read_config(text)
                docs = os.path.normpath(above / config.docs_dir)
                if source.root.is_relative_to(docs):
                    is_root = config.is_root and str(source.root) == docs
                    yield Site("", config.flavour, None, config.directory_urls, is_root)


def _obsidian_folders(
    source: Source, entries: Mapping[str, Entry], more: Iterable[str] = ()
) -> list[str]:
    """Those among the folders above `entries`, and above the paths `more`."""
    folders = {path.rpartition("/")[0] for path in chain(entries, more)}
    folders = {"", *chain.from_iterable(accumulate(each.split("/"), join) for each in folders)}
    found = {posixpath.dirname(each) for each in folders if posixpath.basename(each) == _OBSIDIAN}
    if isinstance(source, Folder):  # A hidden folder that git does not track has no entries.
        found |= {each for each in folders if os.path.isdir(f"{source.root}/{each}/{_OBSIDIAN}")}
        if any((above / _OBSIDIAN).is_dir() for above in source.folders_above):
            found.add("")
    if _IGNORES_OBSIDIAN.search(_text(source, entries, ".gitignore")):
        found.add("")
    return sorted(found)


def _text(source: Source, entries: Mapping[str, Entry], path: str) -> str:
    """Empty if there is no such text file. A folder's need not be among `entries`."""
    entry = entries.get(path, Entry(None, 0) if isinstance(source, Folder) else None)
    if not entry or entry.problem:
        return ""
    [(_, data)] = source.read({path: entry})
    return decoded.text if isinstance(data, bytes) and (decoded := decode(data)) else ""
