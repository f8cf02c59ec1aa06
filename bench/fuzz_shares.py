#!/usr/bin/env python3
"""Prints the share of generated programs that hold each rare construct, judged from their text alone.

Usage: minigcn-fuzz --print --count 10000 | bench/fuzz_shares.py
"""
import re
import sys
from collections.abc import Callable

Test = Callable[[str], object]


def matching(pattern: str) -> Test:
    return re.compile(pattern, re.M).search


def bodies(program: str) -> dict[str, str]:
    return {found[1]: found[0] for found in re.finditer(r"^define .*?@([\w.]+)\((?s:.*?)^}", program, re.M)}


def reached(program: str, start: str) -> set[str]:
    """The functions that `start` calls, directly or not."""
    functions, seen, work = bodies(program), set[str](), [start]
    while work:
        callees = set(re.findall(r"call .*?@([\w.]+)\(", functions.get(work.pop(), ""))) - seen
        seen |= callees
        work += callees
    return seen


def recurses(program: str) -> bool:
    return any(name in reached(program, name) for name in reached(program, "f") if name.startswith("callee"))


def calls(header: str) -> Test:
    """Whether @f reaches a function whose first line matches."""
    def test(program: str) -> bool:
        lines = re.findall(r"^((?:define|declare) .*?@([\w.]+)\(.*)", program, re.M)
        names = {name for line, name in lines if re.search(header, line)}
        return bool(names and names & reached(program, "f"))
    return test


def kernels_share_lds(program: str) -> bool:
    if "@sibling(" not in program:
        return False
    variables = re.findall(r"^(@\w+) = .*addrspace\(3\)", program, re.M)
    functions = bodies(program)
    shared = reached(program, "f") & reached(program, "sibling")
    return any(re.search(rf"{variable}\b", functions.get(name, "")) for name in shared for variable in variables)


def has_large_frame(program: str) -> bool:
    return any(int(count) >= 64 for count in re.findall(r"alloca \[(\d+) x \[16 x i32", program))


SAMPLE = r"@llvm\.amdgcn\.image\.sample(?:\.(?:c|b|cl|o))*\.(?:[123]d|cube)"


def in_pixel_shader(pattern: str) -> Test:
    return lambda program: "define amdgpu_ps" in program and re.search(pattern, bodies(program)["f"], re.S)


CONSTRUCTS: dict[str, Test] = {
    "far branches": lambda program: "-amdgpu-s-branch-bits" in program and " br i1 " in program,
    "a frame over 4 KiB": has_large_frame,
    "an offset of 10,000 or more": matching(r"getelementptr (inbounds )?i8, [^,]*, i32 \d{5,}$"),
    "an integer over 128 bits": lambda program: any(int(bits) > 128 for bits in re.findall(r" i(\d{3,})\b", program)),
    "a masked access": matching(r"@llvm\.masked\."),
    "recursion": recurses,
    "an external call": calls(r"^declare"),
    "a weak call": calls(r"^define (weak|linkonce)"),
    "kernels that share a callee with LDS": kernels_share_lds,
    "dynamic LDS": matching(r"^(@\w+) = external .*addrspace\(3\)(?s:.*)\1\b"),
    "flushed denormals": matching(r"preserve-sign"),
    "a denormal mode whose parts differ": matching(r'"(ieee,preserve-sign|preserve-sign,ieee)"'),
    "a callee with a dynamic mode": calls(r"dynamic"),
    "IEEE mode off": matching(r'"amdgpu-ieee"="false"'),
    "PAL": matching(r"-amdpal"),
    "Mesa": matching(r"-mesa3d"),
    "no OS": matching(r'"amdgcn--"'),
    "code object version 4": matching(r"i32 400}"),
    "derivatives under control flow": in_pixel_shader(r" br i1 .*" + SAMPLE),
    "a store between derivatives": in_pixel_shader(SAMPLE + r".* store .*" + SAMPLE),
    "an atomic with an amdgpu.no mark": matching(r"atomicrmw .*!amdgpu\.no"),
    "an atomic without one": matching(r"atomicrmw [^!\n]*$"),
    "cache-policy bits": matching(r"@llvm\.amdgcn\.(\w+\.)*(buffer\.(load|store)|image).*, i32 -?[1-9]\d*\)$"),
    "amdgpu-waves-per-eu": matching(r"amdgpu-waves-per-eu"),
    "amdgpu-num-vgpr": matching(r"amdgpu-num-vgpr"),
    "preloaded kernel arguments": matching(r"^define .*amdgpu_kernel .* inreg "),
}


def main() -> None:
    programs = sys.stdin.read().split("; seed ")[1:]
    for name, test in CONSTRUCTS.items():
        share = sum(bool(test(program)) for program in programs) / len(programs)
        print(f"{100 * share:5.1f} %  {name}")


if __name__ == "__main__":
    main()
