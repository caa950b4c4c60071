// Sorts 16-bit keys and their 8-bit positions in LDS, with a barrier inside two loops.
#include "prelude.h"

#define COUNT 128

kernel void bitonic_sort(global i16 *keys, global u8 *positions) {
  local i16 key[COUNT];
  local u8 position[COUNT];
  for (u32 i = item(); i < COUNT; i += group_size()) {
    key[i] = keys[i];
    position[i] = i;
  }
  for (u32 run = 2; run <= COUNT; run *= 2) {
    for (u32 gap = run / 2; gap; gap /= 2) {
      group_barrier();
      for (u32 pair = item(); pair < COUNT / 2; pair += group_size()) {
        u32 low = pair / gap * 2 * gap + pair % gap, high = low + gap;
        bool descends = key[low] > key[high] || (key[low] == key[high] && position[low] > position[high]);
        if (descends == !(low & run)) {
          i16 k = key[low];
          u8 p = position[low];
          key[low] = key[high], position[low] = position[high];
          key[high] = k, position[high] = p;
        }
      }
    }
  }
  group_barrier();
  for (u32 i = item(); i < COUNT; i += group_size()) {
    keys[i] = key[i];
    positions[i] = position[i];
  }
}
