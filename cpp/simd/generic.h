// Any CPU: four lanes, in whatever instructions the compiler's baseline has.
#pragma once

namespace ecpe::ECPE_TARGET {

constexpr int kRegisters = 16;

ECPE_INLINE Vec fma(Vec a, Vec b, Vec c) { return a * b + c; }
// On every target a NaN in `b` is passed on.
ECPE_INLINE Vec maximum(Vec a, Vec b) { return a > b ? a : b; }
ECPE_INLINE Vec minimum(Vec a, Vec b) { return a < b ? a : b; }

ECPE_INLINE Vec round_down(Vec x) {  // for |x| < 2^22
  const Vec nearest = (x + 0x1.8p23f) - 0x1.8p23f;
  return nearest > x ? nearest - 1 : nearest;
}

ECPE_INLINE Vec square_root(Vec x) {
  for (int lane = 0; lane < kLanes; ++lane) x[lane] = __builtin_sqrtf(x[lane]);
  return x;
}

ECPE_INLINE float sum_lanes(Vec x) { return (x[0] + x[2]) + (x[1] + x[3]); }
ECPE_INLINE float max_lanes(Vec x) {
  x = maximum(x, Vec{x[2], x[3], x[0], x[1]});
  return x[0] > x[1] ? x[0] : x[1];
}

}  // namespace ecpe::ECPE_TARGET

#include "simd/portable.h"
