// Conversions to, from and between half and bfloat at ties, denormals and overflow, and arithmetic in both.
#include "prelude.h"

#pragma clang fp contract(off)

typedef _Float16 half;
typedef half half2 __attribute__((ext_vector_type(2)));

OUT_OF_LINE __bf16 halve(__bf16 x) { return x * __bf16(0.5f); }

ENTRY void narrow_floats(half *halves, __bf16 *brains, u32 *out, const float *in) {
  u32 i = grid_item();
  float x = in[i];
  half h = x;
  __bf16 b = x;
  halves[i] = h;
  brains[i] = b;

  // Just past a tie, by too little for a float to hold: rounding twice would show.
  double nudged = x * (1 + 0x1p-40);
  u32 sum = __builtin_bit_cast(u16, half(nudged));
  sum = digest(sum, __builtin_bit_cast(u16, __bf16(nudged)));
  sum = digest(sum, __builtin_bit_cast(u16, __bf16(float(h))));
  sum = digest(sum, __builtin_bit_cast(u16, halve(b)));
  sum = digest(sum, __builtin_bit_cast(u64, double(h)) >> 32);
  sum = digest(sum, __builtin_bit_cast(u16, half(i32(i * 1237 - 20000))));
  half2 pair = {h, half(i)};
  sum = digest(sum, __builtin_bit_cast(u32, pair * half(0.75f) + half2{3, -0.125f}));
  sum = digest(sum, __builtin_bit_cast(u16, half(h / half(i + 3))));
  out[i] = digest(sum, __builtin_fabsf16(h) < half(30000) ? i16(h) : b < 0);
}
