"""Reads an AMD GPU code object into a flat table from the path of each field to its value.

It follows AMDGPUUsage and shares nothing with minigcn's own reader.
"""
import struct
from collections import namedtuple

Section = namedtuple("Section", "name type flags data link info align entry_size")
Symbol = namedtuple("Symbol", "name binding type visibility section value size")

SYMBOL_TABLE, RELA, NOTE, NO_BITS, REL = 2, 4, 7, 8, 9
LOADED = 2
FUNCTION, SECTION_SYMBOL, FILE_SYMBOL, KERNEL_WITH_HEADER = 2, 3, 4, 10
UNDEFINED, IN_LDS = 0, 0xff00
METADATA_NOTE = 32
RELOCATIONS_BY_TABLE = {8, 9}

# Each is a run of fields from bit 0 up: (name, width).
RSRC1 = [("vgpr_blocks", 6), ("sgpr_blocks", 4), ("priority", 2), ("rounding", 4), ("denormals_32", 2),
         ("denormals_16_64", 2), ("privileged", 1), ("dx10_clamp", 1), ("debug", 1), ("ieee", 1), ("high_byte", 8)]
RSRC2 = [("scratch", 1), ("user_sgprs", 5), ("trap_handler", 1), ("group_ids", 3), ("group_info", 1),
         ("item_ids", 2), ("exceptions_high", 2), ("lds_blocks", 9), ("exceptions", 8)]
GRAPHICS_RSRC2 = [("scratch", 1), ("user_sgprs", 5), ("bits_6_7", 2), ("extra_lds", 8), ("high_half", 16)]
RSRC3 = [("accum_offset_or_prefetch", 10), ("high_bits", 22)]
PROPERTIES = [("scratch_buffer", 1), ("dispatch_ptr", 1), ("queue_ptr", 1), ("kernarg_ptr", 1), ("dispatch_id", 1),
              ("flat_scratch_init", 1), ("private_size", 1), ("reserved", 3), ("wave32", 1), ("dynamic_stack", 1),
              ("high_bits", 4)]
PRELOAD = [("length", 7), ("offset", 9)]

REGISTERS = {0x4: "spilled_sgprs", 0x8: "spilled_vgprs", 0xb860: "scratch_size", 0x286e8: "scratch_size",
             0x286cc: "ps_input_ena", 0x286d0: "ps_input_addr",
             0xb848: "cs.rsrc1", 0xb84c: "cs.rsrc2", 0xb028: "ps.rsrc1", 0xb02c: "ps.rsrc2",
             0xb128: "vs.rsrc1", 0xb12c: "vs.rsrc2", 0xb228: "gs.rsrc1", 0xb22c: "gs.rsrc2",
             0xb328: "es.rsrc1", 0xb32c: "es.rsrc2", 0xb428: "hs.rsrc1", 0xb42c: "hs.rsrc2",
             0xb528: "ls.rsrc1", 0xb52c: "ls.rsrc2"}


def split(path, word, layout):
    for name, width in layout:
        yield f"{path}.{name}", word & (1 << width) - 1
        word >>= width


def unpack_message(data, at=0):
    """Returns the MessagePack value at that place, and where it ends."""
    tag = data[at]
    at += 1
    if tag < 0x80 or tag >= 0xe0:
        return (tag if tag < 0x80 else tag - 256), at
    if tag in (0xc2, 0xc3):
        return tag == 0xc3, at
    if tag < 0xc0:
        kind = {0x80: "map", 0x90: "array", 0xa0: "text", 0xb0: "text"}[tag & 0xf0]
        number = tag & (31 if kind == "text" else 15)
    else:
        kind, form = {0xcc: ("number", "B"), 0xcd: ("number", "H"), 0xce: ("number", "I"), 0xcf: ("number", "Q"),
                      0xd0: ("number", "b"), 0xd1: ("number", "h"), 0xd2: ("number", "i"), 0xd3: ("number", "q"),
                      0xd9: ("text", "B"), 0xda: ("text", "H"), 0xdb: ("text", "I"), 0xdc: ("array", "H"),
                      0xdd: ("array", "I"), 0xde: ("map", "H"), 0xdf: ("map", "I")}[tag]
        number, = struct.unpack_from(">" + form, data, at)
        at += struct.calcsize(form)
    if kind == "number":
        return number, at
    if kind == "text":
        return data[at:at + number].decode("latin-1"), at + number
    items = []
    for _ in range(number * (2 if kind == "map" else 1)):
        item, at = unpack_message(data, at)
        items.append(item)
    return (dict(zip(items[::2], items[1::2])) if kind == "map" else items), at


def flatten(path, value):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from flatten(f"{path}/{key}", item)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from flatten(f"{path}/{index}", item)
    else:
        yield path, value


def register_fields(path, address, value):
    name = REGISTERS.get(address, hex(address))
    if name.endswith("rsrc1"):
        return split(f"{path}/{name}", value, RSRC1)
    if name.endswith("rsrc2"):
        return split(f"{path}/{name}", value, RSRC2 if name.startswith("cs") else GRAPHICS_RSRC2)
    return [(f"{path}/{name}", value)]


class CodeObject:
    def __init__(self, file):
        self.file = file
        table, count, names = struct.unpack_from("<40xQ12xHH", file)
        headers = [struct.unpack_from("<IIQ8xQQIIQQ", file, table + 64 * index) for index in range(count)]
        self.sections = [Section(self.text_at(headers[names][3] + name), kind, flags,
                                 bytes(size) if kind == NO_BITS else file[offset:offset + size], *rest)
                         for name, kind, flags, offset, size, *rest in headers]
        symbols = next(section for section in self.sections if section.type == SYMBOL_TABLE)
        self.symbols = [Symbol(self.text_at(headers[symbols.link][3] + name), info >> 4, info & 15, *rest)
                        for name, info, *rest in struct.iter_unpack("<IBBHQQ", symbols.data)]

    def text_at(self, offset):
        return self.file[offset:self.file.index(0, offset)].decode("latin-1")

    def contents(self, symbol):
        return self.sections[symbol.section].data[symbol.value:symbol.value + symbol.size]

    def loaded_bytes(self):
        return {section.name: section.data for section in self.sections
                if section.data and (section.flags & LOADED or section.name == ".AMDGPU.config")
                and section.type != NOTE}

    def metadata(self):
        for section in self.sections:
            at = 0
            while section.type == NOTE and at < len(section.data):
                owner_size, size, kind = struct.unpack_from("<III", section.data, at)
                at += 12 + (owner_size + 3 & ~3)
                if kind == METADATA_NOTE:
                    return unpack_message(section.data, at)[0]
                at += size + 3 & ~3
        return {}

    def symbol_fields(self):
        for symbol in self.symbols:
            if not symbol.name or symbol.type in (SECTION_SYMBOL, FILE_SYMBOL) or symbol.section == 0xfff1:
                continue
            path = f"symbol/{symbol.name}"
            yield from {f"{path}/{key}": getattr(symbol, key) for key in ("binding", "type", "visibility")}.items()
            if symbol.section == IN_LDS:
                yield f"{path}/lds", (symbol.size, symbol.value)
            elif symbol.section != UNDEFINED:
                section = self.sections[symbol.section]
                yield f"{path}/section", (section.name, section.type, section.flags)
                if symbol.type not in (FUNCTION, KERNEL_WITH_HEADER) and not symbol.name.endswith(".kd"):
                    yield f"{path}/size", symbol.size

    def reference_fields(self):
        """For each symbol that other objects can see, whether code finds it through the global offset table."""
        for section in self.sections:
            if section.type in (REL, RELA) and self.sections[section.info].flags & 4:
                for at in range(0, len(section.data), section.entry_size):
                    kind, index = struct.unpack_from("<II", section.data, at + 8)
                    if self.symbols[index].binding:
                        yield f"reference/{self.symbols[index].name}/by_table", kind in RELOCATIONS_BY_TABLE

    def descriptor_fields(self):
        for symbol in self.symbols:
            if symbol.name.endswith(".kd"):
                path = f"descriptor/{symbol.name[:-3]}"
                lds, scratch, arguments, rsrc3, rsrc1, rsrc2, properties, preload = struct.unpack(
                    "<III32xIIIHH4x", self.contents(symbol))
                yield from {f"{path}/lds_size": lds, f"{path}/scratch_size": scratch,
                            f"{path}/kernarg_size": arguments}.items()
                for name, word, layout in (("rsrc1", rsrc1, RSRC1), ("rsrc2", rsrc2, RSRC2),
                                           ("rsrc3", rsrc3, RSRC3),
                                           ("properties", properties, PROPERTIES), ("preload", preload, PRELOAD)):
                    yield from split(f"{path}/{name}", word, layout)

    def header_fields(self):
        for symbol in self.symbols:
            if symbol.type == KERNEL_WITH_HEADER:
                path = f"header/{symbol.name}"
                names = ("versions", "rsrc1", "rsrc2", "properties", "more_properties", "scratch_size", "lds_size",
                         "gds_size", "kernarg_size", "barriers", "sgpr_count", "vgpr_count", "rest")
                fields = dict(zip(names, struct.unpack_from("<48sIIHHIIIQIHH168s", self.contents(symbol))))
                for name, layout in (("rsrc1", RSRC1), ("rsrc2", RSRC2), ("properties", PROPERTIES)):
                    yield from split(f"{path}/{name}", fields.pop(name), layout)
                yield from flatten(path, fields)

    def metadata_fields(self):
        metadata = self.metadata()
        for kernel in metadata.pop("amdhsa.kernels", []):
            kernel[".args"] = {f"{argument['.offset']}+{argument['.size']}": argument
                               for argument in kernel.get(".args", [])}
            yield from flatten(f"kernel/{kernel['.name']}", kernel)
        for pipeline in metadata.get("amdpal.pipelines", []):
            for number, value in pipeline.pop(".registers", {}).items():
                yield from register_fields("pal", 4 * number, value)
        yield from flatten("note", metadata)

    def mesa_fields(self):
        """The list has the functions in the order of their code, and ends each with its spilled VGPRs."""
        functions = iter(sorted((symbol.value, symbol.name) for symbol in self.symbols
                                if symbol.type in (FUNCTION, KERNEL_WITH_HEADER) and symbol.section))
        name = None
        for section in self.sections:
            if section.name == ".AMDGPU.config":
                for address, value in struct.iter_unpack("<II", section.data):
                    name = name or next(functions)[1]
                    yield from register_fields(f"mesa/{name}", address, value)
                    if REGISTERS.get(address) == "spilled_vgprs":
                        name = None

    def fields(self):
        system, version, flags = struct.unpack_from("<7xBB39xI", self.file)
        return {"elf/system": system, "elf/version": version, "elf/flags": flags,
                **dict(self.symbol_fields()), **dict(self.reference_fields()), **dict(self.descriptor_fields()),
                **dict(self.header_fields()), **dict(self.metadata_fields()), **dict(self.mesa_fields())}
