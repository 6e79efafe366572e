// Adam, with gradient clipping, decoupled weight decay and a running average of the weights.
#pragma once

#include "runtime/memory.h"
#include "runtime/tasks.h"
#include "simd/rows.h"

namespace ecpe::ECPE_TARGET {

// Takes one step and zeroes the gradients. Returns their norm; if that is not finite, nothing
// has been changed.
inline double adam(const AdamStep& step, int threads) {
  constexpr Index kChunk = 4096;  // fixed, so that the norm is summed in a fixed order
  constexpr double kBeta1 = 0.9, kBeta2 = 0.999;
  constexpr float kEpsilon = 1e-8f;
  const Index chunks = ceil_div(step.size, kChunk);
  const auto size_of = [&](Index chunk) { return min(kChunk, step.size - chunk * kChunk); };

  const Scratch<float> squares(chunks);
  parallel_each(threads, chunks, kChunk, [&](Index chunk) {
    const float* gradients = step.gradients + chunk * kChunk;
    squares[chunk] = dot(gradients, gradients, size_of(chunk));
  });
  double total = 0;
  for (Index chunk = 0; chunk < chunks; ++chunk) total += squares[chunk];
  const double norm = __builtin_sqrt(total);
  if (!__builtin_isfinite(norm)) return norm;

  const double steps = static_cast<double>(step.step), clipped = step.clip_norm / (norm + 1e-6);
  const float clip = clipped < 1 ? static_cast<float>(clipped) : 1;
  const float rate = static_cast<float>(step.learning_rate / (1 - __builtin_pow(kBeta1, steps)));
  const float unbias = static_cast<float>(1 / __builtin_sqrt(1 - __builtin_pow(kBeta2, steps)));
  parallel_each(threads, chunks, 4 * kChunk, [&](Index chunk) {
    const AdamStep s = step;
    const float shrink = 1 - s.learning_rate * s.weight_decay;
    each_vector(
        size_of(chunk), ECPE_STEP(offset, lanes) {
          const Index i = chunk * kChunk + offset;
          const Vec g = load(s.gradients + i, lanes) * clip;
          Vec m = load(s.first_moments + i, lanes), v = load(s.second_moments + i, lanes);
          m = fma(g - m, splat(static_cast<float>(1 - kBeta1)), m);
          v = fma(g * g - v, splat(static_cast<float>(1 - kBeta2)), v);
          const Vec change = rate * m / fma(square_root(v), splat(unbias), splat(kEpsilon));
          const Vec weight = load(s.weights + i, lanes) * shrink - change;
          store(s.gradients + i, Vec{}, lanes);
          store(s.first_moments + i, m, lanes);
          store(s.second_moments + i, v, lanes);
          store(s.weights + i, weight, lanes);
          if (s.average) {
            const Vec lag = load(s.average + i, lanes) - weight;
            store(s.average + i, fma(lag, splat(s.average_decay), weight), lanes);
          }
        });
  });
  return norm;
}

}  // namespace ecpe::ECPE_TARGET
