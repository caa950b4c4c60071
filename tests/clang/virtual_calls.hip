// Virtual calls and calls through a table, with the same callee in every lane and with different ones.
#include "prelude.h"

struct Filter {
  DEVICE virtual u32 apply(u32 x) { return x + 1; }
};

struct Counter {
  u32 calls = 0;
  DEVICE virtual u32 count() const { return calls; }
};

struct Scale : Filter {
  u32 factor;
  DEVICE explicit Scale(u32 factor) : factor(factor) {}
  DEVICE u32 apply(u32 x) override { return x * factor; }
};

// Filter is the second base, so calls reach `apply` through a thunk that adjusts `this`.
struct Delay : Counter, Filter {
  u32 held = 5;
  DEVICE u32 apply(u32 x) override {
    u32 before = held;
    held = x;
    calls++;
    return before ^ x >> 3;
  }
};

static DEVICE u32 add(u32 a, u32 b) { return a + b; }
static DEVICE u32 larger(u32 a, u32 b) { return a > b ? a : b; }
static DEVICE u32 rotate(u32 a, u32 b) { return __builtin_rotateleft32(a, b); }
static DEVICE u32 fold(u32 a, u32 b) {
  for (u32 n = b % 4; n; n--) a = digest(a, n);
  return a;
}

typedef u32 (*Operation)(u32, u32);
static DEVICE const Operation operations[] = {add, larger, rotate, fold};

OUT_OF_LINE u32 forward(Operation operation, u32 a, u32 b) { return operation(b, a); }

ENTRY void virtual_calls(u32 *out, const u32 *in, u32 shared_choice) {
  u32 i = grid_item(), x = in[i], value = x;
  Filter plain;
  Scale scale(x | 1);
  Delay delay;
  Filter *filters[] = {&plain, &scale, &delay};
  for (u32 step = 0; step < 4; step++) value = filters[(x >> 2 * step) % 3]->apply(value);
  value = operations[shared_choice](value, i);
  if (x & 16) value = operations[x % 4](value, x);
  out[i] = forward(operations[i % 4], x, value) + static_cast<Counter &>(delay).count();
}
