// Softmax over rows, and the cross-entropy of logits.
#pragma once

#include "kernels/activations.h"
#include "runtime/tasks.h"
#include "simd/rows.h"

namespace ecpe::ECPE_TARGET {

// softmax(x) = exp(x - peak) / total
struct Normaliser {
  float peak, total;
};

// `to` may be `from`.
ECPE_INLINE Normaliser softmax(const float* from, float* to, Index count) {
  constexpr float kLowest = -__builtin_inff();
  Vec peaks = splat(kLowest), totals{};
  each_vector(
      count, ECPE_STEP(i, lanes) {
        peaks = maximum(peaks, fill_unused(load(from + i, lanes), lanes, kLowest));
      });
  const float peak = max_lanes(peaks);
  Vec last{};  // stays in a register: reading back a partial store would stall
  const Index whole = count > 0 ? (count - 1) / kLanes * kLanes : 0;
  for (Index i = 0; i < whole; i += kLanes) {
    const Vec value = exp(load(from + i) - peak);
    store(to + i, value);
    totals += value;
  }
  const int lanes = static_cast<int>(count - whole);
  if (lanes) last = fill_unused(exp(load(from + whole, lanes) - peak), lanes, 0);
  const float total = sum_lanes(totals + last);
  set_scaled(to, to, 1 / total, whole);
  if (lanes) store(to + whole, last * (1 / total), lanes);
  return {peak, total};
}

// d_x = p (d_p - p . d_p); `d_x` may be `d_p`.
ECPE_INLINE void softmax_gradient(const float* d_p, const float* p, float* d_x, Index count) {
  const float mean = dot(d_p, p, count);
  each_vector(
      count, ECPE_STEP(i, lanes) {
        store(d_x + i, load(p + i, lanes) * (load(d_p + i, lanes) - mean), lanes);
      });
}

inline void softmax_forward(In logits, Out probabilities, int threads) {
  parallel_each(threads, logits.rows, 4 * logits.cols,
                [&](Index row) { softmax(logits[row], probabilities[row], logits.cols); });
}

inline void softmax_backward(In d_probabilities, In probabilities, Out d_logits, int threads) {
  parallel_each(threads, d_logits.rows, 2 * d_logits.cols, [&](Index row) {
    softmax_gradient(d_probabilities[row], probabilities[row], d_logits[row], d_logits.cols);
  });
}

// losses[r] = -row_weights[r] log softmax(logits[r])[labels[r]], with the gradient of their sum.
// A negative label leaves its row out.
inline void cross_entropy(In logits, const Index* labels, const float* row_weights, float* losses,
                          Out d_logits, int threads) {
  parallel_each(threads, logits.rows, 4 * logits.cols, [&](Index row) {
    const Index label = labels[row];
    if (label < 0) {
      losses[row] = 0;
      return set_zero(d_logits[row], logits.cols);
    }
    const Normaliser by = softmax(logits[row], d_logits[row], logits.cols);
    losses[row] = row_weights[row] * (__builtin_logf(by.total) + (by.peak - logits[row][label]));
    d_logits[row][label] -= 1;
    set_scaled(d_logits[row], d_logits[row], row_weights[row], logits.cols);
  });
}

}  // namespace ecpe::ECPE_TARGET
