#!/usr/bin/env python3
"""llc's objects must lift to MIR that verifies, and both that MIR and the disassembly must give the same code.

Usage: check_lifting.py MINIGCN LLC LLVM_MC CPU FILE.ll...
"""
import re
import struct
import subprocess
import sys
from pathlib import Path


def output(*command, given=b""):
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def code(elf):
    table, count = struct.unpack_from("<40xQ12xH", elf)
    headers = [struct.unpack_from("<8xQ8xQQ", elf, table + 64 * index) for index in range(count)]
    return b"".join(elf[offset:offset + size] for flags, offset, size in headers if flags & 4)


def main():
    minigcn, llc, assembler, cpu, *sources = sys.argv[1:]
    wrong = 0
    for source in sources:
        stated = re.search(r'^target triple = "(.*)"', Path(source).read_text(), re.M)
        target = [f"-mcpu={cpu}", "-filetype=obj"]
        triple = stated[1] if stated else "amdgcn-amd-amdpal"
        original = output(llc, f"-mtriple={triple}", *target, source, "-o", "-")
        lifted = output(minigcn, "--disassemble", "-filetype=mir", "-verify-machineinstrs", given=original)
        listing = output(minigcn, "--disassemble", given=original)
        for way, again in (("MIR", output(minigcn, "-x", "mir", "-filetype=obj", given=lifted)),
                           ("assembly", output(assembler, f"-triple={triple}", *target, given=listing))):
            if not code(original) or code(again) != code(original):
                wrong += 1
                print(f"{source}: its code changes by way of {way}")
    print(f"{len(sources)} files, {wrong} faults")
    return 1 if wrong or not sources else 0


if __name__ == "__main__":
    sys.exit(main())
