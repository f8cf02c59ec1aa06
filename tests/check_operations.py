#!/usr/bin/env python3
"""Runs every operation on every type over edge values.

  check_operations.py code MINIGCN-RUN [FLAG...]   the interpreter against compiled code, uniform and divergent
  check_operations.py host MINIGCN-RUN CLANG       the interpreter against the same IR, built for this machine
  check_operations.py print                        shows the module that `code` runs
"""
import subprocess
import sys
import tempfile
from pathlib import Path

INTEGERS = ["i1", "i7", "i8", "i16", "i24", "i32", "i33", "i64", "i128", "<3 x i8>", "<2 x i16>", "<2 x i32>"]
FLOATS = ["half", "bfloat", "float", "double", "<3 x half>", "<2 x bfloat>", "<2 x float>"]
WIDTHS = {"half": 16, "bfloat": 16, "float": 32, "double": 64}


def element(type):
    return type.strip("<>").split(" x ")[-1]


def width(type):
    return WIDTHS.get(element(type)) or int(element(type)[1:])


def shaped(like, scalar):
    return like.replace(element(like), scalar)


def constant(type, value):
    return f"splat ({element(type)} {value})" if "<" in type else str(value)


def call(name, result, types, immediates=""):
    arguments = ", ".join(f"{type} %{letter}" for type, letter in zip(types, "abc"))
    return name, result, types, f"%r = call {result} @llvm.{name}({arguments}{immediates})"


def integer_operations(t):
    """Gives rows of a name, the result's type, the types of %a, %b and %c, and instructions that define %r."""
    flag, bits = shaped(t, "i1"), width(t)
    for op in "add sub mul and or xor".split():
        yield op, t, [t, t], f"%r = {op} {t} %a, %b"
    for op in "shl lshr ashr".split():
        yield op, t, [t, t], f"%n = and {t} %b, {constant(t, (1 << (bits - 1).bit_length()) - 1)}\n%r = {op} {t} %a, %n"
    for op in "udiv urem sdiv srem".split() if bits > 1 else []:
        # A divisor that would be undefined becomes 1, so that one lane does not spoil the whole trial.
        yield op, t, [t, t], (f"%zero = icmp eq {t} %b, zeroinitializer\n"
                              f"%least = icmp eq {t} %a, {constant(t, -2 ** (bits - 1))}\n"
                              f"%minus = icmp eq {t} %b, {constant(t, -1)}\n%over = and {flag} %least, %minus\n"
                              f"%bad = or {flag} %zero, %over\n%d = select {flag} %bad, {t} {constant(t, 1)}, {t} %b\n"
                              f"%r = {op} {t} %a, %d")
        for divisor in (7, 16, -3) if bits > 7 else ():
            yield f"{op}.by{divisor}", t, [t], f"%r = {op} {t} %a, {constant(t, divisor)}"
    for predicate in "eq ne ugt uge ult ule sgt sge slt sle".split():
        yield f"icmp.{predicate}", flag, [t, t], f"%r = icmp {predicate} {t} %a, %b"
    yield "select", t, [flag, t, t], f"%r = select {flag} %a, {t} %b, {t} %c"
    for name in "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat".split():
        yield call(name, t, [t, t])
    for name in ["abs", "ctlz", "cttz"]:
        yield call(name, t, [t], ", i1 false")
    for name in ["ctpop", "bitreverse"] + ["bswap"] * (bits % 16 == 0):
        yield call(name, t, [t])
    for name in ["fshl", "fshr"]:
        yield call(name, t, [t, t, t])
    for name in ["scmp", "ucmp"]:
        yield call(name, shaped(t, "i8"), [t, t])
    for name in "sadd uadd ssub usub smul umul".split():
        for member, result in enumerate([t, flag]):
            yield f"{name}.overflow{member}", result, [t, t], (
                f"%p = call {{{t}, {flag}}} @llvm.{name}.with.overflow({t} %a, {t} %b)\n"
                f"%r = extractvalue {{{t}, {flag}}} %p, {member}")
    for other in (shaped(t, scalar) for scalar in ["i1", "i8", "i16", "i32", "i64", "i128"]):
        for op in ["trunc"] if width(other) < bits else ["zext", "sext"] if width(other) > bits else []:
            yield f"{op}.{width(other)}", other, [t], f"%r = {op} {t} %a to {other}"
    for name in "add mul and or xor smin smax umin umax".split() if "<" in t else []:
        yield call(f"vector.reduce.{name}", element(t), [t])


def float_operations(t):
    flag = shaped(t, "i1")
    for op in "fadd fsub fmul fdiv frem".split():
        yield op, t, [t, t], f"%r = {op} {t} %a, %b"
    yield "fneg", t, [t], f"%r = fneg {t} %a"
    yield "fdiv.fast", t, [t, t], f"%r = fdiv afn arcp {t} %a, %b"
    yield "contract", t, [t, t, t], f"%p = fmul contract {t} %a, %b\n%r = fsub contract {t} %p, %c"
    for predicate in "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno".split():
        yield f"fcmp.{predicate}", flag, [t, t], f"%r = fcmp {predicate} {t} %a, %b"
    estimated = "sin cos exp exp2 exp10 log log2 log10".split() if width(t) < 64 else []
    for name in "fabs canonicalize floor ceil trunc rint nearbyint round roundeven sqrt".split() + estimated:
        yield call(name, t, [t])
    for name in "copysign minnum maxnum minimum maximum minimumnum maximumnum".split() + ["pow"] * bool(estimated):
        yield call(name, t, [t, t])
    for name in ["fma", "fmuladd"]:
        yield call(name, t, [t, t, t])
    yield call("ldexp", t, [t, shaped(t, "i32")])
    yield call("powi", t, [t], ", i32 -3")
    for mask in (0x3, 0x204, 0x90, 0x160):
        yield (f"class{mask}", *call("is.fpclass", flag, [t], f", i32 {mask}")[1:])
    for member, result in enumerate([t, shaped(t, "i32")]):
        pair = f"{{{t}, {shaped(t, 'i32')}}}"
        yield f"frexp{member}", result, [t], (f"%p = call {pair} @llvm.frexp({t} %a)\n"
                                              f"%r = extractvalue {pair} %p, {member}")
    for other in (shaped(t, scalar) for scalar in WIDTHS):
        if width(other) != width(t):
            op = "fpext" if width(other) > width(t) else "fptrunc"
            yield f"{op}.{element(other)}", other, [t], f"%r = {op} {t} %a to {other}"
    for other in (shaped(t, scalar) for scalar in ["i8", "i16", "i32", "i64"] + ["i128"] * ("<" not in t)):
        for sign in "su":
            yield f"fpto{sign}i.{width(other)}", other, [t], f"%r = fpto{sign}i {t} %a to {other}"
            yield f"{sign}itofp.{width(other)}", t, [other], f"%r = {sign}itofp {other} %a to {t}"
            yield (f"fpto{sign}i.sat.{width(other)}", *call(f"fpto{sign}i.sat", other, [t])[1:])
    if "<" in t:
        for name in "fmin fmax fminimum fmaximum".split():
            yield call(f"vector.reduce.{name}", element(t), [t])
        for name in ["fadd", "fmul"]:
            yield call(f"vector.reduce.{name}", element(t), [element(t), t])
    else:
        yield call("lrint", "i32", [t])
        yield call("llround", "i64", [t])


def hardware_operations():
    for t in ["half", "float", "double"]:
        for name in "rcp rsq sqrt fract frexp.mant".split() + "sin cos log exp2".split() * (t != "double"):
            yield t, call(f"amdgcn.{name}", t, [t])
        yield t, call("amdgcn.class", "i1", [t, "i32"])
        yield t, call("amdgcn.div.fixup", t, [t, t, t])
        yield t, call("amdgcn.frexp.exp", "i16" if t == "half" else "i32", [t])
    for name in ["ubfe", "sbfe", "perm"]:
        yield "i32", call(f"amdgcn.{name}", "i32", ["i32"] * 3)
    for name in ["mul.i24", "mul.u24", "mulhi.i24", "mulhi.u24"]:
        yield "i32", call(f"amdgcn.{name}", "i32", ["i32"] * 2)
    yield "float", call("amdgcn.fmed3", "float", ["float"] * 3)
    yield "float", call("amdgcn.cvt.pkrtz", "<2 x half>", ["float"] * 2)


def generic_operations():
    for types, operations in [(INTEGERS, integer_operations), (FLOATS, float_operations)]:
        yield from ((type, row) for type in types for row in operations(type))


def define(name, result, parameters, body):
    return f'define {result} @"{name}"({", ".join(parameters)}) {{\n{body}\nret {result} %r\n}}\n'


def module_for_code():
    text = ""
    for type, (name, result, types, body) in [*generic_operations(), *hardware_operations()]:
        for kind, attribute in [("divergent", ""), ("uniform", " inreg")]:
            parameters = [f"{t}{attribute} %{letter}" for t, letter in zip(types, "abc")]
            text += define(f"{name} {type} {kind}", result, parameters, body)
    return text


def module_for_host():
    """C has no halves or odd integers, so those travel as 64-bit integers, a wide result one half at a time."""
    text = ""
    for type, (name, result, types, body) in generic_operations():
        if any("<" in t or t == "bfloat" for t in [result, *types]):
            continue
        parameters, before = ["i1 zeroext %high"], ""
        for t, x in zip(types, "abc"):
            if t in ("float", "double"):
                parameters.append(f"{t} %{x}")
                continue
            parameters += [f"i64 %{x}0", f"i64 %{x}1"]
            before += (f"%{x}2 = insertelement <2 x i64> poison, i64 %{x}0, i32 0\n"
                       f"%{x}3 = insertelement <2 x i64> %{x}2, i64 %{x}1, i32 1\n"
                       f"%{x}4 = bitcast <2 x i64> %{x}3 to i128\n"
                       f"%{x}5 = {'bitcast' if t == 'i128' else 'trunc'} i128 %{x}4 to i{width(t)}\n"
                       f"%{x} = bitcast i{width(t)} %{x}5 to {t}\n")
        if result == "half":
            result, body = "float", body.replace("%r =", "%h =") + "\n%r = fpext half %h to float"
        elif result not in WIDTHS:
            body = body.replace("%r =", "%v =") + (
                f"\n%w = {'bitcast' if result == 'i128' else 'zext'} {result} %v to i128\n"
                f"%s = select i1 %high, i128 {64 if result == 'i128' else 0}, i128 0\n"
                "%u = lshr i128 %w, %s\n%r = trunc i128 %u to i64")
            result = "i64"
        text += define(f"{name}.{type}".replace("-", "_"), result, parameters, before + body)
    return text


def main(mode, runner=None, *rest):
    text = module_for_host() if mode == "host" else module_for_code()
    if mode == "print":
        print(text)
        return 0
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(folder, "operations.ll"), Path(folder, "operations.so")
        source.write_text(text)
        if mode == "host":
            subprocess.run([rest[0], "-O0", "-w", "-shared", "-fPIC", source, "-o", library, "-lm"], check=True)
            rest = ["--only=interpreter", "--native", library]
        done = subprocess.run([runner, "--compare", "--trials=24", *rest, source], stdout=subprocess.PIPE, text=True)
    lines = done.stdout.splitlines()
    good = "and so does the host build" if mode == "host" else "agrees on"
    print(*(line[:400] for line in lines if good not in line), sep="\n")
    return done.returncode or int(sum(good in line for line in lines) != text.count("define "))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
