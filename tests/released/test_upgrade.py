"""A database that a release made opens whole."""

import json
from contextlib import contextmanager
from functools import partial

import psycopg
import pytest

from beadgrep_pg import Service
from tests.released.releases import RELEASES, part_of, restore
from tests.released.scenario import MAX_BYTES, NOTES, VAULTS
from tests.support import ON_CITUS, Server, commit, git, paths, refused, run, write

since_0_2 = pytest.mark.parametrize(
    "upgrading", RELEASES[1:], indirect=True, ids=lambda release: release.name
)


@pytest.fixture(scope="module", params=RELEASES, ids=lambda release: release.name)
def upgrading(request, new_database, programs, tmp_path_factory):
    @contextmanager
    def upgrade(before=None):
        """`before` is SQL to run on the old database."""
        root = tmp_path_factory.mktemp("released")
        make = request.getfixturevalue("citus_database") if ON_CITUS else new_database
        with make("TEMPLATE template0") as url, pytest.MonkeyPatch.context() as patch:
            restored = restore(request.param, url, root, programs / "psql")
            if before:
                with psycopg.connect(url) as conn:
                    conn.execute(before)
            patch.setenv("BEAD_GREP_DATABASE_URL", url)
            patch.setenv("BEAD_GREP_HOME", str(root / "home"))
            migrated = run("bead-vault", "db", "distribute" if ON_CITUS else "migrate")
            assert migrated.returncode == 0, migrated.stderr
            with Service() as service:
                yield restored, service

    return upgrade


def heads(old):
    return {place: git(old.root / place, "rev-parse", "main") for place in old.calls["first_trees"]}


class TestWithNoWrite:
    @pytest.fixture(scope="class")
    @staticmethod
    def upgraded(upgrading):
        with upgrading() as (old, service):
            before = heads(old)
            yield old, service
            assert heads(old) == before, "something was committed"

    def test_the_stored_index_answers_as_it_did(self, upgraded):
        old, service = upgraded
        for search in old.calls["searches"]:
            reply = service.grep(**search["call"], sync=False)
            assert reply["by_doc"] == search["reply"]["by_doc"], search["call"]

    def test_every_vault_equals_its_source(self, upgraded):
        _, service = upgraded
        assert {name: service.verify(name) for name in service.vault_names()} == {
            name: [] for name in VAULTS
        }

    def test_ranked_search_finds_the_stored_documents(self, upgraded):
        _, service = upgraded
        for name in VAULTS:
            found = service.rank("gadgets", vault=name)["results"]
            assert [result["uri"] for result in found] == [f"akb://{name}/coll/guide/doc/é d.md"]

    def test_stored_documents_have_their_anchors(self, upgraded):
        old, service = upgraded
        service.list_vaults(fresh=True)
        with psycopg.connect(old.url) as conn:
            counts = "SELECT count(outline), count(anchors) FROM beadgrep_store.blobs"
            [(outlines, anchors)] = conn.execute(counts)
            conn.execute(f"SET SESSION AUTHORIZATION {old.role}")
            others = conn.execute("SELECT FROM beadgrep.links WHERE vault <> 'large'").rowcount
        assert (anchors, others) == (outlines, 0)
        assert outlines

    def test_the_journal_is_whole(self, upgraded):
        old, service = upgraded
        assert part_of(service.campaigns(), old.calls["journal"]) == old.calls["journal"]

    def test_grants_hold(self, upgraded):
        old, service = upgraded
        user = service.acting_as(service.authenticate(old.calls["tokens"]["whole"]))
        roles = {vault["name"]: vault["role"] for vault in user.list_vaults()}
        assert roles == {"bare": "reader", "folder": "writer"}

    def test_a_narrowed_token_stays_narrow(self, upgraded):
        old, service = upgraded
        user = service.acting_as(service.authenticate(old.calls["tokens"]["narrowed"]))
        assert paths(user, "retry") == ["guide/b.md", "guide/c.md", "guide/é d.md"]
        with refused("not_found"):
            user.grep("retry", vault="bare")

    def test_a_tenants_database_role_sees_its_vault_alone(self, upgraded):
        old, _ = upgraded
        with psycopg.connect(old.url) as conn:
            conn.execute(f"SET SESSION AUTHORIZATION {old.role}")
            for source in ("lines", "documents", "grep('retry')", "grep_phrase('retry')"):
                seen = conn.execute(f"SELECT DISTINCT vault FROM beadgrep.{source}").fetchall()
                assert seen == [("large",)], source

    def test_a_search_gives_the_same_second_page(self, upgraded):
        old, service = upgraded
        for paged in old.calls["paged"]:
            cursor = service.grep(**paged["call"])["next_cursor"]
            page = service.grep(**paged["call"], cursor=cursor)["results"]
            assert part_of(page, paged["results"]) == paged["results"], paged["call"]

    def test_a_token_works_over_http(self, upgraded, tmp_path):
        old, _ = upgraded
        server = Server(tmp_path)
        try:
            for paged in (p for p in old.calls["paged"] if p["call"].get("vault") == "folder"):
                post = partial(server.request, "POST", "/api/v1/grep", old.calls["tokens"]["whole"])
                cursor = post(paged["call"]).json["next_cursor"]
                page = post(paged["call"] | {"cursor": cursor}).json["results"]
                assert part_of(page, paged["results"]) == paged["results"], paged["call"]
        finally:
            server.stop()

    def test_an_earlier_cursor_or_plan_is_refused_and_never_misread(self, upgraded):
        old, service = upgraded
        for paged in old.calls["paged"]:
            with refused("invalid_argument", "cursor"):
                service.grep(**paged["call"], cursor=paged["cursor"])
        for preview in old.calls["previews"]:
            with refused("conflict", "since the preview"):
                service.replace(**preview["call"], plan_id=preview["plan_id"])

    def test_a_repeated_replace_returns_its_first_result(self, upgraded):
        old, service = upgraded
        user = service.acting_as(service.authenticate(old.calls["tokens"]["narrowed"]))
        repeats = [(service, done) for done in old.calls["applied"]]
        for caller, done in [*repeats, (user, old.calls["by_token"])]:
            reply = caller.replace(**done["call"], plan_id=done["plan_id"])
            assert part_of(reply, done["reply"]) == done["reply"], done["call"]

    def test_a_repeated_command_returns_its_first_result(self, upgraded):
        done = upgraded[0].calls["by_command"]
        reply = json.loads(run("bead-grep", *done["call"]).stdout)
        assert part_of(reply, done["reply"]) == done["reply"]

    def test_an_applied_campaign_file_is_passed_over(self, upgraded, tmp_path):
        old, service = upgraded
        file = write(tmp_path, old.calls["campaign_files"]) / "applied.toml"
        vaults = service.apply_campaign(file)["vaults"]
        assert [(vault["campaign_id"], vault.get("already_applied")) for vault in vaults] == [
            (campaign_id, True) for campaign_id in old.calls["applied_file"]
        ]


def test_undoing_every_stored_campaign_restores_the_first_files(upgrading):
    with upgrading() as (old, service):
        for campaign in old.calls["journal"]:
            if campaign["state"] == "applied":
                assert service.undo(campaign["id"])["replacement_complete"]
        for place, tree in old.calls["first_trees"].items():
            assert git(old.root / place, "rev-parse", "main^{tree}") == tree, place
        assert git(old.root / "folder", "status", "--porcelain") == ""
        assert service.grep("modern", include_text_files=True)["total_matches"] == 0
        assert [service.verify(name) for name in VAULTS] == [[]] * len(VAULTS)


def test_an_upgraded_vault_takes_saves_and_replaces(upgrading):
    with upgrading() as (old, service):
        commit(old.root / "large", {"new.md": "A newcomer.\n"})
        assert paths(service, "newcomer") == ["new.md"]
        for preview in old.calls["previews"][-3:]:
            assert service.replace(**preview["call"])["replaced_docs"]
        assert [service.verify(name) for name in VAULTS] == [[]] * len(VAULTS)


@since_0_2
def test_accounts_hooks_caps_history_and_the_audit_log_are_whole(upgrading):
    with upgrading() as (old, service):
        admin = service.acting_as(service.authenticate(old.calls["tokens"]["admin"]))
        assert part_of(admin.audit(), old.calls["audit"]) == old.calls["audit"]
        assert admin.vault_states("remote")[0]["max_bytes"] == MAX_BYTES
        service.receive_hook("remote", {"x-gitlab-token": old.calls["hook_secret"]}, b"{}")
        commits = service.grep("modern", vault="bare", history=True)["commits"]
        assert part_of(commits, old.calls["history"]["commits"]) == old.calls["history"]["commits"]


@since_0_2
def test_a_users_view_on_grep_lives_on_and_titles_are_read_again(upgrading):
    before = (
        "CREATE VIEW public.mine AS SELECT * FROM beadgrep.grep('retry');"
        "UPDATE beadgrep_store.blobs SET title = 'Stale'"
    )
    with upgrading(before) as (_, service), service.database.apart() as conn:
        titles = {result["title"] for result in service.grep("retry")["results"]}
        assert titles and "Stale" not in titles
        rows = conn.execute("SELECT * FROM public.mine").fetchall()
        assert rows == conn.execute("SELECT * FROM beadgrep.grep('retry')").fetchall() != []


@since_0_2
def test_an_uncommitted_replace_can_be_undone(upgrading):
    with upgrading() as (old, service):
        service.undo(old.calls["uncommitted"]["campaign_id"])
        assert {name: (old.root / "notes" / name).read_bytes().decode() for name in NOTES} == NOTES


@since_0_2
def test_a_stored_proposal_is_applied_once_its_branch_is_merged(upgrading):
    with upgrading() as (old, service):
        git(old.root / "large", "merge", "--ff-only", "ports")
        assert paths(service, "9090", vault="large") == ["guide/c.md"]
        assert service.campaign(old.calls["proposed"])["state"] == "applied"
