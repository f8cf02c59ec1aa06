"""Makes tinygrad compile its AMD kernels with libminigcn, in place of LLVM.

Call minigcn_tinygrad.install() before the first tensor is made, and run with DEV=AMD:LLVM. The library must be
installed, or in LD_LIBRARY_PATH.
"""
import ctypes
from ctypes import POINTER, c_char_p, c_size_t, c_void_p

from tinygrad.device import CompileError, Compiler  # type: ignore

library = ctypes.CDLL("libminigcn.so.0")
library.minigcn_compile.argtypes = [c_char_p, c_size_t, c_char_p, POINTER(c_char_p)]
library.minigcn_compile.restype = library.minigcn_output.restype = c_void_p
library.minigcn_messages.restype = c_char_p


class MinigcnCompiler(Compiler):  # type: ignore
    def __init__(self, arch: str) -> None:
        super().__init__()  # with no key for tinygrad's cache on disk
        self.arch = arch

    def compile(self, src: str) -> bytes:
        text, size = src.encode(), c_size_t()
        options = (c_char_p * 4)(f"-mcpu={self.arch}".encode(), b"-mattr=+cumode", b"-filetype=obj", None)
        result = c_void_p(library.minigcn_compile(text, len(text), b"kernel.ll", options))
        try:
            if library.minigcn_status(result):
                raise CompileError(library.minigcn_messages(result).decode(errors="replace"))
            return ctypes.string_at(library.minigcn_output(result, ctypes.byref(size)), size.value)
        finally:
            library.minigcn_free(result)


def install() -> None:
    from tinygrad.runtime.support import compiler_llvm  # type: ignore
    compiler_llvm.AMDLLVMCompiler = MinigcnCompiler
