#!/usr/bin/env python3
"""No row order is an interface: check_row_order.py MINIGCN MINIGCN-FUZZ [SEED] [COUNT]

Copies the project, shuffles the rows of its tables and builds that copy, without optimisation. On the examples and
COUNT generated programs, its compiler must give the same assembly, machine IR, objects and disassembly as MINIGCN,
and its fuzzer, which decodes and simulates the code, must find nothing.
"""
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Each table, and the macro that makes one of its rows.
TABLES = {"target/instructions.def": "INST", "ir/intrinsics.def": "INTRINSIC"}
TARGETS = ["-mcpu=gfx1100", "-mattr=+wavefrontsize64", "-mcpu=gfx1201", "-mcpu=gfx1030", "-mcpu=gfx900", "-mcpu=gfx942"]


def shuffle(table, macro, seed):
    """The preprocessor first expands the table's own macros, so that the rows which one of them makes part too."""
    expanded = subprocess.check_output([os.environ.get("CC", "cc"), "-E", "-P", "-I", ROOT, "-x", "c", table],
                                       text=True)
    before, *rows = re.split(rf"\b(?={macro}\()", expanded)
    assert not before.strip() and len(rows) > 100, f"{table} is not a list of {macro} rows"
    random.Random(seed).shuffle(rows)
    table.write_text("".join(row.strip() + "\n" for row in rows))


def build_shuffled(work, seed):
    def leave_out(folder, names):
        return [name for name in names if name == ".git" or Path(folder, name, "CMakeCache.txt").exists()]

    source, build = work / "source", work / "build"
    shutil.copytree(ROOT, source, ignore=leave_out)
    for table, macro in TABLES.items():
        shuffle(source / table, macro, seed)
    options = ["-DCMAKE_BUILD_TYPE=None", "-DMINIGCN_TESTS=OFF", "-DMINIGCN_INSTALL=OFF"]
    subprocess.run(["cmake", "-S", source, "-B", build, *options], check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["cmake", "--build", build, "--parallel", str(os.cpu_count()), "--target", "minigcn-products"],
                   check=True, stdout=subprocess.DEVNULL)
    return build


def outputs(compiler, source, flags):
    """All that the compiler makes of one file, by name. Empty if it refuses the file for that processor."""
    def run(*arguments, given=None):
        return subprocess.run([compiler, *arguments, "-o", "-"], input=given, capture_output=True)

    assembly = run(*flags, source)
    if assembly.returncode == 1:
        return {}
    made = {"assembly": assembly, "object": run(*flags, source, "-filetype=obj"),
            "machine IR": run(*flags, source, "-stop-after=isel")}
    made["disassembly"] = run("--disassemble", "-", given=made["object"].stdout)
    made["code from machine IR"] = run(*flags, "-x", "mir", "-", given=made["machine IR"].stdout)
    return {name: result.stdout if result.returncode == 0 else None for name, result in made.items()}


def compare(original, shuffled, source, flags):
    expected = outputs(original, source, flags)
    found = outputs(shuffled, source, flags)
    failed = [name for name, output in expected.items() if output is None]
    assert not failed, (source.name, flags, failed)
    different = [name for name in {**expected, **found} if expected.get(name) != found.get(name)]
    if different:
        print(source.name, *flags, "differs in:", ", ".join(different))
        return "different"
    return "same" if expected else "refused"


def main(compiler, fuzzer, seed="1", count="100"):
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(os.cpu_count()) as pool:
        work = Path(name)
        build = build_shuffled(work, int(seed))
        sources = sorted(path for folder in ("examples", "tests/corpus") for path in (ROOT / folder).rglob("*.ll"))
        jobs = [(source, [target, "-O2"]) for source in sources for target in TARGETS]
        for number in range(int(count)):
            target = TARGETS[number % len(TARGETS)]
            source = work / f"seed-{number}.ll"
            source.write_bytes(subprocess.check_output([fuzzer, "--print", "--seed", str(number), target]))
            jobs += [(source, [target, "-O0"]), (source, [target, "-O2"])]
        results = list(pool.map(lambda job: compare(compiler, build / "minigcn", *job), jobs))
        print(", ".join(f"{results.count(kind)} {kind}" for kind in ("same", "different", "refused")), flush=True)
        for target in TARGETS:
            subprocess.run([build / "minigcn-fuzz", target, "--count", count, "--no-reduce", "--timeout", "60",
                            "--out", work / "findings"], check=True)
    return 0 if "different" not in results and results.count("same") > len(results) / 2 else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
