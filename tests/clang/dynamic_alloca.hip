// Stack allocations sized at run time: uniform, divergent, over-aligned, in a loop, and live across calls.
#include "prelude.h"

#pragma clang diagnostic ignored "-Wvla-cxx-extension"

OUT_OF_LINE void fill(u32 *words, u32 count, u32 seed) {
  for (u32 k = 0; k < count; k++) words[k] = seed = seed * 5 + k;
}

OUT_OF_LINE u32 pick(u32 count, u32 seed) {
  u32 *words = static_cast<u32 *>(__builtin_alloca_with_align(4 * count, 8 * 64));
  fill(words, count, seed);
  return words[seed % count] + reinterpret_cast<u64>(words) % 64;
}

ENTRY void dynamic_alloca(u32 *out, const u32 *in, u32 count) {
  u32 i = grid_item(), x = in[i], sum = 0;
  u32 outer[count];
  fill(outer, count, x);
  for (u32 round = 0; round <= i % 3; round++) {
    u32 size = 1 + (x >> 4 * round) % 9;
    u32 inner[size];
    fill(inner, size, sum + i);
    sum = digest(sum, pick(size + 2, x));
    sum = digest(sum, inner[x % size]);
  }
  for (u32 k = 0; k < count; k++) sum = digest(sum, outer[k]);
  out[i] = sum;
}
