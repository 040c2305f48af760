"""Whatever our parsers are given, they answer or refuse it in time. `make soak` runs these long."""

import base64
import json
import os
import signal
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, Phase, given, note, seed, settings
from hypothesis import strategies as st

from beadgrep_pg import BeadGrepError, Service, Settings
from tests.support import hits, make_repo, paths, write

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "60"))
SECONDS = 20
FILES = {
    "a.md": "# A title\nThe kernel's café, ΝΟΜΟΣ -> 1.2.3\n" + "a" * 60 + "\n",
    "d/b c.md": "old text (x) [y] {z} \\ %\n",
    "d/e/é.md": "https://example.org/a?b=c\n\ntext\n",
    "a" * 60 + ".md": "text\n",
}


class TooSlow(Exception):
    pass


def noted(value):
    note(f"Input: {value!a}")
    return value


def fuzz(*strategies):
    strategies = [strategy.map(noted) for strategy in strategies]
    configured = settings(
        max_examples=EXAMPLES,
        phases=[Phase.generate],  # Shrinking an input that hangs waits out the limit each time.
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: seed(os.environ.get("FUZZ_SEED", "0"))(configured(given(*strategies)(test)))


@contextmanager
def answered_or_refused(seconds=SECONDS):
    """An alarm, since Hypothesis's own deadline waits for the call to end."""

    def give_up(*_):
        raise TooSlow(f"No answer in {seconds} s")

    before = signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    except BeadGrepError as error:
        # The database and the source are up, so `unavailable` would be our fault too.
        assert error.code not in ("internal", "unavailable"), error
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def text_of(syntax, *more):
    """Mostly a parser's own tokens, some repeated many times, among any characters at all."""
    token = st.sampled_from([*syntax.split(), " ", *more])
    repeated = st.builds(str.__mul__, token, st.sampled_from((2, 12, 300)))
    piece = st.one_of(token, token, token, token, repeated, st.characters(exclude_categories=()))
    return st.lists(piece, min_size=1, max_size=10).map("".join)


def saved(texts):
    """As bytes: in an encoding that people use, or broken."""
    encodings = st.sampled_from(("utf-8", "utf-8", "utf-8-sig", "utf-16", "cp1252"))
    encoded = st.builds(lambda text, name: text.encode(name, "replace"), texts, encodings)
    return encoded | st.builds(bytes.__add__, encoded, st.binary(max_size=4))


PATTERNS = text_of(
    r"""a ker nel é Σ ſ İ 1 . * + ? *? {2} {1,255} {3,1} {,2} { } ( ) (?: (?= (?! (?<= (?<! (?i)
    (?x) (?P<n> (?# (a|b) (a*)* | ^ $ [ ] [^ - [a-z] [z-a] [[:alpha:]] [[:nope:]] [[.a.]] [[=a=]]
    [: :] \ \\ \b \B \< \> \d \W \s \1 \2 \0 \x \x41 \x{41} \u00e9 \ud800 \U00110000 \777 \cA
    \p{L} \Q \A \Z \z \n ***= ***: % _ ' " """
)
GLOBS = text_of(
    r"""a d e é .md * ** *a ? / // ./ ../ **/ /** [ ] [! [^ - [a-z] [z-a] [[:alpha:]] [[:nope:]]
    [] []] { } , {a,b} {,} {*,*a} \ \* ! # . ( | $ % '"""
)
CELLS = text_of("""old new OLD text a é , ; " "" ' \\ \\1 $1""", "\t", "\n", "\r\n", "\r", "\ufeff")
ROWS = st.lists(st.tuples(CELLS, CELLS), max_size=4)
TABLES = CELLS | st.builds(
    lambda delimiter, rows: "\n".join(map(delimiter.join, [("old", "new"), *rows])),
    st.sampled_from(",;\t"),
    ROWS,
)
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(("v", "a.md", 2**63)) | GLOBS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=6,
)


def switches(*names):
    return st.fixed_dictionaries({}, optional=dict.fromkeys(names, st.just(True)))


@pytest.fixture(scope="module")
def vaults(new_database, tmp_path_factory):
    """A service with the repository `v`, and the folders `plain` and `ignoring`."""
    root = tmp_path_factory.mktemp("fuzz")
    with (
        new_database() as url,
        Service(Settings(home=root / "home", database_url=url, timeout=SECONDS / 4)) as service,
    ):
        service.add_vault("v", make_repo(root / "v", FILES))
        for name in ("plain", "ignoring"):
            service.add_vault(name, write(root / name, FILES))
        yield service, root


def test_the_time_limit_ends_a_call_that_would_not():
    with pytest.raises(TooSlow), answered_or_refused(0.01):
        while True:
            pass


@fuzz(st.lists(PATTERNS, min_size=1, max_size=2), switches("word", "smart_case", "case_sensitive"))
def test_a_regex_is_refused_or_finds_what_a_scan_finds(vaults, patterns, options):
    service, options = vaults[0], options | {"regex": True, "vault": "v"}
    with answered_or_refused():
        found = hits(service, patterns, **options)
        assert found == hits(service, patterns, use_index=False, **options)


@fuzz(PATTERNS, switches("word", "whole_url", "case_sensitive"))
def test_a_literal_is_refused_or_finds_what_a_scan_finds(vaults, pattern, options):
    service, options = vaults[0], options | {"vault": "v"}
    with answered_or_refused():
        found = hits(service, pattern, **options)
        assert found == hits(service, pattern, use_index=False, **options)


@fuzz(PATTERNS | st.just("(ker)(nel)"), PATTERNS, switches("preserve_case"))
def test_a_replacement_is_refused_or_previewed(vaults, pattern, replacement, options):
    with answered_or_refused():
        preview = vaults[0].replace(
            pattern, replacement, regex=True, vault="v", dry_run=True, **options
        )
        assert preview["changed_docs"] <= preview["total_docs"]


@fuzz(st.lists(GLOBS, min_size=1, max_size=3))
def test_a_search_glob_is_refused_or_chooses_files(vaults, globs):
    with answered_or_refused():
        assert set(paths(vaults[0], "^", regex=True, vault="v", glob=globs)) <= FILES.keys()


@fuzz(st.lists(GLOBS, min_size=1, max_size=2))
def test_a_documents_glob_is_refused_or_loses_no_file(vaults, globs):
    service = vaults[0]
    with answered_or_refused():
        service.set_vault("plain", documents=globs)
    with answered_or_refused():
        everything = paths(service, "^", regex=True, vault="plain", include_text_files=True)
        assert set(everything) == FILES.keys()


@fuzz(saved(st.lists(GLOBS, max_size=4).map("\n".join)))
def test_no_ignore_file_stops_a_search(vaults, data):
    service, root = vaults
    write(root / "ignoring", {".gitignore": data})
    found = None
    with answered_or_refused():
        found = paths(service, "^", regex=True, vault="ignoring")
    assert found is not None and set(found) <= FILES.keys()


@fuzz(
    st.lists(st.tuples(st.just("v"), GLOBS | JSON, JSON) | JSON, max_size=3),
    st.tuples(st.integers(0, 50), st.text(), st.integers(0, 50)),
)
def test_a_cursor_is_refused_or_gives_a_page(vaults, places, splice):
    service, search = vaults[0], {"pattern": "e", "vault": "v", "limit": 1}
    real = service.grep(**search)["next_cursor"]
    # A cursor is checked by its first element, so only one that keeps that is read any further.
    digest = json.loads(base64.urlsafe_b64decode(real + "=="))[0]
    forged = base64.urlsafe_b64encode(json.dumps([digest, *places]).encode()).decode()
    start, text, end = splice
    for cursor in (forged, real[:start] + text + real[end:]):
        with answered_or_refused():
            assert service.grep(**search, cursor=cursor)["returned_docs"] <= 1


@fuzz(saved(TABLES), switches("word", "whole_url", "case_sensitive", "preserve_case"))
def test_a_table_is_refused_or_planned(vaults, table, options):
    service, root = vaults
    rule = "".join(f"{name} = true\n" for name in options)
    write(root, {"t.csv": table, "c.toml": f'vaults = ["v"]\n[[rule]]\ntable = "t.csv"\n{rule}'})
    with answered_or_refused():
        [planned] = service.plan_campaign(root / "c.toml")["vaults"]
        assert planned["changed_docs"] <= len(FILES)
