"""Keeping a `mkdocs.yml` true when pages, or the site's own folder, are moved."""

import json
import posixpath
import re
from collections.abc import Iterator

from beadgrep_pg.prose import mkdocs_config
from beadgrep_pg.prose.dialects import Site
from beadgrep_pg.prose.links import joined_path
from beadgrep_pg.prose.mkdocs_config import Scalar
from beadgrep_pg.replace.planning.edit import Edit
from beadgrep_pg.replace.planning.moves import Moves

_PLAIN_SCALAR = re.compile(r"\w[\w./ #-]*(?<! )")


def edits(config: str, site: Site, moves: Moves) -> Iterator[Edit]:
    """The edits, in order, that `moves` call for in `config`, the text of a `mkdocs.yml`."""
    folder = moves.place(site.folder)
    old_dir = _relative(site.folder, posixpath.dirname(str(site.config)))
    new_dir = _relative(folder, posixpath.dirname(moves.place(str(site.config))))
    has_docs_dir = False
    for scalar in mkdocs_config.scalars(config):
        if scalar.keys == ("docs_dir",) and not scalar.is_key:
            has_docs_dir = True
            if new_dir != old_dir:
                yield _rewritten(config, scalar, new_dir)
        elif mkdocs_config.names_a_page(scalar) or mkdocs_config.names_an_asset(scalar):
            name, sign, fragment = scalar.text.partition("#")
            path = joined_path(site.folder, name)
            # A section's title may read like a path, but it is a key.
            if not path or name.startswith("/") or "://" in name:
                continue
            if (new := _relative(moves.place(path), folder)) != _relative(path, site.folder):
                yield _rewritten(config, scalar, new + "/" * name.endswith("/") + sign + fragment)
    if new_dir != old_dir and not has_docs_dir:
        end = len(config.rstrip("\n"))
        yield Edit(end, end, f"\ndocs_dir: {_spelled(new_dir, '')}")


def _relative(path: str, folder: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{folder}")


def _rewritten(config: str, scalar: Scalar, text: str) -> Edit:
    return Edit(scalar.start, scalar.end, _spelled(text, config[scalar.start]))


def _spelled(text: str, quote: str) -> str:
    if quote == "'":
        return "'" + text.replace("'", "''") + "'"
    is_plain = quote != '"' and _PLAIN_SCALAR.fullmatch(text) and " #" not in text
    return text if is_plain else json.dumps(text, ensure_ascii=False)
