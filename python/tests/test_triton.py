"""The Triton plug-in. Kernels are compiled for a named target, and run on the emulator."""

import numpy as np
import pytest
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

import wavelift
import wavelift.triton

TARGETS = [GPUTarget("hip", "gfx942", 64), GPUTarget("hip", "gfx1100", 32)]
POINTERS = {"float32": "*fp32", "float16": "*fp16"}


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))


def compile_for(target, kernel, arrays, **options):
    signature = {name: POINTERS[array.dtype.name] for name, array in zip(kernel.arg_names, arrays, strict=True)}
    return triton.compile(ASTSource(kernel, signature), target, options)


def launch(target, kernel, arrays, **options):
    """Uses the metadata as Triton's launcher does, which also appends two pointers to scratch."""
    compiled = compile_for(target, kernel, arrays, **options)
    warps, _, shared = compiled.packed_metadata
    block = warps * compiled.metadata.warp_size
    wavelift.run(compiled.kernel, compiled.name, 1, block, [*arrays, None, None], dynamic_lds=shared)


@triton.jit
def square_less_one(data):
    pointers = data + tl.arange(0, 64)
    x = tl.load(pointers)
    tl.store(pointers, x * x - 1)


@triton.jit
def halve(data):
    tl.store(data, tl.load(data) * 0.5)


@triton.jit
def centred_product(a, b, out):
    tile = tl.arange(0, 32)[:, None] * 32 + tl.arange(0, 32)[None, :]
    product = tl.dot(tl.load(a + tile), tl.load(b + tile))
    tl.store(out + tile, product - tl.max(product, axis=1)[:, None])


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.arch)
def test_matrix_cores_and_lds(target):
    a, b = np.random.default_rng(0).integers(-8, 8, (2, 32, 32)).astype(np.float16)
    out = np.zeros((32, 32), np.float32)
    launch(target, centred_product, [a, b, out])
    # The matrix cores of RDNA 3 truncate as they sum, so even integers come out slightly wrong.
    np.testing.assert_allclose(out, a @ b - (a @ b).max(axis=1, keepdims=True), rtol=0, atol=1e-3)


@pytest.mark.parametrize(("fusion", "wanted"), [(False, 2**-12), (True, 2**-12 + 2**-26)])
def test_fusion_is_passed_on(fusion, wanted):
    data = np.full(64, 1 + 2**-13, np.float32)
    launch(TARGETS[0], square_less_one, [data], enable_fp_fusion=fusion)
    assert data.tolist() == [wanted] * 64


@pytest.mark.parametrize(("flush", "wanted"), [(False, 2**-131), (True, 0)])
def test_flushing_is_passed_on(flush, wanted):
    data = np.array([2**-130], np.float32)
    launch(TARGETS[1], halve, [data], allow_flush_denorm=flush, num_warps=1)
    assert data.tolist() == [wanted]


def test_the_cache_keeps_the_two_compilers_apart(monkeypatch):
    arrays = [np.zeros(1, np.float32)]
    with monkeypatch.context() as patch:
        patch.setattr(triton.knobs.runtime, "add_stages_inspection_hook", None)
        theirs = compile_for(TARGETS[0], halve, arrays)
    ours = compile_for(TARGETS[0], halve, arrays)
    assert ours.hash != theirs.hash and ours.kernel != theirs.kernel
    assert ours.metadata._asdict().keys() - {"wavelift_version"} == theirs.metadata._asdict().keys()
    assert "s_endpgm" in ours.asm["amdgcn"]
    assert "test_triton.py" in wavelift.disassemble(ours.kernel)


def test_overriding_the_assembly_is_refused():
    hook = triton.knobs.runtime.add_stages_inspection_hook
    stages = {"amdgcn": None, "hsaco": None}
    hook(None, stages, triton.compiler.make_backend(TARGETS[0]).parse_options({}), None, None)
    with pytest.raises(wavelift.Error, match="cannot be overridden"):
        stages["hsaco"]("s_endpgm", {})
