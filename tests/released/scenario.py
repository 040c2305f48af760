"""The vaults that a release is given, and the calls that are made to it, when it is recorded."""

from tests.support import GUID

URL = "https://wiki.example.org/proxy"
FILES = {
    "a.md": f"---\ntitle: Retry\n---\n# Retry\n\nWe retry at {URL} once.\n`retry` is a flag.\n",
    "guide/b.md": f"# Café\r\n\r\nRetry, then RETRY.\r\nSee {URL}/timeouts for retrying.\r\n",
    "guide/c.md": "# Limits\n\nA retry waits 30 s.\nThe old port is 8080.\n",
    "index.md": "---\nstatus: final\n---\nSee [the start](a.md#retry), and a wrapped\nsentence.\n",
    "guide/é d.md": f"No retry here -> {URL}\nThe colour of a legacy gadget.",
    "notes.txt": "retry, in a text file\nlegacy\n",
    "picture.md": b"\0binary",
    f".agents/{GUID}/about.md": "Slug: retries\nAbout a retry.\n",
    f".agents/{GUID}/notes/01-first.md": "The first retry of the legacy widget.\n",
    f".agents/{GUID}/notes/02-second.md": "The second retry, on Monday.\n",
}
VAULTS = ("bare", "folder", "large", "remote")

_MATCHING = [
    {"pattern": "retry"},
    {"pattern": "retry", "case_sensitive": True},
    {"pattern": "Retry", "smart_case": True},
    {"pattern": "retry", "word": True},
    {"pattern": r"re(try)\b", "regex": True},
    {"pattern": ["retry", "café"]},
    {"pattern": URL, "whole_url": True},
    {"pattern": "retry", "skip": ["frontmatter", "code"]},
    {"pattern": "retry", "skip": "code", "word": True, "case_sensitive": True, "regex": True},
    {"pattern": "retry", "collection": "guide"},
    {"pattern": "retry", "collection": "guide/"},
    {"pattern": "retry", "glob": ["*.md", "!a.md"]},
    {"pattern": "retry", "glob": "guide/*"},
    {"pattern": "retry", "bead": "retries"},
    {"pattern": "retry", "kind": "notes"},
    {"pattern": "retry", "include_text_files": True},
    {"pattern": "retry", "measurement_include_text_files": True},
    {"pattern": "retry", "phrase": True},
    {"pattern": "retry", "multiline": True, "regex": True},
    {"pattern": ".*retry.*", "line_regexp": True, "regex": True},
    {"pattern": "retry", "only": ["headings", "code", "urls"]},
    {"pattern": "retry", "having": ["retry"], "lacking": ["nothing"]},
    {"pattern": "e", "where": ["status!=final"], "skip": "frontmatter"},
    {"pattern": "retry", "iglob": ["GUIDE/*"], "max_depth": 2},
    {"pattern": "retry", "type": ["md", "txt"]},
]

PAGED = [{"vault": "folder", "limit": 1} | options for options in _MATCHING] + [
    {"pattern": "retry", "limit": 7},
    {"pattern": "retry", "limit": 7, "vault": ["remote", "bare"]},
    {"pattern": "retry", "limit": 1, "vault": "large", "invert": True},
    {"pattern": "retry", "limit": 1, "vault": "bare", "at": "HEAD~1"},
    {"pattern": "retry", "limit": 2, "vault": "large", "context": 1, "use_index": False},
]
"""Searches of more than one page."""

SEARCHES = [
    {"pattern": pattern, "vault": vault, "count_only": True, "include_text_files": True}
    for vault in VAULTS
    for pattern in ("modern", "->", "CAFÉ", "e")
]

PREVIEWS = [{"vault": "folder", "replace": "répète"} | options for options in _MATCHING] + [
    {"pattern": "retry", "replace": "repeat", "vault": "large", "preserve_case": True},
    {"pattern": "retry", "replace": "", "vault": "bare", "single_commit": True, "message": "Go"},
    {"pattern": r"(\d+) s", "replace": r"\1 seconds", "vault": "remote", "regex": True},
]

APPLIED = [
    {"pattern": "legacy", "replace": "modern", "vault": "folder", "include_text_files": True},
    {"pattern": "legacy", "replace": "modern", "vault": "bare", "word": True, "glob": "*.md"},
    {"pattern": "leg(acy)", "replace": "modern", "vault": "remote", "regex": True},
    {"pattern": "Legacy", "replace": "Modern", "vault": "large", "preserve_case": True}
    | {"skip": ["urls", "code"], "single_commit": True},
]
"""One replace for each vault, applied by its plan's id."""

BY_TOKEN = {"pattern": "old port", "replace": "new port", "vault": "folder"}
"""Applied with the narrowed token."""

BY_COMMAND = ["Monday", "-r", "Tuesday", "--vault", "bare", "--format", "api"]

PROPOSED = {"pattern": "8080", "replace": "9090", "vault": "large", "branch": "ports"}
"""Left waiting on its branch."""

NOTES = {"todo.md": "Call the legacy desk.\r\n", "done.md": "A legacy plan.\n"}
"""A folder outside git, which gets an automatic vault."""

UNCOMMITTED = {"pattern": "legacy", "replace": "modern", "no_commit": True}
"""Applied to `NOTES`."""

MAX_BYTES = 1_000_000
"""The cap of the vault `remote`."""

CAMPAIGN_FILES = {
    "rows.csv": "old,new\nLimits,Bounds\nsecond,2nd\n",
    "applied.toml": 'name = "Tidy"\nvaults = ["large", "remote"]\n'
    '[[rule]]\ntable = "rows.csv"\nword = true\n'
    '[[rule]]\npattern = "a flag"\nreplace = "an option"\nskip = ["urls"]\n',
    "planned.toml": 'vaults = ["bare", "folder"]\nglob = ["*.md"]\n'
    '[[rule]]\ntable = "rows.csv"\n'
    '[[rule]]\npattern = "colou?r"\nreplace = "hue"\nregex = true\npreserve_case = true\n',
}
