#!/usr/bin/env python3
"""Checks the table of annotations, ir/annotations.def, against the compiler and the manual.

    annotation_table.py rows       writes each row into a module, and checks that minigcn does what the row says
    annotation_table.py page       prints docs/annotations.md
"""
import itertools
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent


class Row(NamedTuple):
    treatment: str
    place: str
    name: str
    syntax: str
    field: str
    reason: str


def read_rows() -> list[Row]:
    text = (ROOT / "ir/annotations.def").read_text()
    shared_reasons = dict(re.findall(r'^#define (\w+) (".*")$', text, re.M))
    rows = []
    for treatment, columns in re.findall(r"^(OBEYED|DROPPED|REFUSED)\((.*)\)$", text, re.M):
        place, name, *rest, reason = re.findall(r'"[^"]*"|\w+\([^)]*\)|\w+', columns)
        syntax, field, *_ = rest + ["", ""]
        rows.append(Row(treatment, place, name[1:-1], syntax, field, shared_reasons.get(reason, reason)[1:-1]))
    return rows


# ---- The page ----

OPENING = """# Attributes, linkage and metadata

IR says much outside its instructions. minigcn treats each such annotation in one of three ways:

- **Obeyed:** it shapes the code, the descriptor or the metadata, or the checker uses it.
- **Dropped:** the code is right without it, for the reason given.
- **Refused:** it gets a located error, because ignoring it could give wrong code.

A keyword that is not listed is invalid, as it is in LLVM. A name that begins with `amdgpu-` or `amdgpu.` and is not
listed is refused, and so is a value that its row does not take. Any other string or metadata is ignored.
[The IR subset](subset.md) covers the triple, the data layout and operand bundles.

The parser reads the same table, [ir/annotations.def](../ir/annotations.def). After changing it, run
`tests/annotation_table.py page > docs/annotations.md`."""

SECTIONS = {
    "Linkage and other words on a symbol": "LINKAGE PREEMPTION VISIBILITY STORAGE ADDRESS KIND SUFFIX VARIABLE_SUFFIX",
    "Attributes of parameters and results": "VALUE PARAMETER PARAMETER_STRING",
    "Keyword attributes of functions and calls": "FUNCTION CALL",
    "String attributes of functions, calls and variables": "STRING",
    "Metadata on instructions, functions and variables": "ATTACHMENT",
    "Named metadata": "NAMED",
    "Module flags": "FLAG",
    "Reserved variables": "RESERVED",
    "Synchronization scopes": "SCOPE",
}

VALUES = {"BOOLEAN": "true|false", "ZERO": "0", "ONE": "N", "ONE_OR_TWO": "N[,N]", "TWO": "N,N", "THREE": "N,N,N"}


def spelling(row: Row) -> str:
    name = {"ATTACHMENT": "!", "NAMED": "!", "RESERVED": "@"}.get(row.place, "") + (row.name or '""')
    value = "=" + VALUES[row.syntax] if row.syntax in VALUES else ""
    return "`" + name + value.replace("|", "\\|") + "`"


def sentence(row: Row) -> str:
    if row.treatment != "REFUSED":
        return row.reason
    is_name = row.reason.startswith(("minigcn", "llvm."))
    return (row.reason if is_name else row.reason[0].upper() + row.reason[1:]) + "."


def print_page(rows: list[Row]) -> None:
    print(OPENING)
    for title, places in SECTIONS.items():
        print(f"\n## {title}\n\n| Name | Treatment | Effect or reason |\n|---|---|---|")
        for treatment in "OBEYED", "DROPPED", "REFUSED":
            names_by_reason: dict[str, list[str]] = {}
            for row in rows:
                if row.treatment == treatment and row.place in places.split():
                    names_by_reason.setdefault(sentence(row), []).append(spelling(row))
            for reason, names in names_by_reason.items():
                print(f"| {', '.join(names)} | {treatment.capitalize()} | {reason} |")


# ---- The rows ----

MODULE = """@v = {symbol} addrspace(3) {kind} i32 poison{suffix}
declare void @g(ptr {parameter}, i8 {integer}) {declaration}
define amdgpu_kernel void @k(ptr %p, float %x) {function} {{
  %q = fdiv float %x, %x{instruction}
  {call} call void @h()
  fence syncscope("{scope}") acquire
  ret void
}}
declare void @h()
@uses_g = global ptr @g
{module}
"""
PLAIN = dict.fromkeys("symbol suffix parameter integer declaration function instruction call scope module".split(), "")
PLAIN["kind"] = "global"

AFTER_KEYWORD = {"STRING": ' "a"', "ALIGNMENT": " 512", "STACK_ALIGNMENT": "(16)", "TYPE": "(i8)", "LIST": "(1)",
                 "RANGE": "(i8 0, 2)"}
LISTS = {"captures": "(none)", "memory": "(none)", "initializes": "((0, 1))", "allockind": '("alloc")'}
STRING_VALUES = {"NONE": "", "BOOLEAN": "true", "ZERO": "0", "TWO": "2,4", "THREE": "1,2,3", "DENORMALS": "dynamic"}
TARGET_VALUES = {"CPU": "gfx900", "FEATURES": "+cumode"}
NODES = {"ACCURACY": "float 2.5", "EXCLUDED_SPACES": "i32 5, i32 6", "ABSOLUTE_ADDRESS": "i32 0, i32 1",
         "VECTOR_TYPE_HINT": "i8 poison, i32 1", "SOURCE_ARGUMENTS": '!"a", !"b"', "PRINTF_FORMATS": '!"a"',
         "PAL_MESSAGE_PACK": '!"a"', "MODULE_FLAGS": 'i32 1, !"amdhsa_code_object_version", i32 500'}
FUNCTION_METADATA = "REQUIRED_GROUP_SIZE", "GROUP_SIZE_HINT", "VECTOR_TYPE_HINT", "SOURCE_ARGUMENTS"

# What is obeyed without changing the printed IR: a default, or a promise, which test_frontend.c covers.
DEFAULTS = "dso_preemptable", "default", "global", "one-as", ""
PROMISES = "DEFINED", "NONNULL", "RANGE", "EXCLUDED_CLASSES", "DEREFERENCEABLE"


def attachment_use(row: Row, node: str) -> dict[str, str]:
    if row.field == "ABSOLUTE_ADDRESS":
        return {"suffix": f", !{row.name} {node}"}
    if row.field in FUNCTION_METADATA:
        return {"function": f"!{row.name} {node}"}
    return {"instruction": f", !{row.name} {node}"}


def linkage_use(row: Row) -> dict[str, str]:
    if row.name in ("external", "extern_weak"):
        return {"module": f"@w = {row.name} global i8"}
    if row.name == "appending":
        return {"module": "@llvm.used = appending global [1 x ptr] [ptr @h]"}
    return {"symbol": row.name}


def kind_use(row: Row) -> dict[str, str]:
    if row.field == "ALIAS":
        return {"module": "@a = alias i8, ptr @uses_g"}
    return {"kind": row.name if row.field == "VARIABLE" else row.name + " global"}


def reserved_use(row: Row) -> dict[str, str]:
    if row.field in ("CONSTRUCTORS", "DESTRUCTORS"):
        entry = "{ i32, ptr, ptr }"
        return {"module": f"@{row.name} = appending global [1 x {entry}] [{entry} {{ i32 1, ptr @h, ptr null }}]"}
    return {"module": f"@{row.name} = appending global [1 x ptr] [ptr @h]"}


def use_of(row: Row, value: str | None = None) -> dict[str, str]:
    """The parts of MODULE that hold a use of the row."""
    keyword = row.name + LISTS.get(row.name, AFTER_KEYWORD.get(row.syntax, ""))
    usual = TARGET_VALUES.get(row.field) or STRING_VALUES.get(row.syntax, "4")
    string = f'"{row.name}"="{value or usual}"'
    node = "!{" + NODES.get(row.field, "i32 1, i32 2, i32 4") + "}"
    flag = f'!{{i32 1, !"{row.name}", i32 {value or (0 if row.syntax == "ZERO" else 500)}}}'
    on_integer = row.name in ("zeroext", "signext", "range")
    return {
        "LINKAGE": linkage_use(row),
        "KIND": kind_use(row),
        "SUFFIX": {"suffix": ", " + keyword, "module": "$v = comdat any"},
        "VARIABLE_SUFFIX": {"suffix": ", " + keyword},
        "VALUE": {"integer" if on_integer else "parameter": keyword},
        "PARAMETER": {"parameter": keyword},
        "PARAMETER_STRING": {"parameter": string},
        "FUNCTION": {"declaration": keyword},
        "STRING": {"function": string},
        "ATTACHMENT": attachment_use(row, node),
        "NAMED": {"module": f"!{row.name} = !{{!0}} !0 = {node}"},
        "FLAG": {"module": f"!llvm.module.flags = !{{!0}} !0 = {flag}"},
        "RESERVED": reserved_use(row),
        "CALL": {"call": row.name},
        "SCOPE": {"scope": row.name},
    }.get(row.place, {"symbol": keyword})


def parse(source: str) -> tuple[str, str]:
    done = subprocess.run(["minigcn", "-stop-after=parse"], input=source, capture_output=True, text=True)
    return done.stdout, done.stderr


def parse_use(row: Row, value: str | None = None) -> tuple[str, str]:
    return parse(MODULE.format(**{**PLAIN, **use_of(row, value)}))


def check_row(row: Row, plain: str) -> None:
    printed, message = parse_use(row)
    if row.treatment == "REFUSED":
        assert f"error: unsupported: '{row.name}': {row.reason}" in message, (row, message)
        return
    assert not message, (row, message)
    is_promise = row.field in PROMISES or (row.place, row.name) == ("ATTACHMENT", "align")
    if row.treatment == "DROPPED" or is_promise or row.name in DEFAULTS:
        assert printed == plain, (row, printed)
    else:
        assert printed != plain, (row, "leaves no trace in the IR")
        assert parse(printed) == (printed, ""), (row, "is not read back as it is printed")
    if row.place == "STRING" and row.syntax != "ANY":
        assert "error: unsupported: the value" in parse_use(row, "7,x")[1], (row, "takes any value")
    if row.syntax == "ZERO":
        assert "error: unsupported" in parse_use(row, "1")[1], (row, "takes 1")


def check_rows(rows: list[Row]) -> None:
    assert len(rows) == len({(row.place, row.name) for row in rows}), "a name has two rows"
    plain, _ = parse(MODULE.format(**PLAIN))
    for row in rows:
        check_row(row, plain)
    places = "PARAMETER_STRING", "STRING", "ATTACHMENT", "NAMED", "FLAG"
    for place, name in itertools.product(places, ["amdgpu-new", "amdgpu.new", "vendor.new"]):
        printed, message = parse_use(Row("", place, name, "ANY", "", ""))
        assert printed == plain if name == "vendor.new" else f"unsupported: '{name}'" in message, (place, name)


if __name__ == "__main__":
    {"rows": check_rows, "page": print_page}[sys.argv[1]](read_rows())
