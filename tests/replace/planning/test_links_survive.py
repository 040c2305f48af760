"""After any rename or move, every link that worked leads to the same document and heading.

The oracle shares no code with the product: it has another parser, and resolves links itself.
"""

import posixpath
import random
import re
from collections import Counter
from itertools import pairwise
from urllib.parse import quote, unquote

import pytest
from markdown_it import MarkdownIt

from tests.support import contents, git, rounds

WORDS = ["kiln", "glaze", "clay", "wheel", "größe"]
FOLDERS = ["", "a", "a/b", "c d", "e"]
NAMES = ["README.md", "one.md", "two (2).md", "drei ü.md"]
PARSER = MarkdownIt()


def anchors(text):
    seen, found = Counter(), []
    for token, inner in pairwise(PARSER.parse(text)):
        if token.type == "heading_open":
            slug = re.sub(r"[^\w -]", "", inner.content.lower()).replace(" ", "-")
            found.append(f"{slug}-{seen[slug]}" if seen[slug] else slug)
            seen[slug] += 1
    return found


def targets(text):
    for token in (child for block in PARSER.parse(text) for child in block.children or ()):
        if token.type == "link_open":
            yield token.attrs["href"]
        elif token.type == "html_inline":
            yield from re.findall(r'href="(.*?)"', token.content)


def destinations(repo):
    """For each document's mark: the mark and the heading's number that each link leads to."""
    texts = {path: data.decode() for path, data in contents(repo).items()}
    marks = {path: re.search(r"mark\d+", text)[0] for path, text in texts.items()}

    def followed(path, target):
        name, _, fragment = map(unquote, target.partition("#"))
        to = posixpath.normpath(
            posixpath.join("/", posixpath.dirname(path), name) if name else f"/{path}"
        )
        for found in (to[1:], f"{to[1:]}/README.md".lstrip("/"), f"{to[1:]}.md"):
            if found in texts:
                names = anchors(texts[found])
                is_there = not fragment or fragment in names
                return (marks[found], fragment and names.index(fragment)) if is_there else None
        return None

    return {marks[p]: [followed(p, target) for target in targets(t)] for p, t in texts.items()}


def vault(rng):
    paths = rng.sample([posixpath.join(f, name) for f in FOLDERS for name in NAMES], 10)
    files = {
        path: f"mark{number}\n\n"
        + "".join(f"## {' '.join(rng.sample(WORDS, rng.randint(1, 2)))}\n\n" for _ in range(4))
        for number, path in enumerate(paths)
    }
    for path in paths:
        for number, to in enumerate(rng.choices(paths, k=6)):
            name = rng.choice([to, to, to.removesuffix(".md"), to.removesuffix("README.md")])
            relative = posixpath.relpath(f"/{name}", f"/{posixpath.dirname(path)}")
            target = rng.choice([relative, f"./{relative}", f"/{name}"])
            target += rng.choice(["", *(f"#{anchor}" for anchor in anchors(files[to]))])
            escaped, text = quote(target, safe="/#"), rng.choice(WORDS)
            files[path] += rng.choice(
                [
                    f"[{text}]({escaped})\n\n",
                    f"> [{text}](<{target}> 'Title')\n\n",
                    f'See <a href="{escaped}">{text}</a>.\n\n',
                    f"[{text}][r{number}]\n\n[r{number}]: {escaped}\n\n",
                ]
            )
    return files


@pytest.mark.parametrize("seed", range(rounds(2, 60)))
def test_links_survive_renames_and_moves_and_undo_restores_the_tree(add, service, seed):
    rng = random.Random(seed)
    repo = add(vault(rng))
    expected, undos = destinations(repo), []
    assert all(map(all, expected.values()))
    for step in range(6):
        tree, paths = git(repo, "rev-parse", "HEAD^{tree}"), sorted(contents(repo))
        if step % 2:
            old = rng.choice(paths)
            is_folder = "/" in old and rng.random() < 0.5
            name = f"new {step}" if is_folder else f"new{step}.md"
            old = posixpath.dirname(old) if is_folder else old
            done = service.move(old, posixpath.join(rng.choice(FOLDERS), name), vault="v")
        else:
            old, new = rng.sample(WORDS, 2)
            done = service.replace(old, rename=rng.choice([new, f"{new} & co"]))
        assert destinations(repo) == expected
        if done["campaign_id"]:
            undos.append((done["campaign_id"], tree))
    assert len(undos) >= 4
    for campaign_id, tree in reversed(undos):
        service.undo(campaign_id)
        assert git(repo, "rev-parse", "HEAD^{tree}") == tree
