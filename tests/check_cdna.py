#!/usr/bin/env python3
"""Runs each of CDNA's matrix, conversion and cross-lane intrinsics against values that are worked out here.

  check_cdna.py MINIGCN-RUN CPU [--llc LLC] [FLAG...]

Each intrinsic gets a kernel and a CASE line, so the interpreter and the code are both held to the values. With
--llc the code is llc's, which tests the simulator apart from the compiler. Products are of small whole numbers, so
that every order of adding gives the same sum. Conversions search a list of the format's values.
"""
import argparse
import bisect
import functools
import math
import operator
import random
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

LANES = 64
ROWS = Path(__file__).parent.parent / "ir" / "intrinsics"
IR_TYPES = {"F16": "half", "BF16": "bfloat", "F32": "float", "F64": "double", "I16": "i16", "I32": "i32", "I64": "i64"}
# The bits of exponent and of fraction, the bias, and how many of the top encodings are not finite.
FORMATS = {"fp8": (4, 3, 7, 1), "bf8": (5, 2, 15, 4), "fp8fnuz": (4, 3, 8, 0), "bf8fnuz": (5, 2, 16, 0),
           "fp6": (2, 3, 1, 0), "bf6": (3, 2, 3, 0), "fp4": (2, 1, 1, 0), "f16": (5, 10, 15, 1024),
           "bf16": (8, 7, 127, 128)}
# llc 22 loses the old bytes of the first, and cannot select the second.
WRONG_IN_LLC = r"sr\.pk\.fp4|fdot2c"


# ---- Numbers ----

def width(kind):
    return 1 + sum(FORMATS[kind][:2]) if kind in FORMATS else int(re.sub(r"\D", "", kind))


@functools.cache
def sizes(kind):
    """The finite values that are not negative, in the order of their encodings."""
    exponent_bits, fraction_bits, bias, specials = FORMATS[kind]
    steps = 1 << fraction_bits
    values = [(bool(exponent) + fraction / steps) * 2.0 ** (max(exponent, 1) - bias)
              for exponent in range(1 << exponent_bits) for fraction in range(steps)]
    return values[:len(values) - specials]


def decode(kind, bits):
    sign = 1 << width(kind) - 1
    return sizes(kind)[bits % sign] * (-1.0 if bits & sign else 1.0)


def encode(kind, value, chance=None):
    """Rounds to nearest even, or up if the way there plus `chance` reaches one. The value must be in range."""
    if kind[0] == "i":
        return int(value) % (1 << width(kind))
    if kind not in FORMATS:
        return int.from_bytes(struct.pack("<d" if kind == "f64" else "<f", value), "little")
    table, size = sizes(kind), abs(value)
    bits = bisect.bisect_right(table, size) - 1
    if table[bits] != size:
        way = (size - table[bits]) / (table[bits + 1] - table[bits])
        bits += way + chance >= 1 if chance is not None else way > 0.5 or (way == 0.5 and bits % 2)
    is_negative = math.copysign(1, value) < 0 and (bits or not kind.endswith("fnuz"))
    return bits | bool(is_negative) << width(kind) - 1


def pack(fields, bits):
    return sum(field << bits * index for index, field in enumerate(fields))


def random_lanes(bits):
    return [random.getrandbits(bits) for _ in range(LANES)]


def next_random(bits):
    return (bits << 1) % 2 ** 32 ^ 197 * (bits >> 31)


def kind_on(cpu, name):
    return name + "fnuz" if cpu == "gfx942" and name in ("fp8", "bf8") else name


# ---- Matrices. Each operand is a list of 64 integers, which hold the lanes' bits. ----

def factor_place(side, depth, blocks, bits, block, line, k):
    """The lane of an element of A or B, and its number there."""
    in_lane = depth * side * blocks // LANES
    if in_lane * bits == 256:
        lane, index = factor_place(side, depth // 2, blocks, bits, block, line, k % (depth // 2))
        return lane, index + k // (depth // 2) * in_lane // 2
    return (k // in_lane * blocks + block) * side + line, k % in_lane


def result_place(side, is_double, block, row, column):
    if is_double:
        return (16 * row + 4 * block + column, 0) if side == 4 else (row % 4 * 16 + column, row // 4)
    if side == 32:
        return row // 4 % 2 * 32 + column, 16 * block + row // 8 * 4 + row % 4
    return (4 * block + column, row) if side == 4 else (row // 4 * 16 + column, 4 * block + row % 4)


def make_factor(kind, side, depth, blocks):
    """Gives the lanes, and a function from a block and a line to the elements, with `route` applied to lanes."""
    bits, count = width(kind), depth * side * blocks // LANES
    values = [random.choices(range(-4, 5), k=count) for _ in range(LANES)]
    codes = {value: encode(kind, value) for value in range(-4, 5)}

    def read(block, line, route=lambda lane: lane):
        places = (factor_place(side, depth, blocks, bits, block, line, k) for k in range(depth))
        return [values[route(lane)][index] for lane, index in places]
    return [pack((codes[value] for value in lane), bits) for lane in values], read


def multiply(result, side, blocks, rows, columns, sign=1):
    """Gives C and D. `rows(block)` has, for each row of A, a factor for every element of B's columns."""
    addend, total, bits = [0] * LANES, [0] * LANES, width(result)
    for block in range(blocks):
        b = columns(block)
        for i, row in enumerate(rows(block)):
            for j, column in enumerate(b):
                lane, index = result_place(side, result == "f64", block, i, j)
                c = random.getrandbits(10) * 2048 + 100000  # no sum is zero, whose sign would be open
                addend[lane] |= encode(result, c) << bits * index
                total[lane] |= encode(result, sign * c + sum(map(operator.mul, row, column))) << bits * index
    return addend, total


def dense_product(cpu, result, kinds, side, depth, blocks):
    a, read_a = make_factor(kinds[0], side, depth, blocks)
    b, read_b = make_factor(kinds[1], side, depth, blocks)
    cbsz = abid = blgp = pattern = 0
    signs = [1, 1, 1]
    if result == "f64":
        blgp = 0 if cpu == "gfx90a" else random.choice([1, 6])
        signs = [-1 if blgp >> bit & 1 else 1 for bit in range(3)]
    elif blocks > 1 or kinds[0] == "f32" or cpu == "gfx90a":
        cbsz = random.randrange(blocks.bit_length())
        abid = random.randrange(1 << cbsz)
        blgp = pattern = random.randrange(8)

    def route(lane):
        return [lane, lane % 32, lane % 32 + 32, (lane + 16) % 64, *range(lane % 16, 64, 16)][pattern]
    c, d = multiply(result, side, blocks,
                    lambda block: [[signs[0] * signs[1] * x for x in read_a(block - block % (1 << cbsz) + abid, i)]
                                   for i in range(side)],
                    lambda block: [read_b(block, j, route) for j in range(side)], signs[2])
    return [a, b, c, cbsz, abid, blgp], d


def sparse_product(result, kinds, side, depth):
    a, read_a = make_factor(kinds[0], side, depth // 2, 1)
    b, read_b = make_factor(kinds[1], side, depth, 1)
    pairs = [4 * second + first for second in range(4) for first in range(second)]
    indices = [pack(random.choices(pairs, k=8), 4) for _ in range(LANES)]
    in_lane = depth // 2 * side // LANES
    cbsz, abid = random.choice([0, 0, 1]), random.randrange(16 // in_lane)

    def spread(i):
        row = [0] * depth
        for k, value in enumerate(read_a(0, i)):
            field = k % in_lane + (0 if cbsz else abid * in_lane)
            row[k // 2 * 4 + (indices[k // in_lane * side + i] >> 2 * field & 3)] = value
        return row
    c, d = multiply(result, side, 1, lambda _: map(spread, range(side)), lambda _: [read_b(0, j) for j in range(side)])
    return [a, b, c, indices, cbsz, abid], d


def scaled_product(side, depth, formats):
    lanes, scales, lines = [], [], []
    for number in formats:
        factor, read = make_factor(["fp8", "bf8", "fp6", "bf6", "fp4"][number], side, depth, 1)
        byte, exponents = random.randrange(4), [random.choices(range(126, 130), k=4) for _ in range(LANES)]
        lanes.append(factor)
        scales += [byte, [pack(lane, 8) for lane in exponents]]
        lines.append([[x * 2.0 ** (exponents[k // 32 * side + line][byte] - 127) for k, x in enumerate(read(0, line))]
                      for line in range(side)])
    c, d = multiply("f32", side, 1, lambda _: lines[0], lambda _: lines[1])
    return [*lanes, c, *formats, *scales], d


def has_product(cpu, name, kind, bits_in_lane):
    if "smfmac" in name or kind in ("fp8", "bf8"):
        return cpu == "gfx950" or (cpu == "gfx942" and bits_in_lane <= (128 if "smfmac" in name else 64))
    if kind == "xf32":
        return cpu == "gfx942"
    if bits_in_lane == 32 and (kind == "bf16" or re.search("32x32x8i8|16x16x16i8", name)):
        return cpu == "gfx90a"
    return cpu == "gfx950" or bits_in_lane <= (32 if cpu == "gfx90a" and kind == "i8" else 64)


def products(cpu):
    for name, types in read_rows("mfma.def"):
        result, side, depth, rest = re.search(r"([if]\d\d)\.(\d+)x\d+x(\d+)\.?(.*?)(?:\.1k)?$", name).groups()
        side, depth, kinds = int(side), int(depth), rest.split(".")
        if "scale" in name:
            for formats in [(0, 4), (3, 1), (4, 2)] if cpu == "gfx950" else []:
                factors = [f"V{[8, 8, 6, 6, 4][number]}I32" for number in formats]
                yield name, [types[0], *factors, *types[3:]], *scaled_product(side, depth, formats)
        elif has_product(cpu, name, kinds[0], type_bits(types[2])):
            kinds = [kind_on(cpu, kinds[0]), kind_on(cpu, kinds[-1])]
            blocks = type_bits(types[0]) // width(result) * LANES // side ** 2
            if "smfmac" in name:
                yield name, types, *sparse_product(result, kinds, side, depth)
            else:
                yield name, types, *dense_product(cpu, result, kinds, side, depth, blocks)


# ---- Conversions ----

def convert_lane(to, source, count, is_scaled, is_stochastic):
    """Gives the source's elements, the random bits, the scale, and the result's elements."""
    exponent = random.randrange(-3, 1) if is_scaled else 0
    chance = seed = random.getrandbits(32)
    sources, results = [], []
    for _ in range(count):
        if width(source) < width(to):
            sources.append(random.randrange(1, len(sizes(source))) | random.getrandbits(1) << width(source) - 1)
            results.append(encode(to, decode(source, sources[-1]) * 2.0 ** exponent))
            continue
        value = random.uniform(-0.99, 0.99) * min(sizes(to)[-1], 60000) * 2.0 ** (exponent - random.randrange(6))
        sources.append(encode(source, value))
        value = decode(source, sources[-1]) if source != "f32" else struct.unpack("f", struct.pack("f", value))[0]
        results.append(encode(to, value / 2.0 ** exponent, chance / 2 ** 32 if is_stochastic else None))
        chance = next_random(chance)
    return sources, seed, encode("f32", 1.75 * 2.0 ** exponent), results


def place_in_word(values, bits):
    """Puts each lane's bits in one part of a random word. Gives the words before and after, and the part."""
    before, part = random_lanes(32), random.randrange(32 // bits)
    mask = (1 << bits) - 1 << bits * part
    return before, [word & ~mask | value << bits * part for word, value in zip(before, values)], part


def conversion(cpu, name, types):
    *words, to, source = name.split(".")
    to, source = kind_on(cpu, to), kind_on(cpu, source)
    count = 2 if "pk" in words else 32 if "pk32" in words or "2xpk16" in words else 1
    lanes = [convert_lane(to, source, count, "scalef32" in words, "sr" in words) for _ in range(LANES)]
    elements, seeds, scales, results = map(list, zip(*lanes))
    operand_count = 2 if "2xpk16" in words or (source == "f32" and count == 2 and "sr" not in words) else 1
    operands = [[pack(lane[i::operand_count], width(source)) for lane in elements] for i in range(operand_count)]
    result, parts = [pack(lane, width(to)) for lane in results], []
    if width(source) <= 8 and count < 32:
        _, operands[0], part = place_in_word(operands[0], count * width(source))
        parts.append(part)
    operands += [seeds] * ("sr" in words) + [scales] * ("scalef32" in words)
    if count * width(to) < 32:
        old, result, part = place_in_word(result, count * width(to))
        operands.insert(0 if "scalef32" in words or width(to) == 16 else len(operands), old)
        parts.append(part)
    return name, types, operands + parts, result


def conversions(cpu):
    for name, types in read_rows("small_floats.def"):
        if cpu == "gfx950" or (cpu == "gfx942" and "scale" not in name and "16" not in name):
            yield conversion(cpu, name, types)


# ---- The rest of gfx950 ----

def transposed(bits, rows, lanes_of_matrix):
    """`lanes_of_matrix(n)` lists, in order, the lanes that read the matrix whose columns lanes 16n and up get."""
    loaded, result = random_lanes(bits * rows), []
    for matrix in range(4):
        whole = pack((loaded[lane] for lane in lanes_of_matrix(matrix)), bits * rows)
        result += [pack((whole >> bits * (16 * row + column) & (1 << bits) - 1 for row in range(rows)), bits)
                   for column in range(16)]
    return [loaded], result


def others():
    for bits, type in [(4, "V2I32"), (8, "V2I32"), (16, "V4I16")]:
        yield (f"amdgcn.ds.read.tr{bits}.b64", [type, "LDS"],
               *transposed(bits, 64 // bits, lambda n: range(16 * n, 16 * n + 16)))
    yield ("amdgcn.ds.read.tr6.b96", ["V3I32", "LDS"],
           *transposed(6, 16, lambda n: [lane for lane in range(64) if (lane // 32, lane // 4 % 2) == divmod(n, 2)]))
    a, b, c = random_lanes(32), random_lanes(32), random_lanes(32)
    for row in 16, 32:
        swapped = [pack((b[lane - row], b[lane]) if lane & row else (a[lane], a[lane + row]), 32) for lane in range(64)]
        yield f"amdgcn.permlane{row}.swap", ["PAIR", "I32", "I32", "K1", "K1"], [a, b, 0, 0], swapped
    yield "amdgcn.prng.b32", ["I32", "I32"], [a], list(map(next_random, a))
    chosen = [x & y | ~x & z for x, y, z in zip(a, b, c)]
    for type in "I32", "I16":
        yield "amdgcn.bitop3", [type] * 4 + ["K32"], [a, b, c, 0xca], [x % (1 << type_bits(type)) for x in chosen]
    for letter, least in ("i", -128), ("u", 0):
        packed = [pack((min(max((x - (x >> 31 << 32)) >> z % 32, least), least + 255) % 256 for x in pair), 8)
                  for *pair, z in zip(a, b, c)]
        yield f"amdgcn.ashr.pk.{letter}8.i32", ["I16", "I32", "I32", "I32"], [a, b, c], packed
    yield ("amdgcn.fdot2c.f32.bf16", ["F32", "V2BF16", "V2BF16", "F32", "K1"],  # <2, 3> . <5, -1> + 0.5
           [[0x40404000] * LANES, [0xbf8040a0] * LANES, [0x3f000000] * LANES, 0], [encode("f32", 7.5)] * LANES)


# ---- Kernels ----

def read_rows(file):
    for name, types in re.findall(r'^INTRINSIC\(\w+,\s*"(.*?)",[^(]*\((.*?)\)', (ROWS / file).read_text(), re.M):
        yield name, types.replace(" ", "").split(",")


def ir_type(type):
    if type == "PAIR":
        return "{i32, i32}"
    count, element = re.fullmatch(r"(?:V(\d+))?(\w+)", type).groups()
    return f"<{count} x {IR_TYPES[element]}>" if count else IR_TYPES[element]


def type_bits(type):
    return 64 if type == "PAIR" else math.prod(map(int, re.findall(r"\d+", type)))


def word_count(type):
    return (type_bits(type) + 31) // 32


def buffer(lanes, type):
    return "u32[" + ",".join(hex(lane >> 32 * i & 0xffffffff) for lane in lanes for i in range(word_count(type))) + "]"


def kernel(number, name, types, operands, result):
    """Each operand is an immediate, or is loaded from a buffer that has the lanes' values in a row."""
    def address(pointer, type):
        return f"  {pointer}.at = getelementptr [{word_count(type)} x i32], ptr addrspace(1) {pointer}, i32 %lane\n"
    body, arguments, parameters, buffers = "", [], ["%out"], [f"u32[0*{LANES * word_count(types[0])}]"]
    for index, (type, operand) in enumerate(zip(types[1:], operands, strict=True)):
        if type[0] == "K":
            arguments.append(f"i{type[1:]} {operand}")
            continue
        loaded = types[0] if type == "LDS" else type
        parameters.append(f"%in{index}")
        buffers.append(buffer(operand, loaded))
        body += address(f"%in{index}", loaded)
        body += f"  %x{index} = load {ir_type(loaded)}, ptr addrspace(1) %in{index}.at, align 4\n"
        arguments.append("ptr addrspace(3) %slot" if type == "LDS" else f"{ir_type(type)} %x{index}")
        if type == "LDS":
            body += ("  %slot = getelementptr <4 x i32>, ptr addrspace(3) @slots, i32 %lane\n"
                     f"  store {ir_type(loaded)} %x{index}, ptr addrspace(3) %slot\n"
                     "  call void @llvm.amdgcn.wave.barrier()\n")
    function = f"k{number}.{name.removeprefix('amdgcn.')}"
    return (f"; CASE: @{function}: {', '.join(buffers)}; group 64; grid 64 -> {buffer(result, types[0])}\n"
            f"define amdgpu_kernel void @{function}({', '.join('ptr addrspace(1) ' + p for p in parameters)}) {{\n"
            f"  %lane = call i32 @llvm.amdgcn.workitem.id.x()\n{body}"
            f"  %result = call {ir_type(types[0])} @llvm.{name}({', '.join(arguments)})\n{address('%out', types[0])}"
            f"  store {ir_type(types[0])} %result, ptr addrspace(1) %out.at, align 4\n  ret void\n}}\n")


def module(cpu, is_for_llc):
    random.seed(1)
    calls = [*products(cpu), *conversions(cpu), *(others() if cpu == "gfx950" else [])]
    if is_for_llc:
        calls = [call for call in calls if not re.search(WRONG_IN_LLC, call[0])]
    return ('target triple = "amdgcn-amd-amdhsa"\n@slots = internal addrspace(3) global [64 x <4 x i32>] poison\n'
            + "".join(kernel(number, *call) for number, call in enumerate(calls)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner")
    parser.add_argument("cpu")
    parser.add_argument("--llc")
    options, flags = parser.parse_known_args()
    text = module(options.cpu, bool(options.llc))
    with tempfile.TemporaryDirectory() as folder:
        source, code = Path(folder, "cdna.ll"), Path(folder, "cdna.o")
        source.write_text(text)
        if options.llc:
            subprocess.run([options.llc, f"-mcpu={options.cpu}", "-filetype=obj", source, "-o", code], check=True)
            flags += ["--code", code]
        done = subprocess.run([options.runner, "--cases", f"-mcpu={options.cpu}", *flags, source],
                              stdout=subprocess.PIPE, text=True)
    print(*(line[:300] for line in done.stdout.splitlines()), sep="\n")
    return done.returncode or int(f"{text.count('; CASE')} passed, 0 failed" not in done.stdout)


if __name__ == "__main__":
    sys.exit(main())
