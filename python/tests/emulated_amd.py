"""Importing this gives tinygrad an AMD device that runs on wavelift's emulator. `DEV=AMD::gfx942` picks its target."""

import sys

import numpy as np
from tinygrad.device import Compiled, Program
from tinygrad.helpers import DEV
from tinygrad.renderer.cstyle import HIPRenderer
from tinygrad.renderer.llvmir import AMDLLVMRenderer
from tinygrad.runtime.ops_python import PythonAllocator

import wavelift


class EmulatedProgram(Program):
    def __init__(self, device, binary):
        self.binary = binary

    def __call__(self, *buffers, global_size=(1, 1, 1), local_size=(1, 1, 1), vals=(), **_):
        # Copies, because tinygrad may pass one buffer twice. Its kernels write only the first.
        arrays = [np.frombuffer(buffer, np.uint8).copy() for buffer in buffers]
        wavelift.run(self.binary.lib, self.binary.name, global_size, local_size, [*arrays, *vals])
        buffers[0][:] = arrays[0].tobytes()


class AMDDevice(Compiled):
    def __init__(self, name):
        renderers = [HIPRenderer, AMDLLVMRenderer]
        super().__init__(name, PythonAllocator(self), renderers, EmulatedProgram, arch=DEV.arch or "gfx1100")


sys.modules["tinygrad.runtime.ops_amd"] = sys.modules[__name__]
