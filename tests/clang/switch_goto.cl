// A divergent switch inside nested loops, left by fall-through, break, continue, goto and return.
#include "prelude.h"

kernel void switch_goto(global u32 *out, global const u32 *in, u32 rows) {
  u32 i = grid_item(), state = in[i], retries = 0;
  for (u32 row = 0; row < rows; row++) {
  retry:
    for (u32 column = 0; column <= (i + row) % 4; column++) {
      state = digest(state, column);
      switch (state >> 20 & 31) {
      case 0 ... 3:
        state += row;
        __attribute__((fallthrough));
      case 4:
        state ^= 0x55;
        break;
      case 5:
      case 17:
        continue;
      case 6:
      case 30:
        goto next_row;
      case 7 ... 9:
        if (++retries < 3) goto retry;
        break;
      case 10:
        goto done;
      case 11:
        out[i] = row;
        return;
      case 20 ... 23:
        while (state & 1) {
          state >>= 1;
          if (state % 8 == 5) goto next_row;
        }
        break;
      default:
        state -= 9;
      }
      state *= 3;
    }
    state = ~state;
  next_row:
    state += 100;
  }
  state ^= 0xffff;
done:
  out[i] = state + retries;
}
