#!/usr/bin/env python3
"""Checks that what README.md and docs/ point at exists, and that the reading path stays short.

    check_docs.py [ROOT]

Outside fenced blocks, these must exist:
  - the file of each relative link, and the heading that it names after a #;
  - each path in backquotes that starts with a folder of the project, unless it holds a placeholder such as NAME;
  - each other source file in backquotes, somewhere in the tree;
  - the name in "`name` in `folder/file.c`", in that file.

The reading path is the table under that heading of docs/architecture.md. It has two columns of files: the path, and
those to open when needed. The text above the table gives the size of each, and the files may not stray far from that.
"""
import re
import sys
from pathlib import Path

# Raise this only for what a reader of the plain -O0 path cannot do without. Breadth belongs in files beside the path.
MOST_PATH_LINES = 8600
STATED_SIZE_TOLERANCE = 0.05

FENCED = re.compile(r"^ *```.*?^ *```$", re.M | re.S)
QUOTED = re.compile(r"`([^`]+)`")
LINK = re.compile(r"\]\(([^)\s]+)\)")
HEADING = re.compile(r"^#+ (.*)", re.M)
NAME_IN_FILE = re.compile(r"`(\w+)`,?\s+in\s+`([\w/]+\.(?:c|h|def))`")
SOURCE_FILE = re.compile(r"[\w/-]+\.(c|h|def|py)")
PLACEHOLDER = re.compile(r"\b(NAME|FOLDER)\b")
STATED_SIZE = re.compile(r"about\s+([\d,]+)\s+lines")
INSTALLED_HEADERS = "include/"


def prose_of(page):
    """The page with its fenced blocks blanked, so that lines keep their numbers."""
    return FENCED.sub(lambda block: "\n" * block[0].count("\n"), page.read_text(encoding="utf-8"))


def anchors_of(page):
    return [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in HEADING.findall(prose_of(page))]


def link_exists(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if anchor and target.suffix == ".md" and target.is_file():
        return anchor in anchors_of(target)
    return target.exists()


class Tree:
    def __init__(self, root):
        self.root = root
        self.folders = [entry.name for entry in root.iterdir()
                        if entry.is_dir() and entry.name != ".git" and not (entry / "CMakeCache.txt").exists()]
        self.files = [path.as_posix() for folder in self.folders for path in (root / folder).rglob("*")]

    def lacks(self, quoted):
        """The paths in a quoted text that do not exist. It may be a whole command."""
        for word in quoted.split():
            if PLACEHOLDER.search(word) or word.startswith(INSTALLED_HEADERS):
                continue
            if "/" in word and word.split("/")[0] in self.folders:
                if not any(self.root.glob(word.rstrip("/"))):
                    yield word
            elif SOURCE_FILE.fullmatch(quoted) and not any(path.endswith("/" + word) for path in self.files):
                yield word


def broken_references(tree, page):
    """Pairs of a place in the page's prose and what is wrong there."""
    prose = prose_of(page)
    for link in LINK.finditer(QUOTED.sub(lambda quoted: " " * len(quoted[0]), prose)):
        if ":" not in link[1] and not link_exists(page, link[1]):
            yield link.start(), f"the link to {link[1]} leads nowhere"
    for quoted in QUOTED.finditer(prose):
        for path in tree.lacks(quoted[1]):
            yield quoted.start(), f"there is no {path}"
    for found in NAME_IN_FILE.finditer(prose):
        source = tree.root / found[2]
        if source.is_file() and not re.search(rf"\b{found[1]}\b", source.read_text(encoding="utf-8")):
            yield found.start(), f"{found[2]} has no {found[1]}"


def faults_of_page(tree, page):
    for place, fault in broken_references(tree, page):
        line = prose_of(page).count("\n", 0, place) + 1
        yield f"{page.relative_to(tree.root)}:{line}: {fault}"


def lines_of(root, names):
    """A missing file counts for nothing, and is reported as any other path is."""
    return sum((root / name).read_text(encoding="utf-8").count("\n") for name in names if (root / name).is_file())


def faults_of_reading_path(root):
    section = prose_of(root / "docs/architecture.md").split("\n## The reading path\n")[1].split("\n#")[0]
    rows = [line.split("|")[2:4] for line in section.splitlines() if line.startswith("|")]
    path, beside = (QUOTED.findall(" ".join(column)) for column in zip(*rows))
    path_size, beside_size = (int(size.replace(",", "")) for size in STATED_SIZE.findall(section))
    for what, names, stated in ("on", path, path_size), ("beside", beside, beside_size):
        lines = lines_of(root, names)
        print(f"{len(names)} files with {lines} lines are {what} the reading path.")
        if abs(lines - stated) > STATED_SIZE_TOLERANCE * stated:
            yield f"docs/architecture.md says that {stated} lines are {what} the reading path"
    if lines_of(root, path) > MOST_PATH_LINES:
        yield "the reading path has grown past MOST_PATH_LINES"


def main():
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent
    tree = Tree(root.resolve())
    pages = [tree.root / "README.md", *sorted(tree.root.glob("docs/**/*.md"))]
    faults = [fault for page in pages for fault in faults_of_page(tree, page)]
    faults += faults_of_reading_path(tree.root)
    print("\n".join(faults) or f"All that {len(pages)} pages point at exists.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
