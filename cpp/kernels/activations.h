// exp, sigmoid and tanh on vectors: each within 3e-7, and rough ones for int8.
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

// rough_tanh is within 3e-3, and rough_sigmoid within half that.
#if ECPE_LANES == 16
// gain * tanh(steepness * x) + shift, as 31 straight pieces that are looked up in registers. Piece
// i is centred on steepness * x = i * kWidth, and negative i count back from the tables' end.
struct StraightPieces {
  static constexpr double kWidth = 0.24;

  consteval StraightPieces(double gain, double steepness, double shift)
      : pieces_per_unit(static_cast<float>(steepness / kWidth)), limit(15.49f / pieces_per_unit) {
    const auto curve = [=](double x) {
      double power = 1 + steepness * x / 0x1p19;  // becomes exp(2 * steepness * x)
      for (int i = 0; i < 20; ++i) power *= power;
      return gain * (power - 1) / (power + 1) + shift;
    };
    for (int i = -15; i <= 15; ++i) {
      const double half = kWidth / steepness / 2, middle = 2 * half * i;
      const double left = curve(middle - half), right = curve(middle + half);
      const double slope = (right - left) / (2 * half);
      slopes[i & 31] = static_cast<float>(slope);
      // Halfway between the chord and the curve.
      intercepts[i & 31] =
          static_cast<float>(((left + right) / 2 + curve(middle)) / 2 - slope * middle);
    }
  }

  ECPE_INLINE Vec operator()(Vec x) const {
    x = clamp_size(x, splat(limit));
    const Bits piece = (Bits)fma(x, splat(pieces_per_unit), splat(kRound));
    return fma(look_up(slopes, piece), x, look_up(intercepts, piece));
  }

  float slopes[32] = {}, intercepts[32] = {}, pieces_per_unit, limit;
};

alignas(64) constexpr StraightPieces rough_tanh(1, 1, 0), rough_sigmoid(0.5, 0.5, 0.5);
#else
// gain * tanh(steepness * x) + shift, from the minimax ratio of a cubic to a quartic on [0, 4.5].
ECPE_INLINE Vec polynomial_ratio(Vec x, float gain, float steepness, float shift) {
  const float k = steepness, k2 = k * k;
  x = minimum(splat(4.5f / k), maximum(splat(-4.5f / k), x));
  const Vec x2 = x * x;
  const Vec above = fma(x2, splat(0.07835397f * gain * k * k2), splat(0.99797798f * gain * k));
  const Vec below =
      fma(x2, fma(x2, splat(0.0058539f * k2 * k2), splat(0.40686968f * k2)), splat(1));
  return fma(x, above / below, splat(shift));
}

ECPE_INLINE Vec rough_tanh(Vec x) { return polynomial_ratio(x, 1, 1, 0); }
ECPE_INLINE Vec rough_sigmoid(Vec x) { return polynomial_ratio(x, 0.5f, 0.5f, 0.5f); }
#endif

}  // namespace ecpe::ECPE_TARGET
