// y = x W + b. The gradient of x is the same product with W packed transposed.
#pragma once

#include "gemm/weight_gradients.h"

namespace ecpe::ECPE_TARGET {

// x: [rows, depth]; bias: [cols] or null; y: [rows, cols]
inline void dense_forward(In x, Packed weights, const float* bias, Out y, int threads) {
  if (x.rows == 0) return;
  const int team = team_size(threads, 2 * max(x.rows, kTileRows) * x.cols * padded(y.cols));
  const Index panels = panel_count(y.cols);
  const Index bytes = packed_bytes(weights.precision, weights.depth, weights.cols);
  // A few rows are limited by reading the weights, so then the threads share those instead.
  const bool few_rows = x.rows < team * kRowsPerPass;
  const Index col_parts = min(panels, parts_for(bytes, kCachedBytes, few_rows ? team : 1));
  const Index row_parts = few_rows ? max(1, min(team / col_parts, x.rows / kTileRows))
                                   : parts_for(x.rows, 4 * kRowsPerPass, team);
  parallel_for(team, col_parts * row_parts, [&](Index task) {
    const Range rows = part_of(x.rows, row_parts, task % row_parts);
    multiply(x.row_range(rows.first, rows.count), weights,
             part_of(panels, col_parts, task / row_parts), every_row(bias),
             y.row_range(rows.first, rows.count));
  });
}

// y = x * scale + shift, column by column; `shift` may be null.
inline void scale_shift(In x, const float* scale, const float* shift, Out y, int threads) {
  parallel_each(threads, x.rows, x.cols, [&](Index row) {
    const float* from = x[row];
    float* to = y[row];
    each_vector(
        x.cols, ECPE_STEP(i, lanes) {
          const Vec scaled = load(from + i, lanes) * load(scale + i, lanes);
          store(to + i, shift ? scaled + load(shift + i, lanes) : scaled, lanes);
        });
  });
}

// x: [rows, depth]; d_y: [rows, cols]. Adds to d_weights [depth, cols] and d_bias [cols] or null.
inline void dense_backward(In x, In d_y, Out d_weights, float* d_bias, Precision precision,
                           int threads) {
  const WeightGradient job{x, d_y, nullptr, x.rows, d_weights, d_bias};
  weight_gradients(&job, 1, precision, threads);
}

}  // namespace ecpe::ECPE_TARGET
