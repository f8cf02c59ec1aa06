#!/usr/bin/env python3
"""minigcn must assemble a file to what llvm-mc does: the same loaded sections, metadata, symbols and relocations.

Usage: check_assembler.py MINIGCN LLVM_BIN CPU FILE...
A .ll file stands for the assembly that llc makes of it, and for minigcn's own.
"""
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

SHT_SYMTAB, SHT_RELA, SHT_NOTE, SHT_NOBITS, SHT_REL, SHF_ALLOC = 2, 4, 7, 8, 9, 2
STT_SECTION, STT_FILE, STB_WEAK, SHN_ABS = 3, 4, 2, 0xfff1


def name_at(table: bytes, offset: int) -> str:
    return table[offset:table.index(0, offset)].decode("latin-1")


def describe(file: bytes) -> dict[str, object]:
    """What matters of an object. A relocation that names a local symbol counts by the place that it means."""
    start, count, names_index = struct.unpack_from("<Q", file, 40) + struct.unpack_from("<HH", file, 60)
    headers = [struct.unpack_from("<IIQQQQIIQQ", file, start + 64 * i) for i in range(count)]
    contents = [b"" if h[1] == SHT_NOBITS else file[h[4]:h[4] + h[5]] for h in headers]
    names = [name_at(contents[names_index], h[0]) for h in headers]
    is_loaded = [bool(h[2] & SHF_ALLOC) and h[1] != SHT_NOTE for h in headers]
    facts: dict[str, object] = {"header": (file[:16], file[48:52])}
    table = next(i for i, h in enumerate(headers) if h[1] == SHT_SYMTAB)
    meanings: list[tuple[str, int]] = []
    for offset, info, other, section, value, size in struct.iter_unpack("<IBBHQQ", contents[table]):
        name = name_at(contents[headers[table][6]], offset)
        home = names[section] if section < count else str(section)
        meanings.append((name, 0) if info >> 4 else (home, value))
        # An undefined symbol matters only through relocations, unless it is weak.
        is_kept = is_loaded[section] if section < count else section != SHN_ABS
        is_kept |= section == 0 and info >> 4 == STB_WEAK
        if name and is_kept and not name.startswith(".L") and info & 15 not in (STT_SECTION, STT_FILE):
            facts[f"symbol {name}"] = (info, other, home, value, size)
    for i, header in enumerate(headers):
        if header[5] and (is_loaded[i] or names[i] == ".AMDGPU.config"):
            facts[f"section {names[i]}"] = (header[5], contents[i])
        elif header[1] == SHT_NOTE and b"AMDGPU\0" in contents[i]:
            facts["metadata"] = contents[i][contents[i].index(b"AMDGPU\0"):]
        elif header[1] in (SHT_RELA, SHT_REL) and is_loaded[header[7]]:
            for place, kind, symbol, *addend in struct.iter_unpack("<QIIq"[:4 + (header[1] == SHT_RELA)], contents[i]):
                meant, distance = meanings[symbol]
                facts[f"relocation at {names[header[7]]}+{place}"] = (kind, meant, distance + sum(addend))
    return facts


def differences(minigcn: str, llvm: Path, cpu: str, source: Path) -> list[str]:
    text = source.read_text("latin-1")
    triple = "amdgcn-amd-amdhsa"
    if '.amdgcn_target "' in text:
        triple = text.partition('.amdgcn_target "')[2].partition(f"-{cpu}")[0].rstrip("-")
    elif ".AMDGPU.config" in text:
        triple = "amdgcn--mesa3d" if ".amdgpu_hsa_kernel" in text else "amdgcn--"
    wave = ["-mattr=+wavefrontsize64"] if "wavefront_size32 0" in text else []
    theirs = subprocess.run([llvm / "llvm-mc", f"-triple={triple}", f"-mcpu={cpu}", *wave, "-filetype=obj", source],
                            capture_output=True)
    ours = subprocess.run([minigcn, f"-mcpu={cpu}", "-filetype=obj", source], capture_output=True)
    if theirs.returncode or ours.returncode:
        return [f"llvm-mc: {theirs.stderr.decode()[:300]}" if theirs.returncode else ours.stderr.decode()]
    wanted, got = describe(theirs.stdout), describe(ours.stdout)
    return [f"{key} is {str(got.get(key))[:100]}, not {str(wanted.get(key))[:100]}"
            for key in {**wanted, **got} if wanted.get(key) != got.get(key)]


def assemblies(minigcn: str, llvm: Path, cpu: str, source: Path, work: Path) -> list[Path]:
    if source.suffix != ".ll":
        return [source]
    llcs, own = work / "llc.s", work / "own.s"
    subprocess.run([llvm / "llc", f"-mcpu={cpu}", source, "-o", llcs], check=True, capture_output=True)
    subprocess.run([minigcn, f"-mcpu={cpu}", source, "-o", own], check=True)
    return [llcs, own]


def main() -> int:
    minigcn, llvm, cpu, *files = sys.argv[1:]
    wrong = 0
    with tempfile.TemporaryDirectory() as work:
        for file in files:
            found = [f"{file} ({assembly.name}): {difference}"
                     for assembly in assemblies(minigcn, Path(llvm), cpu, Path(file), Path(work))
                     for difference in differences(minigcn, Path(llvm), cpu, assembly)[:3]]
            wrong += bool(found)
            for line in found:
                print(line)
    print(f"{len(files) - wrong} of {len(files)} files agree")
    return 1 if wrong or not files else 0


if __name__ == "__main__":
    sys.exit(main())
