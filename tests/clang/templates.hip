// Aggregates passed and returned by value and by reference, small enough for registers and too large for them.
#include "prelude.h"

template <class T, int N> struct Matrix {
  T at[N][N];
};

template <class T, int N> OUT_OF_LINE Matrix<T, N> operator*(Matrix<T, N> a, const Matrix<T, N> &b) {
  Matrix<T, N> product = {};
  for (int row = 0; row < N; row++)
    for (int column = 0; column < N; column++)
      for (int k = 0; k < N; k++) product.at[row][column] += a.at[row][k] * b.at[k][column];
  return product;
}

template <class T, int N, class Visit> static DEVICE void each(Matrix<T, N> &matrix, Visit visit) {
  for (auto &row : matrix.at)
    for (T &element : row) visit(element);
}

template <class T, int N> static DEVICE u32 digest_of_square(u32 seed) {
  Matrix<T, N> matrix;
  each(matrix, [next = seed](T &element) mutable { element = T((next = next * 5 + 3) % 61); });
  matrix = matrix * matrix;
  u32 sum = 0;
  each(matrix, [&sum](T element) { sum = digest(sum, u32(element)); });
  return sum;
}

struct Mixed {
  i8 tag;
  double weight;
  u16 counts[3];
  bool flip;
};

OUT_OF_LINE Mixed advance(Mixed mixed, u32 x) {
  mixed.counts[x % 3] += x;
  mixed.weight *= mixed.tag;
  mixed.flip ^= x & 1;
  return mixed;
}

template <class... Values> OUT_OF_LINE u32 digest_all(Values... values) {
  u32 sum = 0;
  ((sum = digest(sum, u32(values))), ...);
  return sum;
}

// More arguments than there are registers for them.
template <int... Steps> static DEVICE u32 spread(u32 x) {
  return digest_all(x + Steps..., i8(x >> Steps)..., (u64(x) << Steps) / 3 ..., u16(x * Steps)...);
}

ENTRY void templates(u32 *out, const u32 *in, Mixed start) {
  u32 i = grid_item(), x = in[i];
  Mixed m = advance(start, x);
  out[i] = digest_all(digest_of_square<u8, 3>(x), digest_of_square<float, 2>(x), digest_of_square<u32, 5>(x),
                      i32(m.weight), m.counts[0], m.counts[1], m.counts[2], m.flip, spread<1, 2, 3, 4, 5, 6, 7, 8>(x));
}
