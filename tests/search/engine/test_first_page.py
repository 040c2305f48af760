"""A search in one round trip must give the reply of the usual way, from a row that is current."""

import json
import random

import pytest

from beadgrep_pg import Service
from beadgrep_pg.search.engine import first_page
from beadgrep_pg.store import connection
from tests.search.engine.test_agreement import FILES, WORDS, escape
from tests.support import commit, make_repo, refused

pytestmark = pytest.mark.one_server


@pytest.fixture
def statements(monkeypatch):
    """The statements that have been run since the list was last cleared."""
    seen, execute = [], connection._Cursor.execute

    def recording(cursor, statement, *args, **options):
        result = execute(cursor, statement, *args, **options)
        seen.append(statement)
        return result

    monkeypatch.setattr(connection._Cursor, "execute", recording)
    return seen


def is_served(statements):
    return "first_page" in statements[0] and not any("WITH found" in each for each in statements)


def as_tenant(service, **narrowing):
    service.grant("ann", "v", "reader")
    return service.acting_as(service.authenticate(service.create_token("ann", **narrowing)))


def test_it_gives_the_reply_of_the_usual_way(either_service, tmp_path, statements, monkeypatch):
    service, chance = either_service, random.Random(3)
    files = {
        f"{chance.choice(['a', 'a/b', 'ab'])}/{name}{chance.choice(['', '', '.txt'])}": "# Top\n"
        + chance.choice(["\n", "\r\n"]).join(lines)
        for name, lines in FILES.items()
    }
    files["copy.md"] = next(iter(files.values()))
    files["many.md"] = "the kernel\n" * 4500
    service.add_vault("v", make_repo(tmp_path, files))
    callers = [service, as_tenant(service), as_tenant(service, collection="a")]
    choices = {
        "case_sensitive": [True],
        "word": [True],
        "collection": ["a", "a/b", "none"],
        "include_text_files": [True],
        "limit": [1, 3],
        "context": [1],
        "count_only": [True],
        "max_chars": [3000],
    }
    served = 0
    for _ in range(120):
        words = chance.sample([word for word in WORDS if word.strip()], 2)
        options = {key: chance.choice(of) for key, of in choices.items() if chance.random() < 0.2}
        pattern = chance.choice([words[0], words[0], words])
        if chance.random() < 0.3:
            pattern = chance.choice([".*?", "|", r"\s+"]).join(map(escape, words))
            options["regex"] = True
        caller = chance.choice(callers)
        with monkeypatch.context() as patch:
            patch.setattr(first_page, "can_serve", lambda query: False)
            expected = caller.grep(pattern, vault="v", **options)
        statements.clear()
        assert caller.grep(pattern, vault="v", **options) == expected, (pattern, options)
        served += is_served(statements)
    assert served > 80


def test_a_tenants_search_is_one_statement(service, tmp_path, statements):
    repo = make_repo(tmp_path, {"a.md": "# Title\none word\n", "b.md": "another\n"})
    service.add_vault("v", repo.as_uri())
    tenant = as_tenant(service)
    for word in ("word", "absent"):  # Each of these fills a cache of what the vault holds.
        tenant.grep(word)
    statements.clear()
    assert tenant.grep("another")["total_matches"] == 1
    assert tenant.grep("missing")["total_matches"] == 0
    assert len(statements) == 2


def test_it_sees_what_another_process_has_done(service, add, tmp_path):
    repo = add({"a.md": "word\n"})
    assert service.grep("word", vault="v")["total_matches"] == 1
    with Service() as other:
        other.set_vault("v", source=make_repo(tmp_path / "new", {"a.md": "word\n" * 2}))
        assert service.grep("word", vault="v")["total_matches"] == 2
        other.remove_vault("v")
        with refused("not_found"):
            service.grep("word", vault="v")
        commit(repo, {"a.md": "word\n" * 3})
        other.add_vault("v", repo)
    assert service.grep("word", vault="v")["total_matches"] == 3


def test_a_name_that_has_passed_to_another_vault_gives_a_tenant_nothing(service, add, tmp_path):
    add({"a.md": "word\n"})
    tenant = as_tenant(service)
    assert tenant.grep("word", vault="v")["total_matches"] == 1
    with Service() as other:
        other.remove_vault("v")
        other.add_vault("v", make_repo(tmp_path / "new", {"secret.md": "word\n"}))
    for _ in range(2):
        with refused("not_found"):
            tenant.grep("word", vault="v")


def test_a_sync_between_its_hits_and_their_context_starts_it_again(service, tmp_path, monkeypatch):
    repo = make_repo(tmp_path, {"a.md": "old\nword\n"})
    service.add_vault("v", repo.as_uri())
    service.grep("word", vault="v")
    read, synced = first_page.read, []

    def read_and_sync(*arguments):
        page = read(*arguments)
        commit(repo, {"a.md": "new\nword\n"})
        with Service() as other:
            synced.append(other.sync_vault("v", rebuild=True))
        return page

    monkeypatch.setattr(first_page, "read", read_and_sync)
    [result] = service.grep("word", vault="v", before=1)["results"]
    assert synced
    assert result["matches"][0]["context"] == [{"line": 1, "text": "new"}]


def test_the_cached_plan_reads_the_trigram_index_whatever_the_vaults_sizes(service, add, sql):
    add({"a.md": "".join(f"line {n}\n" for n in range(3000))})
    # Among very many vaults of a few lines each, reading all of one vault looks cheap.
    sql("INSERT INTO blob_lines SELECT 9 + n / 3, 1, 1, 'x' FROM generate_series(1, 30000) n")
    sql("SELECT after_load('{blob_lines}')")
    sql("ANALYZE blob_lines")
    plans = []
    with service.database.apart() as conn:
        conn.add_notice_handler(lambda notice: plans.append(notice.message_primary))
        conn.execute(
            "LOAD 'auto_explain'; SET auto_explain.log_min_duration = 0; "
            "SET auto_explain.log_nested_statements = on; SET auto_explain.log_level = notice; "
            "SET plan_cache_mode = force_generic_plan"
        )
        found = conn.execute("SELECT line FROM lines_by_lookup(1, '%2999%', '2999')").fetchall()
    assert found == [(3000,)]
    assert "Bitmap Index Scan on blob_lines_trigrams" in json.dumps(plans)
    assert "blob_lines_block" not in json.dumps(plans)
