"""Whether a token's regex runs out of time says nothing of text that it may not read."""

from dataclasses import replace

import pytest

from tests.support import GUID, commit, make_repo, paths, refused, write

# On a line that starts with the guess, this takes minutes.
SLOW = r"guess(.*)(.*)(.*)(.*)\4\3\2\1~"
LINE = "guess " + " ".join(map(str, range(150))) + "~"
SECRET = f"---\nkey: {LINE}\n---\n{LINE}\n"
FILES = {"pub/a.md": "---\nkey: guess~\n---\nguess~ café\n", "sec/a.md": SECRET}


def searches(service):
    """Each way to run a regex, with the number of documents or commits that it finds."""
    yield lambda: service.grep(SLOW, regex=True)["total_docs"]
    yield lambda: service.grep(SLOW, regex=True, use_index=False)["total_docs"]
    yield lambda: service.grep(SLOW, regex=True, multiline=True)["total_docs"]
    yield lambda: service.grep(SLOW, regex=True, history=True)["total_commits"]
    yield lambda: service.grep("café", regex=True, having=SLOW)["total_docs"]
    yield lambda: service.grep("café", where=f"key~{SLOW}")["total_docs"]
    yield lambda: service.replace(SLOW, "x", regex=True, dry_run=True)["total_docs"]


def bearer(service, timeout, **narrowing):
    service.grant("ann", "v", "writer")
    caller = service.authenticate(service.create_token("ann", **narrowing))
    return service.acting_as(replace(caller, timeout=timeout))


@pytest.mark.parametrize("scope", ["collection", "bead"])
def test_a_regex_never_runs_on_text_outside_the_scope(either_service, tmp_path, scope):
    folder, narrowing = ("pub", "pub") if scope == "collection" else (f".agents/{GUID}", GUID)
    files = {path.replace("pub", folder): text for path, text in FILES.items()}
    either_service.add_vault("v", make_repo(tmp_path / "v", files))
    with refused("timeout"):
        next(searches(bearer(either_service, 0.5)))()
    for search in searches(bearer(either_service, 20, **{scope: narrowing})):
        assert search() == 1


@pytest.mark.parametrize("own_vaults", [1, 9])
def test_a_regex_never_runs_on_another_tenants_text(service, add, sql, own_vaults):
    add({"a.md": SECRET}, "other")
    service.grep("guess", vault="other", history=True)
    repo = add({"a.md": FILES["pub/a.md"] + "filler\n" * 200})
    for number in range(1, own_vaults):
        service.add_vault(f"v{number}", repo)
        service.grant("ann", f"v{number}", "reader")
    tenant = bearer(service, 20)
    tenant.grep("guess", history=True)
    # PostgreSQL then knows that most lines are the tenant's, and reads the whole table.
    sql("ANALYZE")
    # With no literal text in it, no cheaper test goes before the second.
    for pattern in (SLOW, SLOW.replace("guess", "^[f-g][t-u]...").replace("~", r"\W")):
        assert tenant.grep(pattern, regex=True)["total_docs"] == own_vaults
        assert tenant.grep(pattern, regex=True, history=True)["total_commits"] == own_vaults


def test_a_scope_of_many_files_is_confined_and_misses_nothing(either_service, tmp_path):
    # Too many files to be read one by one, so the vault's indexes choose the lines.
    many = {f"pub/{number}.md": "other\n" for number in range(2000)}
    repo = make_repo(write(tmp_path / "v", many), FILES)
    commit(repo, {"pub/b.md": "GUE\u017fS 1->2\n"})
    either_service.add_vault("v", repo)
    narrowed = bearer(either_service, 20, collection="pub")
    assert paths(narrowed, SLOW, regex=True) == ["pub/a.md"]
    for pattern in ("gues+", "caf[é]", r"\d->\d", "café|guess", r"\S{5} \d", "^.{6}$|~"):
        expected = paths(either_service, pattern, regex=True, collection="pub")
        assert expected
        assert paths(narrowed, pattern, regex=True) == expected


def test_stats_do_not_say_which_index_the_whole_vault_suits(service, add):
    add(FILES)
    assert service.grep("guess", stats=True)["stats"]["methods"]
    assert bearer(service, 20, collection="pub").grep("guess", stats=True)["stats"]["methods"] == []
