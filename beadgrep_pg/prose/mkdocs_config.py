"""Reading a `mkdocs.yml`. Its tags name Python objects, so it is only parsed, and never loaded."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from beadgrep_pg.prose.dialects import Flavour

NAMES = ("mkdocs.yml", "mkdocs.yaml")
_MAX_DEPTH = 50


class Scalar(NamedTuple):
    """A value, or a mapping's key."""

    keys: tuple[str, ...]
    """Of the mappings around it, from the outermost. A value's own key is the last."""
    text: str
    is_key: bool
    start: int
    end: int
    """The range includes any quotes."""


def scalars(config: str) -> Iterator[Scalar]:
    """The file's keys and values in order, up to any syntax error. A tag is given as a value, since
    it may name a function."""
    import yaml

    # For each open collection: the key of its next value, or None where a key comes next.
    pending: list[str | None] = []
    is_mapping: list[bool] = []
    with suppress(yaml.YAMLError):
        for event in yaml.parse(config, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.CollectionEndEvent):
                pending.pop()
                is_mapping.pop()
            elif isinstance(event, yaml.NodeEvent):
                keys = tuple(filter(None, pending))
                is_key = bool(pending) and is_mapping[-1] and pending[-1] is None
                span = event.start_mark.index, event.end_mark.index  # type: ignore[union-attr]
                if (tag := getattr(event, "tag", None)) and "python/" in tag:
                    yield Scalar(keys, tag, False, *span)
                if isinstance(event, yaml.CollectionStartEvent):
                    if len(pending) >= _MAX_DEPTH:
                        return
                    pending.append(None)
                    is_mapping.append(isinstance(event, yaml.MappingStartEvent))
                    continue
                if isinstance(event, yaml.ScalarEvent):
                    yield Scalar(keys, event.value, is_key, *span)
                if is_key:
                    pending[-1] = getattr(event, "value", "*")
                    continue
            if pending:
                pending[-1] = None


class Config(NamedTuple):
    docs_dir: str
    """From the folder of the `mkdocs.yml`."""
    flavour: Flavour
    directory_urls: bool
    is_root: bool
    """Whether a link that begins with a slash starts from `docs_dir`."""


def read_config(config: str) -> Config:
    found = [scalar for scalar in scalars(config) if not scalar.is_key]
    values = {scalar.keys: scalar.text for scalar in found}
    site_path = ""
    with suppress(ValueError):
        site_path = urlsplit(values.get(("site_url",), "")).path.strip("/")
    return Config(
        posixpath.normpath(values.get(("docs_dir",)) or "docs"),
        _flavour(" ".join(s.text for s in found if s.keys[1:3] == ("toc", "slugify"))),
        values.get(("use_directory_urls",), "").lower() not in ("false", "no", "off"),
        not site_path or any(scalar.text == "relative_to_docs" for scalar in found),
    )


def _flavour(slugify: str) -> Flavour:
    if "slugify_unicode" in slugify:
        return Flavour.MKDOCS_UNICODE
    if "pymdownx" not in slugify:
        return Flavour.MKDOCS
    is_lower = re.search(r"lower|fold|gfm|uslugify(?!_cased)", slugify)
    return Flavour.MKDOCS_PYMDOWN if is_lower else Flavour.MKDOCS_PYMDOWN_CASED


def names_a_page(scalar: Scalar) -> bool:
    """Whether it may be a path from `docs_dir`: in `nav`, or a redirect's destination."""
    return not scalar.is_key and (scalar.keys[:1] == ("nav",) or "redirect_maps" in scalar.keys)


def names_an_asset(scalar: Scalar) -> bool:
    """Whether it may be the path, from `docs_dir`, of a style sheet, a script or an icon."""
    is_extra = scalar.keys[:1] in (("extra_css",), ("extra_javascript",))
    is_icon = scalar.keys in (("theme", "logo"), ("theme", "favicon"))
    return not scalar.is_key and (is_extra or is_icon)
