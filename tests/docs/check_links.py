"""Checks that the manual's links lead to files and headings, and that the README lists each."""

import pathlib
import re
import sys

REPOSITORY = pathlib.Path(__file__).resolve().parents[2]
README = REPOSITORY / "README.md"
PAGES = [*sorted(REPOSITORY.glob("docs/*.md")), REPOSITORY / "examples/README.md"]


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.M | re.S)


def links(page):
    for path, anchor in re.findall(
        r"\]\((?!\w+://)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))
    ):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    return {
        re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        for heading in re.findall(r"^#+ (.*)", prose(page), re.M)
    }


problems = [
    f"{page}: nothing is at {target}#{anchor}"
    for page in [README, *PAGES]
    for target, anchor in links(page)
    if not target.exists() or (anchor and anchor not in anchors(target))
]
listed = {target for target, _ in links(README)}
problems += [f"{README} has no link to {page}" for page in PAGES if page not in listed]
sys.exit("\n".join(problems) or None)
