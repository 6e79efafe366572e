// y = x W + b. The gradient of x is the same product with W packed transposed.
#pragma once

#include "kernels/gemm.h"
#include "kernels/rows.h"

namespace ecpe::ECPE_TARGET {

// What a task may keep of the weights, or of their gradient, and still work from its L2 cache.
constexpr Index kCachedBytes = 384 << 10;

// x: [rows, depth]; bias: [cols] or null; y: [rows, cols]
inline void dense_forward(In x, Packed weights, const float* bias, Out y, int threads) {
  if (x.rows == 0) return;
  const int team = team_size(threads, 2 * most(x.rows, kTileRows) * x.cols * padded(y.cols));
  const Index panels = panel_count(y.cols);
  const Index bytes = packed_bytes(weights.precision, weights.depth, weights.cols);
  // A few rows are limited by reading the weights, so then the threads share those instead.
  const bool few_rows = x.rows < team * kRowsAPass;
  const Index col_parts = least(panels, parts_for(bytes, kCachedBytes, few_rows ? team : 1));
  const Index row_parts = few_rows ? most(1, least(team / col_parts, x.rows / kTileRows))
                                   : parts_for(x.rows, 4 * kRowsAPass, team);
  parallel_for(team, col_parts * row_parts, [&](Index task) {
    const Range rows = share(x.rows, row_parts, task % row_parts);
    multiply(x.row_range(rows.first, rows.count), weights,
             share(panels, col_parts, task / row_parts), every_row(bias),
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

// d_weights += x' d_y and d_bias += the sum of d_y, over `count` rows.
struct WeightGradient {
  In x, d_y;
  const Index* rows;  // which rows of both; null for the first `count`
  Index count;
  Out d_weights;
  float* d_bias;  // may be null
};

// Rows are summed in slabs of a fixed size, each packed once and used while it is in cache.
template <class Format>
void accumulate(const WeightGradient& job) {
  constexpr Index kSlab = 128;
  const Index cols = job.d_y.cols, panel_total = panel_count(cols);
  const Index x_stride = odd_stride(job.x.cols);
  const Index depth = ceil_div(least(kSlab, job.count), Format::kGroup);
  const Scratch<std::uint32_t> x_cells(depth * x_stride), y_cells(depth * padded(cols));
  const Scratch<float> sums(padded(cols));
  const Scratch<Index> starts(vectors_in(cols)), widths(vectors_in(cols));
  Prefetcher ahead(2 * kSlab);
  set_zero(sums, padded(cols));

  for (Index first = 0; first < job.count; first += kSlab) {
    const Index count = least(kSlab, job.count - first);
    const Panels<Format> panels(y_cells, count, cols);
    for (Index panel = 0; panel < panel_total; ++panel) {
      const Range vectors = panels.vectors(panel);
      for (Index v = 0; v < vectors.count; ++v) {
        starts[vectors.first + v] = panels.start(vectors) - panels.cells + v * kLanes;
        widths[vectors.first + v] = vectors.count * kLanes;
      }
    }
    const auto row_of = [&](In matrix) {
      return [&job, first, matrix](Index i) {
        return matrix[job.rows ? job.rows[first + i] : first + i];
      };
    };
    const auto add_to_sums = [&](Vec value, Index col) {
      store(sums + col, load(sums + col) + value);
      return value;
    };
    for (Index k = 0; k < panels.depth; ++k) {
      interleave_rows<Format>(k, count, job.x.cols, row_of(job.x), unchanged,
                              [&](Index col) { return x_cells + k * x_stride + col; });
      interleave_rows<Format>(k, count, cols, row_of(job.d_y), add_to_sums, [&](Index col) {
        const std::uint64_t v = static_cast<std::uint64_t>(col) / kLanes;
        return y_cells + starts[v] + k * widths[v];
      });
    }
    ahead.clear();
    for (Index i = count; i < least(2 * kSlab, job.count - first); ++i) {
      ahead.add(row_of(job.x)(i), job.x.cols);
      ahead.add(row_of(job.d_y)(i), cols);
    }
    multiply_panels({x_cells, 1, x_stride, nullptr}, panels, {0, panel_total}, job.d_weights,
                    job.d_weights, &ahead);
  }
  if (job.d_bias) add_scaled(job.d_bias, sums, 1, cols);
}

// Jobs of one shape. Tasks divide the gradient, not the rows: each element has one writer.
inline void weight_gradients(const WeightGradient* jobs, Index job_count, Precision precision,
                             int threads) {
  const Index rows = jobs->d_weights.rows, cols = jobs->d_weights.cols;
  if (jobs->count == 0) return;
  const int team = team_size(threads, 2 * job_count * jobs->count * rows * padded(cols));
  const Index parts = parts_for(4 * rows * cols, kCachedBytes, ceil_div(team, job_count));
  const Index col_parts = least(parts, panel_count(cols));
  const Index row_parts = least(ceil_div(parts, col_parts), ceil_div(rows, kTileRows));
  parallel_for(team, job_count * col_parts * row_parts, [&](Index task) {
    const Index part = task / job_count;
    const Range down = share(rows, row_parts, part / col_parts);
    const Range across = columns_of(share(vectors_in(cols), col_parts, part % col_parts), cols);
    WeightGradient job = jobs[task % job_count];
    job.x = job.x.col_range(down.first, down.count);
    job.d_y = job.d_y.col_range(across.first, across.count);
    job.d_weights =
        job.d_weights.row_range(down.first, down.count).col_range(across.first, across.count);
    job.d_bias = job.d_bias && down.first == 0 ? job.d_bias + across.first : nullptr;
    precision == Precision::bf16 ? accumulate<Bf16>(job) : accumulate<Fp32>(job);
  });
}

// x: [rows, depth]; d_y: [rows, cols]. Adds to d_weights [depth, cols] and d_bias [cols] or null.
inline void dense_backward(In x, In d_y, Out d_weights, float* d_bias, Precision precision,
                           int threads) {
  const WeightGradient job{x, d_y, nullptr, x.rows, d_weights, d_bias};
  weight_gradients(&job, 1, precision, threads);
}

}  // namespace ecpe::ECPE_TARGET
