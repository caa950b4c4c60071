// Mutable globals: initialised, zeroed, packed, local to a function, and holding each other's addresses.
#include "prelude.h"

struct Node {
  Node *next;
  i16 weight;
};

struct __attribute__((packed)) Record {
  u8 tag;
  u64 wide;
  float real;
};

DEVICE Node ring[3] = {{&ring[2], -7}, {&ring[0], 300}, {&ring[1], 11}};
DEVICE Record record = {9, 0x1122334455667788, 2.5f};
DEVICE u32 mailbox[80];
DEVICE u32 *upper_half = &mailbox[40];

OUT_OF_LINE u32 &total() {
  static u32 value = 1000;
  return value;
}

// Runs as one workgroup of 80.
ENTRY void device_global(u32 *out, const u32 *in) {
  u32 i = item();
  mailbox[i] += in[i];
  __atomic_fetch_add(&total(), in[i], __ATOMIC_RELAXED);
  if (i < 3) ring[i].weight *= i + 2;
  if (i == 70) record.wide += record.tag, record.real *= 4;
  group_barrier();
  u32 sum = digest(mailbox[79 - i], upper_half[i / 2]);
  const Node *node = ring;
  for (u32 hops = i % 5; hops; hops--) node = node->next;
  sum = digest(sum, node->weight);
  sum = digest(sum, record.wide >> i % 40);
  out[i] = digest(sum, total() + u32(record.real));
}
