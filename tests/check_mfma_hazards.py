#!/usr/bin/env python3
"""Pairs every MFMA of a processor with each kind of instruction that can touch its registers. LLVM's hazard pass
must add nothing to what minigcn makes of the pairs, and must object when minigcn's wait states are taken out.

Usage: check_mfma_hazards.py MINIGCN TEST_INSTRUCTION_TABLE LLC LLVM_MC CPU
"""
import argparse
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from review_waits import Reviewer

RESULT, ADDEND, FREE = 0, 32, 64  # the first registers of three ranges
# Pairs without an MFMA, for the hazards that only these processors have.
OTHER_PAIRS = {
    "gfx90a": ["v_dot4_i32_i8 v0, v1, v2, v3; v_not_b32 v4, v0",
               "v_lshlrev_b64 v[118:119], v119, v[118:119]"],
    "gfx942": ["v_cvt_pk_fp8_f32 v0, v1, v2 op_sel:[0,0,1]; v_not_b32 v4, v0",
               "v_cvt_sr_bf8_f32 v0, v1, v2 op_sel:[0,0,1,0]; v_not_b32 v4, v0",
               "s_mov_b32 m0, 0; v_rcp_f32 v0, v1; global_load_lds_dword v0, s[0:1]"],
    "gfx950": ["v_not_b32 v1, v2; v_permlane32_swap_b32 v0, v1",
               "v_cmp_eq_u32 exec, v0, v1; v_permlane16_swap_b32 v0, v1",
               "v_cvt_scalef32_pk_fp4_f32 v0, v1, v2, v3; v_not_b32 v4, v0",
               "v_cvt_scalef32_f16_fp8 v0, v1, v2 op_sel:[0,0,1]; v_not_b32 v4, v0"],
}


def registers(first, width):
    return f"v{first}" if width == 1 else f"v[{first}:{first + width - 1}]"


@dataclass
class Mfma:
    mnemonic: str
    widths: list[int]
    formats: str

    def text(self, result, addend, factor=FREE + 32):
        firsts = [result, factor, FREE + 40, FREE + 48 if "smfmac" in self.mnemonic else addend, FREE + 49, FREE + 50]
        return f"{self.mnemonic} {', '.join(map(registers, firsts, self.widths))} {self.formats}"


def list_mfmas(sampler, cpu):
    """One for each row, and for each pair of small float formats that was sampled."""
    found = {}
    for line in re.findall(r"^v_s?mfma.*", subprocess.check_output([sampler, cpu, "", "4"], text=True), re.M):
        mnemonic, _, rest = line.partition(" ; ")[0].partition(" ")
        tuples = [re.match(r"[va]\[(\d+):(\d+)\]", operand) for operand in rest.split(", ")]
        widths = [int(each[2]) - int(each[1]) + 1 if each else 1 for each in tuples]
        if "smfmac" not in mnemonic:
            widths[3] = widths[0]
        formats = " ".join(re.findall(r"(?:cbsz|blgp):\d", rest)) if "f8f6f4" in mnemonic else ""
        found[mnemonic, formats] = Mfma(mnemonic, widths, formats)
    return list(found.values())


def pairs(mfmas):
    for index, mfma in enumerate(mfmas):
        first = mfma.text(RESULT, ADDEND)
        other = mfmas[(7 * index + 3) % len(mfmas)]
        last = mfma.widths[0] - 1
        for second in (mfma.text(RESULT, RESULT), other.text(FREE, RESULT), other.text(RESULT, RESULT),
                       other.text(FREE, FREE, factor=RESULT), f"v_not_b32 v{FREE}, v{last}", f"v_mov_b32 v{last}, 0",
                       f"v_mov_b32 v{ADDEND}, 0", f"ds_write_b32 v{FREE}, v{last}", f"ds_read_b32 v{last}, v{FREE}",
                       f"v_fma_f64 {registers(FREE, 2)}, 1.0, 1.0, 1.0"):
            yield f"{first}; {second}"
        yield f"v_mov_b32 v{FREE + 40}, 0; {first}"
        yield f"v_cmp_eq_u32 exec, v{FREE}, v{FREE}; {first}"
        yield f"v_mov_b32 v{FREE}, 0; {first}; ds_write_b32 v{FREE}, v{FREE}"


def main():
    minigcn, sampler, llc, assembler, cpu = sys.argv[1:]
    mfmas = list_mfmas(sampler, cpu)
    # The s_nops between pairs have spare bits set, to tell them from those that minigcn adds.
    text = "; s_waitcnt 0; s_nop 0x10f; s_nop 0x10f; ".join([*pairs(mfmas), *OTHER_PAIRS[cpu]]).replace("; ", r"\0A")
    source = (f'define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="1,64" {{\n'
              f'  call void asm sideeffect "{text}", ""()\n  ret void\n}}\n')
    assembly = subprocess.run([minigcn, f"-mcpu={cpu}"], input=source, stdout=subprocess.PIPE, text=True,
                              check=True).stdout
    spoiled = re.sub(r"s_nop \d\d?\n", "\n", assembly)
    reviewer = Reviewer(argparse.Namespace(llc=llc, llvm_mc=assembler, mcpu=cpu, mattr=""))
    missing, noticed = (list(reviewer.review({Path("pairs"): re.sub("s_nop (0x10f|271)", "s_nop 15", each)}))
                        for each in (assembly, spoiled))
    for _, finding in missing:
        print(finding)
    print(f"{len(mfmas)} MFMAs: LLVM adds {len(missing)} waits, and puts back {len(noticed)} deleted ones")
    return 1 if missing or len(noticed) < 5 * len(mfmas) or len(mfmas) < 20 else 0


if __name__ == "__main__":
    sys.exit(main())
