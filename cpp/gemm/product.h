// The matrix product under every layer. Each output is summed in the same order whatever tile it
// falls in, so a row's result depends neither on its neighbours nor on the threads.
#pragma once

#include "gemm/packing.h"

namespace ecpe::ECPE_TARGET {

// out = operand x panels + addend, in the columns of the panels in `chosen`.
template <class Format>
void multiply_panels(Operand operand, Panels<Format> panels, Range chosen, In addend, Out out,
                     Prefetcher* ahead) {
  if (ahead) ahead->spread_over(ceil_div(out.rows, Format::Tile::kRows) * chosen.count);
  for (Index panel = chosen.first; panel < chosen.end(); ++panel) {
    const Range vectors = panels.vectors(panel);
    const Range cols = columns_of(vectors, panels.cols);
    const Strip strip{operand,
                      panels.start(vectors),
                      Format::kIsScaled ? panels.scales() + cols.first : nullptr,
                      Format::kIsScaled ? panels.zero_sums() + cols.first : nullptr,
                      panels.depth,
                      addend.data ? addend.col_range(cols.first, cols.count) : addend,
                      out.col_range(cols.first, cols.count),
                      ahead};
    Format::Tile::multiply(strip);
  }
}

// What a task may keep of the weights, or of their gradient, and still work from its L2 cache.
constexpr Index kCachedBytes = 384 << 10;

// Rows that share one pass over the weights: whole tiles, whether they have 6 rows or 16.
constexpr Index kRowsAPass = 48;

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
        const Index stride = odd_stride(panels.depth);
        const Scratch<std::uint32_t> cells(kRowsAPass * stride);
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
