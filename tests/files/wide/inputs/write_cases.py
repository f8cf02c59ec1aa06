"""Writes a function for each operation on one integer type, with CASE lines worked out by Python's integers.

Usage: write_cases.py BITS [SEED]
"""
import math
import random
import struct
import sys

BITS = int(sys.argv[1])
SIZE = 1 << BITS
T = f"i{BITS}"
LANES = 32
random.seed(sys.argv[2] if len(sys.argv) > 2 else 0)
if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)


def signed(x):
    return x - SIZE if x >> BITS - 1 else x


def any_number():
    """Words of all zeros and all ones make long carries, and bad guesses in a division."""
    words = [random.choice([0, 0, 1, 1 << 31, (1 << 32) - 1, (1 << 32) - 1, random.getrandbits(32)])
             for _ in range(0, BITS, 32)]
    edgy = sum(word << 32 * i for i, word in enumerate(words))
    short = random.getrandbits(random.randint(1, BITS))
    return random.choice([edgy, edgy, edgy >> random.randrange(BITS), short, -short, random.getrandbits(BITS),
                          random.choice([0, 1, -1, SIZE // 2, SIZE // 2 - 1])]) % SIZE


def any_count():
    return random.choice([random.randrange(BITS), random.randrange(BITS) // 32 * 32, BITS - 1])


def clamp(x, is_signed):
    return max(-SIZE // 2, min(x, SIZE // 2 - 1)) if is_signed else max(0, min(x, SIZE - 1))


def truncated_quotient(a, b):
    if a == -SIZE // 2 and b == -1:
        raise ArithmeticError
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def float_bits(x, fraction_bits, exponent_bits):
    """Rounds an integer to nearest even, in any IEEE format."""
    if x == 0:
        return 0
    exponent = abs(x).bit_length() - 1
    significand, rest = divmod(abs(x) << fraction_bits, 1 << exponent)
    significand += 2 * rest + significand % 2 > 1 << exponent
    bits = (exponent + (1 << exponent_bits - 1) - 2 << fraction_bits) + significand
    return min(bits, (1 << exponent_bits) - 1 << fraction_bits) | (x < 0) << fraction_bits + exponent_bits


def any_double():
    size = math.ldexp(random.random(), random.randint(-3, min(BITS + 3, 1023)))
    edge = math.ldexp(1, min(BITS - random.randrange(2), 1023))
    value = random.choice([size] * 8 + [edge, 0.0, 0.5, math.inf, math.nan]) * random.choice([1, -1])
    return struct.unpack("Q", struct.pack("d", value))[0]


def as_double(bits):
    return struct.unpack("d", struct.pack("Q", bits))[0]


def fitting(x, is_signed):
    if clamp(x, is_signed) != x:
        raise ArithmeticError
    return x


def saturated(x, is_signed):
    return 0 if math.isnan(x) else int(clamp(x, is_signed))


def write(name, result, body, meaning, parameters=((T, any_number), (T, any_number))):
    """`meaning` raises an error for arguments that the operation is not defined for."""
    rows = []
    while len(rows) < LANES:
        arguments = [draw() for _, draw in parameters]
        try:
            rows.append(arguments + [int(meaning(*arguments)) % (1 << int(result[1:]))])
        except (ArithmeticError, ValueError):
            pass
    *lists, results = ["[" + ",".join(map(hex, column)) + "]" for column in zip(*rows)]
    print(f"; CASE: @{name}: {', '.join(lists)} -> {results}")
    print(f"define {result} @{name}({', '.join(f'{p[0]} %{n}' for p, n in zip(parameters, 'abc'))}) {{")
    print("  " + body.replace("; ", "\n  ") + f"\n  ret {result} %r\n}}")


def call(name, arguments=f"{T} %a, {T} %b", result=T):
    return f"%r = call {result} @llvm.{name}({arguments})"


def as_integer(name, meaning):
    """Gives the name and the meaning of the unsigned form of an operation, and then of the signed."""
    yield "u" + name, meaning, False
    yield "s" + name, lambda a, b: meaning(signed(a), signed(b)), True


ONE = ((T, any_number),)
SHIFT = ((T, any_number), (T, any_count))
RING = {"add": lambda a, b: a + b, "sub": lambda a, b: a - b, "mul": lambda a, b: a * b}
LOGIC = {"and": lambda a, b: a & b, "or": lambda a, b: a | b, "xor": lambda a, b: a ^ b}
ORDERS = {"lt": lambda a, b: a < b, "le": lambda a, b: a <= b, "gt": lambda a, b: a > b, "ge": lambda a, b: a >= b}


def arithmetic():
    for op, meaning in {**RING, **LOGIC}.items():
        write(op, T, f"%r = {op} {T} %a, %b", meaning)
        literal = any_number()
        write(op + ".literal", T, f"%r = {op} {T} %a, {signed(literal)}", lambda a: meaning(a, literal), ONE)
    for op, meaning in {"shl": lambda a, n: a << n, "lshr": lambda a, n: a >> n,
                        "ashr": lambda a, n: signed(a) >> n}.items():
        write(op, T, f"%r = {op} {T} %a, %b", meaning, SHIFT)
        count = any_count()
        write(op + ".literal", T, f"%r = {op} {T} %a, {count}", lambda a: meaning(a, count), ONE)
    for name, plain in {"div": truncated_quotient, "rem": lambda a, b: a - b * truncated_quotient(a, b)}.items():
        for op, meaning, _ in as_integer(name, plain):
            write(op, T, f"%r = {op} {T} %a, %b", meaning)
    for name, plain in ORDERS.items():
        for predicate, meaning, _ in as_integer(name, plain):
            write(predicate, "i1", f"%r = icmp {predicate} {T} %a, %b", meaning)
    write("eq", "i1", f"%c = and {T} %a, %b; %r = icmp eq {T} %a, %c", lambda a, b: a == a & b)
    write("sext", f"i{BITS + 45}", f"%r = sext {T} %a to i{BITS + 45}", signed, ONE)
    write("zext", f"i{BITS + 45}", f"%r = zext {T} %a to i{BITS + 45}", lambda a: a, ONE)


def intrinsics():
    for op, plain in RING.items():
        for name, meaning, is_signed in as_integer(op, plain):
            pair = f"{{{T}, i1}}"
            write(name + ".overflow", "i1",
                  f"%p = call {pair} @llvm.{name}.with.overflow({T} %a, {T} %b); %r = extractvalue {pair} %p, 1",
                  lambda a, b: clamp(meaning(a, b), is_signed) != meaning(a, b))
            if op != "mul":
                write(name + ".sat", T, call(name + ".sat"), lambda a, b: clamp(meaning(a, b), is_signed))
    for op, plain in {"min": min, "max": max, "cmp": lambda a, b: (a > b) - (a < b)}.items():
        for name, meaning, _ in as_integer(op, plain):
            write(name, T, call(name), meaning)
    write("ushl.sat", T, call("ushl.sat"), lambda a, n: clamp(a << n, False), SHIFT)
    write("sshl.sat", T, call("sshl.sat"), lambda a, n: clamp(signed(a) << n, True), SHIFT)
    for name, meaning in {"abs": lambda a: abs(signed(a)), "ctlz": lambda a: BITS - a.bit_length(),
                          "cttz": lambda a: ((a | SIZE) & -(a | SIZE)).bit_length() - 1}.items():
        write(name, T, call(name, f"{T} %a, i1 false"), meaning, ONE)
    write("ctpop", T, call("ctpop", f"{T} %a"), lambda a: bin(a).count("1"), ONE)
    write("bitreverse", T, call("bitreverse", f"{T} %a"), lambda a: int(f"{a:0{BITS}b}"[::-1], 2), ONE)
    if BITS % 16 == 0:
        write("bswap", T, call("bswap", f"{T} %a"),
              lambda a: int.from_bytes(a.to_bytes(BITS // 8, "big"), "little"), ONE)
    three = f"{T} %a, {T} %b, {T} %c"
    write("fshl", T, call("fshl", three), lambda a, b, c: (a * SIZE + b) << c % BITS >> BITS, ONE * 3)
    write("fshr", T, call("fshr", three), lambda a, b, c: (a * SIZE + b) >> c % BITS, ONE * 3)


def conversions():
    for real, (fraction, exponent) in {"half": (10, 5), "bfloat": (7, 8), "float": (23, 8), "double": (52, 11)}.items():
        bits = f"i{1 + fraction + exponent}"
        for op, read in (("uitofp", int), ("sitofp", signed)):
            write(f"{op}.{real}", bits, f"%f = {op} {T} %a to {real}; %r = bitcast {real} %f to {bits}",
                  lambda a: float_bits(read(a), fraction, exponent), ONE)
    double = (("i64", any_double),)
    for op, is_signed in (("fptoui", False), ("fptosi", True)):
        start = "%f = bitcast i64 %a to double; "
        write(op, T, start + f"%r = {op} double %f to {T}", lambda a: fitting(int(as_double(a)), is_signed), double)
        write(op + ".sat", T, start + call(op + ".sat", "double %f"),
              lambda a: saturated(as_double(a), is_signed), double)


print('target triple = "amdgcn-amd-amdhsa"')
arithmetic()
intrinsics()
conversions()
