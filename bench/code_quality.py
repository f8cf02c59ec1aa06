#!/usr/bin/env python3
"""Sets each kernel's gfx1100 code beside llc -O2's: instructions, modelled cycles and waves on a SIMD.

Waits and scheduling hints are not counted as instructions, and a dual issue is one. Cycles are llvm-mca's for the
kernel's blocks laid end to end, so a loop counts once. Kernels that make calls are left out.
"""
from __future__ import annotations

import argparse
import re
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

TARGET = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx1100"]
INSTRUCTION = re.compile(r"^\t([a-z]\w*_[^;\n]*)", re.M)
HINTS = ("s_delay_alu", "s_clause", "s_set_inst_prefetch", "s_sendmsg sendmsg(MSG_DEALLOC")
WAITS = ("s_waitcnt", "s_nop")
JUMPS = ("s_branch", "s_cbranch", "s_endpgm")
VGPR_FILE, VGPR_STEP, MOST_WAVES = 1536, 24, 16


class Kernel(NamedTuple):
    instructions: int
    cycles: int
    waves: int


def output(*command: str | Path, feed: str = "") -> str:
    return subprocess.run(command, input=feed, capture_output=True, text=True, check=True).stdout


def waves_for(vgprs: int) -> int:
    held = max(1, -(-vgprs // VGPR_STEP)) * VGPR_STEP
    return min(MOST_WAVES, VGPR_FILE // held)


def kernels(assembly: str, mca: str) -> dict[str, Kernel]:
    found = {}
    for name, vgprs in re.findall(r"\.amdhsa_kernel (\S+).*?\.amdhsa_next_free_vgpr (\S+)", assembly, re.S):
        body = assembly.partition(f"\n{name}:")[2].partition("\t.size\t")[0]
        lines = [line for line in INSTRUCTION.findall(body) if not line.startswith(HINTS)]
        if any(line.startswith("s_swappc") for line in lines) or not vgprs.isdigit():
            continue
        straight = "".join(f"{line}\n" for line in ["s_nop 0", *lines] if not line.startswith(JUMPS))
        cycles = re.findall(r"Total Cycles: +(\d+)", output(mca, *TARGET, "-iterations=1", feed=straight))[0]
        found[name] = Kernel(sum(not line.startswith(WAITS) for line in lines), int(cycles), waves_for(int(vgprs)))
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=lambda text: Path(text).resolve(), help="the folder that holds minigcn")
    parser.add_argument("paths", nargs="+", type=Path, help=".ll files, or folders of them")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--llvm-mca", default="llvm-mca-22")
    options = parser.parse_args()

    pairs: list[tuple[Kernel, Kernel]] = []
    print(f"{'minigcn / llc -O2':36} {'instructions':>13} {'cycles':>13} {'waves':>7}")
    sources = [file for path in options.paths for file in (sorted(path.rglob("*.ll")) if path.is_dir() else [path])]
    for source in sources:
        try:
            ours, theirs = (kernels(output(compiler, *TARGET, "-O2", "-o", "-", source), options.llvm_mca)
                            for compiler in (options.build / "minigcn", options.llc))
        except (subprocess.CalledProcessError, OSError) as error:
            print(f"{source}: left out: {error}", file=sys.stderr)
            continue
        for name in sorted(ours.keys() & theirs.keys()):
            pairs.append((ours[name], theirs[name]))
            size, time, waves = (f"{a}/{b}" for a, b in zip(*pairs[-1]))
            print(f"{source.stem:36} {size:>13} {time:>13} {waves:>7}", flush=True)
    if not pairs:
        print("no kernel could be measured", file=sys.stderr)
        return 1
    instructions = statistics.geometric_mean(a.instructions / b.instructions for a, b in pairs)
    cycles = statistics.geometric_mean(a.cycles / b.cycles for a, b in pairs)
    print(f"{len(pairs)} kernels, geometric mean: instructions {instructions:.3f}, cycles {cycles:.3f}; "
          f"{sum(a.waves < b.waves for a, b in pairs)} with fewer waves")
    return 0


if __name__ == "__main__":
    sys.exit(main())
