// memmove, memcpy and memset of fixed and variable sizes, unaligned, between private, LDS and global memory.
#include "prelude.h"

constexpr u32 SLOT = 37;

OUT_OF_LINE void slide(u8 *bytes, u32 to, u32 from, u32 size) { __builtin_memmove(bytes + to, bytes + from, size); }

ENTRY void memmove_bytes(u32 *out, u8 *workspace, const u8 *text) {
  LDS u8 slots[40][SLOT];
  u32 i = grid_item();
  u8 own[SLOT], *in_lds = slots[item()], *in_global = workspace + i * SLOT;
  __builtin_memcpy(own, text + i, SLOT);
  __builtin_memmove(own + i % 5, own + i % 7, i % 29);
  __builtin_memcpy(in_lds, own, SLOT);
  __builtin_memmove(in_lds + 3, in_lds + i % 6, 23);
  __builtin_memset(in_lds + i % 11, text[i], i % 6);
  __builtin_memset(in_global, 0xa5, SLOT);
  __builtin_memcpy(in_global + 1, in_lds, 30 + i % 7);
  slide(i % 3 == 0 ? own : i % 3 == 1 ? in_lds : in_global, i % 4, 2, 17 + i % 16);
  u32 sum = 0;
  for (u32 k = 0; k < SLOT; k++) sum = digest(sum, own[k] | in_lds[k] << 8 | in_global[k] << 16);
  out[i] = sum;
}
