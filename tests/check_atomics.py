#!/usr/bin/env python3
"""Compares the lowering of atomics with llc's: check_atomics.py MINIGCN LLC

Where llc needs a compare-and-swap loop, so must we. Every cache bit and cache operation of llc's must be in our code.
"""
import itertools
import re
import subprocess
import sys

MINIGCN, LLC = sys.argv[1:]
TARGETS = [("gfx1100", "amdhsa", ""), ("gfx1100", "amdhsa", "+cumode"), ("gfx900", "amdhsa", ""),
           ("gfx1201", "amdhsa", ""), ("gfx1201", "amdhsa", "+cumode"),
           ("gfx1030", "amdhsa", ""), ("gfx1030", "amdhsa", "+cumode"),
           ("gfx900", "amdpal", ""), ("gfx900", "mesa3d", ""), ("gfx942", "amdhsa", ""),
           ("gfx90a", "amdhsa", "")]
SCOPES = ["", *(f'syncscope("{name}")' for name in ("agent", "workgroup", "wavefront", "one-as", "agent-one-as"))]
POINTERS = ["ptr", "ptr addrspace(1)"]
MARKS = ["", ", !amdgpu.no.remote.memory !0", ", !amdgpu.no.fine.grained.memory !0"]
UPDATES = [*itertools.product(["xchg", "add", "sub", "or", "umin", "uinc_wrap"], ["i32"]), ("xor", "i64"),
           *itertools.product(["fadd", "fmax"], ["float", "double", "<2 x half>", "<2 x bfloat>"])]
CACHE_BITS = {"glc", "slc", "dlc", "sc0", "sc1", "nt", "scope:SCOPE_SE", "scope:SCOPE_DEV", "scope:SCOPE_SYS"}


def updates():
    for (operation, kind), pointer, scope, mark in itertools.product(UPDATES, POINTERS, SCOPES[:4], MARKS):
        yield pointer, kind, f"%r = atomicrmw {operation} {pointer} %p, {kind} %v {scope} monotonic{mark}"


def orderings():
    for pointer, scope in itertools.product(POINTERS, SCOPES):
        for order in ("monotonic", "acquire", "seq_cst"):
            yield pointer, "i32", f"%r = load atomic i32, {pointer} %p {scope} {order}, align 4"
        for order in ("monotonic", "release", "seq_cst"):
            yield pointer, "i32", f"store atomic i32 %v, {pointer} %p {scope} {order}, align 4"
        for order in ("monotonic", "acquire", "release", "acq_rel", "seq_cst"):
            yield pointer, "i32", f"%r = atomicrmw add {pointer} %p, i32 %v {scope} {order}"
            yield pointer, "i32", f"cmpxchg {pointer} %p, i32 0, i32 %v {scope} {order} acquire"
        for order in ("acquire", "release", "seq_cst"):
            yield pointer, "i32", f"fence {scope} {order}"
    for pointer in POINTERS:
        yield pointer, "i32", f"%r = load volatile i32, {pointer} %p"
        yield pointer, "i32", f"store volatile i32 %v, {pointer} %p"


def compile_all(command, cases):
    source = "!0 = !{}\n" + "".join(
        f"define {kind} @f{i}({pointer} %p, {kind} %v) {{\n {line}\n ret {kind} {'%r' if '%r' in line else '%v'}\n}}\n"
        for i, (pointer, kind, line) in enumerate(cases))
    assembly = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout
    bodies = re.split(r"^f\d+:.*\n", assembly, flags=re.M)[1:]
    assert len(bodies) == len(cases)
    return [re.sub(r";.*", "", body) for body in bodies]


def cache_actions(body):
    found = set()
    for mnemonic, rest in re.findall(r"^\s+((?:buffer(?!_load|_store)|global|flat)_\w+)(.*)", body, re.M):
        name = mnemonic if re.match("buffer|global_(inv|wb)", mnemonic) else "access"
        found |= {(name, bit) for bit in CACHE_BITS.intersection(rest.split()) | {""}}
    return found


def main():
    faults = 0
    for cpu, system, features in TARGETS:
        flags = [f"-mcpu={cpu}", f"-mtriple=amdgcn-amd-{system}", f"-mattr={features}"]
        cases = [*orderings(), *(updates() if system == "amdhsa" and not features else [])]
        for case, ours, theirs in zip(cases, compile_all([MINIGCN, *flags], cases), compile_all([LLC, *flags], cases)):
            if "cmpswap" in ours and "cmpswap" not in theirs:
                continue  # a loop is always right
            missing = sorted(cache_actions(theirs) - cache_actions(ours))
            if "cmpswap" in theirs and "cmpswap" not in ours:
                missing.append("a loop")
            if missing:
                print(cpu, system, features, case[2], "lacks", missing)
                faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
