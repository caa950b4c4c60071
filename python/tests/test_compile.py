"""`wavelift.compile`."""

import importlib.metadata
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import wavelift

THIRD = """
define amdgpu_kernel void @third(ptr addrspace(1) %out, float %x) {
  %y = fdiv float %x, 3.0
  store float %y, ptr addrspace(1) %out
  ret void
}
"""


def third(x, text=THIRD, **options):
    out = np.zeros(1, np.float32)
    wavelift.run(wavelift.compile(text, "gfx1100", **options), "third", 1, 1, [out, x])
    return out[0]


def test_every_target_gives_a_code_object():
    assert {"gfx90a", "gfx1201"} <= set(wavelift.targets())
    for target in wavelift.targets():
        code = wavelift.compile(THIRD, target)
        assert code.startswith(b"\x7fELF")
        assert target in wavelift.disassemble(code)


def test_text_as_an_editor_saves_it():
    saved = ("\ufeff; ½" + THIRD).replace("\n", "\r\n")
    assert wavelift.compile(saved, "gfx942") == wavelift.compile(saved.encode(), "gfx942")
    assert wavelift.compile(saved, "gfx942") == wavelift.compile(THIRD, "gfx942")


def test_modes():
    assert np.nextafter(third(1.0, round="down"), 1) == third(1.0, round_f32="up", round="down")
    assert third(3e-39) > 0
    assert third(3e-39, denormal_fp_math_f32="preserve-sign") == 0


def test_a_library():
    text = "declare float @f(float)" + THIRD.replace("fdiv float %x, 3.0", "call float @f(float %x)")
    library = "define float @f(float %x) {\n %y = fmul float %x, %x\n ret float %y\n}"
    assert third(5.0, text, link={"square.ll": library}) == 25


def test_other_outputs():
    assert b"wavefront_size32 0" in wavelift.compile(THIRD, "gfx1100", emit="asm", features="+wavefrontsize64")
    assert b".debug_line" in wavelift.compile(THIRD, "gfx1100", debug_info=True)
    assert b".debug_line" not in wavelift.compile(THIRD, "gfx1100", debug_info=False)


def test_resources():
    _, [kernel] = wavelift.compile_with_resources(THIRD, "gfx942")
    assert (kernel.name, kernel.lds, kernel.scratch, kernel.uses_dynamic_stack) == ("third", 0, 0, False)
    assert kernel.code_size >= 4 * kernel.instructions > 0


def test_an_error_has_its_place_and_survives_pickling():
    with pytest.raises(wavelift.CompileError, match=r"^k\.ll:3:") as caught:
        wavelift.compile(THIRD.replace("3.0", "3.0 3.0"), "gfx1100", name="k.ll")
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (error.kind, error.place.file, error.place.line) == ("syntax", "k.ll", 3)
        assert error.message in str(error)


@pytest.mark.parametrize(
    ("target", "options", "kind", "words"),
    [
        (None, {}, wavelift.CompileError, "a target must be given"),
        ("gfx1101x", {}, wavelift.CompileError, "gfx1101"),
        ("gfx1100", {"fp_contract": "maybe"}, wavelift.CompileError, "off, on, fast"),
        ("gfx1100", {"threads": -1}, wavelift.CompileError, "a count"),
        ("gfx1100", {"colour": "blue"}, TypeError, "fp_contract"),
    ],
)
def test_wrong_options(target, options, kind, words):
    with pytest.raises(kind, match=words):
        wavelift.compile(THIRD, target, **options)


def test_threads_get_the_same_bytes():
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(wavelift.compile, [THIRD] * 32, ["gfx950"] * 32))) == 1


def test_kernels_can_be_shared_among_threads():
    text = THIRD + THIRD.replace("@third", "@another")
    assert wavelift.compile(text, "gfx1201", threads=2) == wavelift.compile(text, "gfx1201")


def test_a_compile_releases_the_gil():
    """With so long an interval, the other thread runs only if this one lets go of the lock."""
    may_run, has_run = threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: may_run.wait() and has_run.set())
    thread.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        may_run.set()
        assert any(wavelift.compile(THIRD, "gfx1100") and has_run.is_set() for _ in range(10_000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()


def test_the_versions_agree():
    assert wavelift.__version__ == importlib.metadata.version("wavelift")
