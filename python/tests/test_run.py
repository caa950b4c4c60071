"""`wavelift.run`."""

import numpy as np
import pytest

import wavelift

CODE = wavelift.compile(
    """wavelift 1
    kernel @scale(%out: p1, %in: p1, %factor: f32) {
      %id: i32 = workitem_id.x
      %row: i32 = workgroup_id.y
      %first: i32 = mul %row, 4
      %index: i32 = add %first, %id
      %wide: i64 = zext %index
      %offset: i64 = mul %wide, 4
      %from: p1 = ptr_add %in, %offset
      %to: p1 = ptr_add %out, %offset
      %x: f32 = load %from
      %y: f32 = fmul %x, %factor
      store %to, %y
      return
    }
    kernel @keep(%out: p1, %a: i32, %b: i64, %c: i1, %d: p1, %e: f64, %f: i16) {
      %a64: i64 = sext %a
      %c64: i64 = zext %c
      %d64: i64 = bitcast %d
      %e64: i64 = fptosi %e
      %f64: i64 = zext %f
      %all: i64x6 = vector %a64, %b, %c64, %d64, %e64, %f64
      store %out, %all
      return
    }""",
    "gfx942",
)


def scale(out, source, factor=2.0, grid=(1, 3), **settings):
    return wavelift.run(CODE, "scale", grid, 4, [out, source, factor], **settings)


def matrix():
    return np.arange(12, dtype=np.float32).reshape(3, 4)


def test_arrays_get_what_the_kernel_writes():
    out, source = np.zeros((5, 4), np.float32), matrix()
    source.flags.writeable = False
    counts = scale(out[1:4], source)
    np.testing.assert_array_equal(out, np.pad(2 * source, [(1, 1), (0, 0)]))
    assert counts.cycles > counts.instructions > 0


def test_each_kind_of_scalar():
    out = np.ones(6, np.int64)
    wavelift.run(CODE, "keep", np.int32(1), 1, [out, -7, np.int64(2**40), True, None, np.float64(9), b"\x01\x02"])
    assert out.tolist() == [-7, 2**40, 1, 0, 9, 0x201]


def test_a_fault_leaves_the_arrays_alone():
    out = np.zeros((3, 4), np.float32)
    with pytest.raises(wavelift.EmulatorError, match=r"args\[1\]"):
        scale(out, matrix(), grid=(1, 4))
    with pytest.raises(wavelift.EmulatorError, match="after 30 steps"):
        scale(out, matrix(), step_limit=30)
    assert not out.any()


def test_what_would_mislead_is_refused():
    data = matrix()
    with pytest.raises(ValueError, match="overlaps"):
        scale(data, data)
    with pytest.raises(ValueError, match="C-contiguous"):
        scale(data, matrix().T)
    with pytest.raises(ValueError, match="read-only"):
        scale(np.frombuffer(bytes(48), np.float32), data)
    with pytest.raises(ValueError, match="does not fit 32 bits"):
        scale(data, matrix(), 2**32)
    with pytest.raises(ValueError, match="grid"):
        scale(data, matrix(), grid=(1, -3))
    with pytest.raises(TypeError, match="list"):
        scale(data, [1.0])
    with pytest.raises(wavelift.EmulatorError, match="takes 4 bytes"):
        scale(data, matrix(), np.float64(2))
    with pytest.raises(wavelift.EmulatorError, match="ELF"):
        wavelift.run(b"text", "scale", 1, 1, [])
    np.testing.assert_array_equal(data, matrix())
