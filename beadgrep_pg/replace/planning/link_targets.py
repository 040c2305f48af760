"""Writing a link's new target in the style of its old one."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from beadgrep_pg.prose.dialects import Flavour, Site
from beadgrep_pg.prose.links import WrittenLink
from beadgrep_pg.prose.outline import is_markdown
from beadgrep_pg.replace.planning.document_shapes import Reshaped
from beadgrep_pg.uri import is_within, join

_NOT_IN_WIKI_LINK = re.compile(r"[\[\]|#^\s]+")
_PATH_PART = re.compile(r"(?:&#\w+;|[^?#])*+")
_NEEDS_ESCAPE = re.compile(r"""[\0- "#%&'()<>?\[\\\]`{|}]""")
_ESCAPED_LETTER = re.compile(r"%[89A-Fa-f][0-9A-Fa-f]")
_FRAGMENT = re.compile(r"(?s)(user-content-)?(.*?)(:~:.*)?")


class LinkingPage(NamedTuple):
    """The document that holds a link, and the site that holds the document."""

    path: str
    site: Site | None

    @property
    def root(self) -> str:
        return self.site.folder if self.site else ""

    def folder(self, base: str) -> str:
        """Where a relative target starts from. `base` is as `followed_links` gives it."""
        return self.url_of(self.path)[0] if base == "url" else posixpath.dirname(self.path)

    def url_of(self, path: str) -> tuple[str, str]:
        """The folder and the name under which MkDocs publishes a file."""
        folder, name = posixpath.split(path)
        if not is_markdown(path):
            return folder, name
        stem = posixpath.splitext(name)[0]
        if stem in ("index", "README"):
            return folder, ""
        is_folder = not self.site or self.site.directory_urls
        return (join(folder, stem), "") if is_folder else (folder, f"{stem}.html")


def path_part(link: WrittenLink) -> str:
    """The target as written, up to its query or its fragment."""
    if link.is_wiki:
        return link.target.partition("#")[0]
    found = _PATH_PART.match(link.target)
    return found[0] if found else ""


def with_paths(link: WrittenLink, base: str, origin: LinkingPage, to: str) -> Iterator[str]:
    """Targets that may lead to the file or folder `to`. The first is most like the link's own."""
    rest = link.target[len(path_part(link)) :]
    for path in _paths(link, base, origin, to):
        yield (path if link.is_wiki else _escaped(link, path)) + rest


def _paths(link: WrittenLink, base: str, origin: LinkingPage, to: str) -> Iterator[str]:
    if base == "url":
        folder, name = origin.url_of(to)
        if not name and link.path.endswith(".html"):
            name = "index.html"
        has_slash = not name and (link.path.endswith("/") or not folder)
        yield _from(link, origin, "url", join(folder, name)) + "/" * has_slash
        return
    stem, extension = posixpath.splitext(to)
    named = link.path.rstrip("/")  # MkDocs also takes `page.md/`.
    has_extension = is_markdown(named) or named.endswith(extension)
    for place in [to] if has_extension or extension not in (".md", ".mdx") else [stem, to]:
        if base == "name" and is_within(place, origin.root):
            if "/" not in link.path:
                yield posixpath.basename(place)
            yield _relative(place, origin.root)
        path = _from(link, origin, "file", place)
        if link.is_wiki and not path.startswith(("../", "./", "/")):
            path = f"./{path}"
        yield path + "/" * (link.path.endswith("/") and not is_markdown(to))


def _from(link: WrittenLink, origin: LinkingPage, base: str, place: str) -> str:
    if link.path.startswith("/") and is_within(place, origin.root):
        return "/" + _relative(place, origin.root) if place != origin.root else ""
    path = _relative(place, origin.folder(base))
    # Before the first slash, a colon would make a scheme.
    wants_dot = link.path.startswith("./") or ":" in path.partition("/")[0]
    return f"./{path}" if wants_dot and path.partition("/")[0] not in (".", "..") else path


def rebased(link: WrittenLink, base: str, origin: LinkingPage, place: str) -> str:
    """The target that names `place`, which need not exist, and may lie above the vault."""
    path = _from(link, origin, base, place) + "/" * link.path.endswith("/")
    return _escaped(link, path) + link.target[len(path_part(link)) :]


def _relative(place: str, folder: str) -> str:
    # Both get a made-up root that is deep enough for any `..` at the start of `place`.
    root = "/_" * (place.count("../") + 1)
    return posixpath.relpath(f"{root}/{place}", f"{root}/{folder}")


def _escaped(link: WrittenLink, path: str) -> str:
    written = path_part(link)
    # What the old target holds as it is, such as a space between angle brackets, can stay so.
    is_plain = set(written) & set(" &'[]") | (
        set("()") if _has_plain_brackets(written, path) else set()
    )
    path = _NEEDS_ESCAPE.sub(lambda c: c[0] if c[0] in is_plain else quote(c[0]), path)
    if _ESCAPED_LETTER.search(written):
        path = re.sub(r"[^\0-\x7f]+", lambda letters: quote(letters[0]), path)
    return path


def _has_plain_brackets(written: str, path: str) -> bool:
    return "(" in written and not re.search("[()]", re.sub(r"\([^()]*\)", "", path))


def with_anchor(
    link: WrittenLink, document: Reshaped, heading: int, flavour: Flavour | None
) -> str:
    """The target with its fragment pointed at what was the document's heading of that index."""
    path, _, fragment = link.target.partition("#")
    now = document.headings[heading]
    title = _wiki_title(document.after.titles[now])
    if link.is_wiki:
        return f"{with_parents(link.target, document).rpartition('#')[0]}#{title}"
    parts = _FRAGMENT.fullmatch(fragment)
    prefix, old, directive = parts.groups("") if parts else ("", fragment, "")
    is_slug = unquote(old).lower() in map(str.lower, _slugs_of(document, heading))
    if flavour == Flavour.OBSIDIAN and not is_slug:  # It names the heading by its text.
        return f"{path}#{_escaped(link._replace(target=old), title)}"
    name = document.after.anchors[now]
    return f"{path}#{prefix}{quote(name) if '%' in old else name}{directive}"


def _slugs_of(document: Reshaped, heading: int) -> tuple[str, str]:
    return document.before.anchors[heading], document.after.anchors[document.headings[heading]]


def with_parents(target: str, document: Reshaped) -> str:
    """`Note#Parent#Child` with the new name of each heading but the last."""
    path, *headings = target.split("#")
    if len(headings) < 2:
        return target
    before, after = document.before.titles, document.after.titles
    renamed = {
        _wiki_title(before[old]).lower(): _wiki_title(after[new])
        for old, new in reversed(list(document.headings.items()))
        if before[old] != after[new]
    }
    parents = (renamed.get(_wiki_title(name).lower(), name) for name in headings[:-1])
    return "#".join([path, *parents, headings[-1]])


def _wiki_title(title: str) -> str:
    return _NOT_IN_WIKI_LINK.sub(" ", title).strip()
