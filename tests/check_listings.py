#!/usr/bin/env python3
"""Runs the commands in the docs, and checks that each prints what the docs show.

    check_listings.py BUILD [--update] [PAGE.md...]

A listing is a ```console block. Its lines that start with "$ " are commands, which a final backslash continues;
the other lines are what they print. A page's commands run in order, in one scratch folder that looks like the
project's root. --update rewrites the pages.
"""
import difflib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LISTING = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.M)


def run(command: str, folder: Path, build: Path) -> str:
    environment = {**os.environ, "PATH": f"{build}{os.pathsep}{os.environ['PATH']}", "LC_ALL": "C"}
    done = subprocess.run(["bash", "-c", command], cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=120)
    if done.returncode not in (0, 1):
        sys.exit(f"'{command}' ended with status {done.returncode}:\n{done.stdout}")
    return "".join(line.rstrip().expandtabs(4) + "\n" for line in done.stdout.splitlines())


def regenerate(page: str, build: Path) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for entry in ROOT.iterdir():
            if entry.is_dir():
                (folder / entry.name).symlink_to(build if entry.name == "build" else entry)
        if not (folder / "build").exists():
            (folder / "build").symlink_to(build)
        return LISTING.sub(lambda listing: "".join(found[0] + run(found[1], folder, build)
                                                   for found in COMMAND.finditer(listing[0])), page)


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    named = [Path(argument) for argument in sys.argv[2:] if argument != "--update"]
    stale = 0
    for path in named or [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]:
        old = path.read_text(encoding="utf-8")
        new = regenerate(old, build)
        if new != old and "--update" in sys.argv:
            path.write_text(new, encoding="utf-8")
        elif new != old:
            sys.stdout.writelines(difflib.unified_diff(old.splitlines(True), new.splitlines(True), str(path), "now"))
            stale += 1
    if stale:
        print(f"{stale} pages are stale. Run tests/check_listings.py {sys.argv[1]} --update, and reread their prose.")
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
