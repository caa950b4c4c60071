// Tree, mutual and tail recursion to a depth that differs between lanes, and pointers into callers' frames.
#include "prelude.h"

struct Link {
  const Link *outer;
  u32 value;
};

OUT_OF_LINE u32 walk(u32 depth, u32 value, const Link *outer) {
  Link here = {outer, value};
  if (depth == 0) {
    u32 sum = 0;
    for (const Link *link = &here; link; link = link->outer) sum = digest(sum, link->value);
    return sum;
  }
  u32 left = walk(depth - 1, value * 3 + 1, &here);
  return value & 2 ? left : digest(left, walk(depth - 1, value >> 1, &here));
}

OUT_OF_LINE u32 odd_step(u32 n, u32 sum);
OUT_OF_LINE u32 even_step(u32 n, u32 sum) { return n ? odd_step(n - 1, digest(sum, n)) : sum; }
OUT_OF_LINE u32 odd_step(u32 n, u32 sum) { return n ? even_step(n / 2, sum + 7) ^ n : ~sum; }

OUT_OF_LINE u32 gcd(u32 a, u32 b) { return b ? gcd(b, a % b) : a; }

ENTRY void recursion(u32 *out, const u32 *in) {
  u32 i = grid_item(), x = in[i];
  u32 sum = walk(x % 5, x, nullptr);
  if (i % 3) sum = even_step(x % 50, sum);
  out[i] = sum + gcd(x, 5040);
}
