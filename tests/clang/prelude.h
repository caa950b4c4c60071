// The few things that these kernels would otherwise take from the HIP headers or the OpenCL library.
#pragma once

#ifdef __HIP__
#define DEVICE __attribute__((device))
#define LDS __attribute__((shared))
#define CONSTANT __attribute__((constant))
#define ENTRY extern "C" __attribute__((global))
#else
#define DEVICE
#endif

#define OUT_OF_LINE static DEVICE __attribute__((noinline))

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;

static inline DEVICE u32 item(void) { return __builtin_amdgcn_workitem_id_x(); }
static inline DEVICE u32 group(void) { return __builtin_amdgcn_workgroup_id_x(); }
static inline DEVICE u32 group_size(void) { return __builtin_amdgcn_workgroup_size_x(); }
static inline DEVICE u32 grid_item(void) { return group() * group_size() + item(); }

static inline DEVICE void group_barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
}

// Appends a value to an order-sensitive checksum, which keeps the expected outputs short.
static inline DEVICE u32 digest(u32 sum, u32 value) { return (sum ^ sum >> 15) * 0x9e3779b1u + value; }
