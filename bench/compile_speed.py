#!/usr/bin/env python3
"""Times minigcn beside llc on .ll files, and gives the ratio of their CPU times.

Both write assembly. They take turns, so that a busy machine slows both, and each keeps its best run.
The files are timed with a process for each, as most people compile, and then linked into one module, which
leaves out start-up.
"""
from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

INSTRUCTION = re.compile(rb"^[ \t]+[%a-z]", re.M)
DEFINED = re.compile(rb'^(?:define [^@\n]*)?@([-\w$.]+|"[^"]*")', re.M)
GLOBAL = re.compile(rb'@([-\w$.]+|"[^"]*")')


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(command: list[str]) -> Cost:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        messages = child.stderr.read() if child.stderr else b""
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise RuntimeError(messages.decode(errors="replace").partition("\n")[0] or f"{command[0]} failed")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def compare(options: argparse.Namespace, source: Path) -> tuple[Cost, Cost]:
    flags = [f"-mcpu={options.mcpu}", "-O2", "-o", "-", str(source)]
    text = source.read_bytes()
    system = "-" if re.search(rb"amdgpu_[pvgc]s\b", text) else "amd-amdhsa"  # as minigcn chooses
    triple = [] if b"target triple" in text else [f"-mtriple=amdgcn-{system}"]
    runs = [(run([str(options.build / "minigcn"), *triple, *flags]), run([options.llc, *triple, *flags]))
            for _ in range(options.runs)]
    return min(ours for ours, _ in runs), min(theirs for _, theirs in runs)


def link(options: argparse.Namespace, sources: list[Path], folder: Path) -> Path:
    """What each file defines gets the file's number in its name, so that nothing collides."""
    parts = []
    for number, source in enumerate(sources):
        text = source.read_bytes()
        own = {name for name in DEFINED.findall(text) if not name.startswith(b"llvm.")}
        parts.append(folder / f"{number}.ll")
        parts[-1].write_bytes(GLOBAL.sub(
            lambda use: b'@"%s.%d"' % (use[1].strip(b'"'), number) if use[1] in own else use[0], text))
    run([options.llvm_link, "-S", "-o", str(folder / "all.ll"), *map(str, parts)])
    return folder / "all.ll"


def report(label: str, instructions: int, ours: float, theirs: float) -> None:
    print(f"{label:36} {instructions:12} {ours * 1e3:12.2f} {theirs * 1e3:12.2f} {theirs / ours:8.1f}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=lambda text: Path(text).resolve(), help="the folder that holds minigcn")
    parser.add_argument("paths", nargs="+", type=Path, help=".ll files, or folders of them")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--llvm-link", default="llvm-link-22")
    parser.add_argument("--mcpu", default="gfx1100")
    parser.add_argument("--runs", type=int, choices=range(1, 101), metavar="N", default=3, help="default: 3")
    options = parser.parse_args()

    print(f"{'':36} {'instructions':>12} {'minigcn ms':>12} {'llc -O2 ms':>12} {'ratio':>8}")
    rows: dict[Path, tuple[int, float, float]] = {}
    sources = [file for path in options.paths for file in (sorted(path.rglob("*.ll")) if path.is_dir() else [path])]
    for source in sources:
        try:
            ours, theirs = compare(options, source)
        except (RuntimeError, OSError) as error:
            print(f"{source}: left out: {error}", file=sys.stderr)
            continue
        rows[source] = len(INSTRUCTION.findall(source.read_bytes())), ours.seconds, theirs.seconds
        report(source.name, *rows[source])
    if not rows:
        print("nothing could be timed", file=sys.stderr)
        return 1
    if len(rows) == 1:
        print(f"peak memory: minigcn {ours.megabytes:.0f} MB, llc {theirs.megabytes:.0f} MB")
        return 0

    counts, our_times, their_times = zip(*rows.values())
    report(f"{len(rows)} files, a process each", sum(counts), sum(our_times), sum(their_times))
    try:
        with tempfile.TemporaryDirectory() as folder:
            ours, theirs = compare(options, link(options, list(rows), Path(folder)))
        report("as one module", sum(counts), ours.seconds, theirs.seconds)
    except (RuntimeError, OSError) as error:
        print(f"the files do not make one module: {error}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
