"""A standalone AMDGPU backend: IR text in, a code object that ROCm can load out.

Importing `wavelift.tinygrad` or `wavelift.triton` makes that framework compile its AMD kernels with it.
"""

from . import _native
from ._compiler import Options, Resources, compile, compile_with_resources, targets
from ._emulator import Counts, disassemble, run
from ._errors import CompileError, EmulatorError, Error, Place

__version__: str = _native.VERSION

__all__ = [
    "CompileError",
    "Counts",
    "EmulatorError",
    "Error",
    "Options",
    "Place",
    "Resources",
    "compile",
    "compile_with_resources",
    "disassemble",
    "run",
    "targets",
]
