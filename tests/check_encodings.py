#!/usr/bin/env python3
"""What we print for every row and encoding must assemble, with llvm-mc, to the words that we encode.

Usage: check_encodings.py TEST_INSTRUCTION_TABLE LLVM_MC CPU ATTRIBUTES [SAMPLES]
"""
import re
import struct
import subprocess
import sys


# llvm-mc 22 misreads these. The compiler emits none of them.
QUIRKS = re.compile(r"v_wmma.* 0\.15915494|v_pk_fmac_f16 .*\d\.\d|v_fmac_f16_e64\S* v\d+\.h"
                    r"|(flat|global)_atomic_\w+_b?f\d\d (\S+ )?a[\d[]"
                    r"|.*TH_ATOMIC_NT_RETURN scope:SCOPE_SYS|s_\w*load_b96 ttmp")
NAMES_HALVES = re.compile(r"\d\.[lh]\b|v_mov_b16|v_(cmp|cvt_[fiu]32_[fiu]16).*op_sel")


def count_wrong(assembler: str, cpu: str, attributes: str, lines: list[str]) -> int:
    done = subprocess.run([assembler, "-triple=amdgcn-amd-amdhsa", f"-mcpu={cpu}", f"-mattr={attributes}",
                           "--fatal-warnings", "-show-encoding"],
                          input="".join(line + "\n" for line in lines), capture_output=True, text=True)
    errors = {int(line): text for line, text in re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", done.stderr, re.M)}
    encodings = iter(re.findall(r"; encoding: \[(.*)\]", done.stdout))
    wrong = 0
    for number, line in enumerate(lines, 1):
        theirs = errors.get(number)
        if theirs is None:
            data = bytes(int(byte, 16) for byte in next(encodings).split(","))
            theirs = " ".join(f"{word:08x}" for word, in struct.iter_unpack("<I", data))
        if theirs != line.partition(" ; ")[2] and not QUIRKS.match(line):
            wrong += 1
            print(f"{line} ; llvm-mc: {theirs}")
    return wrong


def main() -> int:
    sampler, assembler, cpu, attributes, *samples = sys.argv[1:]
    lines = subprocess.check_output([sampler, cpu, attributes, *(samples or ["4"])], text=True).splitlines()
    # For gfx12, llvm-mc reads v0.l and v0.h only if it is told to, and then nothing else.
    halves = [line for line in lines if cpu.startswith("gfx12") and NAMES_HALVES.search(line)]
    wrong = count_wrong(assembler, cpu, attributes, sorted(set(lines) - set(halves)))
    if halves:
        wrong += count_wrong(assembler, cpu, f"{attributes},+real-true16", halves)
    print(f"{len(lines) - wrong} of {len(lines)} instructions agree")
    return 1 if wrong or not lines else 0


if __name__ == "__main__":
    sys.exit(main())
