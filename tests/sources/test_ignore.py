import random

from beadgrep_pg.sources.folder import Folder
from tests.support import git, write

FILES = [
    "a.md",
    "1.md",
    "b.txt",
    "a b",
    "#c",
    "{a}",
    "d/a.md",
    "d/keep.md",
    "d/e/a.md",
    "d/e/d/b.txt",
    "e/d",
    "e/x/d/a.md",
]
PIECES = [
    "a.md",
    "d",
    "e",
    "*",
    "**",
    "*.md",
    "?.*",
    "keep.md",
    "[a-c]*",
    "[!a]*",
    "[[:digit:]]*",
    "a\\ b",
    "\\#c",
    "{a}",
    "[a",
    "d*",
]


def test_a_folder_holds_what_git_would_not_ignore(tmp_path):
    chance, root = random.Random(0), write(tmp_path / "r", dict.fromkeys(FILES, ""))
    git(root, "init", "-q")

    def line():
        body = "/".join(chance.choices(PIECES, k=chance.choice((1, 1, 2, 3))))
        return (
            chance.choice(("", "", "!"))
            + chance.choice(("", "", "/"))
            + body
            + chance.choice(("", "", "/", " "))
        )

    for _ in range(400):
        rules = {
            name: "".join(line() + "\n" for _ in range(count))
            for name, count in ((".gitignore", 3), ("d/.gitignore", 1))
        }
        write(root, rules)
        listed = set(git(root, "ls-files", "-oz", "--exclude-standard").split("\0"))
        assert Folder(root, tmp_path / "home").snapshot().entries.keys() == listed - {"", *rules}, (
            rules
        )
