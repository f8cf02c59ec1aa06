#!/usr/bin/env python3
"""Compares each expanded float operation with the IR in every denormal mode: check_denormal_modes.py MINIGCN-RUN"""
import itertools
import subprocess
import sys

MODES = ["preserve-sign", "ieee,preserve-sign", "preserve-sign,ieee", "dynamic"]
TYPES = ["half", "bfloat", "float", "double"]
NOT_FOR_DOUBLE = ["exp", "exp2", "exp10", "log", "log2", "log10", "pow"]
OPERATIONS = {
    **{name: f"{name} T %a, %b" for name in ["fdiv", "frem"]},
    **{name: f"call T @llvm.{name}(T %a)" for name in ["sqrt", "canonicalize", "floor", "round", *NOT_FOR_DOUBLE]},
    **{name: f"call T @llvm.{name}(T %a, T %b)" for name in ["pow", "minnum", "maximum"]},
    "ldexp": "call T @llvm.ldexp(T %a, i32 -20)",
}

with open("modes.ll", "w") as out:
    for kind, name, mode in itertools.product(TYPES, OPERATIONS, MODES):
        if kind != "double" or name not in NOT_FOR_DOUBLE:
            print(f'define {kind} @"{name} {kind} {mode}"({kind} %a, {kind} %b) "denormal-fp-math"="{mode}" {{',
                  f"  %r = {OPERATIONS[name].replace('T', kind)}", f"  ret {kind} %r", "}", sep="\n", file=out)
for cpu in ["gfx1100", "gfx900"]:
    subprocess.run([sys.argv[1], f"-mcpu={cpu}", "--compare", "--trials=20", "modes.ll"], check=True)
