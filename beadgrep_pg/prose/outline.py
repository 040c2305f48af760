"""A document's headings, as a sync stores them."""

Heading = tuple[int, int, str]
"""Line, level and text. The text is Markdown, as it is written."""

MAX_HEADING = 200
BREAK = "\u00a0"
"""Stands between the lines of a heading. It reads as a space, and like the end of a line it is
left out of an anchor."""


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown", ".mdx"))


def sections(outline: list[Heading], lines: list[int]) -> list[str]:
    """The chain of headings above each of the ascending `lines`."""
    chains = []
    chain: list[Heading] = []
    ahead, joined = outline[::-1], ""
    for line in lines:
        if ahead and ahead[-1][0] <= line:
            while ahead and ahead[-1][0] <= line:
                while chain and chain[-1][1] >= ahead[-1][1]:
                    chain.pop()
                chain.append(ahead.pop())
            joined = " > ".join([f"{'#' * level} {text}" for _, level, text in chain])
        chains.append(joined)
    return chains
