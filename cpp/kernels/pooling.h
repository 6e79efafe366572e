// Attention pooling: key_t = tanh(x_t W + b); a = softmax over t of key_t . query; sum of a_t x_t.
#pragma once

#include "gemm/product.h"
#include "kernels/softmax.h"

namespace ecpe::ECPE_TARGET {

// Calls body(block, rows) for blocks of sequences small enough to stay in cache between stages.
template <class Body>
ECPE_INLINE void parallel_blocks(Ragged sequences, Packed weights, int threads, const Body& body) {
  const int team = team_size(threads, 2 * sequences.rows() * weights.depth * weights.cols);
  const Index blocks = parts_for(sequences.rows(), 5 * kRowsPerPass, team);
  parallel_for(team, blocks, [&](Index task) {
    const Range block = part_of(sequences, blocks, task);
    body(block, rows_of(sequences, block));
  });
}

// x: [rows, width]; projection: [width, K]; bias, query: [K]; pooled: [sequences, width];
// weights: [rows]; keys: [rows, K] for a backward pass, else absent.
inline void pool_forward(In x, Ragged sequences, Packed projection, const float* bias,
                         const float* query, Out pooled, float* weights, Out keys, int threads) {
  const Index K = projection.cols;
  parallel_blocks(sequences, projection, threads, [&](Range block, Range rows) {
    const Scratch<float> unkept(keys.data ? 0 : rows.count * padded(K));
    const Out block_keys =
        keys.data ? keys.row_range(rows.first, rows.count) : Out{unkept, rows.count, K, padded(K)};
    multiply(x.row_range(rows.first, rows.count), projection, all_panels(projection),
             every_row(bias), block_keys);
    for (Index r = 0; r < rows.count; ++r) {
      float* key = block_keys[r];
      const float* asked = query;
      const bool keep = keys.data, rough = projection.precision == Precision::int8;
      Vec score{};
      each_vector(
          K, ECPE_STEP(i, lanes) {
            const Vec sum = load(key + i, lanes), squashed = rough ? rough_tanh(sum) : tanh(sum);
            if (keep) store(key + i, squashed, lanes);
            score = fma(squashed, load(asked + i, lanes), score);
          });
      weights[rows.first + r] = sum_lanes(score);
    }
    for (Index s = block.first; s < block.end(); ++s) {
      const Index first = sequences.offsets[s], length = sequences.length(s);
      softmax(weights + first, weights + first, length);
      weighted_sum(pooled[s], x.row_range(first, length), weights + first);
    }
  });
}

// Turns `keys` into the gradient of x W + b, in place, for dense_backward to take on.
// d_x: [rows, width]; d_query: [sequences, K], still to be summed over the sequences.
inline void pool_backward(In d_pooled, In x, Ragged sequences, Packed transposed,
                          const float* query, const float* weights, Out keys, Out d_x, Out d_query,
                          int threads) {
  parallel_blocks(sequences, transposed, threads, [&](Range block, Range rows) {
    const Scratch<float> d_scores(rows.count);
    for (Index s = block.first; s < block.end(); ++s) {
      const Index first = sequences.offsets[s], length = sequences.length(s);
      for (Index t = 0; t < length; ++t) {
        d_scores[t] = dot(d_pooled[s], x[first + t], x.cols);
        set_scaled(d_x[first + t], d_pooled[s], weights[first + t], x.cols);
      }
      softmax_gradient(d_scores, weights + first, d_scores, length);
      weighted_sum(d_query[s], keys.row_range(first, length), d_scores);
      for (Index t = 0; t < length; ++t) {
        float* key = keys[first + t];
        const float *asked = query, d_score = d_scores[t];
        each_vector(
            keys.cols, ECPE_STEP(i, lanes) {
              const Vec slope = tanh_derivative(load(key + i, lanes));
              store(key + i, slope * load(asked + i, lanes) * d_score, lanes);
            });
      }
    }
    const Out block_d_x = d_x.row_range(rows.first, rows.count);
    multiply(keys.row_range(rows.first, rows.count), transposed, all_panels(transposed), block_d_x,
             block_d_x);
  });
}

}  // namespace ecpe::ECPE_TARGET
