"""Importing this makes Triton compile its AMD kernels with wavelift, from LLVM IR on.

Triton's other targets are left alone, and a stages hook that was set before still runs.
"""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from triton import knobs

import wavelift

from . import _native

_Metadata = dict[str, Any]


@functools.cache
def _fingerprint() -> str:
    """Changes with the compiler or with this file, though their version may not."""
    files = (Path(_native.__file__), Path(__file__))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


class _Stages:
    """The last two stages of one compile. Both start from the LLVM IR, as wavelift has no use for assembly text."""

    def __init__(self, options: Any) -> None:
        self.arch: str = options.arch
        self.options = wavelift.Options(
            features=f"+wavefrontsize{options.warp_size}",
            # Without fusion Triton's LLVM still obeys the IR's own permissions, which the device library gives.
            fp_contract="fast" if options.enable_fp_fusion else "on",
            denormal_fp_math_f32="preserve-sign" if options.allow_flush_denorm else "ieee",
            debug_info=not knobs.compilation.disable_line_info,
        )
        self.llvm_ir = ""
        self.assembly: str | None = None

    def amdgcn(self, llvm_ir: str, metadata: _Metadata) -> str:
        self.llvm_ir = llvm_ir
        self.assembly = wavelift.compile(llvm_ir, self.arch, **(self.options | {"emit": "asm"})).decode()
        return self.assembly

    def hsaco(self, assembly: str, metadata: _Metadata) -> bytes:
        if assembly != self.assembly:
            raise wavelift.Error("wavelift does not assemble, so `amdgcn` cannot be overridden; override `llir`")
        code, [kernel] = wavelift.compile_with_resources(self.llvm_ir, self.arch, **self.options)
        # The launcher's other metadata comes from the earlier stages.
        metadata["name"] = kernel.name
        metadata["wavelift_version"] = wavelift.__version__
        return code


class _Hook:
    """Triton calls this with no arguments for its cache keys, and with the stages before each compile."""

    def __init__(self, previous: Callable[..., Any] | None) -> None:
        self.previous = previous

    def __call__(
        self,
        backend: Any = None,
        stages: dict[str, Any] | None = None,
        options: Any = None,
        language: Any = None,
        capability: Any = None,
    ) -> tuple[str, str]:
        if stages is None:
            key, digest = self.previous() if self.previous else ("", "")
            return f"{key}wavelift-{_fingerprint()}", f"{digest}{_fingerprint()}"
        if "hsaco" in stages:
            own = _Stages(options)
            stages.update(amdgcn=own.amdgcn, hsaco=own.hsaco)
        if self.previous:
            self.previous(backend, stages, options, language, capability)
        return self()


knobs.runtime.add_stages_inspection_hook = _Hook(knobs.runtime.add_stages_inspection_hook)
