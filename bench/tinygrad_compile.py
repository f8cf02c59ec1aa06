#!/usr/bin/env python3
"""Times libminigcn beside tinygrad's own LLVM, both inside this process, on .ll files that tinygrad wrote.

tinygrad must be importable, and libminigcn.so.0 loadable. tinygrad's path also runs LLVM's optimiser.
"""
import argparse
import statistics
import sys
import time
from pathlib import Path
from typing import Callable


def milliseconds(compile_kernel: Callable[[str], bytes], source: str) -> float:
    """The best of three, in CPU time."""
    times = []
    for _ in range(3):
        start = time.process_time()
        compile_kernel(source)
        times.append(time.process_time() - start)
    return min(times) * 1e3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    sources = [file.read_text() for file in parser.parse_args().files]

    sys.path.append(str(Path(__file__).resolve().parent.parent / "examples"))
    from minigcn_tinygrad import MinigcnCompiler
    from tinygrad.runtime.support.compiler_llvm import AMDLLVMCompiler  # type: ignore
    for compiler in (MinigcnCompiler("gfx1100"), AMDLLVMCompiler("gfx1100")):
        times = [milliseconds(compiler.compile, source) for source in sources]
        print(f"{type(compiler).__name__:16} {len(times)} kernels, ms each: median {statistics.median(times):.3f}, "
              f"mean {statistics.mean(times):.3f}, most {max(times):.3f}")


if __name__ == "__main__":
    main()
