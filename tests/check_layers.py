"""The folders depend one way: each may include only those before it, and not even all of those.
So do the runtime's own folders. And the compiler asks for a generation nowhere outside target/."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# In order, each with the earlier folders that it must not know.
FOLDERS = {
    "support": [],
    "ir": [],
    "frontend": [],
    "target": ["ir", "frontend"],
    "object": ["ir", "frontend"],
    "assembler": ["ir", "frontend"],
    "mir": ["ir", "frontend"],
    "lower": ["frontend"],
    "isel": ["frontend"],
    "optimize": ["ir", "frontend", "lower", "isel"],
    "regalloc": ["ir", "frontend", "lower", "isel", "optimize"],
    "emit": ["ir", "frontend", "lower", "isel", "optimize", "regalloc"],
    "driver": [],
    "runtime": ["assembler", "mir", "lower", "isel", "optimize", "regalloc", "emit", "driver"],
    "fuzz": [],
    "tools": [],
}
# Each of the runtime's folders, and the others that it may include. The interpreter and the simulator check each
# other, so neither may borrow from the other.
BELOW_COMPARISON = ["model", "interpreter", "simulator"]
ROOMS = {
    "model": [],
    "interpreter": ["model"],
    "simulator": ["model"],
    "compare": [*BELOW_COMPARISON, "cases", "host"],
    "cases": [*BELOW_COMPARISON, "compare", "host"],
    "host": [*BELOW_COMPARISON, "compare", "cases"],
}
# A third generation would silently fall on one side of such a test. The runtime keeps its own knowledge.
GENERATION = re.compile(r"\bGENERATION_\w+|(?:->|\.)generation\b")
MAY_KNOW_GENERATIONS = ["target", "runtime"]
PUBLIC = "driver/minigcn.h"
INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.M)


def is_allowed(folder, header):
    order = list(FOLDERS)
    visible = [name for name in order[:order.index(folder) + 1] if name not in FOLDERS[folder]]
    if header == PUBLIC and folder == "runtime":
        return True
    return header.split("/")[0] in visible and ".." not in header


def is_allowed_in_runtime(path, header):
    own, wanted = path.parts[1], header.split("/")
    if path.parts[0] != "runtime" or len(path.parts) == 2 or wanted[0] != "runtime":
        return True
    return wanted[1] == own or wanted[1] in ROOMS[own]


def faults_of(path, text):
    folder = path.parts[0]
    for header in INCLUDE.findall(text):
        if not is_allowed(folder, header) or not is_allowed_in_runtime(path, header):
            yield f"{path} may not include {header}"
    if folder not in MAY_KNOW_GENERATIONS:
        for test in GENERATION.findall(text):
            yield f"{path} has {test}; ask for a feature, or a field of the family"


for wrong in [("ir/a.c", '#include "target/target.h"'), ("emit/a.c", '#include "ir/ir.h"'),
              ("runtime/simulator/a.c", '#include "runtime/interpreter/b.h"'), ("emit/a.c", "target->generation"),
              ("object/a.c", "GENERATION_GFX9")]:
    assert list(faults_of(Path(wrong[0]), wrong[1])), wrong
sources = [path.relative_to(ROOT) for folder in FOLDERS for path in sorted((ROOT / folder).rglob("*"))
           if path.suffix in (".c", ".h", ".def")]
assert {path.parts[0] for path in sources} == set(FOLDERS)
faults = [fault for path in sources for fault in faults_of(path, (ROOT / path).read_text(encoding="utf-8"))]
print("\n".join(faults) or f"{len(sources)} files keep the order")
sys.exit(bool(faults))
