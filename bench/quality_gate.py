#!/usr/bin/env python3
"""Holds the code for bench/kernels to the figures in bench/kernels/figures.tsv, and fails on a loss.

Running the code shows that it is right; this shows that it has not got worse. Waits and hints are not counted as
instructions, and a dual issue is one. Loop cycles are llvm-mca's for four trips round a kernel's longest loop.
"""
from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path
from typing import NamedTuple

from code_quality import HINTS, INSTRUCTION, JUMPS, TARGET, WAITS, output, waves_for

KERNELS = Path(__file__).resolve().parent / "kernels"
RECORD = KERNELS / "figures.tsv"
LABEL = re.compile(r"^(\.L\w+):", re.M)
BRANCH = re.compile(r"^\ts_c?branch\w* (\.L\w+)", re.M)


class Figures(NamedTuple):
    instructions: int
    vgprs: int
    waves: int
    scratch_accesses: int
    loop_cycles: int


def longest_loop(assembly: str) -> str:
    """The text from a label to the last branch back to it; empty if there is no loop."""
    starts = {label[1]: label.start() for label in LABEL.finditer(assembly)}
    loops = [assembly[starts[branch[1]]:branch.start()] for branch in BRANCH.finditer(assembly)]
    return max(loops, key=lambda loop: len(INSTRUCTION.findall(loop)), default="")


def cycles(loop: str, mca: str) -> int:
    lines = [line for line in INSTRUCTION.findall(loop) if not line.startswith(HINTS + JUMPS + ("s_swappc",))]
    if not lines:
        return 0
    report = output(mca, *TARGET, "-iterations=4", feed="\n".join(lines))
    return int(re.findall(r"Total Cycles: +(\d+)", report)[0])


def measure(minigcn: str, source: Path, mca: str) -> Figures:
    assembly = output(minigcn, *TARGET, "-O2", "-o", "-", source)
    lines = [line for line in INSTRUCTION.findall(assembly) if not line.startswith(HINTS + WAITS)]
    vgprs = max(map(int, re.findall(r"\.amdhsa_next_free_vgpr (\d+)", assembly)))
    scratch_accesses = sum(line.startswith("scratch_") for line in lines)
    return Figures(len(lines), vgprs, waves_for(vgprs), scratch_accesses, cycles(longest_loop(assembly), mca))


def losses(now: Figures, recorded: Figures) -> list[str]:
    found = []
    for name, new, old in zip(Figures._fields, now, recorded):
        is_worse = new < old if name == "waves" else new > old
        if is_worse:
            found.append(f"{name} {new}, was {old}")
    return found


def read_record(path: Path) -> dict[str, Figures]:
    rows = [line.split("\t") for line in path.read_text().splitlines()[1:]]
    return {name: Figures(*map(int, numbers)) for name, *numbers in rows}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("minigcn", help="the compiler")
    parser.add_argument("--record", type=Path, default=RECORD, help="another file of figures")
    parser.add_argument("--update", action="store_true", help="record today's figures")
    parser.add_argument("--llvm-mca", default="llvm-mca-22")
    options = parser.parse_args()

    measured = {source.stem: measure(options.minigcn, source, options.llvm_mca)
                for source in sorted(KERNELS.glob("*.ll"))}
    if options.update:
        rows = [("kernel", *Figures._fields), *((name, *map(str, figures)) for name, figures in measured.items())]
        options.record.write_text("".join("\t".join(row) + "\n" for row in rows))
        return 0
    recorded = read_record(options.record)
    worse = 0
    for name, figures in measured.items():
        found = losses(figures, recorded[name]) if name in recorded else ["no figures are recorded"]
        if found:
            print(f"{name}: {'; '.join(found)}")
            worse += 1
    print(f"{worse} of {len(measured)} kernels got worse")
    if measured != recorded:
        print("If the change is meant, record it with --update.")
    return 1 if worse else 0


if __name__ == "__main__":
    sys.exit(main())
