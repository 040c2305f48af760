"""Reading a preview, and choosing among its hits."""

import io
import subprocess

import pytest

from tests.gits import once_before
from tests.support import BIN, commit, contents, eventually, git, paths, refused, run, write

FILES = {"a.md": "old and old\r\n\r\né old\r\n", "b.md": "old\n", "c.md": "old\nold\n"}


def test_a_hit_is_left_out_by_its_id_under_the_same_plan(service, add):
    repo = add(FILES)
    plan = service.replace("old", "new", dry_run=True)
    places = [(hit["path"], hit["line"], hit["col"]) for hit in plan["hits"]]
    assert places[:4] == [("a.md", 1, 1), ("a.md", 1, 9), ("a.md", 3, 3), ("b.md", 1, 1)]
    ids = [plan["hits"][n]["id"] for n in (1, 3)]
    done = service.replace(
        "old", "new", exclude_hits=ids, plan_id=plan["plan_id"], max_replacements=2
    )
    assert done["replaced_docs"] == 2
    assert (repo / "a.md").read_bytes() == "new and old\r\n\r\né new\r\n".encode()


def test_a_plan_that_left_hits_out_does_not_apply_them(service, add):
    add(FILES)
    first = service.replace("old", "new", dry_run=True)["hits"][0]["id"]
    plan = service.replace("old", "new", dry_run=True, exclude_hits=first)
    with refused("conflict", "changed since the preview"):
        service.replace("old", "new", plan_id=plan["plan_id"])


def test_an_id_holds_only_while_its_document_is_unchanged(service, add):
    repo = add(FILES)
    hits = service.replace("old", "new", dry_run=True)["hits"]
    commit(repo, {"a.md": FILES["a.md"] + "more\n"})
    with refused("conflict", hits[0]["id"]):
        service.replace("old", "new", exclude_hits=hits[0]["id"])
    service.replace("old", "new", exclude_hits=hits[3]["id"])
    assert paths(service, "old") == ["b.md"]


def test_leaving_out_one_rules_hit_does_not_rename_the_next_rules(service, add, tmp_path):
    repo = add({"a.md": "aa b aa b\n"})
    rules = "".join(
        f'[[rule]]\npattern = "{old}"\nreplace = "{new}"\n'
        for old, new in (("aa", "x\\nbb"), ("b", "c"))
    )
    file = write(tmp_path, {"c.toml": f'vaults = ["v"]\n{rules}'}) / "c.toml"
    hits = service.plan_campaign(file)["vaults"][0]["hits"]
    assert [hit["col"] for hit in hits] == [1, 1, 1, 4, 6, 6, 6, 9]
    service.apply_campaign(file, exclude_hits=[hits[n]["id"] for n in (0, 5, 7)])
    assert (repo / "a.md").read_text() == "aa c x\nbc b\n"
    later = service.plan_campaign(file, exclude_hits=[hits[n]["id"] for n in (0, 5, 7)])
    assert "Update exclude_hits" in later["vaults"][0]["warnings"][-1]


def test_a_plan_after_an_apply_counts_todays_matches(service, add, tmp_path):
    repo = add(FILES)
    text = 'vaults = ["v"]\n[[rule]]\npattern = "old"\nreplace = "new"\n'
    file = write(tmp_path, {"c.toml": text}) / "c.toml"
    service.apply_campaign(file)
    commit(repo, {"d.md": "old again\n"})
    planned = service.plan_campaign(file)
    [vault] = planned["vaults"]
    assert (vault["already_applied"], vault["rules"][0]["matches"]) == (True, 1)
    service.apply_campaign(file, plan_id=planned["plan_id"])
    assert paths(service, "old") == ["d.md"]
    service.apply_campaign(file, plan_id=planned["plan_id"], again=True)
    assert paths(service, "old") == []


def test_pages_hold_every_diff_and_hit_once(service, add, serve, token_for, bead_grep, monkeypatch):
    repo = add({f"{n:02}.md": f"old {'x' * 3000}\nold\n" for n in range(200)})
    whole = bead_grep("old", "-r", "new", "--vault", "v", "--format", "api").json
    assert (len(whole["diffs"]), len(whole["hits"])) == (200, 400)
    server, token = serve(), token_for()
    asked = {"pattern": "old", "replace": "new", "dry_run": True}
    page = server.request("POST", "/api/v1/replace", token, asked).json
    assert 0 < len(page["diffs"]) < 200
    monkeypatch.setenv("BEAD_GREP_TOKEN", token)
    remote = bead_grep("old", "-r", "new", "--url", server.url, "--format", "api").json
    assert (remote["diffs"], remote["hits"]) == (whole["diffs"], whole["hits"])
    first = server.tool(token, "akb_grep", **asked)
    second = server.tool(token, "akb_grep", **asked, cursor=first["next_cursor"])
    seen = first["hits"] + second["hits"]
    assert len(seen) > len(first["hits"]) > 0 and seen == whole["hits"][: len(seen)]
    commit(repo, {"00.md": "old\n"})
    late = server.request("POST", "/api/v1/replace", token, asked | {"cursor": page["next_cursor"]})
    assert late.json["code"] == "conflict"


@pytest.mark.parametrize(("folder", "operands"), [(".", ["d"]), ("d", ["."]), (".", ["--vault=w"])])
def test_git_applies_the_preview_in_the_working_folder(service, add, folder, operands):
    files = {
        "d/two words.md": b"old\r\nend",
        'd/e/"é".md': b"\xef\xbb\xbfold\n",
        "d/legacy.md": "é\nold\n".encode("cp1252"),
        "d/wide.md": "\ufeffone\nold\n".encode("utf-16-le"),
    }
    repo = add(files)
    service.add_vault("w", repo / "d")
    command = [BIN / "bead-grep", "old", "-r", "new", *operands]
    patch = subprocess.run(command, cwd=repo / folder, capture_output=True, check=True).stdout
    subprocess.run(["git", "apply"], input=patch, cwd=repo / folder, check=True)
    patched = contents(repo)
    git(repo, "checkout", ".")
    service.replace("old", "new", vault="w")
    assert patched == contents(repo) != files


@pytest.mark.parametrize(
    ("typed", "left"),
    [("y\nn\n?\ny\nd\na\n", 2), ("n\nk\nA\n", 0), ("y\nq\n", 5), ("y\n", 5), ("d\nd\nd\n", 6)],
)
def test_asking_about_each_match_writes_the_chosen(add, bead_grep, monkeypatch, typed, left):
    repo = add(FILES)
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    done = bead_grep("old", "-r", "new", "-p", "--max-replacements", 1, repo)
    assert done.code == 0 and "-old and old\n+new and old\n" in done.out
    assert b"".join(contents(repo).values()).count(b"old") == left


def test_an_undo_is_undone_and_the_campaign_can_be_undone_again(service, add, sql):
    add(FILES)
    first = service.replace("old", "new")["campaign_id"]
    service.undo(service.undo(first)["campaign_id"])
    assert (paths(service, "old"), service.campaign(first)["undone_by"]) == ([], None)
    last = service.undo(first)["campaign_id"]
    assert (paths(service, "new"), service.campaign(first)["undone_by"]) == ([], last)
    in_sql = dict(sql("SELECT id, undone_by FROM beadgrep.campaigns").fetchall())
    assert in_sql == {each["id"]: each["undone_by"] for each in service.campaigns()}


def test_a_switch_of_head_is_not_called_an_edit(add, bead_grep, monkeypatch, tmp_path):
    repo = add(FILES)
    once_before(monkeypatch, tmp_path, "update-ref", f'"$git" -C {repo} switch -qc other')
    said = bead_grep("old", "-r", "new", "--write", repo).err
    assert "a.md is left as the checked-out branch has it" in said and "edited" not in said


def test_a_large_change_is_seen_by_the_next_search_and_indexed_without_one(service, add, sql):
    add({f"{n}.md": f"old {n}\n" for n in range(500)})
    write = ("--vault", "v", "--write", "--single-commit", "--max-replacements", 500)
    assert run("bead-grep", "old", "-r", "new", *write).returncode == 0
    assert service.grep("new", count_only=True)["total_docs"] == 500
    assert run("bead-grep", "new", "-r", "last", *write).returncode == 0
    eventually(lambda: sql("SELECT FROM beadgrep.grep('last')").rowcount == 500)
