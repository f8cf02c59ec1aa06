"""Makes up modules of LLVM IR that differ in what a loader, a runtime or a caller sees of them."""
from collections import namedtuple

Target = namedtuple("Target", "cpu wave system setting")
TRIPLES = {"hsa": "amdgcn-amd-amdhsa", "pal": "amdgcn-amd-amdpal", "mesa": "amdgcn-mesa-mesa3d", "none": "amdgcn--"}
SHADERS = ["amdgpu_ps", "amdgpu_vs", "amdgpu_gs", "amdgpu_cs", "amdgpu_hs", "amdgpu_ls", "amdgpu_es"]

WORDS = ["i32", "float", "i64", "double", "ptr addrspace(1)", "ptr addrspace(3)", "<2 x i16>", "<2 x half>",
         "<2 x float>", "<3 x i32>", "<4 x float>"]
SMALL = ["i8", "i16", "half", "bfloat"]
ODD = ["i1", "<4 x i8>", "<3 x i16>", "<3 x half>", "<2 x bfloat>", "<2 x i64>", "i128", "ptr", "<8 x i32>",
       "<16 x float>"]
AGGREGATES = ["{i8, i32}", "{float, i64, half}", "[3 x i16]", "{<2 x float>, [2 x i32]}", "[9 x i32]"]

# What a kernel can read: the intrinsic, its type, and the attributes that decline it.
INPUTS = [("dispatch.ptr", "ptr addrspace(4)", ["dispatch-ptr"]),
          ("queue.ptr", "ptr addrspace(4)", ["queue-ptr"]),
          ("implicitarg.ptr", "ptr addrspace(4)", ["implicitarg-ptr"]),
          ("dispatch.id", "i64", ["dispatch-id"]),
          *((f"workgroup.id.{axis}", "i32", [f"workgroup-id-{axis}", f"cluster-id-{axis}"]) for axis in "xyz"),
          *((f"workitem.id.{axis}", "i32", [f"workitem-id-{axis}"]) for axis in "xyz")]
SERVICES = ["hostcall-ptr", "heap-ptr", "multigrid-sync-arg", "default-queue", "completion-action"]
DENORMALS = ["ieee", "preserve-sign", "dynamic"]

# Texts that an assembler or a reader of YAML might take for something else.
TEXTS = ["float*", "true", "12", "a: b # c", "%d\\0A; x // y", "\\22\\5C'", "\\C3\\A9\\E2\\80\\A8", "- [", " ", "~",
         "\\0A.end_amdgpu_metadata\\0A", "\\FF\\80"]


def declining(names):
    return [f'"amdgpu-no-{name}"' for name in names]


def pack_message(value):
    if isinstance(value, bool):
        return b"\xc3" if value else b"\xc2"
    if isinstance(value, int):
        return (b"\xd3" if value < 0 else b"\xcf") + value.to_bytes(8, "big", signed=value < 0)
    if isinstance(value, str):
        return b"\xd9" + bytes([len(value)]) + value.encode()
    if isinstance(value, list):
        return bytes([0x90 + len(value)]) + b"".join(map(pack_message, value))
    return bytes([0x80 + len(value)]) + b"".join(pack_message(key) + pack_message(value[key]) for key in value)


class Module:
    def __init__(self, random, target):
        self.random = random
        self.target = target
        self.lines = [f'target triple = "{TRIPLES[target.system]}"']
        self.node_count = 0

    def text(self):
        return "\n".join(self.lines) + "\n"

    def chance(self, probability=0.5):
        return self.random.random() < probability

    def some(self, items, probability=0.5):
        return [item for item in items if self.chance(probability)]

    def node(self, *operands):
        self.node_count += 1
        self.lines.append(f"!{self.node_count} = !{{{', '.join(operands)}}}")
        return f"!{self.node_count}"

    def texts(self, texts):
        return self.node(*(f'!"{text}"' for text in texts))

    def define(self, head, body):
        self.lines += [f"define {head} {{", *(f"  {line}" for line in body), "}"]


class EntryPoints(Module):
    """Kernels, shaders and variables, for the descriptors, the metadata and the symbols."""

    def __init__(self, random, target):
        super().__init__(random, target)
        self.declines_nothing = set()
        self.add_module_notes()
        for index in range({"hsa": 4, "pal": 0}.get(target.system, 2)):
            self.add_kernel(f"kernel{index}")
        if target.system in ("hsa", "mesa"):
            self.add_kernel_with_few_waves("few_waves")
        if target.system == "pal" and self.chance(0.25):
            self.add_library_function("callable")
        elif target.system != "hsa":
            for convention in self.some(SHADERS, 0.7) or SHADERS:
                is_kernel = convention == "amdgpu_cs" and target.system == "pal" and self.chance(0.3)
                self.add_kernel("kernel") if is_kernel else self.add_shader(convention)

    def add_module_notes(self):
        if self.target.system == "hsa":
            version = self.node("i32 1", '!"amdhsa_code_object_version"', f"i32 {self.random.choice([400, 500, 600])}")
            self.lines.append(f"!llvm.module.flags = !{{{version}}}")
        if self.chance():
            self.lines.append(f"!opencl.ocl.version = !{{{self.node('i32 2', 'i32 0')}}}")
        if self.chance(0.4):
            formats = [self.texts([f"{index}:1:4:{self.random.choice(TEXTS)}"]) for index in range(3)]
            self.lines.append(f"!llvm.printf.fmts = !{{{', '.join(formats)}}}")
        if self.target.system == "pal" and self.chance(0.8):
            version = self.random.choice([[2, 6], [3, 0], [3, 6]])
            pipeline = {".api": "Vulkan", ".internal_pipeline_hash": [2**63 + 5, -70000], ".spill_threshold": 65535,
                        ".hardware_stages": {".cs": {".threadgroup_dimensions": [8, 8, 1], ".uses_uavs": True}}}
            if version[0] < 3:
                pipeline[".registers"] = {0x2e13: 0x382, 0x2e07: 64, 0x2c0b: 4}
            packed = pack_message({"amdpal.version": version, "amdpal.pipelines": [pipeline]})
            node = self.texts(["".join(f"\\{byte:02X}" for byte in packed)])
            self.lines.append(f"!amdgpu.pal.metadata.msgpack = !{{{node}}}")

    def mode(self):
        attributes = [f'"{name}"="{self.random.choice(DENORMALS)},{self.random.choice(DENORMALS)}"'
                      for name in self.some(["denormal-fp-math", "denormal-fp-math-f32"])]
        return attributes + [f'"{name}"="{self.random.choice(["true", "false"])}"'
                             for name in self.some(["amdgpu-ieee", "amdgpu-dx10-clamp"], 0.3)]

    def use_lds(self, owner, may_be_dynamic):
        body = []
        for index in range(self.random.choice([0, 1, 2])):
            linkage = "internal" if owner.startswith("kernel") else self.random.choice(["internal", ""])
            size = 16 * self.random.randint(1, 300)
            self.lines.append(f"@{owner}.lds{index} = {linkage} addrspace(3) global [{size} x i8] poison, align 16")
            body.append(f"store volatile i8 1, ptr addrspace(3) @{owner}.lds{index}")
        if may_be_dynamic and self.chance(0.3):
            align = self.random.choice([4, 64])
            self.lines.append(f"@{owner}.dynamic = external addrspace(3) global [0 x i8], align {align}")
            body.append(f"store volatile i8 1, ptr addrspace(3) @{owner}.dynamic")
        return body

    def use_stack(self, name):
        if self.chance(0.7):
            return []
        return ["%slot = alloca [40 x i32], addrspace(5)", "store volatile i32 1, ptr addrspace(5) %slot"]

    def use_variable(self, owner):
        name = f"@{owner}.variable"
        linkage = self.random.choice(["", "", "internal", "weak", "weak_odr", "linkonce", "linkonce_odr", "external",
                                      "extern_weak"])
        kind = self.random.choice(["global", "constant", "externally_initialized constant"])
        value = self.random.choice(["zeroinitializer", "undef", "[i32 0, i32 0]", "[i32 7, i32 0]"])
        space = self.random.choice([1, 1, 4])
        reach = self.random.choice(["", "", "hidden", "protected", "dso_local"]) if linkage != "internal" else ""
        section = self.random.choice(["", "", f"{owner}.own", f".data.{owner}", f"{owner} a,b;c"])
        if kind == "global" and self.chance(0.2):
            section = f".init_array.{self.random.randint(1, 9)}"
        self.lines.append(f"{name} = {linkage} {reach} addrspace({space}) {kind} [2 x i32] "
                          + ("" if linkage.startswith("extern") else value)
                          + (f', section "{section}"' if section else ""))
        return [f"store volatile ptr addrspace({space}) {name}, ptr addrspace(1) null"]

    def add_aliases(self, owner):
        if self.chance(0.7):
            return
        self.lines.append(f"@{owner}.pair = addrspace(1) global [2 x i32] [i32 1, i32 2]")
        aliasees = {"whole": f"[2 x i32], ptr addrspace(1) @{owner}.pair"}
        if self.target.system == "hsa":
            self.define(f"void @{owner}.original() norecurse", ["ret void"])
            aliasees["function"] = f"void (), ptr @{owner}.original"
        for name, rest in aliasees.items():
            reach = self.random.choice(["", "weak", "weak_odr hidden", "protected"])
            self.lines.append(f"@{owner}.{name}.alias = {reach} alias {rest}")

    def use_callee(self, owner):
        reach = self.random.choice(["", "hidden", "protected", "dso_local"])
        if self.chance():
            self.lines.append(f"declare {self.random.choice(['', 'extern_weak'])} {reach} void @{owner}.callee()")
        else:
            section = self.random.choice(["", 'section ".text.cold"', 'section "code"'])
            self.define(f"weak {reach} void @{owner}.callee() norecurse {section}", ["ret void"])
        return [f"call void @{owner}.callee()"]

    def call_to_odr_function(self, owner):
        if self.target.system != "hsa":
            return ""
        self.define(f"weak_odr void @{owner}.odr() noinline norecurse",
                    ["store volatile i8 0, ptr addrspace(1) null", "ret void"])
        return f"call void @{owner}.odr()"

    def kernel_parameter(self, may_preload):
        if self.chance(0.35):
            space = self.random.choice([0, 1, 1, 3, 4])
            attributes = self.some(["noalias"]) + self.some([self.random.choice(["readonly", "writeonly", "readnone"])])
            attributes += self.some(["align 16"], 0.3)
            return f"ptr addrspace({space}) {' '.join(attributes)} {'inreg' * may_preload}"
        if self.chance(0.15):
            return f"ptr addrspace(4) byref({self.random.choice(WORDS + AGGREGATES)}) " + self.random.choice(
                ["", "align 32"])
        if self.chance(0.15) and not may_preload:
            return self.random.choice(AGGREGATES)
        return f"{self.random.choice(WORDS + SMALL + ODD)} {'inreg' * may_preload}"

    def opencl_lists(self, count):
        def each(choices):
            return self.texts(self.random.choice(choices) for _ in range(count))
        lists = {"name": each(TEXTS), "type": each(TEXTS + [""]),
                 "base_type": each(["int", "float*", "image2d_t", "image1d_buffer_t", "sampler_t", "queue_t", ""]),
                 "access_qual": each(["none", "read_only", "write_only", "read_write"]),
                 "type_qual": each(["", "", "const", "restrict const", "volatile", "pipe"])}
        return [f"!kernel_arg_{name} {node}" for name, node in lists.items() if self.chance(0.8)]

    def launch_bounds(self):
        attributes = self.some(['"uniform-work-group-size"="true"', '"amdgpu-max-num-workgroups"="5,4294967295,1"',
                                self.random.choice(['"device-init"', '"device-fini"'])], 0.3)
        hint = self.random.choice(["i32", "<4 x i8>", "half", "<2 x double>", "i24", "ptr"])
        nodes = self.some([f"!work_group_size_hint {self.node('i32 8', 'i32 4', 'i32 1')}",
                           f"!vec_type_hint {self.node(f'{hint} poison', f'i32 {self.random.randint(0, 1)}')}"], 0.3)
        if self.chance(0.3):
            attributes += self.some(['"amdgpu-flat-work-group-size"="128,128"'])
            nodes.append(f"!reqd_work_group_size {self.node('i32 16', 'i32 4', 'i32 2')}")
        elif self.chance():
            attributes.append(f'"amdgpu-flat-work-group-size"="1,{self.random.choice([64, 256])}"')
        return attributes, nodes

    def add_kernel(self, name):
        preloaded = self.random.choice([0, 0, 2, 9])
        stem = self.random.choice(["a", "a", ""])
        parameters = [f"{self.kernel_parameter(index < preloaded)} %{stem}{index}"
                      for index in range(self.random.randint(0, 7))]
        attributes, nodes = self.launch_bounds()
        attributes += self.mode() + declining(self.some(SERVICES))
        body = self.use_stack(name) + self.use_lds(name, self.target.system in ("hsa", "pal"))
        body += self.use_variable(name)
        self.add_aliases(name)
        if self.target.system == "hsa" and self.chance(0.25):
            body += self.use_callee(name)
        elif self.chance(0.15):
            self.declines_nothing.add(name)
            body += self.some([self.call_to_odr_function(name)])
        else:
            attributes += declining(["lds-kernel-id"]) + ['"amdgpu-agpr-alloc"="0"']
            for intrinsic, kind, names in INPUTS:
                if self.chance(0.4) and (self.target.system in ("hsa", "mesa") or "ptr" not in kind):
                    body += [f"%{intrinsic} = call {kind} @llvm.amdgcn.{intrinsic}()",
                             f"store volatile {kind} %{intrinsic}, ptr addrspace(1) null"]
                else:
                    attributes += declining(names)
        attributes += self.some(['"amdgpu-lds-size"="64"'], 0.1 * (not any("addrspace(3)" in line for line in body)))
        if self.chance(0.6):
            nodes += self.opencl_lists(len(parameters))
        reach = self.random.choice(["", "protected", "hidden", "weak_odr"])
        self.define(f"{reach} amdgpu_kernel void @{name}({', '.join(parameters)}) {' '.join(attributes + nodes)}",
                    body + ["ret void"])

    def add_kernel_with_few_waves(self, name):
        """It needs few registers, so that the limit alone decides how many it gets."""
        self.declines_nothing.add(name)
        most = self.random.randint(1, 15 if self.target.cpu.startswith("gfx11") else 7)
        self.define(f'amdgpu_kernel void @{name}() "amdgpu-flat-work-group-size"="1,32" '
                    f'"amdgpu-waves-per-eu"="1,{most}"', ["ret void"])

    def add_shader(self, convention):
        parameters = [f"i32 inreg %s{index}" for index in range(self.random.randint(0, 5))]
        body = self.use_stack(convention) + self.use_lds(convention, False) + self.use_variable(convention)
        attributes = self.mode()
        if convention == "amdgpu_ps":
            slots = ["<2 x float>"] * 3 + ["<3 x float>"] + ["<2 x float>"] * 3 + ["float"] * 9
            for index, kind in enumerate(slots[:self.random.randint(0, 16)]):
                parameters.append(f"{kind} %v{index}")
                body += self.some([f"store volatile {kind} %v{index}, ptr addrspace(1) null"], 0.2)
            attributes += self.some([f'"InitialPSInputAddr"="{self.random.getrandbits(16)}"'])
        self.define(f"{convention} void @{convention}({', '.join(parameters)}) {' '.join(attributes)}",
                    body + ["ret void"])

    def add_library_function(self, name):
        self.define(f"amdgpu_gfx void @{name}() {' '.join(self.mode())}",
                    self.use_stack(name) + self.use_lds(name, False) + ["ret void"])


Parameter = namedtuple("Parameter", "type attributes")
Signature = namedtuple("Signature", "name convention result result_attribute parameters attributes reads "
                       "variable_types is_indirect")
SLOT = 128  # bytes of memory for each value


class Functions(Module):
    """Functions that store each argument and load their result, so that a value in the wrong place shows."""

    def new_parameter(self, convention, index):
        if convention in SHADERS:
            inreg = self.chance() or convention == "amdgpu_ps"
            return Parameter(self.random.choice(WORDS + ["i16", "half"]), "inreg" * inreg)
        # Once amdgpu_gfx has no VGPR left, llc lets a byval argument overlap the arguments after it.
        if self.chance(0.1) and (convention != "amdgpu_gfx" or index < 2):
            return Parameter("ptr addrspace(5)", f"byval({self.random.choice(AGGREGATES)})")
        kind = self.random.choice(WORDS + SMALL + ODD + AGGREGATES)
        attributes = self.some([self.extension(kind)]) + self.some(["inreg"], 0.3 * (kind != "i1"))
        return Parameter(kind, " ".join(attributes))

    def extension(self, kind):
        return self.random.choice(["", "signext", "zeroext"]) if kind in ("i1", "i8", "i16") else ""

    def new_signature(self, name, convention):
        parameters = [self.new_parameter(convention, index) for index in range(self.random.randint(1, 9))]
        attributes, reads = ['"amdgpu-agpr-alloc"="0"'], []  # see docs/abi.md
        if convention in SHADERS:
            result = "{" + ", ".join(self.random.choices(WORDS + ["half", "i16"], k=self.random.randint(1, 4))) + "}"
            if convention == "amdgpu_ps":
                parameters += [Parameter("<2 x float>", "")] * self.random.randint(1, 3)
        else:
            result = self.random.choice(WORDS + SMALL + ODD + AGGREGATES + ["[2 x <16 x i32>]", "[33 x i32]"])
        is_indirect = convention not in SHADERS and self.chance(0.4)
        variable_types = None
        if convention == "ccc" and self.chance(0.4):
            variable_types = self.random.choices(WORDS + SMALL + AGGREGATES, k=self.random.randint(0, 4))
        if convention in ("ccc", "fastcc") and self.target.system == "hsa":
            for intrinsic, kind, names in INPUTS:
                if kind == "i32" and self.chance(0.3):
                    reads.append(intrinsic)
                elif self.chance(0.3) and not is_indirect:
                    attributes += declining(names)
            attributes += declining(self.some(["lds-kernel-id"], 0.5 * (not is_indirect)))
        return Signature(name, convention, result, self.extension(result), parameters, " ".join(attributes), reads,
                         variable_types, is_indirect)

    @staticmethod
    def head(signature, values, callee=None):
        """Of a definition or a declaration; with `callee`, of a call."""
        memory = "ptr addrspace(1) inreg" if signature.convention in SHADERS else "ptr addrspace(1)"
        parameters = [f"{memory} %memory"]
        for (kind, attributes), value in zip(signature.parameters, values):
            parameters.append(f"{kind} {attributes} {value}")
        result = signature.result
        if signature.variable_types is not None and callee:
            result += f" (ptr addrspace(1), {', '.join(kind for kind, _ in signature.parameters)}, ...)"
            parameters += [f"{kind} %extra{index}" for index, kind in enumerate(signature.variable_types)]
        elif signature.variable_types is not None:
            parameters.append("...")
        return (f"{signature.convention} {signature.result_attribute} {result} "
                f"{callee or '@' + signature.name}({', '.join(parameters)})")

    @staticmethod
    def slot(name, index):
        return f"%{name} = getelementptr i8, ptr addrspace(1) %memory, i32 {SLOT * index}"

    def store_variable_arguments(self, types):
        """Steps through them as clang does."""
        body = ["%list = alloca ptr, addrspace(5)", "call void @llvm.va_start.p5(ptr addrspace(5) %list)",
                "%next0 = load ptr, ptr addrspace(5) %list"]
        for index, kind in enumerate(types):
            body += [f"%extra{index} = load {kind}, ptr %next{index}, align 4", self.slot(f"kept{index}", 20 + index),
                     f"store volatile {kind} %extra{index}, ptr addrspace(1) %kept{index}",
                     f"%end{index} = getelementptr {kind}, ptr %next{index}, i32 1",
                     f"%past{index} = getelementptr i8, ptr %end{index}, i32 3",
                     f"%next{index + 1} = call ptr @llvm.ptrmask(ptr %past{index}, i64 -4)"]
        return body

    def add_callee(self, signature):
        values = [f"%a{index}" for index in range(len(signature.parameters))]
        body = [f"%result = load volatile {signature.result}, ptr addrspace(1) %memory"]
        for index, ((kind, attributes), value) in enumerate(zip(signature.parameters, values)):
            if attributes.startswith("byval"):
                kind = attributes[6:-1]
                body.append(f"{value}.copy = load {kind}, ptr addrspace(5) {value}")
                value += ".copy"
            elif "ext" in attributes:
                body.append(f"{value}.wide = {'sext' if 'signext' in attributes else 'zext'} {kind} {value} to i32")
                kind, value = "i32", value + ".wide"
            body += [self.slot(f"to{index}", 2 + index), f"store volatile {kind} {value}, ptr addrspace(1) %to{index}"]
        for index, intrinsic in enumerate(signature.reads, 12):
            body += [self.slot(f"to{index}", index), f"%{intrinsic} = call i32 @llvm.amdgcn.{intrinsic}()",
                     f"store volatile i32 %{intrinsic}, ptr addrspace(1) %to{index}"]
        if signature.variable_types is not None:
            body += self.store_variable_arguments(signature.variable_types)
        self.define(f"hidden {self.head(signature, values)} {signature.attributes}",
                    body + [f"ret {signature.result} %result"])

    def declare(self, signature):
        self.lines.append(f"declare hidden {self.head(signature, [''] * 99)} {signature.attributes}")

    def add_caller(self, signature):
        """Under HSA a kernel, each of whose work-items has memory of its own."""
        is_kernel = self.target.system == "hsa"
        body = ["%lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)"]
        values = []
        for index, (kind, attributes) in enumerate(signature.parameters):
            is_copied = attributes.startswith("byval")
            kind = attributes[6:-1] if is_copied else kind
            body += [f"%from{index} = getelementptr i8, ptr addrspace(1) %in, i32 {SLOT * index}",
                     f"%a{index} = load {kind}, ptr addrspace(1) %from{index}"]
            if is_copied:
                body.insert(0, f"%copy{index} = alloca {kind}, addrspace(5)")
                body.append(f"store {kind} %a{index}, ptr addrspace(5) %copy{index}")
            values.append(f"%copy{index}" if is_copied else f"%a{index}")
        for index, kind in enumerate(signature.variable_types or []):
            body += [f"%extra.from{index} = getelementptr i8, ptr addrspace(1) %in, i32 {SLOT * (10 + index)}",
                     f"%extra{index} = load {kind}, ptr addrspace(1) %extra.from{index}"]
        callee = "@" + signature.name
        if signature.is_indirect:  # to a compiler, the loaded pointer is unknown and divergent
            body = ["%holder = alloca ptr, addrspace(5)", *body,
                    f"store volatile ptr {callee}, ptr addrspace(5) %holder",
                    "%callee = load volatile ptr, ptr addrspace(5) %holder"]
            callee = "%callee"
        # The callee's frame must lie above a dynamic alloca.
        is_dynamic = len(signature.parameters) % 2
        body += ["%low = and i32 %lane, 3", "%count = add i32 %low, 1",
                 f"%array = alloca i32, i32 {'%count' if is_dynamic else 4}, addrspace(5)",
                 "%last = getelementptr i32, ptr addrspace(5) %array, i32 %low",
                 "store volatile i32 %lane, ptr addrspace(5) %last"]
        body += [f"%memory = getelementptr [{24 * SLOT} x i8], ptr addrspace(1) %out, i32 %lane",
                 f"%result = call {self.head(signature, values, callee)}",
                 f"store volatile {signature.result} %result, ptr addrspace(1) %memory",
                 "%again = load volatile i32, ptr addrspace(5) %last",
                 self.slot("kept", 19), "store volatile i32 %again, ptr addrspace(1) %kept", "ret void"]
        parameters = "ptr addrspace(1) inreg noalias %in, ptr addrspace(1) inreg noalias %out"
        if is_kernel:
            self.define(f'amdgpu_kernel void @calls.{signature.name}({parameters}) "amdgpu-agpr-alloc"="0" '
                        '"amdgpu-flat-work-group-size"="1,32"', body)
        else:
            self.define(f"amdgpu_gfx void @calls.{signature.name}({parameters}) " '"amdgpu-agpr-alloc"="0"', body)

    def add_function_with_every_register(self):
        """llc takes an external callee to need no more registers than some function of the caller's module."""
        self.define("void @every_register()", ['call void asm sideeffect "", "~{v255},~{s101}"()', "ret void"])

    def add_kernel_that_reads_its_last_argument(self, name):
        kinds = self.random.choices(WORDS + SMALL + ODD + AGGREGATES, k=self.random.randint(0, 5))
        self.define(f"amdgpu_kernel void @{name}({', '.join(kinds + ['i32 %last'])})",
                    ["store volatile i32 %last, ptr addrspace(1) null", "ret void"])
