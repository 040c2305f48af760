"""Generated patterns in ripgrep's syntax give what `rg -o` and `rg -o -r` print."""

import random
import subprocess
from collections import Counter

import pytest

from tests.support import current_ripgrep, hits, refused, rounds, write

WORDS = (
    *("a", "b", "aa", "ab", "abab", "Ab", "tide", "TIDE", "mill", "été", "Été", "λόγος", "ΛΟΓΟΣ"),
    *("Привет", "東京", "😀", "42", "7", '"a"', '"b c"', "<i>", "k=v", "a_b", "&", "~", "€", "-"),
)
CLASSES = (
    *(".", ".", r"\w", r"\W", r"\d", r"\s", r"\S", "[ab]", "[^a ]", '[^"]', "[&~]", r"[\w-]"),
    *(r"\p{L}", r"\pL", r"\p{Lu}", r"\P{Ll}", r"\p{Greek}", r"\p{sc=Cyrl}", r"\p{Han}", r"\p{Sc}"),
    *(r"[\p{Lu}\d]", r"[^\p{L} ]", r"[\P{L}a]", r"\p{Uppercase_Letter}", r"[\x{61}-\x{63}]"),
)
LITERALS = ("a", "b", "ab", "tide", "Mill", "é", " ", '"', "<", r"\x{e9}", r"\x{1F600}", "λ")
EDGES = (r"\b", r"\B", "^", "$", r"\b{start}", r"\b{end-half}", "(?i)", "(?-i)", "(?U)")
REPEATS = ("*", "+", "?", "{2}", "{1,3}", "{2,}")
OPENERS = ("(", "(", "(?:", "(?i:", "(?-i:", "(?P<NAME>", "(?<NAME>")


class Patterns:
    def __init__(self, chance):
        self.chance, self.groups, self.may_branch = chance, [], chance.random() < 0.3

    def whole(self):
        # Of alternatives the longest wins, which ripgrep does not do, unless something is lazy.
        return self.sequence(0) + ("x??" if self.may_branch else "")

    def sequence(self, depth):
        parts = [self.part(depth) for _ in range(self.chance.randint(1, 3))]
        if depth:  # Engines differ on what a repeated group captures if it can be empty.
            parts.insert(self.chance.randint(0, len(parts)), self.chance.choice(CLASSES + LITERALS))
        return "".join(parts)

    def part(self, depth):
        chance, kind = self.chance, self.chance.random()
        if kind < 0.1:
            return chance.choice(EDGES[: -1 if self.may_branch else None])
        if kind < 0.35 and depth < 2:
            name = f"g{len(self.groups)}"
            opener = chance.choice(OPENERS).replace("NAME", name)
            if not opener.endswith(":"):
                self.groups.append(name if name in opener else str(len(self.groups) + 1))
            branches = range(chance.randint(1, 2) if self.may_branch else 1)
            atom = opener + "|".join(self.sequence(depth + 1) for _ in branches) + ")"
        else:
            atom = chance.choice(CLASSES if kind < 0.7 else LITERALS)
        if chance.random() < 0.5:
            return atom
        return atom + chance.choice(REPEATS) + "?" * (chance.random() < 0.35)


def ripgrep(*args):
    command = [current_ripgrep(), "--no-config", "-Hn", "--sort=path", *args, "."]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode < 2, done.stderr
    return done.stdout


@pytest.fixture
def folder(service, sql, tmp_path, monkeypatch):
    chance = random.Random(1)
    lines = [" ".join(chance.choices(WORDS, k=chance.randint(0, 6))) + "\n" for _ in range(60)]
    files = {f"{number}.md": "".join(lines[number::2]) for number in range(2)}
    service.add_vault("v", write(tmp_path / "v", files))
    # On so few rows the planner would scan, and the indexes would go untested.
    sql(f"ALTER DATABASE {sql('SELECT current_database()').fetchone()[0]} SET enable_seqscan = off")
    service.database.close()
    monkeypatch.chdir(tmp_path / "v")
    return tmp_path / "v"


def test_matches_and_groups_are_ripgreps(service, folder, bead_grep):
    chance, methods = random.Random(2), Counter()
    for _ in range(rounds(25, 1500)):
        patterns = Patterns(chance)
        # Ripgrep also finds an empty match between the bytes of one character.
        pattern = chance.choice(("", "", "", "tide ", "ab")) + patterns.whole()
        if ripgrep("-o", "-e", pattern).count(":\n"):
            pattern = f"(?:{pattern})[^ ]"
        template = "[$0" + "".join(f"|${{{group}}}" for group in patterns.groups) + "]"
        flags = [chance.choice(("-s", "-i", "-S")), *["-w"] * (chance.random() < 0.15)]
        for args in (["-o"], ["-o", "-r", template]):
            args += [*flags, "-e", pattern]
            right = ripgrep(*args)
            for way in ([], ["--no-index"]):
                ran = bead_grep(*args, *way, ".")
                assert (ran.out, ran.code) == (right, 0 if right else 1), (args, way, ran.err)
        reply = service.grep(pattern, regex=True, count_only=True, stats=True)
        methods.update(reply["stats"]["methods"])
    assert min(methods[name] for name in ("trigrams", "pairs", "scan")) >= 1, methods


@pytest.mark.parametrize(
    "args",
    [
        ["-U", r"(?s)<(\w+)>.*?</\w+>", "-r", "$1=$0"],
        ["-U", r"(?s)<\w+>.*?</\w+>"],
        ["-U", r"(?-m)^<b"],
        ["--column", r"(\d+)", "-r", "<<$1>>"],
        [r"\d+", "-r", ""],
        ["(.)" * 10 + "(?<last>.)", "-r", "$10${11}$last"],
        [r"x.{280,300}?y|z{256}\z"],
        [r"(?x) \d (?-x: and)"],
    ],
)
def test_only_matching_prints_what_ripgrep_does(args, bead_grep, tmp_path, monkeypatch):
    text = f"<b>one\ntwo</b> 80 and 443\n<b>3</b> <i>4</i>\nx{'y' * 400}{'z' * 300}\n"
    monkeypatch.chdir(write(tmp_path, {"a.md": text}))
    assert bead_grep("-o", *args, ".").out == ripgrep("-o", *args) != ""
    assert (tmp_path / "a.md").read_text() == text


def test_only_matching_never_writes(bead_grep, add):
    repo = add({"a.md": "a\n"})
    ran = bead_grep("-o", "a", "-r", "b", "--write", repo)
    assert (ran.code, "drop -o" in ran.err) == (2, True)
    assert (repo / "a.md").read_text() == "a\n"


def test_sql_takes_the_same_syntax(add, sql):
    add({"a.md": "été\nÉté\nTIDE Mill\ntide mill\n"})
    statement = "SELECT line FROM beadgrep.grep(%s, regex => true, case_sensitive => true)"
    assert sql(statement, r"^(?<first>\p{Lu})\p{Ll}+?$|(?i:tide) Mill").fetchall() == [(2,), (3,)]


def test_the_longest_alternative_wins_unless_something_is_lazy(service, add):
    repo = add({"a.md": "ab\n"})
    service.replace("a|ab", "[$0]", regex=True)
    service.replace("(?:a|ab)x??", "<$0>", regex=True)
    assert (repo / "a.md").read_text() == "[<a>b]\n"


def test_nested_repeats_are_not_tried_where_postgresql_found_nothing(service, add):
    add({"a.md": "aaaa " * 20_000 + ". x! " + "aaaa " * 20_000 + "\n"})
    assert hits(service, r"(?:\w+ ?)+!", regex=True) == [("a.md", 1)]


@pytest.mark.parametrize(
    ("template", "new"),
    [
        (r"$0 \0 \& ${0} \g<0>", "v7 v7 v7 v7 v7"),
        (r"$1a ${1} $n ${n} \g<n> \1", "7a 7 7 7 7 7"),
        (r"$2 $10 ${other} $HOME \g<5> $ $$ $$1", r"$2 $10 ${other} $HOME \g<5> $ $$ $7"),
        (r"a\nb\tc \\n \$1 \. \_", "a\nb\tc \\n $1 \\. \\_"),
    ],
)
def test_a_replacement_expands_only_what_the_pattern_has(service, add, template, new):
    repo = add({"a.md": "v7\n"})
    service.replace(r"v(?P<n>\d)", template, regex=True)
    assert (repo / "a.md").read_text() == new + "\n"


def test_an_unknown_escape_is_refused_and_is_text_in_literal_mode(service, add):
    repo = add({"a.md": "v\n"})
    for template in (r"\Uv", r"C:\docs", r"\g", r"\r", r"\é"):
        with refused("invalid_argument", "not a known escape"):
            service.replace("v", template, regex=True)
    service.replace("v", r"C:\docs $0")
    assert (repo / "a.md").read_text() == "C:\\docs $0\n"
