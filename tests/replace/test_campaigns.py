import random

import pytest

from beadgrep_pg import Service
from beadgrep_pg.progress import Progress
from beadgrep_pg.replace.planning.csv_table import read_table, read_text
from tests.support import commit, contents, git, refused, write


@pytest.fixture
def campaign(tmp_path):
    def make(rules, top='vaults = ["v"]', **tables):
        files = {f"{name}.csv": text for name, text in tables.items()}
        return (
            write(tmp_path / "campaign", files | {"c.toml": f"{top}\n[[rule]]\n{rules}\n"})
            / "c.toml"
        )

    return make


def test_rules_run_in_order_with_one_commit_for_each_document(service, add, campaign):
    repo = add({"a.md": "alpha and beta\n", "b.md": "Alpha\n"})
    file = campaign(
        'pattern = "alpha"\nreplace = "gamma"\npreserve_case = true\n[[rule]]\npattern = '
        '"gamma"\nreplace = "<gamma>"\ncase_sensitive = true\n[[rule]]\npattern = '
        '"absent"\nreplace = ""'
    )
    plan = service.plan_campaign(file)
    assert [rule["matches"] for rule in plan["vaults"][0]["rules"]] == [2, 1, 0]
    assert [rule["rule"] for rule in plan["unmatched_rules"]] == [3]
    service.apply_campaign(file, plan_id=plan["plan_id"])
    assert contents(repo) == {"a.md": b"<gamma> and beta\n", "b.md": b"Gamma\n"}
    assert git(repo, "rev-list", "--count", "HEAD") == "3"


def test_a_table_applies_in_one_pass_longest_first(service, add, campaign):
    repo = add({"a.md": "A B AB\r\nab CRE\u0300ME ΝΟΜΟΣ\n"})
    file = campaign(
        'table = "t.csv"', t="old,new\nA,B\nB,C\nAB,long\ncrème,cream\nνομος,law\nunused,x\n"
    )
    assert service.apply_campaign(file)["unmatched_rows"] == [{"rule": 1, "rows": ["unused"]}]
    assert (repo / "a.md").read_bytes() == b"B C LONG\r\nlong CREAM LAW\n"


@pytest.mark.parametrize("mode", ["whole_url", "word"])
def test_a_table_of_one_row_does_what_its_pattern_does(service, add, campaign, mode):
    chance, old = random.Random(4), "https://x.org/a"
    sides = [
        "",
        " ",
        "/",
        "b",
        ".",
        ". ",
        ")",
        "(",
        "#f",
        "?q=1",
        "é",
        "_",
        "-",
        "https://w.org/?u=",
        "\n",
        "*",
        "'",
    ]
    add(
        {
            f"{n}.md": "".join("".join(chance.choices(sides, k=2)) + old for _ in range(20)) + "\n"
            for n in range(10)
        }
    )
    table = service.plan_campaign(
        campaign(f'table = "t.csv"\n{mode} = true', t=f"old,new\n{old},NEW\n")
    )
    single = service.replace(old, "NEW", dry_run=True, **{mode: True})
    assert table["vaults"][0]["diffs"] == single["diffs"] != []


def test_a_plain_preview_warns_of_a_match_inside_a_longer_url(service, add):
    add({"a.md": "https://x.org/pull/12 and https://x.org/pull/1.\n"})
    assert service.replace("https://x.org/pull/1", "y", dry_run=True)["warnings"][0].startswith(
        "1 match(es)"
    )


def test_with_skip_a_search_counts_what_a_replace_would_touch(service, add):
    add({"a.md": "crate `crate`\n`crate`\n", "b.md": "`crate`\n", "c.md": "crate\n"})
    found = service.grep("crate", skip="code", limit=1)
    assert (found["total_docs"], found["total_matches"], found["skipped_matches"]) == (2, 2, 3)
    assert (
        service.grep("crate", skip="code", cursor=found["next_cursor"])["results"][0]["path"]
        == "c.md"
    )
    assert service.replace("crate", "box", skip="code")["replaced_docs"] == 2


def test_every_vault_is_planned_before_any_is_written(service, add, campaign):
    first, second = add({"a.md": "old\n"}, "v"), add({"a.md": "old\n"}, "w")
    file = campaign('pattern = "old"\nreplace = "new"', 'vaults = ["v", "w"]')
    plan = service.plan_campaign(file)["plan_id"]
    write(second, {"a.md": "old, edited\n"})
    with refused("conflict", "w: Uncommitted"):
        service.apply_campaign(file)
    commit(second)
    with refused("conflict", "since the preview"):
        service.apply_campaign(file, plan_id=plan)
    assert (first / "a.md").read_text() == "old\n"


def test_a_rerun_after_an_interruption_applies_nothing_twice(service, add, campaign, bead_vault):
    repos = [add({"a.md": "note\n"}, name) for name in "vw"]
    file = campaign('pattern = "note"\nreplace = "footnote"', 'vaults = ["v", "w"]')
    plan = service.plan_campaign(file)["plan_id"]

    class Interrupt(Progress):
        def start(self, label, total=None):
            if label == "Reindexing" and "foot" in (repos[0] / "a.md").read_text():
                raise KeyboardInterrupt

    with Service(progress=Interrupt()) as interrupted, pytest.raises(KeyboardInterrupt):
        interrupted.apply_campaign(file)
    ran = bead_vault("campaign", "apply", file, "--plan", plan)
    assert [(repo / "a.md").read_text() for repo in repos] == ["footnote\n"] * 2
    assert bead_vault(*ran.out.split("bead-vault ")[-1].split()).code == 0
    assert [(repo / "a.md").read_text() for repo in repos] == ["note\n"] * 2


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ('patern = "a"', "rule 1: Unknown key 'patern'. Did you mean pattern?"),
        ('replace = "a"', "rule 1: It needs a pattern"),
        ('pattern = "a"\nreplace = "b"\nword = "yes"', "word is 'yes'"),
        ('pattern = "a"\nreplace = "b"\nvaults = ["v"]', "Move it above"),
        (
            "pattern = 'a'\nreplace = '\\U'\n"
            "[[rule]]\npattern = 'a'\nreplace = '\\U'\nregex = true",
            "rule 2: ",
        ),
        ('pattern = "\\d"', "line 3"),
    ],
)
def test_a_fault_in_the_file_says_where(service, add, campaign, rules, words):
    add({"a.md": "a\n"})
    with refused("invalid_argument", words):
        service.plan_campaign(campaign(rules))


@pytest.mark.parametrize(
    "saved",
    [
        b'old,new\n"a,1",b\ncaf\xc3\xa9,d\n',
        b"\xef\xbb\xbfOLD;New\r\na,1;b\r\n\r\n;\r\n caf\xc3\xa9 ; d \r\n",
        "Moves, 2026\t\t\n\t\t\nnote\tnew\told\nx\tb\ta,1\n\td\tcafé".encode("utf-16"),
        b'sep=,\r"Old" , "New"\r "a,1", b\rcaf\xe9,d,\r',
    ],
)
def test_a_table_is_read_as_spreadsheets_save_it(tmp_path, saved):
    assert read_table("t.csv", read_text(write(tmp_path, {"t.csv": saved}) / "t.csv"), {}) == (
        ("a,1", "b"),
        ("café", "d"),
    )


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        ("old,new\na,b\n\nA,c\n", "rows 2 and 4"),
        ("old,new\na,b,c\n", "row 2"),
        ("Title\nold,new\na\n", "row 3"),
        ("old,new\n,b\n", "row 2: old is empty"),
        ("old,new\na,\n", "row 2: new is empty"),
        ('old,new\na,"b\nc,d\n', "line break"),
        ("from,to\na,b\n", "no row with one heading old"),
        ("PK\3\4\0", "not text"),
    ],
)
def test_a_bad_table_says_where(tmp_path, saved, words):
    with refused("invalid_argument", words):
        read_table(
            "t.csv", read_text(write(tmp_path, {"t.csv": saved}) / "t.csv"), {ord("A"): ord("a")}
        )


def test_a_whole_url_may_follow_anything_but_another_url(service, add):
    url = "https://x.org/a"
    whole = [f"git+{url}", f"见{url}。", f"//{url}", f"href={url}>", f"**{url}**"]
    inside = [
        f"https://w.org/2020/{url}",
        f"https://w.org/?u={url}",
        f"{url}.html",
        f"{url}?q=1",
        f"{url}-b",
    ]
    add({"a.md": "\n".join(whole + inside)})
    assert [m["text"] for m in service.grep(url, whole_url=True)["results"][0]["matches"]] == whole


def test_a_check_that_could_never_fail_says_so(service, add, campaign):
    add({"text/a.md": "old\n"})
    add({"b.md": "old\n"}, "w")
    rule = 'pattern = "absent"\nreplace = "new"'
    for scope in ('collection = "txet"', 'glob = ["*.mdd"]'):
        with refused("invalid_argument", "No document is in scope"):
            service.check_campaign(campaign(rule, f'vaults = ["v"]\n{scope}'))
    checked = service.check_campaign(campaign(rule, 'vaults = ["v", "w"]\ncollection = "text"'))
    assert [len(result["warnings"]) for result in checked["vaults"]] == [0, 1]


def test_a_word_edge_that_became_a_backspace_is_named(service, add, campaign):
    add({"a.md": "old\n"})
    checked = service.check_campaign(campaign('pattern = "\\bold"\nreplace = "x"\nregex = true'))
    assert checked["vaults"][0]["warnings"][0].startswith("Rule 1: The regex holds a backspace")
    assert "backspace" in service.grep("\bold", regex=True)["hint"]


def test_a_hint_names_the_files_key_where_the_command_has_no_flag(add, campaign, bead_vault):
    repo = add({"a.md": "acme https://example.org/acme\n", "b.txt": "acme\n"})
    rule = 'pattern = "acme"\nreplace = "zeta"\n'
    refusal = bead_vault("campaign", "apply", campaign(rule)).err
    assert "--skip" not in refusal
    assert "--allow-breaking" in refusal
    assert '`skip = ["urls"]`' in refusal
    applied = bead_vault("campaign", "apply", campaign(rule + 'skip = ["urls"]'))
    assert "the key `include_text_files`" in applied.err
    assert (repo / "a.md").read_text() == "zeta https://example.org/acme\n"
