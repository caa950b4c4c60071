// Saturating arithmetic on vectors of bytes and shorts, narrowing with clamps, and three-byte stores.
#include "prelude.h"

#define CONVERT(value, type) __builtin_convertvector(value, type)
#define CLAMP(value, low, high) __builtin_elementwise_min(__builtin_elementwise_max(value, low), high)

kernel void saturate_pack(global u32 *out, global u8 *pixels, global const u32 *in) {
  u32 i = grid_item(), a = in[i], b = in[i + 1], sum = 0;
  sum = digest(sum, as_uint(__builtin_elementwise_add_sat(as_uchar4(a), as_uchar4(b))));
  sum = digest(sum, as_uint(__builtin_elementwise_sub_sat(as_char4(a), as_char4(b))));
  sum = digest(sum, as_uint(__builtin_elementwise_add_sat(as_short2(a), as_short2(b))));
  sum = digest(sum, as_uint(__builtin_elementwise_sub_sat(as_ushort2(a), as_ushort2(b))));
  sum = digest(sum, __builtin_elementwise_add_sat(as_int(a), as_int(b)));

  short4 wide = as_short4((uint2)(a, b)) >> (short)6;
  sum = digest(sum, as_uint(CONVERT(CLAMP(wide, (short4)-128, (short4)127), char4)));
  int2 halves = as_int2((uint2)(a, b)) >> 14;
  sum = digest(sum, as_uint(CONVERT(CLAMP(halves, (int2)-32768, (int2)32767), short2)));
  ushort4 mean = (CONVERT(as_uchar4(a), ushort4) + CONVERT(as_uchar4(b).wzyx, ushort4) + (ushort)1) >> (ushort)1;
  sum = digest(sum, as_uint(CONVERT(mean, uchar4)));
  out[i] = digest(sum, as_uint(as_char4(a) < as_char4(b)));

  float3 colour = CONVERT(as_uchar4(a).zyx, float3) * 1.5f - 64.0f;
  uchar3 pixel = CONVERT(CLAMP(colour, (float3)0, (float3)255), uchar3);
  pixels[3 * i] = pixel.x, pixels[3 * i + 1] = pixel.y, pixels[3 * i + 2] = pixel.z;
}
