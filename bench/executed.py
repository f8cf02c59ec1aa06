#!/usr/bin/env python3
"""Counts the instructions that minigcn's code and llc's execute on the simulator, on the same invented inputs.

Each file goes through `minigcn-run --compare`, so only code that agrees with the interpreter is counted.
A dual issue is one instruction. Waits and scheduling hints are counted apart.
"""
from __future__ import annotations

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

WAITS_AND_HINTS = re.compile(r"^ *(\d+) +s_(?:waitcnt\w*|nop|delay_alu|clause|set_inst_prefetch\w*|sendmsg)$", re.M)


class Count(NamedTuple):
    work: int
    total: int


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        reasons = [line for line in (done.stderr + done.stdout).splitlines() if ": " in line]
        raise RuntimeError(reasons[0] if reasons else f"{command[0]} failed")
    return done.stdout + done.stderr


def count(*command: str | Path) -> Count:
    report = run(*command, "--compare", "--stats")
    total = int(re.findall(r"^\d+ waves?, (\d+) instructions?", report, re.M)[-1])
    return Count(total - sum(map(int, WAITS_AND_HINTS.findall(report))), total)


def measure(options: argparse.Namespace, source: Path) -> tuple[Count, Count]:
    target = [f"-mcpu={options.mcpu}"] + ([f"-mattr={options.mattr}"] if options.mattr else [])
    runner = [options.build / "minigcn-run", *target, source]
    with tempfile.TemporaryDirectory() as work:
        theirs = Path(work, "llc.o")
        run(options.llc, "-O2", *target, "-filetype=obj", source, "-o", theirs)
        return count(*runner), count(*runner, "--code", theirs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=lambda text: Path(text).resolve(), help="the folder that holds minigcn-run")
    parser.add_argument("paths", nargs="+", type=Path, help=".ll files, or folders of them")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--mcpu", default="gfx1100")
    parser.add_argument("--mattr")
    options = parser.parse_args()

    sources = [file for path in options.paths for file in (sorted(path.rglob("*.ll")) if path.is_dir() else [path])]
    rows: list[tuple[str, Count, Count]] = []
    for source in sources:
        try:
            rows.append((source.stem, *measure(options, source)))
        except (RuntimeError, OSError) as error:
            print(f"{source}: left out: {error}", file=sys.stderr)
    rows = sorted((row for row in rows if row[1].work and row[2].work), key=lambda row: row[1].work / row[2].work)
    if not rows:
        print("nothing could be counted", file=sys.stderr)
        return 1

    print(f"{'':32} {'minigcn':>10} {'llc -O2':>10}  ratio")
    for name, ours, theirs in rows:
        print(f"{name:32} {ours.work:10} {theirs.work:10}  {ours.work / theirs.work:.3f}")
    work = statistics.geometric_mean(ours.work / theirs.work for _, ours, theirs in rows)
    total = statistics.geometric_mean(ours.total / theirs.total for _, ours, theirs in rows)
    print(f"{len(rows)} of {len(sources)} files, executed instructions over llc -O2, geometric mean: "
          f"{work:.3f}; with waits and hints {total:.3f}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
