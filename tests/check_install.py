"""Installs into a scratch folder, moves that, and uses it as a client would.

    check_install.py CMAKE BUILD CC
"""
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

CMAKE, BUILD, CC = sys.argv[1:]
ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"


def run(*command, **environment):
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, **environment})
    assert done.returncode == 0, f"{command}:\n{done.stdout}{done.stderr}"
    return done.stdout


with tempfile.TemporaryDirectory() as work:
    os.chdir(work)
    run(CMAKE, "--install", BUILD, "--prefix", "first")
    prefix = Path("first").rename("moved").resolve()
    libraries = next(prefix.rglob("libminigcn.so")).parent

    assert "v_readfirstlane_b32" in run(prefix / "bin/minigcn", EXAMPLES / "01-sgpr-return.ll")
    assert "0 failed" in run(prefix / "bin/minigcn-run", "--cases", EXAMPLES / "03-saxpy.ll")
    assert "define" in run(prefix / "bin/minigcn-fuzz", "--print")
    for program in ("minigcn", "minigcn-run", "minigcn-fuzz"):
        page = (prefix / f"share/man/man1/{program}.1").read_text()
        assert all(part in page for part in (".SH EXAMPLES", ".SH EXIT STATUS", ".TP\n\\fB\\-")), page

    for library, header in (("minigcn", "minigcn.h"), ("minigcn-runtime", "minigcn_runtime.h")):
        declared = set(re.findall(r"(minigcn_\w+)\(", (prefix / "include" / header).read_text()))
        for flag, suffix in (("--dynamic", "so"), ("--extern-only", "a")):
            symbols = run("nm", flag, "--defined-only", libraries / f"lib{library}.{suffix}")
            assert set(re.findall(r" [A-Z] ([a-z]\S*)", symbols)) == declared, symbols

    clients = (("minigcn", "embed.c", "v_add_f32"), ("minigcn-runtime", "function_pointer.c", "gcd"))
    for package, source, expected in clients:
        flags = run("pkg-config", "--cflags", "--libs", "--static", package, PKG_CONFIG_PATH=libraries / "pkgconfig")
        for linking in ([], [libraries / f"lib{package}.a"]):
            run(CC, EXAMPLES / source, *linking, *shlex.split(flags), "-o", "client")
            assert expected in run("./client", LD_LIBRARY_PATH=libraries)

    run(CMAKE, "-S", EXAMPLES, "-B", "examples", f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_C_COMPILER={CC}")
    run(CMAKE, "--build", "examples")
    assert "v_add_f32" in run("examples/embed")

    # The client needs only these two names from tinygrad.
    Path("tinygrad").mkdir()
    Path("tinygrad/device.py").write_text("class Compiler:\n def __init__(self, cachekey=None): pass\n"
                                          "class CompileError(Exception): pass\n")
    client = ("import minigcn_tinygrad as m; c = m.MinigcnCompiler('gfx1100'); print(c.compile('')[1:4])\n"
              "try: c.compile('oops')\nexcept m.CompileError as error: print(error)")
    output = run(sys.executable, "-B", "-c", client, PYTHONPATH=EXAMPLES, LD_LIBRARY_PATH=libraries)
    assert "ELF" in output and "1:1: error" in output, output
