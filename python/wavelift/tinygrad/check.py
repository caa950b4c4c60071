"""`python -m wavelift.tinygrad.check`: runs wavelift's code on an AMD GPU, and compares the results with NumPy's."""

import argparse
import importlib.metadata
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tinygrad import Device, Tensor

import wavelift

Array = NDArray[Any]


@dataclass
class Check:
    """One computation, written for tinygrad and for NumPy. With no tolerance, their results must be equal."""

    name: str
    inputs: list[Array]
    compute: Callable[..., Any]
    reference: Callable[..., Array] | None = None
    """By default, `compute` itself."""
    tolerance: float = 0

    def run(self, device: str) -> None:
        found = self.compute(*(Tensor(array, device=device) for array in self.inputs)).numpy()
        wanted = (self.reference or self.compute)(*self.inputs)
        if self.tolerance:
            np.testing.assert_allclose(found, wanted, rtol=self.tolerance, atol=self.tolerance)
        else:
            np.testing.assert_array_equal(found, wanted)


def _softmax(x: Array) -> Array:
    powers = np.exp(x - x.max(-1, keepdims=True))
    return np.asarray(powers / powers.sum(-1, keepdims=True))


def _convolution(image: Array, weights: Array) -> Array:
    padded = np.pad(image, [(0, 0), (0, 0), (1, 1), (1, 1)])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), axis=(2, 3))
    return np.asarray(np.einsum("nchwij,ocij->nohw", windows, weights))


def checks() -> Iterator[Check]:
    """Each leans on another part of the compiler or of the hardware."""
    random = np.random.default_rng(0)

    def reals(*shape: int, dtype: str = "float32") -> Array:
        return random.uniform(-2, 2, shape).astype(dtype)

    def integers(dtype: str, bits: int, count: int = 300) -> Array:
        return random.integers(1, 2**bits, count).astype(dtype)

    yield Check("f32 addition", [reals(1000), reals(1000)], lambda a, b: a + b)
    yield Check("f32 division", [reals(300), reals(300)], lambda a, b: a / b, tolerance=1e-6)
    yield Check("f32 square root", [abs(reals(300))], Tensor.sqrt, np.sqrt, 1e-6)
    yield Check("f16 multiplication", [reals(300, dtype="float16")] * 2, lambda a, b: a * b, tolerance=1e-3)
    yield Check("f64 division", [reals(300, dtype="float64") for _ in "ab"], lambda a, b: a / b, tolerance=1e-14)
    yield Check("exponential", [reals(300)], Tensor.exp, np.exp, 1e-5)
    yield Check("logarithm", [abs(reals(300))], Tensor.log, np.log, 1e-5)
    yield Check("sine", [reals(300)], Tensor.sin, np.sin, 1e-5)
    yield Check("conversions", [reals(300) * 50], lambda a: a.cast("int8").float(), lambda a: a.astype("int8"))
    yield Check("i32 division", [integers("int32", 31), integers("int32", 9)], lambda a, b: a // b)
    yield Check("i64 remainder", [integers("int64", 62), integers("int64", 40)], lambda a, b: a % b)
    yield Check("bytes", [integers("uint8", 8), integers("uint8", 8)], lambda a, b: (a * b) ^ (a >> 3))
    yield Check("padding", [reals(13, 17)], lambda a: a.pad(((2, 1), (0, 3))), lambda a: np.pad(a, [(2, 1), (0, 3)]))
    yield Check("gathering", [reals(64), integers("int32", 6, 50)], lambda a, index: a[index])
    yield Check("sum through LDS", [integers("int32", 16, 4096)], lambda a: a.sum())
    yield Check("position of the maximum", [reals(8, 200)], lambda a: a.argmax(1))
    yield Check("running sum", [reals(100)], lambda a: a.cumsum(0), tolerance=1e-4)
    yield Check("softmax", [reals(8, 100)], Tensor.softmax, _softmax, 1e-5)
    yield Check("f32 matrix product", [reals(33, 20), reals(20, 47)], lambda a, b: a @ b, tolerance=1e-4)
    yield Check("f16 matrix cores", [reals(32, 32, dtype="float16") for _ in "ab"], lambda a, b: a @ b, tolerance=2e-2)
    image, weights = reals(1, 3, 9, 9), reals(4, 3, 3, 3)
    yield Check("convolution", [image, weights], lambda a, b: a.conv2d(b, padding=1), _convolution, 1e-4)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m wavelift.tinygrad.check", description=__doc__)
    parser.add_argument("--gpu", type=int, default=0, help="which AMD GPU, counted from 0")
    name = f"AMD:{parser.parse_args().gpu}"
    try:
        renderer = Device[name].renderer
    except Exception as error:
        causes = error.exceptions if isinstance(error, ExceptionGroup) else [error]
        print(f"error: tinygrad cannot open {name}:", *causes, sep="\n  ", file=sys.stderr)
        return 1
    tinygrad_version = importlib.metadata.version("tinygrad")
    print(f"wavelift {wavelift.__version__}, tinygrad {tinygrad_version}, {renderer.target}")

    passed = []
    for check in checks():
        # The name comes first, in case the GPU hangs.
        print(f"{check.name:<28}", end="", flush=True)
        try:
            check.run(name)
        except Exception as error:
            print(f"FAILED\n{error}\n")
            passed.append(False)
        else:
            print("ok")
            passed.append(True)
    print(f"{sum(passed)} of {len(passed)} checks passed")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
