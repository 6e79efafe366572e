// exp, sigmoid and tanh on vectors, each within 3e-7.
#pragma once

#include "simd/vector.h"

namespace ecpe::ECPE_TARGET {

constexpr float kLog2E = 1.44269504f;

ECPE_INLINE Vec exp2(Vec x) {
  const PowerOfTwo power(x);
  const Vec f = power.fraction;
  // The minimax polynomial of degree 5 for 2^f on [0, 1] that is exact at 0.
  // In Estrin's form, since the gates are limited by latency.
  const Vec square = f * f;
  const Vec low = fma(f, splat(0.693151312f), splat(1));
  const Vec middle = fma(f, splat(0.0557999139f), splat(0.24016445f));
  const Vec high = fma(f, splat(0.00186713057f), splat(0.00901702925f));
  return power.times(fma(square, fma(square, high, middle), low));
}

ECPE_INLINE Vec exp(Vec x) { return exp2(x * kLog2E); }

// sigmoid(x) where the gain is 1, and tanh(x) = 2 sigmoid(2x) - 1 where it is 2.
ECPE_INLINE Vec squash(Vec x, Vec gain) {
  return gain / (1 + exp2(x * (gain * -kLog2E))) + (1 - gain);
}
ECPE_INLINE Vec tanh(Vec x) { return squash(x, splat(2)); }

// Derivatives, from the function's own output.
ECPE_INLINE Vec sigmoid_slope(Vec y) { return fma(-y, y, y); }
ECPE_INLINE Vec tanh_slope(Vec y) { return fma(-y, y, splat(1)); }

}  // namespace ecpe::ECPE_TARGET
