"""Running code objects without a GPU. NumPy is imported only when that is done."""

from __future__ import annotations

import operator
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    _Argument = NDArray[Any] | np.generic | bool | int | float | bytes | None


@dataclass(frozen=True)
class Counts:
    """The work of a launch, summed over its waves."""

    instructions: int
    cycles: int
    """From a model. It ranks code, and is no time."""


def run(
    code: bytes,
    kernel: str,
    grid: int | Sequence[int],
    block: int | Sequence[int],
    args: Sequence[_Argument],
    *,
    dynamic_lds: int = 0,
    step_limit: int | None = None,
) -> Counts:
    """Launches a kernel of any compiler's code object on the emulator. Other Python threads run meanwhile.

    `grid` counts workgroups and `block` the work-items of each, in up to three dimensions.

    A C-contiguous NumPy array is passed as a pointer, and gets what the kernel writes. A NumPy scalar is passed as its
    own type, an `int` as 32 bits, a `float` as f32, a `bool` as one byte, `bytes` by value, and `None` as null.

    Raises `EmulatorError` if the launch does not fit the kernel, if the kernel does what the hardware would not
    forgive, or if it runs more than `step_limit` instructions. After any error the arrays are as they were.
    """
    import numpy as np

    shape = (kernel, _three(grid, "grid"), _three(block, "block"), dynamic_lds)
    packed = [(_bytes_of(arg, index), isinstance(arg, np.ndarray)) for index, arg in enumerate(args)]
    buffers, instructions, cycles = _native.run(code, shape, packed, step_limit)

    arrays = {index: arg for index, arg in enumerate(args) if isinstance(arg, np.ndarray)}
    written = {index: after for index, after in zip(arrays, buffers, strict=True) if after != packed[index][0]}
    for index in written:
        if not arrays[index].flags.writeable:
            raise ValueError(f"the kernel writes args[{index}], which is read-only")
        for other, array in arrays.items():
            # Each array is an allocation of its own, so the kernel has not seen them overlap.
            if other != index and np.shares_memory(arrays[index], array):
                raise ValueError(f"the kernel writes args[{index}], which overlaps args[{other}]; pass a copy")
    for index, after in written.items():
        arrays[index][...] = np.frombuffer(after, arrays[index].dtype).reshape(arrays[index].shape)
    return Counts(instructions, cycles)


def disassemble(code: bytes) -> str:
    """The assembly text of any compiler's code object. Raises `EmulatorError` if it is not one."""
    return _native.disassemble(code)


def _three(size: int | Sequence[int], what: str) -> list[int]:
    sizes = [operator.index(each) for each in (size if isinstance(size, Sequence) else [size])]
    if not 1 <= len(sizes) <= 3 or not all(1 <= each < 2**32 for each in sizes):
        raise ValueError(f"{what} is one to three positive 32-bit numbers, not {size!r}")
    return sizes + [1] * (3 - len(sizes))


def _bytes_of(arg: _Argument, index: int) -> bytes:
    import numpy as np

    match arg:
        case np.ndarray() | np.generic():
            if not arg.flags.c_contiguous or not arg.dtype.isnative or arg.dtype.hasobject:
                raise ValueError(f"args[{index}] must be C-contiguous, and hold numbers in the machine's byte order")
            return arg.tobytes()
        case bool():
            return bytes([arg])
        case int():
            if not -(2**31) <= arg < 2**32:
                raise ValueError(f"args[{index}] does not fit 32 bits; pass numpy.int64({arg})")
            return struct.pack("<I", arg % 2**32)
        case float():
            return np.float32(arg).tobytes()
        case bytes():
            return arg
        case None:
            return bytes(8)
    raise TypeError(f"args[{index}] is a {type(arg).__name__}, not a NumPy array, a number, bytes or None")
