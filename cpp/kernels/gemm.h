// The matrix product under every layer. Each output is summed in the same order whatever tile it
// falls in, so a row's result depends neither on its neighbours nor on the threads.
#pragma once

#include "kernels/packing.h"
#include "kernels/prefetch.h"

namespace ecpe::ECPE_TARGET {

// The left-hand side, as cells: cell k of row r is cells[r * row_stride + k * depth_stride].
struct Operand {
  const Cell* cells;
  Index row_stride, depth_stride;
  const float* scales;  // one a row, in int8
};

// out = operand x one panel + addend
struct Strip {
  Operand operand;
  const Cell *panel, *scales, *initial_sums;
  Index depth;
  In addend;  // absent, a bias (stride 0), or `out` itself
  Out out;
  Prefetcher* ahead;  // may be null
};

template <class Format, int kRows, int kVectors>
ECPE_INLINE void multiply_tile(const Strip& strip, Index first_row) {
  typename Format::Sum sums[kRows][kVectors];
  ECPE_UNROLL for (int r = 0; r < kRows; ++r) {
    ECPE_UNROLL for (int v = 0; v < kVectors; ++v) {
      if constexpr (kIsScaled<Format>) {
        sums[r][v] = load<Ints>(strip.initial_sums + v * kLanes);
      } else {
        sums[r][v] = Vec{};
      }
    }
  }

  const Index row_stride = strip.operand.row_stride, depth_stride = strip.operand.depth_stride;
  const Cell* inputs = strip.operand.cells + first_row * row_stride;
  const Cell* panel = strip.panel;
  const Cell* const end = panel + strip.depth * kVectors * kLanes;
  do {
    Bits weights[kVectors];
    ECPE_UNROLL for (int v = 0; v < kVectors; ++v) weights[v] = load<Bits>(panel + v * kLanes);
    ECPE_UNROLL for (int r = 0; r < kRows; ++r) {
      const Bits input = Bits{} + inputs[r * row_stride];
      ECPE_UNROLL for (int v = 0; v < kVectors; ++v) {
        sums[r][v] = Format::dot(sums[r][v], input, weights[v]);
      }
    }
    inputs += depth_stride;
    panel += kVectors * kLanes;
  } while (panel != end);

  const In addend = strip.addend;
  const Out out = strip.out;
  const int last_lanes = static_cast<int>(out.cols - (kVectors - 1) * kLanes);
  ECPE_UNROLL for (int r = 0; r < kRows; ++r) {
    const Index row = first_row + r;
    const auto finish = ECPE_STEP(v, lanes) {
      Vec value;
      if constexpr (kIsScaled<Format>) {
        value = __builtin_convertvector(sums[r][v], Vec) *
                (load(strip.scales + v * kLanes) * strip.operand.scales[row]);
      } else {
        value = sums[r][v];
      }
      if (addend.data) value += load(addend[row] + v * kLanes, lanes);
      store(out[row] + v * kLanes, value, lanes);
    };
    ECPE_UNROLL for (int v = 0; v < kVectors - 1; ++v) finish(v, All{});
    finish(kVectors - 1, last_lanes);
  }
}

// Runs `tiles` tiles of `rows` x `vectors`, by finding the instance compiled for that size.
template <class Format, int kRows = kTileRows, int kVectors = kTileVectors>
__attribute__((noinline)) void multiply_tiles(const Strip& strip, Index first_row, Index tiles,
                                              Index rows, Index vectors) {
  if constexpr (kVectors > 1) {
    if (vectors < kVectors) {
      return multiply_tiles<Format, kRows, kVectors - 1>(strip, first_row, tiles, rows, vectors);
    }
  }
  if constexpr (kRows > 1) {
    if (rows < kRows) {
      return multiply_tiles<Format, kRows - 1, kVectors>(strip, first_row, tiles, rows, vectors);
    }
  }
  for (Index tile = 0; tile < tiles; ++tile) {
    if (strip.ahead) strip.ahead->issue();
    multiply_tile<Format, kRows, kVectors>(strip, first_row + tile * kRows);
  }
}

// out = operand x panels + addend, in the columns of the panels in `chosen`.
template <class Format>
void multiply_panels(Operand operand, Panels<Format> panels, Range chosen, In addend, Out out,
                     Prefetcher* ahead) {
  // Rows are shared evenly among the tiles: 4 + 3 runs faster than 6 + 1.
  const Index tiles = ceil_div(out.rows, kTileRows);
  const Index height = out.rows / tiles, taller = out.rows % tiles;
  if (ahead) ahead->spread_over(tiles * chosen.count);
  for (Index panel = chosen.first; panel < chosen.end(); ++panel) {
    const Range vectors = panels.vectors(panel);
    const Range cols = columns_of(vectors, panels.cols);
    const Strip strip{operand,
                      panels.start(vectors),
                      kIsScaled<Format> ? panels.scales() + cols.first : nullptr,
                      kIsScaled<Format> ? panels.initial_sums() + cols.first : nullptr,
                      panels.depth,
                      addend.data ? addend.col_range(cols.first, cols.count) : addend,
                      out.col_range(cols.first, cols.count),
                      ahead};
    if (taller) multiply_tiles<Format>(strip, 0, taller, height + 1, vectors.count);
    multiply_tiles<Format>(strip, taller * (height + 1), tiles - taller, height, vectors.count);
  }
}

// Rows that share one pass over the weights.
constexpr Index kRowsAPass = 8 * kTileRows;

ECPE_INLINE Range all_panels(Packed weights) { return {0, panel_count(weights.cols)}; }
ECPE_INLINE In every_row(const float* bias) { return {bias, 0, 0, 0}; }

// out = x weights + addend, on the calling thread. `within_one` promises that |x| <= 1.
inline void multiply(In x, Packed weights, Range chosen, In addend, Out out,
                     Prefetcher* ahead = nullptr, bool within_one = false) {
  with_format(weights.precision, [&](auto format) {
    using Format = decltype(format);
    const Panels<Format> panels(weights);
    const Index passes = ceil_div(x.rows, kRowsAPass);
    Prefetcher next_pass(kRowsAPass);
    for (Index pass = 0; pass < passes; ++pass) {
      const Range rows = share(x.rows, passes, pass);
      next_pass.clear();
      for (Index r = rows.end(); r < least(rows.end() + kRowsAPass, x.rows); ++r)
        next_pass.add(x[r], x.cols);
      const auto run = [&](Operand operand) {
        multiply_panels(operand, panels, chosen,
                        addend.data ? addend.row_range(rows.first, rows.count) : addend,
                        out.row_range(rows.first, rows.count), ahead ? ahead : &next_pass);
      };
      if constexpr (Format::kGroup == 1) {
        run({reinterpret_cast<const Cell*>(x[rows.first]), x.stride, 1, nullptr});
      } else {
        const Index stride = padded(panels.depth);
        const Scratch<std::uint32_t> cells(rows.count * stride);
        float scales[kRowsAPass];
        for (Index r = 0; r < rows.count; ++r) {
          scales[r] = Format::narrow(x[rows.first + r], x.cols, within_one, cells + r * stride);
        }
        run({cells, stride, 1, scales});
      }
    }
  });
}

}  // namespace ecpe::ECPE_TARGET
