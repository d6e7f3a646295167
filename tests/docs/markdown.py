"""Reads as much of Markdown as the manual's tests need."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^ *(```|~~~) *(.*)\n((?:.*\n)*?) *\1 *$", re.MULTILINE)


class Block(NamedTuple):
    line: int
    language: str
    text: str


def blocks_in(page):
    return [Block(page.count("\n", 0, match.start()) + 1, match[2], match[3]) for match in FENCE.finditer(page)]


def links_in(page):
    """Those to files of the project, each as a path and an anchor. Either may be empty."""
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page))
    return re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose)


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
