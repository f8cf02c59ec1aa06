"""Prints a module that calls each buffer and image intrinsic of a kind: resource_calls.py atomics|accesses CPU"""
import sys

INTEGER_ATOMICS = "swap cmpswap add sub smin umin smax umax and or xor inc dec".split()
OTHER_ATOMICS = {
    "gfx1100": [("fadd", "float"), ("fmin", "float"), ("fmax", "float"), ("sub.clamp.u32", "i32")],
    "gfx1201": [("fadd", "float"), ("fadd", "<2 x half>"), ("fadd", "<2 x bfloat>"), ("fmin", "float"),
                ("fmax", "float"), ("sub.clamp.u32", "i32"), ("cond.sub.u32", "i32")],
    "gfx1030": [("fmin", "float"), ("fmax", "float"), ("fmin", "double"), ("fmax", "double")],
    "gfx900": [],
    "gfx942": [("fadd", "float"), ("fadd", "<2 x half>"), ("fadd", "double"), ("fmin", "double"), ("fmax", "double")],
}
BUFFERS = [("raw", "<4 x i32>", ""), ("struct.ptr", "ptr addrspace(8)", "i32 %index, ")]


def function(name, result, parameters, *lines):
    body = "\n  ".join(lines)
    print(f"define {result} @{name}({parameters}) {{\n  {body}\n}}")


def buffer_function(name, result, descriptor, *lines):
    function(name, result, f"{descriptor} inreg %d, {result} %a, {result} %b, i32 %i, i32 %o",
             "%index = and i32 %i, 7", "%offset = and i32 %o, 56", *lines, f"ret {result} %r")


def atomics(cpu):
    integers = [(operation, type) for operation in INTEGER_ATOMICS for type in ("i32", "i64")]
    for number, (operation, type) in enumerate(integers + [("swap", "float")] + OTHER_ATOMICS[cpu]):
        data = f"{type} %a, {type} %b" if operation == "cmpswap" else f"{type} %a"
        for kind, descriptor, index in BUFFERS:
            call = (f"call {type} @llvm.amdgcn.{kind}.buffer.atomic.{operation}"
                    f"({data}, {descriptor} %d, {index}i32 %offset, i32 8, i32 0)")
            buffer_function(f"{kind}.{operation}.{number}", type, descriptor, call, "%r = " + call)
        is_float_bound = cpu == "gfx1030" and operation in ("fmin", "fmax") and type == "float"
        if is_float_bound or (cpu != "gfx942" and (operation, type) in integers):
            call = (f"call {type} @llvm.amdgcn.image.atomic.{operation}.2d"
                    f"({data}, i32 %i, i32 %o, <8 x i32> %d, i32 0, i32 0)")
            buffer_function(f"image.{operation}.{number}", type, "<8 x i32>", call, "%r = " + call)


def image_read(name, result, dmask, address, sampled):
    """`address` has a letter for each argument: f for a float, h for a half, and i for an integer."""
    types = {"f": "float", "h": "half", "i": "i32"}
    arguments = ", ".join(f"{types[letter]} %x{i}" for i, letter in enumerate(address))
    sampler = "<4 x i32> %s, i1 false, " if sampled else ""
    function(name, result, f"<8 x i32> inreg %d, <4 x i32> inreg %s, {arguments}",
             f"%r = call {result} @llvm.amdgcn.image.{name}"
             f"(i32 {dmask}, {arguments}, <8 x i32> %d, {sampler}i32 0, i32 0)", f"ret {result} %r")


def images(cpu):
    image_read("gather4.2d", "<4 x float>", 1, "ff", True)
    image_read("gather4.lz.cube", "<4 x half>", 2, "fff", True)
    image_read("gather4.c.b.cl.2darray", "<4 x float>", 4, "ffffff", True)
    image_read("gather4.c.lz.o.2d", "<4 x float>", 8, "ifff", True)
    image_read("getlod.3d", "<2 x float>", 3, "fff", True)
    image_read("getresinfo.2darraymsaa", "<4 x float>", 15, "i", False)
    if cpu == "gfx1030":
        image_read("msaa.load.x.2darraymsaa", "<3 x float>", 13, "iiii", False)
        image_read("sample.c.cd.cl.2d", "<3 x float>", 7, "fhhhhfff", True)
    if cpu in ("gfx900", "gfx1030"):
        image_read("gather4.c.l.o.2d", "<4 x float>", 1, "iffff", True)
        image_read("sample.c.cd.cl.1d", "<3 x float>", 7, "fffff", True)
        return
    image_read("msaa.load.2dmsaa", "<4 x float>", 2, "iii", False)
    function("prefetch", "void", "<8 x i32> inreg %d, <4 x i32> inreg %s, float %x",
             "call void @llvm.amdgcn.image.sample.lz.1d.nortn"
             "(i32 1, float %x, <8 x i32> %d, <4 x i32> %s, i1 false, i32 0, i32 0)", "ret void")


def accesses(cpu):
    # 32_FLOAT, 16_16_SNORM, 8_8_8_8_UNORM and 32_32_32_32_UINT
    formats = {"gfx1100": [22, 24, 42, 61], "gfx1030": [22, 24, 56, 75]}.get(cpu, [116, 21, 10, 78])
    for kind, descriptor, index in BUFFERS:
        place = f"{descriptor} %d, {index}i32 %offset, i32 4"
        for format, type in zip(formats, ["float", "<4 x half>", "<4 x float>", "<4 x i32>"]):
            buffer_function(f"{kind}.typed.{format}", type, descriptor,
                            f"%r = call {type} @llvm.amdgcn.{kind}.tbuffer.load({place}, i32 {format}, i32 0)",
                            f"call void @llvm.amdgcn.{kind}.tbuffer.store({type} %a, {place}, i32 {format}, i32 2)")
        buffer_function(f"{kind}.atomic.load", "<2 x i32>", descriptor,
                        f"%r = call <2 x i32> @llvm.amdgcn.{kind}.atomic.buffer.load({place}, i32 1)")
    if cpu != "gfx942":
        images(cpu)


print('target triple = "amdgcn-amd-amdhsa"')
{"atomics": atomics, "accesses": accesses}[sys.argv[1]](sys.argv[2])
