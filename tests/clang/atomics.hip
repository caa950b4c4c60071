// Atomics of 8, 16 and 64 bits under each ordering and scope. No result depends on the order of the lanes.
#include "prelude.h"

constexpr int GROUP = __HIP_MEMORY_SCOPE_WORKGROUP, AGENT = __HIP_MEMORY_SCOPE_AGENT;
constexpr int SYSTEM = __HIP_MEMORY_SCOPE_SYSTEM;

ENTRY void atomics(u64 *wide, i16 *shorts, u8 *bytes, double *reals, const u32 *in) {
  LDS u64 group_sum;
  LDS u8 group_bytes[4];
  u32 i = grid_item(), x = in[i];
  u64 big = x * 0x9e3779b97f4a7c15;
  if (item() == 0) __hip_atomic_store(&group_sum, 0, __ATOMIC_RELEASE, GROUP);
  if (item() < 4) __hip_atomic_store(&group_bytes[item()], 1, __ATOMIC_RELAXED, GROUP);
  group_barrier();

  __hip_atomic_fetch_add(&group_sum, big, __ATOMIC_ACQ_REL, GROUP);
  __hip_atomic_fetch_add(&group_bytes[x % 4], u8(x >> 8), __ATOMIC_RELAXED, GROUP);
  __hip_atomic_fetch_max(&wide[0], big, __ATOMIC_RELEASE, AGENT);
  __hip_atomic_fetch_min(reinterpret_cast<i64 *>(&wide[1]), i64(big), __ATOMIC_ACQUIRE, SYSTEM);
  __hip_atomic_fetch_xor(&wide[2 + x % 2], big, __ATOMIC_SEQ_CST, AGENT);
  u64 ticket = __hip_atomic_fetch_add(&wide[4], 1, __ATOMIC_SEQ_CST, SYSTEM);
  __hip_atomic_fetch_or(&wide[5 + ticket / 64], u64(1) << ticket % 64, __ATOMIC_RELAXED, AGENT);

  __hip_atomic_fetch_add(&shorts[x % 3], i16(x), __ATOMIC_ACQ_REL, AGENT);
  __hip_atomic_fetch_min(&shorts[3], i16(x), __ATOMIC_RELAXED, AGENT);
  __hip_atomic_fetch_max(&bytes[i % 3], u8(x), __ATOMIC_RELAXED, AGENT);
  if (i < 5) shorts[4 + i] = __hip_atomic_exchange(&bytes[3 + i], u8(x), __ATOMIC_SEQ_CST, AGENT);
  if (i % 8 == 0) {
    u8 seen = __hip_atomic_load(&bytes[9], __ATOMIC_RELAXED, AGENT);
    while (!__hip_atomic_compare_exchange_weak(&bytes[9], &seen, u8(seen * (x | 1)), __ATOMIC_ACQ_REL,
                                               __ATOMIC_ACQUIRE, AGENT)) {
    }
  }
  __hip_atomic_fetch_add(&reals[0], x * 0.25, __ATOMIC_RELAXED, AGENT);
  __hip_atomic_fetch_max(&reals[1], x * 0.5, __ATOMIC_RELAXED, AGENT);

  group_barrier();
  if (item() == 0) wide[7 + group()] = __hip_atomic_load(&group_sum, __ATOMIC_ACQUIRE, GROUP);
  if (item() < 4) bytes[12 + 4 * group() + item()] = __hip_atomic_load(&group_bytes[item()], __ATOMIC_SEQ_CST, GROUP);
}
