// Arithmetic on single rows, shared by the layers.
#pragma once

#include "simd/vector.h"

namespace ecpe::ECPE_TARGET {

ECPE_INLINE float dot(const float* a, const float* b, Index count) {
  Vec sum{};
  each_vector(
      count, ECPE_STEP(i, lanes) { sum = fma(load(a + i, lanes), load(b + i, lanes), sum); });
  return sum_lanes(sum);
}

ECPE_INLINE void set_zero(float* to, Index count) {
  each_vector(count, ECPE_STEP(i, lanes) { store(to + i, Vec{}, lanes); });
}

ECPE_INLINE void set_scaled(float* to, const float* from, float scale, Index count) {
  each_vector(count, ECPE_STEP(i, lanes) { store(to + i, load(from + i, lanes) * scale, lanes); });
}

ECPE_INLINE void add_scaled(float* to, const float* from, float scale, Index count) {
  each_vector(
      count, ECPE_STEP(i, lanes) {
        store(to + i, fma(load(from + i, lanes), splat(scale), load(to + i, lanes)), lanes);
      });
}

// to = the sum of weights[r] * rows[r]; zero if there are no rows.
inline void weighted_sum(float* to, In rows, const float* weights) {
  each_vector(
      rows.cols, ECPE_STEP(i, lanes) {
        Vec sum{};
        for (Index r = 0; r < rows.rows; ++r) {
          sum = fma(load(rows[r] + i, lanes), splat(weights[r]), sum);
        }
        store(to + i, sum, lanes);
      });
}

}  // namespace ecpe::ECPE_TARGET
