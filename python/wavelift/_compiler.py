"""Compiling."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypedDict, Unpack

from . import _native

_Rounding = Literal["nearest", "up", "down", "zero", "dynamic"]


class Options(TypedDict, total=False):
    """The keywords of `compile`. Those from `features` on mean what the command line's flags do."""

    name: str
    """Stands for the text in errors. One that ends in `.wl` says that the text is wavelift's own IR."""
    link: Mapping[str, str | bytes]
    """Libraries, as IR text by name, from which to take the functions that the input calls."""
    features: str
    """Target features, such as "+wavefrontsize64,+cumode"."""
    emit: Literal["hsaco", "obj", "asm", "ir", "llvm"]
    """What to write; by default, a code object."""
    fp_contract: Literal["off", "on", "fast"]
    """When a multiply and an add may become one FMA; by default, where the IR allows it."""
    denormal_fp_math: str
    """For functions that do not say: "ieee", "preserve-sign", "positive-zero", "dynamic", or "RESULTS,INPUTS"."""
    denormal_fp_math_f32: str
    """The same for f32 alone."""
    round: _Rounding
    """Rounding, for functions that do not say. It does not reach the libraries."""
    round_f32: _Rounding
    """The same for f32 alone."""
    debug_info: bool
    """Write DWARF line tables, as `-g` does. It changes no instruction."""
    threads: int
    """The most threads that share the kernels of a module; by default 1. The output does not depend on it."""


@dataclass(frozen=True, kw_only=True)
class Resources:
    """What a kernel takes from the hardware. Registers and scratch cover all that it may call."""

    name: str
    sgprs: int
    vgprs: int
    agprs: int
    spilled_sgprs: int
    spilled_vgprs: int
    scratch: int
    """Bytes for each work-item."""
    uses_dynamic_stack: bool
    """Whether recursion, a function pointer or a dynamic `alloca` may need more scratch than that."""
    lds: int
    """Bytes for each workgroup, without the dynamic part."""
    occupancy: int
    """The waves that fit on a SIMD."""
    code_size: int
    instructions: int
    mode_switches: int


def compile(text: str | bytes, target: str | None = None, **options: Unpack[Options]) -> bytes:
    """Compiles LLVM IR text, or wavelift's own, to a code object. Other Python threads run meanwhile.

    `target` is a processor or a target ID, such as "gfx1100" or "gfx942:xnack-". It may be left out if the text names
    one. Raises `CompileError` if the text or an option's value is refused.
    """
    return compile_with_resources(text, target, **options)[0]


def compile_with_resources(
    text: str | bytes, target: str | None = None, **options: Unpack[Options]
) -> tuple[bytes, list[Resources]]:
    """Like `compile`, and also says what each kernel needs."""
    if unknown := sorted(options.keys() - Options.__optional_keys__):
        raise TypeError(f"unknown option {unknown[0]!r}; the options are {', '.join(Options.__annotations__)}")
    name = options.pop("name", "<string>")
    libraries = [(library, _encode(source)) for library, source in options.pop("link", {}).items()]
    settings = {"target": target, **options}.items()
    words = [(option.replace("_", "-"), str(value).lower()) for option, value in settings if value is not None]
    code, kernels = _native.compile(name, _encode(text), words, libraries)
    return code, [Resources(**kernel) for kernel in kernels]


def targets() -> list[str]:
    """The names of the supported processors."""
    return _native.targets()


def _encode(text: str | bytes) -> bytes:
    return text.encode() if isinstance(text, str) else text
