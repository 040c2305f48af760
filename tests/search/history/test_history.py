"""History, blame, dates as revisions, and a document's commits."""

import itertools
import random
import re
import subprocess

import psycopg
import pytest

from beadgrep_pg import Service, Settings
from beadgrep_pg.progress import Progress
from beadgrep_pg.sync import history
from tests.gits import once_before
from tests.support import commit, git, make_bare, make_repo, refused, write

WORDS = ["alpha", "beta", "gamma", "délta", "--", "++ x", "rare"]
NAMES = ["a.md", "b c.md", "d/é.md", 'd/"q".md', "d/e/f.md", "g.md"]


def changes(service, pattern, **options):
    fields = ("commit", "path", "line", "change", "text")
    events = service.stream(pattern, history=True, **options)
    return [tuple(map(event.get, fields)) for event in events if event["type"] == "change"]


def texts(service, pattern, **options):
    return [f"{each[3]} {each[1]}: {each[4]}" for each in changes(service, pattern, **options)]


def by_git(repo, pattern):
    asked = ["git", "-c", "core.quotePath=false", "log", "--date-order", "-p", "-U0"]
    said = subprocess.run([*asked, "--format=%H", f"-G{pattern}"], cwd=repo, capture_output=True)
    found, path, number, is_header = [], {}, {}, False
    for line in said.stdout.decode().replace("\r\n", "\n").split("\n"):
        if re.fullmatch("[0-9a-f]{40}", line):
            current = line
        elif line.startswith("diff --git"):
            is_header = True
        elif hunk := re.match(r"@@ -(\d+)\S* \+(\d+)", line):
            number, is_header = {"-": int(hunk[1]), "+": int(hunk[2])}, False
        elif is_header and line[:4] in ("--- ", "+++ "):
            name = line[4:].rstrip("\t")
            path[line[0]] = (name[1:-1].replace('\\"', '"') if name[0] == '"' else name)[2:]
        elif not is_header and (sign := line[:1]) in ("+", "-"):
            if re.search(pattern, line[1:]):
                kind = "added" if sign == "+" else "removed"
                found.append((current, path[sign], number[sign], kind, line[1:]))
            number[sign] += 1
    return found


def edit(repo, chance):
    file = repo / chance.choice(NAMES)
    lines = file.read_text().splitlines() if file.exists() else []
    for _ in range(chance.randrange(1, 4) if lines else 8):
        at, new = chance.randrange(len(lines) + 1), " ".join(chance.choices(WORDS, k=3))
        lines[at : at + chance.randrange(2)] = [new] * (chance.random() < 0.8)
    ending = chance.choice(["\n"] * 4 + ["\r\n"])
    write(repo, {str(file.relative_to(repo)): ending.join(lines) + ending * chance.randrange(2)})


def step(repo, chance):
    there = [name for name in NAMES if (repo / name).exists()]
    kind = chance.choice(["edit"] * 3 + ["merge", "old branch", "rename", "revert", "delete"])
    if kind == "merge":
        git(repo, "switch", "-qC", "side")
        for _ in range(2):
            edit(repo, chance)
            commit(repo)
        git(repo, "switch", "-q", "main")
        if chance.random() < 0.7:
            commit(repo, {"main.md": f"rare {chance.random()}\n"})
        git(repo, "merge", "-q", "--no-ff", "--no-edit", "side")
        return
    if kind == "old branch":
        git(repo, "switch", "-qC", "side", git(repo, "rev-list", "--first-parent", "-6", "@")[-40:])
        commit(repo, {f"{chance.random()}.md": "rare\n"})
        git(repo, "switch", "-q", "main")
        git(repo, "merge", "-q", "--no-ff", "--no-edit", "side")
        return
    if kind == "revert":
        git(repo, "revert", "--no-commit", "-m1", "HEAD")
    elif kind == "rename" and 0 < len(there) < len(NAMES):
        old = repo / chance.choice(there)
        write(repo, {chance.choice([n for n in NAMES if n not in there]): old.read_bytes()})
        old.unlink()
    elif kind == "delete" and len(there) > 2:
        (repo / chance.choice(there)).unlink()
    if kind == "edit" or chance.random() < 0.4:
        edit(repo, chance)
    commit(repo)


@pytest.mark.parametrize("seed", range(3))
def test_history_is_what_git_log_finds(seed, service, tmp_path, monkeypatch):
    monkeypatch.setattr(history, "BATCH", 7)
    chance, (bare, repo) = random.Random(seed), make_bare(tmp_path / "v.git", {"a.md": "rare\n"})
    service.add_vault("v", bare)
    clock, run = itertools.count(2_000_000_000), subprocess.run

    def a_second_later(*args, **kwargs):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{next(clock)} +0000")
        return run(*args, **kwargs)

    monkeypatch.setattr(subprocess, "run", a_second_later)
    for dropped, steps in ((0, 25), (0, 3), (9, 6), (2, 0)):
        git(repo, "reset", "-q", "--hard", f"HEAD~{dropped}")
        for _ in range(steps):
            step(repo, chance)
        git(repo, "push", "-qf", "origin", "main")
        for pattern in ("rare", "délta gamma", "^--", "^[+][+] ", "(alpha|beta) rare", "a"):
            assert changes(service, pattern, regex=True) == by_git(repo, pattern), pattern
    assert len(changes(service, "rare")) > 10


def dated(repo, monkeypatch, date, files, author="Test"):
    for name, value in (("AUTHOR_DATE", date), ("COMMITTER_DATE", date), ("AUTHOR_NAME", author)):
        monkeypatch.setenv(f"GIT_{name}", value)
    return commit(repo, files)


@pytest.fixture
def days(service, tmp_path, monkeypatch):
    """A vault's commits of three days. The second is on the 1st in UTC alone."""
    repo = tmp_path / "v"
    repo.mkdir()
    git(repo, "init", "-qb", "main")
    commits = [
        dated(repo, monkeypatch, "2024-02-01T00:00:00Z", {"a.md": "word 1\n"}, "Ann"),
        dated(repo, monkeypatch, "2024-03-02T01:59:59+02:00", {"a.md": "word 1\nword 2\n"}, "Zoë"),
        dated(repo, monkeypatch, "2024-03-02T00:00:00Z", {"b.md": "word 3\n"}),
    ]
    service.add_vault("v", repo)
    return commits


def test_the_reply_and_the_records_have_their_fields(service, days, bead_grep):
    about = {
        "commit": days[1],
        "author": "Zoë",
        "date": "2024-03-01T23:59:59+00:00",
        "subject": "Change",
    }
    change = {"path": "a.md", "line": 2, "change": "added", "text": "word 2"}
    placed = {"vault": "v", "uri": f"akb://v/doc/a.md@{days[1]}", "spans": [[0, 6]]}
    assert service.grep("word 2", history=True) == {
        "pattern": "word 2",
        **dict.fromkeys(
            ("total_commits", "returned_commits", "total_changes", "returned_changes"), 1
        ),
        "truncated": False,
        "commits": [about | {"changes": [change | placed]}],
    }
    asked = ("word 2", "--history", "--vault", "v")
    assert bead_grep(*asked, "--json").records == [about | change]
    assert bead_grep(*asked).out == f"{days[1][:12]} 2024-03-01 Zoë: Change\n+ a.md:2:word 2\n"
    assert [bead_grep(*asked, *more).code for more in (["-q"], ["-c"], ["-g", "b.md"])] == [0, 2, 1]


def test_dates_are_whole_days_in_utc(service, days):
    def found(**period):
        return [change[0] for change in changes(service, "word", vault="v", **period)]

    assert found(since="2024-03-01", until="2024-03-01") == [days[1]]
    assert found(since="2024-03-02") == [days[2]]
    assert found(at="2024-03-01") == [days[1], days[0]]
    assert service.read("akb://v/doc/a.md", version="2024-03-01")["current_commit"] == days[1]
    assert service.grep("word", vault="v", at="2024-02-29")["total_matches"] == 1
    with refused("not_found", "as early"):
        service.grep("word", vault="v", at="2020-01-01")
    for bad in ({"at": "2024-02-30"}, {"history": True, "since": "March"}):
        with refused("invalid_argument", "2024-03-01"):
            service.grep("word", vault="v", **bad)


def test_a_ref_named_like_a_date_wins(service, days, tmp_path):
    git(tmp_path / "v", "tag", "2024-03-05", days[0])
    assert service.grep("word", vault="v", at="2024-03-05")["total_matches"] == 1


def test_a_time_before_the_reflog_is_refused(service, days):
    with refused("invalid_argument", "reflog"):
        service.grep("word", vault="v", at="HEAD@{2020-01-01}")
    for known in ("HEAD@{2024-02-15}", "@{2024-02-15}", "HEAD@{2}"):
        assert service.grep("word", vault="v", at=known)["total_matches"] == 1


@pytest.mark.parametrize("bounds", [{"limit": 1}, {"limit": 2}, {"max_chars": 2500}])
def test_pages_hold_every_change_once(service, add, bounds):
    repo = add({"a.md": "word\n" * 40})
    for number in range(4):
        commit(repo, {f"{number}.md": f"word {number}\n" * 3})
    found, cursor = [], None
    while cursor != "end":
        reply = service.grep("word", history=True, cursor=cursor, **bounds)
        assert (reply["total_commits"], reply["total_changes"]) == (5, 52)
        found += [
            (c["commit"], x["path"], x["line"]) for c in reply["commits"] for x in c["changes"]
        ]
        cursor = reply.get("next_cursor", "end")
    assert found == [change[:3] for change in changes(service, "word")]


def test_any_encoding_gives_the_same_lines(service, add):
    codecs = ("cp1252", "utf-16", "utf-8-sig")
    repo = add({f"{codec}.md": "café 1\r\nsame\r\n".encode(codec) for codec in codecs})
    commit(repo, {f"{codec}.md": "café 2\r\nsame\r\n".encode(codec) for codec in codecs})
    commit(repo, {"nul.md": b"caf\0", "x.png": b"\0"})
    kinds = (("added", 1), ("added", 2), ("removed", 1))
    expected = [f"{kind} {codec}.md: café {n}" for kind, n in kinds for codec in codecs]
    assert sorted(texts(service, "^café .$", regex=True)) == sorted(expected)
    assert service.grep("café", history=True)["warnings"] == [
        "Not searched in some commits: nul.md (binary)."
    ]
    reply = service.grep("same", blame=True)
    assert {r["matches"][0]["commit"] for r in reply["results"]} == {
        git(repo, "rev-parse", "HEAD~2")
    }


@pytest.fixture
def moved(tmp_path):
    """A document that was written in `secret`, and lost a line as it moved to `open`."""
    body = "".join(f"word {number}\n" for number in range(9))
    repo = make_repo(
        tmp_path / "v", {"secret/a.md": f"{body}word hidden\n", "secret/b.md": "word\n"}
    )
    (repo / "secret/a.md").unlink()
    commit(repo, {"open/a.md": f"{body}word shown\n"})
    return repo


def test_a_narrowed_token_sees_no_path_outside_its_scope(service, moved, token_for):
    service.add_vault("v", moved)
    tenant = service.acting_as(service.authenticate(token_for("reader", collection="open")))
    uri, tip = "akb://v/coll/open/doc/a.md", git(moved, "rev-parse", "HEAD")
    assert texts(tenant, "word") == ["added open/a.md: word shown"]
    assert [len(who.history(uri)["history"]) for who in (service, tenant)] == [2, 1]
    assert [who.diff(uri, tip)["type"] for who in (service, tenant)] == ["renamed", "added"]
    assert not re.search("secret|hidden", tenant.diff(uri, tip)["diff"])
    assert tenant.grep("word 1", blame=True)["results"][0]["matches"][0]["commit"] == tip
    for call in (tenant.history, lambda uri: tenant.diff(uri, tip)):
        with refused("not_found"):
            call("akb://v/coll/secret/doc/a.md")


def test_a_vault_in_a_subfolder_has_only_its_own_past(service, moved):
    service.add_vault("v", moved / "open")
    assert {change[1] for change in changes(service, "word")} == {"a.md"}
    assert texts(service, "hidden") == []
    assert "secret" not in service.diff("akb://v/doc/a.md", "HEAD")["diff"]


def test_blame_names_each_lines_commit_and_none_for_an_uncommitted_one(
    service, days, tmp_path, bead_grep
):
    write(tmp_path / "v", {"a.md": "word 0\nword 1\nword 2\n", "new.md": "word\n"})
    records = bead_grep("word", "--blame", "--json", tmp_path / "v").records
    assert [record["commit"] for record in records] == [None, *days, None]
    match = service.grep("word 2", blame=True)["results"][0]["matches"][0]
    assert (match["author"], match["date"]) == ("Zoë", "2024-03-01T23:59:59+00:00")
    shown = bead_grep("word 1", "--blame", "-I", "--vault", "v").out
    assert shown == f"2:{days[0][:12]} 2024-02-01 Ann:word 1\n"


def test_sync_keeps_the_view_up_and_remove_takes_the_history(service, add, sql):
    repo = add({"a.md": "one\n"})
    listed = "SELECT change, text FROM beadgrep.changes ORDER BY number, change"
    assert sql(listed).fetchall() == []
    service.grep("x", history=True)
    commit(repo, {"a.md": "two\n"})
    service.grep("x")
    assert sql(listed).fetchall() == [("added", "one"), ("added", "two"), ("removed", "one")]
    service.replace("two", "three", vault="v")
    assert sql(listed).fetchall()[3:] == [("added", "three"), ("removed", "two")]
    service.remove_vault("v")
    for table in ("histories", "history_commits", "history_lines"):
        assert sql(f"SELECT count(*) FROM {table}").fetchone() == (0,)


def test_a_search_that_meets_many_commits_leaves_the_view_whole(service, add, sql, monkeypatch):
    repo = add({"a.md": "0\n"})
    service.grep("x", history=True)
    monkeypatch.setattr(history, "BATCH", 25)
    for _ in range(60):
        git(repo, "commit", "-qm", "Nothing", "--allow-empty")
    commit(repo, {"a.md": "1\n"})
    service.grep("x")
    listed = "SELECT number, text FROM beadgrep.changes ORDER BY 1, 2"
    assert sql(listed).fetchall() == [(1, "0"), (62, "0"), (62, "1")]


def test_a_tenants_role_sees_the_changes_and_properties_of_its_own_vaults(service, add):
    for name in ("v", "w"):
        add({"a.md": "---\nk: x\n---\n"}, name)
    service.grep("x", history=True)
    service.grant("ann", "v", "reader")
    with psycopg.connect(service.database_login("ann")) as conn:
        for view in ("changes", "properties"):
            assert conn.execute(f"SELECT DISTINCT vault FROM {view}").fetchall() == [("v",)]


def test_indexing_blocks_no_search_and_goes_on_after_an_interruption(
    service, add, monkeypatch, sql
):
    repo = add({"a.md": "word\n"})
    for number in range(5):
        commit(repo, {f"{number}.md": f"word {number}\n"})
    monkeypatch.setattr(history, "BATCH", 2)

    class Interrupting(Progress):
        def start(self, label, total=None):
            if "history" in label:
                raise KeyboardInterrupt(total)

    with Service(progress=Interrupting()) as first, pytest.raises(KeyboardInterrupt, match="6"):
        first.grep("word", history=True)
    assert sql("SELECT count(*) FROM history_commits").fetchone() == (2,)
    sql("BEGIN; SELECT FROM histories WHERE vault = 1 FOR UPDATE")
    commit(repo, {"last.md": "word last\n"})
    assert service.grep("word")["total_docs"] == 7
    sql("ROLLBACK")
    assert changes(service, "word") == by_git(repo, "word")


def test_a_shallow_clone_is_warned_of_until_it_is_deepened(service, days, tmp_path):
    git(tmp_path, "clone", "-q", "--depth=1", (tmp_path / "v").as_uri(), "w")
    service.add_vault("w", tmp_path / "w")
    reply = service.grep("word", history=True, vault="w")
    assert (reply["total_commits"], "shallow" in reply["warnings"][0]) == (1, True)
    git(tmp_path / "w", "fetch", "-q", "--unshallow")
    reply = service.grep("word", history=True, vault="w")
    assert (reply["total_commits"], "warnings" in reply) == (3, False)


def test_new_document_globs_apply_to_the_past(service, add):
    add({"a.txt": "word\n"})
    assert texts(service, "word") == []
    service.set_vault("v", documents=["*.txt"])
    assert texts(service, "word") == ["added a.txt: word"]


def test_a_folder_outside_git_has_no_history(service, tmp_path):
    with refused("invalid_argument", "not in a git repository"):
        service.grep("x", history=True, paths=[str(write(tmp_path, {"a.md": "x\n"}))])


def test_finding_nothing_in_a_folder_says_that_a_move_is_no_change(service, add):
    repo = add({"a/x.md": "word\n"})
    git(repo, "mv", "a", "b")
    commit(repo)
    assert "A move is no change" in service.grep("word", history=True, collection="b")["hint"]
    assert "hint" not in service.grep("word", history=True, collection="a")


def test_a_deleted_file_or_folder_can_be_named(tmp_path, bead_grep, monkeypatch):
    repo = make_repo(tmp_path / "v", dict.fromkeys(("d/e/a.md", "d/b.md", "c.md"), "word\n"))
    git(repo, "rm", "-qr", "d")
    commit(repo)
    monkeypatch.chdir(repo)
    for path in ("d/e/a.md", "d/e", "d/e/"):
        lines = bead_grep("--history", "word", path).out.splitlines()
        assert [line for line in lines if line[:2] in ("- ", "+ ")] == [
            "- d/e/a.md:1:word",
            "+ d/e/a.md:1:word",
        ]
        assert bead_grep("--at", "HEAD~", "word", path).out == "d/e/a.md:1:word\n"
    for args in (["--history", "word", "d/never.md"], ["word", "d/b.md"]):
        assert "no folder or file" in bead_grep(*args).err


def test_a_documents_diff_is_text_in_utf16_and_a_folder_has_none(service, add):
    repo = add({"d/a.md": "one\r\ncafé\r\n".encode("utf-16"), "d/b.md": b"\0"})
    tip = commit(repo, {"d/a.md": "one\r\n上\r\n".encode("utf-16"), "d/b.md": b"\0\1"})
    uri = "akb://v/coll/d/doc/a.md"
    assert service.diff(uri, tip)["diff"].endswith(
        "\n--- a/d/a.md\n+++ b/d/a.md\n@@ -1,2 +1,2 @@\n one\n-café\n+上\n"
    )
    assert service.diff(uri, "HEAD~")["diff"].endswith(
        "\n--- /dev/null\n+++ b/d/a.md\n@@ -0,0 +1,2 @@\n+one\n+café\n"
    )
    assert "Binary files" in service.diff("akb://v/coll/d/doc/b.md", tip)["diff"]
    with refused("invalid_argument", "is a folder"):
        service.history("akb://v/doc/d")
    with refused("invalid_argument", "is a folder"):
        service.diff("akb://v/doc/d", tip)


def test_a_blame_that_takes_too_long_is_ended(add, monkeypatch, tmp_path):
    add({"a.md": "word\n"})
    once_before(monkeypatch, tmp_path, "blame", f"sleep 60; touch {tmp_path}/outlasted")
    with Service(Settings(timeout=1)) as service, refused("timeout", "ran out of time"):
        service.grep("word", blame=True)
    assert not (tmp_path / "outlasted").exists()
