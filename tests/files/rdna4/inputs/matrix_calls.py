"""Prints a kernel for each of RDNA 4's matrix intrinsics: matrix_calls.py WAVE_SIZE"""
import sys

WAVE_SIZE = int(sys.argv[1])
SMALL = ["fp8.fp8", "fp8.bf8", "bf8.fp8", "bf8.bf8"]
# The name without its depth, the elements of A and of C, and how many of A's a lane has in wave32.
FLOATS = [("f32.{}.f16", "half", "float", 8), ("f32.{}.bf16", "i16", "float", 8), ("f16.{}.f16", "half", "half", 8),
          ("bf16.{}.bf16", "i16", "i16", 8)] + [("f32.{}." + pair, "i32", "float", 2) for pair in SMALL]
PRODUCTS = [(16, *row) for row in FLOATS]
PRODUCTS += [(16, "i32.{}.iu8", "i32", "i32", 2), (16, "i32.{}.iu4", "i32", "i32", 1),
             (32, "i32.{}.iu4", "i32", "i32", 2)]
# Keeps floats small and finite, so that the IR settles every sum.
MASKS = {"half": 0xb7ffb7ff, "i16": 0xbfffbfff, "i32": 0xb7b7b7b7, "float": 0xbfffffff}


def share(count, element):
    count = max(count * 32 // WAVE_SIZE, 1)
    return f"<{count} x {element}>" if count > 1 else element, count * (16 if element in ("half", "i16") else 32)


def load(name, count, element):
    kind, bits = share(count, element)
    words = f"<{bits // 32} x i32>"
    print(f"  %{name}.at = getelementptr {words}, ptr addrspace(1) %{name}.all, i32 %lane")
    print(f"  %{name}.bits = load {words}, ptr addrspace(1) %{name}.at")
    print(f"  %{name}.small = and {words} %{name}.bits, splat (i32 {MASKS[element]})")
    print(f"  %{name} = bitcast {words} %{name}.small to {kind}")
    return f"{kind} %{name}"


def begin(name):
    pointers = ", ".join(f"ptr addrspace(1) noalias %{matrix}.all" for matrix in "abcd")
    print(f"define amdgpu_kernel void @{name}({pointers}) !reqd_work_group_size !0 {{")
    print("  %lane = call i32 @llvm.amdgcn.workitem.id.x()")


def end(kind, call):
    print(f"  %d = call {kind} @llvm.amdgcn.{call}")
    print(f"  %d.at = getelementptr {kind}, ptr addrspace(1) %d.all, i32 %lane")
    print(f"  store {kind} %d, ptr addrspace(1) %d.at\n  ret void\n}}")


print('target triple = "amdgcn-amd-amdhsa"')
for family, factor in (("wmma", 1), ("swmmac", 2)):
    for depth, pattern, element, sums, count in PRODUCTS:
        name = family + "." + pattern.format(f"16x16x{depth * factor}")
        begin(name)
        a, b, c = load("a", count, element), load("b", count * factor, element), load("c", 8, sums)
        arguments = ["i1 true", a, "i1 false", b, c] if sums == "i32" else [a, b, c]
        if family == "swmmac":
            arguments.append("i32 u0xd8e4c94e")
        if sums == "i32" or (family == "wmma" and sums != "float"):
            arguments.append("i1 true" if sums == "i32" else "i1 false")
        end(share(8, sums)[0], f"{name}({', '.join(arguments)})")
for name, count, element in (("global.load.tr.b64", 2, "i32"), ("global.load.tr.b128", 8, "half")):
    begin(name)
    print("  %row = getelementptr [16 x i8], ptr addrspace(1) %a.all, i32 %lane")
    print("  %at = getelementptr i8, ptr addrspace(1) %row, i32 32")
    print("  call void @llvm.amdgcn.s.prefetch.data(ptr addrspace(1) %b.all, i32 1)")
    end(share(count, element)[0], f"{name}(ptr addrspace(1) %at)")
print(f"!0 = !{{i32 {WAVE_SIZE}, i32 1, i32 1}}")
