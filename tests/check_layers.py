"""The folders depend one way: each may include only those before it, and not even all of those."""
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
    "mir": ["ir", "frontend"],
    "lower": ["frontend"],
    "isel": ["frontend"],
    "optimize": ["ir", "frontend", "lower", "isel"],
    "regalloc": ["ir", "frontend", "lower", "isel", "optimize"],
    "emit": ["ir", "frontend", "lower", "isel", "optimize", "regalloc"],
    "driver": [],
    "runtime": ["mir", "lower", "isel", "optimize", "regalloc", "emit", "driver"],
    "fuzz": [],
    "tools": [],
}
PUBLIC = "driver/minigcn.h"
INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.M)


def is_allowed(folder, header):
    order = list(FOLDERS)
    visible = [name for name in order[:order.index(folder) + 1] if name not in FOLDERS[folder]]
    if header == PUBLIC and folder == "runtime":
        return True
    return header.split("/")[0] in visible and ".." not in header


assert not is_allowed("ir", "target/target.h") and not is_allowed("emit", "ir/ir.h")
sources = [(folder, path) for folder in FOLDERS for path in sorted((ROOT / folder).rglob("*"))
           if path.suffix in (".c", ".h", ".def")]
assert {folder for folder, _ in sources} == set(FOLDERS)
faults = [f"{path.relative_to(ROOT)} may not include {header}" for folder, path in sources
          for header in INCLUDE.findall(path.read_text(encoding="utf-8")) if not is_allowed(folder, header)]
print("\n".join(faults) or f"{len(sources)} files keep the order")
sys.exit(bool(faults))
