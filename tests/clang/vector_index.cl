// Vectors of each element size, read and written at uniform and divergent indices on both sides of a branch.
#include "prelude.h"

kernel void vector_index(global u32 *out, global const u32 *in, u32 rounds) {
  u32 i = grid_item(), x = in[i], sum = 0;
  uint16 words = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15) * x;
  uchar16 bytes = __builtin_convertvector(words >> 4, uchar16);
  short8 shorts = __builtin_convertvector(words.odd, short8);
  double4 reals = (double4)(1, 2, 3, x);
  for (u32 round = 0; round < rounds; round++) {
    u32 own = x >> 3 * round, shared = round * 7 + group();
    if (own & 16) {
      words[shared % 16] += bytes[own % 16];
      reals[own % 4] += shorts[shared % 8];
    } else {
      words[own % 16] ^= words[(own + 5) % 16] + round;
      shorts[own % 8] = words[shared % 16];
      bytes[(own + shared) % 16] = (i64)reals[shared % 4];
    }
  }
  for (u32 k = 0; k < 16; k++) sum = digest(sum, words[k] + bytes[k] + shorts[k / 2] + (u32)(i64)reals[k / 4]);
  out[i] = sum;
}
