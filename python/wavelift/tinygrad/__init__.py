"""Importing this makes tinygrad's AMD device compile with wavelift. Its other devices are left alone.

For a program that does not import it, use `python -m wavelift.tinygrad program.py` or `pytest -p wavelift.tinygrad`.
"""

import functools
import sys
import types
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tinygrad import device
from tinygrad.renderer import llvmir

import wavelift

__all__ = ["AMDLLVMRenderer", "WaveliftCompiler"]


class WaveliftCompiler(device.Compiler):
    """Stands in for tinygrad's `AMDLLVMCompiler`."""

    def __init__(self, arch: str) -> None:
        # No cache key, so nothing goes to tinygrad's disk cache, and no code of an older wavelift comes back.
        super().__init__(None)
        self.arch = arch

    def compile(self, src: str) -> bytes:
        try:
            # tinygrad launches every kernel in CU mode.
            return wavelift.compile(src, self.arch, name="tinygrad.ll", features="+cumode")
        except wavelift.CompileError as error:
            raise device.CompileError(f"wavelift: {error}") from error

    def disassemble(self, lib: bytes) -> None:
        print(wavelift.disassemble(lib))


@contextmanager
def _in_place_of_llvm() -> Iterator[None]:
    """tinygrad's renderer imports its compiler as it is made, and that import would load LLVM."""
    name = "tinygrad.runtime.support.compiler_llvm"
    real = sys.modules.get(name)
    sys.modules[name] = stand_in = types.ModuleType(name)
    vars(stand_in).update(vars(real) if real else {}, AMDLLVMCompiler=WaveliftCompiler)
    try:
        yield
    finally:
        if real:
            sys.modules[name] = real
        else:
            del sys.modules[name]


class AMDLLVMRenderer(llvmir.AMDLLVMRenderer):
    """tinygrad's renderer of LLVM IR, with wavelift behind it.

    tinygrad finds a renderer by the name of its class, so this one answers to `DEV=AMD:LLVM`. It is a class of its own
    because tinygrad's worker processes get a renderer by pickle, which makes them import this module.
    """

    def __init__(self, target: Any) -> None:
        with _in_place_of_llvm():
            super().__init__(target)
        self.compiler = WaveliftCompiler(target.arch)


def _adopt(opened: Any) -> None:
    if opened.device.partition(":")[0] == "AMD":
        # The others go through LLVM, and tinygrad would fall back to them in silence.
        opened.renderers = [AMDLLVMRenderer]


def _install() -> None:
    plain_init = device.Compiled.__init__

    @functools.wraps(plain_init)
    def init(self: Any, *args: Any, **kwargs: Any) -> None:
        plain_init(self, *args, **kwargs)
        _adopt(self)

    device.Compiled.__init__ = init
    for name in list(device.Device._opened_devices):
        _adopt(device.Device[name])


_install()
