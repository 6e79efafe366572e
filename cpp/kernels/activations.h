// exp, sigmoid and tanh on vectors, each within 3e-7.
#pragma once

#include "simd/vector.h"

namespace ecpe::ECPE_TARGET {

constexpr float kLog2E = 1.44269504f;

ECPE_INLINE Vec exp2(Vec x) {
  const PowerOfTwo power(x);
  const Vec f = power.fraction;
  // The minimax polynomial of degree 5 for 2^f on [0, 1] that is exact at 0.
  Vec sum = fma(f, splat(0.00186713057f), splat(0.00901702925f));
  sum = fma(f, sum, splat(0.0557999139f));
  sum = fma(f, sum, splat(0.24016445f));
  sum = fma(f, sum, splat(0.693151312f));
  return power.times(fma(f, sum, splat(1)));
}

ECPE_INLINE Vec exp(Vec x) { return exp2(x * kLog2E); }

// sigmoid(k x), given the slope -k log2(e).
ECPE_INLINE Vec sigmoid(Vec x, Vec slope) { return 1 / (1 + exp2(x * slope)); }

// tanh(x) = 2 sigmoid(2x) - 1
constexpr float kSigmoidSlope = -kLog2E, kTanhSlope = -2 * kLog2E;
ECPE_INLINE Vec tanh_from_sigmoid(Vec y) { return fma(y, splat(2), splat(-1)); }
ECPE_INLINE Vec tanh(Vec x) { return 2 / (1 + exp2(x * kTanhSlope)) - 1; }

// Derivatives, from the function's own output.
ECPE_INLINE Vec sigmoid_derivative(Vec y) { return fma(-y, y, y); }
ECPE_INLINE Vec tanh_derivative(Vec y) { return fma(-y, y, splat(1)); }

}  // namespace ecpe::ECPE_TARGET
