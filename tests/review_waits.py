#!/usr/bin/env python3
"""LLVM's own wait and hazard passes review minigcn's finished assembly, and must find nothing to add.

llvm-mc names each instruction and its operands. From those this writes LLVM's machine IR, runs those passes on
it, and compares what stands in front of each instruction before and after.
"""
import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

BATCH = 50
PASSES = "si-insert-waitcnts,post-RA-hazard-rec,amdgpu-wait-sgpr-hazards"
# The passes know these opcodes only by the names that they have before encoding.
RENAMED = {"V_ADD_CO_CI_U32": "V_ADDC_U32", "V_SUB_CO_CI_U32": "V_SUBB_U32", "V_SUBREV_CO_CI_U32": "V_SUBBREV_U32",
           "V_ADDC_CO_U32": "V_ADDC_U32", "V_SUBB_CO_U32": "V_SUBB_U32", "V_SUBBREV_CO_U32": "V_SUBBREV_U32",
           "V_ADD_NC_U32": "V_ADD_U32", "V_SUB_NC_U32": "V_SUB_U32", "V_SUBREV_NC_U32": "V_SUBREV_U32"}
NO_RESULT = (r"S_(CMP|BITCMP|C?BRANCH|SETPC|SETREG|WAIT|NOP|ENDPGM|BARRIER|SENDMSG(?!_RTN)|TRAP|SETHALT|SLEEP|SETPRIO"
             r"|..CPERF|TTRACE|DENORM|ROUND|.*_INV)|V_NOP|V_CMP.*_e32|V_CMPX.*(nosdst|gfx1)|EXP|BUFFER_(GL|INV|WB)"
             r"|GLOBAL_(INV|WB)"
             r"|(?!V_).*_(STORE|WRITE[_2]|LOAD_LDS)|BUFFER.*_LDS"
             r"|(?!.*_RTN)(?!IMAGE).*_ATOMIC|DS_(?!.*(READ|RTN|_LOAD|PERMUTE|SWIZZLE|APPEND|CONSUME))")
TWO_RESULTS = r"V_(DUAL|SWAP|PERMLANE.._SWAP|DIV_SCALE|MAD_[IU]64)|V_\w*_CO_\w*_e64"
# Operands that the text leaves unsaid. One too many does no harm unless it is vcc or a write to exec.
UNSAID = [(r"V_|DS_|GLOBAL|FLAT|SCRATCH|T?BUFFER|IMAGE|EXP|S_.*EXEC|S_SENDMSG", "implicit $exec"),
          (r"V_|S_.*(MODE|_F16|_F32)|S_.ETREG", "implicit $mode"),
          (r"S_.*MODE|S_SETREG", "implicit-def $mode"),
          (r"FLAT|SCRATCH", "implicit $flat_scr"),
          (r"._MOVREL|S_SENDMSG(?!_RTN)|DS_|.*_LDS_|S_TTRACEDATA(?!_IMM)|EXP_ROW|V_INTERP", "implicit $m0"),
          (r"S_(?!MOV|WAIT|NOP|.*LOAD|ENDPGM|BRANCH|CBRANCH|SETPC)", "implicit-def $scc"),
          (r"S_(ADDC|SUBB|CSELECT|CMOV|CBRANCH_SCC)", "implicit $scc"),
          (r"V_CMPX|S_.*(SAVE|WR)EXEC", "implicit-def $exec"),
          (r"V_CMP_.*_e32|V_CMPX.*_e32_vi|V_\w*_CO_\w*_e32", "implicit-def $vcc"),
          (r"V_.*CNDMASK_B32_(e32|dpp)|V_\w*(_CO_CI|C_CO|BB_CO|BBREV_CO)_\w*_e32", "implicit $vcc"),
          (r"V_DIV_FMAS|S_CBRANCH_VCC", "implicit $vcc")]
# The fields of each kind of wait, as masks. A smaller value waits for more.
FIELDS = {"S_WAITCNT": {"vmcnt": 0xfc00, "lgkmcnt": 0x3f0, "expcnt": 7}, "S_WAITCNT_VSCNT": {"vscnt": 63},
          "S_WAITCNT_DEPCTR": {"va_vdst": 0xf000, "va_sdst": 0xe00, "va_ssrc": 0x100, "vm_vsrc": 0x1c, "va_vcc": 2,
                               "sa_sdst": 1}}
GFX9_FIELDS = {"S_WAITCNT": {"vmcnt": 0xc00f, "lgkmcnt": 0xf00, "expcnt": 0x70}}
GFX10_FIELDS = {**FIELDS, "S_WAITCNT": {"vmcnt": 0xc00f, "lgkmcnt": 0x3f00, "expcnt": 0x70}}
GFX12_FIELDS = {"S_WAITCNT_DEPCTR": FIELDS["S_WAITCNT_DEPCTR"], "S_WAIT_KMCNT": {"km": 31},
                "S_WAIT_EXPCNT": {"exp": 7}, "S_WAIT_BVHCNT": {"bvh": 7},
                **{f"S_WAIT_{name.upper()}CNT": {name: 63} for name in ("load", "store", "sample", "ds")},
                **{f"S_WAIT_{name.upper()}CNT_DSCNT": {name: 0x3f00, "ds": 63} for name in ("load", "store")}}


@dataclass
class Function:
    name: str
    blocks: list[list[tuple[str, list[str]]]] = field(default_factory=lambda: [[]])
    labels: dict[str, int] = field(default_factory=dict)


@dataclass
class Step:
    """An instruction, and the waits just before it."""
    text: str
    waits: dict[str, int]
    idle: int


def bare_code(assembly: str, number: int) -> str:
    """Only the labels and instructions, with labels that no other file has."""
    code = re.sub(r"\.amdgpu_(pal_)?metadata.*", "", assembly, flags=re.S)
    code = re.sub(r"^[ \t]+\..*", "", code, flags=re.M)
    code = re.sub(r"s_branch \d+", "", code)  # over the padding that ends a header for preloaded arguments
    code = re.sub(r'^(?!\.L(?:BB|pc|func))("?)(?=[^\s;].*:)', rf"\1f{number}.", code, flags=re.M)
    return code.replace(".L", f".L{number}_")


def read_functions(listing: str) -> list[Function]:
    functions: list[Function] = []
    for label, opcode, operands in re.findall(r'^(\S.*):$|<MCInst #\d+ (\w+)((?:\s*; +<MCOperand .*)*)', listing, re.M):
        if label and not label.startswith(".L"):
            functions.append(Function(label))
        elif label and functions:
            functions[-1].labels[label] = len(functions[-1].blocks)
            functions[-1].blocks.append([])
        elif opcode and not re.match("S_(DELAY_ALU|CLAUSE|CODE_END|.*PREFETCH)", opcode):
            functions[-1].blocks[-1].append((opcode, re.findall(r"<MCOperand (.*?)>+$", operands, re.M)))
            if re.match("S_(C?BRANCH|SETPC|ENDPGM)", opcode):
                functions[-1].blocks.append([])
    return [function for function in functions if any(function.blocks)]


class Reviewer:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.target = [f"-mcpu={options.mcpu}", f"-mattr={options.mattr}"]
        self.is_gfx9 = options.mcpu.startswith("gfx9")
        self.fields = GFX9_FIELDS if self.is_gfx9 else {"gfx10": GFX10_FIELDS, "gfx12": GFX12_FIELDS}.get(
            options.mcpu[:5], FIELDS)
        self.is_wave32 = not self.is_gfx9 and "+wavefrontsize64" not in options.mattr
        self.unknown_names: set[str] = set()

    def opcode_name(self, encoded: str) -> str:
        name = re.sub(r"_(gfx\d+a?|vi)$", "", encoded).replace("twoaddr", "threeaddr")
        name = re.sub(r"_gfx9\w+_acd$", "_e64", re.sub(r"_gfx9\w+_vcd$", "_vgprcd_e64", name))
        name = re.sub(r"^(V_(SMFMAC|ACCVGPR_[RW]).*)", r"\1_e64", name).replace("_vi_agpr", "_agpr")
        name = re.sub(r"(LANE_B32)_e64", r"\1", name)
        name = re.sub(r"^\w+?_U32", lambda found: RENAMED.get(found[0], found[0]), name)
        if not self.is_gfx9:
            name = re.sub(r"^(V_CMPX.*)(_e32|_e64)$", r"\1_nosdst\2", name)
        return encoded if name in self.unknown_names or re.match("V_DUAL|IMAGE", name) else name

    def write_instruction(self, function: Function, encoded: str, operands: list[str]) -> str:
        words = []
        for kind, value in (operand.split(":", 1) for operand in operands):
            if kind == "Reg":
                words.append("$" + re.sub(r"_(gfx\w+|vi|ci)$", "", value).lower().replace("noregister", "noreg"))
            elif "BRANCH" in encoded:
                words.append(f"%bb.{function.labels[value]}")
            else:
                words.append(value if kind == "Imm" else "12345")
        if re.search("(LOAD|READ)_(?!FORMAT).*D16|S_BITSET", encoded):  # it keeps part of its result
            words[-1] = words[0]
        if re.match(r"S_\w+K_(\w+_)?I32|S_SETREG", encoded):  # its verifier wants these 16 bits signed
            words = [str(int(word) - 65536) if word.isdigit() and int(word) > 32767 else word for word in words]
        if encoded.startswith("V_") and not self.is_wave32:
            words = [word.replace("_null", "_null64") for word in words]
        # LLVM's pass for gfx12's SGPRs mistakes every ttmp for s0. Like them, s63 is read but never allocated.
        words = [re.sub(r"^\$ttmp\d+$", "$sgpr63", word) for word in words]
        if encoded.startswith("V_WRITELANE") and not words[1].startswith("$"):  # its verifier allows no literal
            words[1] = "0"
        if re.search("_dpp_gfx1[012]", encoded):  # only the encoding has the "fetch inactive" bit
            words.pop()
        if encoded.startswith("BUFFER_ATOMIC"):  # llvm-mc adds a swz, which only loads and stores have
            words.pop()
        if encoded.startswith("V_MOVREL"):  # only LLVM's own tuples satisfy its verifier
            encoded = "V_MOV_B32_e32"
        if encoded.startswith("S_SWAPPC"):
            return f"{words[0]} = SI_CALL {words[1]}, 0, csr_amdgpu"
        if encoded.startswith("S_SETPC") and words == ["$sgpr30_sgpr31"]:
            return f"S_SETPC_B64_return {words[0]}"
        results = 0 if re.match(NO_RESULT, encoded) else 2 if re.match(TWO_RESULTS, encoded) else 1
        if self.is_wave32 and re.match(r"V_CMP_.*_e32", encoded):
            words.append("implicit-def $vcc_lo")
        words += [operand for pattern, operand in UNSAID if re.match(pattern, encoded)]
        if re.match("IMAGE_(?!GET_)", encoded):
            words[-1] += " :: (load (s32))" if results else " :: (store (s32))"
        assignment = f"{', '.join(words[:results])} = " if results else ""
        return f"{assignment}{self.opcode_name(encoded)} {', '.join(words[results:])}"

    def write_function(self, number: int, function: Function) -> str:
        lines = []
        for index, block in enumerate(function.blocks):
            lines += [f"  bb.{index}:", *(f"    {self.write_instruction(function, *each)}" for each in block)]
        is_entry = "false" if any("S_SETPC_B64_return" in line for line in lines) else "true"
        return "\n".join(["---", f"name: f{number}", f"machineFunctionInfo: {{isEntryFunction: {is_entry}}}",
                          "body: |", *lines, "...", ""])

    def run_passes(self, functions: list[Function]) -> tuple[str, str]:
        while True:
            bodies = [self.write_function(*each) for each in enumerate(functions)]
            # The pass for gfx12's SGPRs tells an entry point by its calling convention.
            module = "".join(f"  define {'amdgpu_kernel' * ('isEntryFunction: true' in body)} void @f{number}() "
                             "{ ret void }\n" for number, body in enumerate(bodies))
            before = f"--- |\n{module}...\n" + "".join(bodies)
            done = subprocess.run([self.options.llc, "-mtriple=amdgcn-amd-amdhsa", *self.target, "-x", "mir", "-o", "-",
                                   f"-run-pass={PASSES}"], input=before, capture_output=True, text=True)
            unknown = re.search(r"unknown machine instruction name '(\w+)'", done.stderr)
            if done.returncode == 0:
                return before, done.stdout
            if not unknown or unknown[1] in self.unknown_names:
                raise RuntimeError("\n".join(re.findall(r"^(?:error.*\n|\*\*\*|- [io]|LLVM).*", done.stderr, re.M)[:6]))
            self.unknown_names.add(unknown[1])

    def steps(self, document: str, is_reviewed: bool) -> Iterator[Step]:
        fields = self.fields
        waits: dict[str, int] = {}
        idle = 0
        body = document.partition("\nbody:")[2]
        if is_reviewed:  # for speed alone, LLVM may wait for loads before a loop that uses them
            body = re.sub(r"^(    S_WAIT(CNT|_\w+CNT) \d+\n)+(?=\s+(bb\.|S_C?BRANCH))", "", body, flags=re.M)
        for text, opcode in re.findall(r"^    ((?:.* = )?([A-Z]\w+).*)", body, re.M):
            last = text.rpartition(" ")[2]
            for name, mask in fields.get(opcode, {}).items():
                if int(last) & mask != mask:
                    waits[name] = min(waits.get(name, mask), (int(last) & mask) // (mask & -mask))
            if opcode == "S_NOP":
                idle += int(last) + 1
            elif text.startswith("S_SENDMSG 3,"):  # an optional message that frees the VGPRs early
                idle -= 1
            elif opcode not in fields:
                yield Step(text, waits, idle)
                waits, idle = {}, 0

    def review(self, files: dict[Path, str]) -> Iterator[tuple[Path, str]]:
        """Yields what LLVM adds. Starting LLVM takes longer than reviewing a small file, so it gets several at once."""
        code = "".join(bare_code(assembly, number) for number, assembly in enumerate(files.values()))
        listing = subprocess.run([self.options.llvm_mc, "-triple=amdgcn-amd-amdhsa", *self.target, "-show-inst"],
                                 input=code, capture_output=True, text=True, check=True).stdout
        functions = read_functions(listing)
        before, after = (text.split("\nname:")[1:] for text in self.run_passes(functions))
        for function, ours, theirs in zip(functions, before, after, strict=True):
            moved: set[str] = set()  # LLVM gathers the cures of several lane-mask writes into the last
            for number, (own, reviewed) in enumerate(zip(self.steps(ours, False), self.steps(theirs, True))):
                added = [name for name, value in reviewed.waits.items()
                         if value < own.waits.get(name, 1 << 16) and name not in moved]
                moved = (moved | own.waits.keys() & {"va_sdst", "va_vcc", "sa_sdst"}) - reviewed.waits.keys()
                added += ["s_nop"] * (reviewed.idle > own.idle)
                is_extra = re.findall(r"[A-Z]\w+", own.text)[0] != re.findall(r"[A-Z]\w+", reviewed.text)[0]
                if added or is_extra:
                    file, _, name = function.name.strip('"')[1:].partition(".")
                    yield list(files)[int(file)], f"{name}, step {number}: {added or reviewed.text} before {own.text}"
                if is_extra:
                    break

    def findings(self, files: dict[Path, str]) -> list[tuple[Path, str]]:
        try:
            return list(self.review(files))
        except (RuntimeError, subprocess.CalledProcessError) as failure:
            if len(files) == 1:
                return [(source, f"not reviewed: {failure}") for source in files]
            return [finding for source, assembly in files.items() for finding in self.findings({source: assembly})]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minigcn")
    parser.add_argument("paths", nargs="+", type=Path, help=".ll or .s files, or folders of .ll files")
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--llvm-mc", default="llvm-mc-22")
    parser.add_argument("--mcpu", default="gfx1100")
    parser.add_argument("--mattr", default="")
    parser.add_argument("--level", default="2", help="of optimisation")
    options = parser.parse_args()
    reviewer = Reviewer(options)
    sources = [file for path in options.paths for file in (sorted(path.rglob("*.ll")) if path.is_dir() else [path])]
    reviewed = noticed = 0
    faulty: set[Path] = set()
    for start in range(0, len(sources), BATCH):
        files = {}
        for source in sources[start:start + BATCH]:
            command = ["cat"] if source.suffix == ".s" else [options.minigcn, f"-O{options.level}", *reviewer.target]
            done = subprocess.run([*command, source], capture_output=True, text=True)
            if done.returncode != 1:  # it is refused for this processor
                done.check_returncode()
                files[source] = done.stdout
        reviewed += len(files)
        for source, finding in reviewer.findings(files):
            faulty.add(source)
            print(f"{source}: {finding}", flush=True)
        if not noticed:  # the review must be able to fail
            spoiled = {source: re.sub(r"^\s*s_wait(cnt|_).*", "", text, flags=re.M) for source, text in files.items()}
            noticed = sum("not reviewed" not in finding for _, finding in reviewer.findings(spoiled))
    print(f"LLVM adds nothing to {reviewed - len(faulty)} of {reviewed} files; it put back {noticed} deleted waits")
    return 1 if faulty or not noticed else 0


if __name__ == "__main__":
    sys.exit(main())
