// The product x' d_y, which sums over the rows of a batch: the gradient of a layer's weights.
#pragma once

#include "gemm/product.h"
#include "simd/rows.h"

namespace ecpe::ECPE_TARGET {

// d_weights += x' d_y and d_bias += the sum of d_y, over `count` rows.
struct WeightGradient {
  In x, d_y;
  const Index* rows;  // which rows of both; null for the first `count`
  Index count;
  Out d_weights;
  float* d_bias;  // may be null
};

// The transpose of `count` rows of x, as an operand in `cells`. row(i) gives a row's floats.
template <class Format, class Row>
ECPE_INLINE Operand transposed_operand(const Row& row, Index count, Index cols, Cell* cells) {
  const Index depth = ceil_div(count, Format::kGroup);
  if constexpr (Format::Tile::kDepthStep == 1) {
    // This inner loop reads one cell at a time, so it can read down a column.
    const Index stride = odd_stride(cols);
    for (Index k = 0; k < depth; ++k) {
      interleave_rows<Format>(k, count, cols, row, unchanged,
                              [&](Index col) { return cells + k * stride + col; });
    }
    return {cells, 1, stride, nullptr};
  } else {
    const Index stride = odd_stride(depth);
    const Scratch<Vec> squares(padded(cols));
    for (Index first = 0; first < depth; first += kLanes) {
      for (Index k = 0; k < kLanes; ++k) {
        const auto to = [&](Index col) { return squares + col + k; };
        if (first + k < depth) {
          interleave_rows<Format>(first + k, count, cols, row, unchanged, to);
        } else {
          for (Index col = 0; col < cols; col += kLanes) *to(col) = Vec{};
        }
      }
      for (Index col = 0; col < cols; col += kLanes) {
        Vec square[kLanes];
        ECPE_UNROLL for (int i = 0; i < kLanes; ++i) square[i] = squares[col + i];
        transpose(square);
        ECPE_UNROLL for (int i = 0; i < kLanes; ++i) {
          store(cells + (col + i) * stride + first, square[i]);
        }
      }
    }
    return {cells, stride, 1, nullptr};
  }
}

// Rows are summed in slabs of a fixed size, each packed once and used while it is in cache.
template <class Format>
void accumulate(const WeightGradient& job) {
  constexpr Index kSlab = Format::Tile::kDepthStep == 1 ? 128 : 256;
  const Index cols = job.d_y.cols, panel_total = panel_count(cols);
  const Index depth = odd_stride(ceil_div(min(kSlab, job.count), Format::kGroup));
  const Scratch<std::uint32_t> x_cells(depth * odd_stride(job.x.cols)),
      y_cells(depth * padded(cols));
  const Scratch<float> sums(padded(cols));
  const Scratch<Index> starts(vectors_in(cols)), widths(vectors_in(cols));
  Prefetcher prefetcher(2 * kSlab);
  set_zero(sums, padded(cols));

  for (Index first = 0; first < job.count; first += kSlab) {
    const Index count = min(kSlab, job.count - first);
    const Panels<Format> panels(y_cells, count, cols);
    for (Index panel = 0; panel < panel_total; ++panel) {
      const Range vectors = panels.vectors(panel);
      panels.pad(vectors);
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
    const Operand x = transposed_operand<Format>(row_of(job.x), count, job.x.cols, x_cells);
    for (Index k = 0; k < panels.depth; ++k) {
      interleave_rows<Format>(k, count, cols, row_of(job.d_y), add_to_sums, [&](Index col) {
        const std::uint64_t v = static_cast<std::uint64_t>(col) / kLanes;
        return y_cells + starts[v] + k * widths[v];
      });
    }
    prefetcher.clear();
    for (Index i = count; i < min(2 * kSlab, job.count - first); ++i) {
      prefetcher.add(row_of(job.x)(i), job.x.cols);
      prefetcher.add(row_of(job.d_y)(i), cols);
    }
    multiply_panels(x, panels, {0, panel_total}, job.d_weights, job.d_weights, &prefetcher);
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
  const Index col_parts = min(parts, panel_count(cols));
  const Index row_parts = min(ceil_div(parts, col_parts), ceil_div(rows, kTileRows));
  parallel_for(team, job_count * col_parts * row_parts, [&](Index task) {
    const Index part = task / job_count;
    const Range down = part_of(rows, row_parts, part / col_parts);
    const Range across = columns_of(part_of(vectors_in(cols), col_parts, part % col_parts), cols);
    WeightGradient job = jobs[task % job_count];
    job.x = job.x.col_range(down.first, down.count);
    job.d_y = job.d_y.col_range(across.first, across.count);
    job.d_weights =
        job.d_weights.row_range(down.first, down.count).col_range(across.first, across.count);
    job.d_bias = job.d_bias && down.first == 0 ? job.d_bias + across.first : nullptr;
    precision == Precision::bf16 ? accumulate<Bf16>(job) : accumulate<Fp32>(job);
  });
}

}  // namespace ecpe::ECPE_TARGET
