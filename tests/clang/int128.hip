// Arithmetic on 128 bits and on odd widths, with lanes' own operands and with uniform ones.
#include "prelude.h"

typedef unsigned __int128 u128;
typedef __int128 i128;

static DEVICE u32 absorb(u32 sum, u128 value) {
  for (int shift = 0; shift < 128; shift += 32) sum = digest(sum, u32(value >> shift));
  return sum;
}

OUT_OF_LINE u128 divide(u128 a, u128 b) { return a / b; }

static DEVICE u32 exercise(u64 x, u64 y) {
  u128 product = u128(x) * y, a = product ^ u128(y) << 64, b = a >> x % 128 | 1;
  u32 sum = absorb(0, product);
  sum = absorb(sum, i128(i64(x)) * i64(y));
  sum = absorb(sum, a * b - (a << y % 128));
  sum = absorb(sum, i128(a) >> y % 128);
  sum = absorb(sum, divide(a, b));
  sum = absorb(sum, i128(a) % i128(i64(y | 1)));
  sum = absorb(sum, i128(a) < i128(product) ? -a : product);
  u128 total;
  sum = digest(sum, __builtin_add_overflow(a, product, &total));
  sum = absorb(sum, total);
  sum = digest(sum, __builtin_clzg(b) + 256 * __builtin_popcountg(a));
  unsigned _BitInt(72) narrow = a;
  sum = absorb(sum, narrow * narrow >> 3);
  return absorb(sum, i128(static_cast<_BitInt(37)>(x) / 10));
}

ENTRY void int128(u32 *out, const u64 *in, u64 first, u64 second) {
  u32 i = grid_item();
  out[i] = exercise(in[i], in[i + 1]) + exercise(first + group(), second);
}
