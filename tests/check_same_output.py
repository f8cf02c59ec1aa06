#!/usr/bin/env python3
"""Checks that two builds of the compiler give the same bytes: check_same_output.py ONE OTHER MINIGCN-FUZZ [COUNT]

The inputs are the project's own files and COUNT generated programs. C leaves the order of a call's arguments open,
so a difference between gcc's build and clang's means that the output depends on that order.
"""
import itertools
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGETS = ["-mcpu=gfx1100", "-mattr=+wavefrontsize64", "-mcpu=gfx900", "-mcpu=gfx942"]


def compare(one, other, source, flags):
    runs = [subprocess.run([compiler, *flags, source, "-o", "-"], capture_output=True) for compiler in (one, other)]
    assert runs[0].returncode in (0, 1), (source, flags, runs[0].stderr)
    if (runs[0].returncode, runs[0].stdout) != (runs[1].returncode, runs[1].stdout):
        print("differs:", source.name, *flags)
        return "differ"
    return "refused" if runs[0].returncode else "same"


def main(one, other, fuzzer, count="300"):
    folders = ("examples", "bench/kernels", "tests/corpus")
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*.ll")]
    with tempfile.TemporaryDirectory() as work, ThreadPoolExecutor() as pool:
        for seed in range(int(count)):
            sources.append(Path(work, f"seed-{seed}.ll"))
            sources[-1].write_bytes(subprocess.check_output([fuzzer, "--print", "--seed", str(seed)]))
        jobs = itertools.product(sources, itertools.product(TARGETS, ["-O0", "-O2"]))
        results = list(pool.map(lambda job: compare(one, other, *job), jobs))
    print(f"{results.count('same')} the same, {results.count('differ')} different, {results.count('refused')} refused")
    return 0 if "differ" not in results and results.count("same") > len(results) / 2 else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
