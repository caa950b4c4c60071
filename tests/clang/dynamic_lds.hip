// Dynamic LDS behind static LDS of an odd size, both also reached from called functions.
#include "prelude.h"

extern LDS u64 pool[];
static LDS u8 marks[13];

OUT_OF_LINE void publish(u32 slot, u32 x) {
  pool[slot] = u64(x) * x;
  if (slot < sizeof marks) marks[slot] = x;
}

OUT_OF_LINE u32 neighbour(const u16 *tail, u32 slot) { return tail[slot] + marks[slot % sizeof marks]; }

// Needs ten bytes of dynamic LDS for each work-item.
ENTRY void dynamic_lds(u32 *out, const u32 *in) {
  LDS u32 leader;
  u32 slot = item(), count = group_size(), x = in[grid_item()];
  u16 *tail = reinterpret_cast<u16 *>(pool + count);
  publish(slot, x);
  tail[slot] = x >> 5;
  if (slot == count - 1) leader = x;
  for (u32 gap = 1; gap < count; gap *= 2) {
    group_barrier();
    u64 before = slot >= gap ? pool[slot - gap] : 0;
    group_barrier();
    pool[slot] += before;
  }
  out[grid_item()] = digest(digest(pool[slot] >> 20, neighbour(tail, count - 1 - slot)), leader);
}
