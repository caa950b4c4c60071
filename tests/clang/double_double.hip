// Double-double arithmetic, whose low words survive only if nothing is fused, reordered or approximated.
#include "prelude.h"

#pragma clang fp contract(off)

struct Wide {
  double high, low;
};

static DEVICE Wide exact_sum(double a, double b) {
  double sum = a + b, part = sum - a;
  return {sum, (a - (sum - part)) + (b - part)};
}

static DEVICE Wide operator+(Wide a, Wide b) {
  Wide sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}

static DEVICE Wide operator*(Wide a, Wide b) {
  double product = a.high * b.high;
  return exact_sum(product, __builtin_fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high));
}

static DEVICE Wide operator/(Wide a, double divisor) {
  double first = a.high / divisor;
  return exact_sum(first, (a + Wide{-first, 0} * Wide{divisor, 0}).high / divisor);
}

static DEVICE Wide root(Wide a) {
  double first = __builtin_sqrt(a.high);
  return exact_sum(first, (a + Wide{-first, 0} * Wide{first, 0}).high / (2 * first));
}

// The square root of the exponential's series.
ENTRY void double_double(Wide *out, const double *in, u32 terms) {
  u32 i = grid_item();
  Wide term = {1, 0}, sum = term;
  for (u32 n = 1; n < terms; n++) {
    term = term * Wide{in[i], 0} / n;
    sum = sum + term;
  }
  out[i] = root(sum);
}
