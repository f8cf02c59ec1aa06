#!/usr/bin/env python3
"""Holds minigcn's ABI to llc's, on generated modules, for every processor, wave size and system.

Entry points: both compile a module, and the descriptors, metadata, registers and symbols are compared field by
field. minigcn's assembly, stored MIR and lifted object must give the same again.
Signatures: the registers of arguments and results are compared, and both compilers' code runs on the simulator.
Mixed programs: each compiler's callers are linked with the other's callees, and run. Some calls go through
pointers, have variable arguments, or come after a dynamic alloca.

minigcn, minigcn-run, llc, llvm-mc and ld.lld must be on the PATH. Files stay in the current folder.
"""
import argparse
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

sys.dont_write_bytecode = True
from differences import SET_UP_SCRATCH, Difference, reason_for  # noqa: E402
from objects import CodeObject  # noqa: E402
from programs import SHADERS, TRIPLES, EntryPoints, Functions, Target  # noqa: E402

MACHINES = [(f"gfx110{model}", wave) for model in range(4) for wave in (32, 64)] + [("gfx900", 64), ("gfx942", 64)]
MACHINES += [("gfx1151", 32), ("gfx1201", 32), ("gfx1200", 64), ("gfx1030", 32), ("gfx1030", 64)]
MACHINES += [("gfx90a", 64), ("gfx950", 64)]


class Fault(Exception):
    pass


def run(*command):
    done = subprocess.run(command, capture_output=True, encoding="latin-1")
    if done.returncode:
        raise Fault(f"{' '.join(command)}\n{(done.stdout + done.stderr)[-1500:]}")
    return done.stderr


def options(target):
    return [f"-mcpu={target.cpu}", f"-mattr=+wavefrontsize{target.wave}{target.setting}"]


def compile_file(tool, target, source, *more, has_stack=True):
    """Returns the object's name, and what the compiler printed."""
    output = f"{Path(source).stem}.{tool}.o"
    if tool == "llc" and target.cpu in SET_UP_SCRATCH and has_stack:
        more += ("-mattr=+enable-flat-scratch",)  # the only stack that minigcn has; see docs/abi.md
    return output, run(tool, *options(target), "-filetype=obj", source, "-o", output, *more)


def write(name, module):
    Path(name).write_text(module.text())
    return name


def read(name):
    return CodeObject(Path(name).read_bytes())


class Witness:
    def __init__(self):
        self.field_count = self.program_count = 0
        self.allowed = Counter()

    def compare(self, source, module, ours, theirs):
        faults = []
        for path in sorted(ours.keys() | theirs.keys()):
            self.field_count += 1
            if ours.get(path) == theirs.get(path):
                continue
            reason = reason_for(Difference(path, ours.get(path), theirs.get(path), ours, theirs, module))
            if reason:
                self.allowed[reason] += 1
            else:
                faults.append(f"{source}: {path!r} is {ours.get(path)!r}, but llc has {theirs.get(path)!r}")
        if faults:
            raise Fault("\n".join(faults))

    def check_entry_points(self, name, random, target):
        module = EntryPoints(random, target)
        source = write(f"{name}.ll", module)
        ours, theirs = (read(compile_file(tool, target, source)[0]) for tool in ("minigcn", "llc"))
        self.compare(source, module, ours.fields(), theirs.fields())
        return source, ours

    @staticmethod
    def check_other_routes(name, target, source, original):
        def assemble(listing):
            run("llvm-mc", f"-triple={TRIPLES[target.system]}", *options(target), "-filetype=obj", listing, "-o",
                f"{listing}.o")
            return read(f"{listing}.o")

        run("minigcn", *options(target), source, "-o", f"{name}.s")
        run("minigcn", *options(target), source, "-stop-after=isel", "-o", f"{name}.mir")
        run("minigcn", "-filetype=obj", f"{name}.mir", "-o", f"{name}.resumed.o")
        lifting = ["minigcn", options(target)[1], "--disassemble", f"{name}.minigcn.o"]
        run(*lifting, "-o", f"{name}.listed.s")
        run(*lifting, "-filetype=mir", "-o", f"{name}.lifted.mir")
        run("minigcn", "-filetype=obj", f"{name}.lifted.mir", "-o", f"{name}.lifted.o")
        wanted = original.fields()
        for route, again in (("assembly", assemble(f"{name}.s")), ("stored MIR", read(f"{name}.resumed.o")),
                             ("disassembly", assemble(f"{name}.listed.s")), ("lifting", read(f"{name}.lifted.o"))):
            found = again.fields()
            changed = [path for path in sorted(wanted.keys() | found.keys()) if wanted.get(path) != found.get(path)]
            if route in ("assembly", "stored MIR") and again.loaded_bytes() != original.loaded_bytes():
                changed.append("the bytes of a section")
            if route in ("lifting", "disassembly"):  # these count the registers again, or round them up
                changed = [path for path in changed if not re.search(r"[asv]gpr_count$", path)]
            if changed:
                raise Fault(f"{source}: {route} changes " + ", ".join(
                    f"{path!r} ({wanted.get(path)!r} to {found.get(path)!r})" for path in changed))

    @staticmethod
    def places(dump):
        """From the machine IR after selection: the registers of arguments and results, and a kernel's offset."""
        def registers(pattern, body):
            lines = " ".join(re.findall(pattern, body, re.M))
            return sorted({(bank, int(number)) for bank, number in re.findall(r"([sv])gpr(\d+)", lines)})

        fields = {}
        for name, body in re.findall(r"^(?:name: |# Machine code for function )([\w.]+)(.*?)^(?:\.\.\.|# End mach)",
                                     dump, re.M | re.S):
            if name.startswith("kernel"):
                fields[f"places/{name}/offset"] = re.findall(r"S_LOAD_DWORD_IMM [^,]*, (\d+)", body)
            else:
                fields[f"places/{name}/arguments"] = registers(r"^ +liveins: (.*)", body)
                fields[f"places/{name}/results"] = registers(r"SI_RETURN\w* (.*)", body)
        return fields

    def simulate(self, target, code, source, signatures, prefix=""):
        for signature in signatures:
            if signature.variable_types is not None and not prefix:  # only a caller can pass them
                continue
            run("minigcn-run", *options(target), "--compare", "--trials", "2", "--function", prefix + signature.name,
                "--code", code, source)
            self.program_count += 1

    def check_places(self, source, target, module, signatures, has_stack):
        """Returns each compiler's object."""
        code, dumps = {}, {}
        for signature in signatures:
            module.add_callee(signature)
        write(source, module)
        for tool in ("minigcn", "llc"):
            code[tool], dumps[tool] = compile_file(tool, target, source, "-print-after=finalize-isel",
                                                   has_stack=has_stack)
        ours, theirs = self.places(dumps["minigcn"]), self.places(dumps["llc"])
        if not all(theirs.get(f"places/{signature.name}/arguments") for signature in signatures):
            raise Fault(f"{source}: llc's machine IR was not understood")
        self.compare(source, module, ours, theirs)
        for tool in code:
            self.simulate(target, code[tool], source, signatures)
        return code

    def check_shaders(self, name, random, target):
        shaders = Functions(random, target)
        signatures = [shaders.new_signature(convention, convention) for convention in SHADERS]
        self.check_places(f"{name}.shaders.ll", target, shaders, signatures, has_stack=False)

    def check_calls(self, name, random, target):
        callees, callers, whole = (Functions(random, target) for _ in range(3))
        conventions = ["ccc", "fastcc", "ccc"] if target.system == "hsa" else ["ccc", "amdgpu_gfx", "amdgpu_gfx"]
        signatures = [callees.new_signature(f"f{index}", each) for index, each in enumerate(conventions)]
        callees.add_kernel_that_reads_its_last_argument("kernel")
        code = self.check_places(f"{name}.callees.ll", target, callees, signatures, has_stack=True)

        called = signatures if target.system == "hsa" else signatures[1:]  # only a kernel has inputs to pass
        for signature in called:
            callers.declare(signature)
            callers.add_caller(signature)
            whole.add_callee(signature)
            whole.add_caller(signature)
        sources = {"minigcn": write(f"{name}.callers.ll", callers)}
        callers.add_function_with_every_register()
        sources["llc"] = write(f"{name}.callers-for-llc.ll", callers)
        for caller, callee in (("minigcn", "llc"), ("llc", "minigcn")):
            linked = f"{name}.{caller}-calls-{callee}.o"
            # Outside HSA llc's code holds absolute addresses, which only the driver's loader can fill in.
            run("ld.lld", "-shared" if target.system == "hsa" else "-r", "-o", linked,
                compile_file(caller, target, sources[caller])[0], code[callee])
            self.simulate(target, linked, write(f"{name}.whole.ll", whole), called, "calls.")

    def check(self, seed, machine, system):
        """The slower checks take a system in turn, so that four seeds cover every target."""
        cpu, wave = MACHINES[machine]
        name = f"{seed}-{cpu}-{wave}-{list(TRIPLES)[system]}"
        settings = ["", ",+xnack", ",-xnack"] if cpu.startswith("gfx9") else ["", ",+cumode"]
        target = Target(cpu, wave, list(TRIPLES)[system], Random(name + "setting").choice(settings))
        source, ours = self.check_entry_points(name, Random(name), target)
        if (seed + machine) % len(TRIPLES) == system:
            self.check_other_routes(name, target, source, ours)
            self.check_calls(name, Random(name), target)
            if target.system != "hsa":
                self.check_shaders(name, Random(name), target)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("size", nargs="?", type=int, default=1, help="how many seeds to try on each target")
    parser.add_argument("--seed", type=int, default=0, help="the first of them")
    arguments = parser.parse_args()
    witness, faults = Witness(), 0
    for seed in range(arguments.seed, arguments.seed + arguments.size):
        for machine in range(len(MACHINES)):
            for system in range(len(TRIPLES)):
                try:
                    witness.check(seed, machine, system)
                except Fault as fault:
                    faults += 1
                    print(fault)
    for reason, count in witness.allowed.most_common():
        print(f"{count:7} allowed: {reason}")
    print(f"{witness.field_count} fields compared, {witness.program_count} functions run, {faults} faults")
    return 1 if faults or not witness.field_count else 0


if __name__ == "__main__":
    sys.exit(main())
