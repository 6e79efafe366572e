// The matrix product under every layer. Each output is summed in the same order whatever tile it
// falls in, so a row's result depends neither on its neighbours nor on the threads.
#pragma once

#include "gemm/packing.h"

namespace ecpe::ECPE_TARGET {

// What a task may keep of the weights, or of their gradient, and still work from its L2 cache.
constexpr Index kCachedBytes = 384 << 10;

// Rows that share one pass over the weights: whole tiles, whether they have 6 rows or 16.
constexpr Index kRowsPerPass = 48;

ECPE_INLINE Range all_panels(Packed weights) { return {0, panel_count(weights.cols)}; }
ECPE_INLINE In every_row(const float* bias) { return {bias, 0, 0, 0}; }

// Room for one pass of rows, `cols` wide, as the left-hand side of a product.
template <class Format>
class OperandBuffer {
 public:
  ECPE_INLINE explicit OperandBuffer(Index cols)
      : cols_(cols),
        stride_(odd_stride(ceil_div(cols, Format::kGroup))),
        cells_(kRowsPerPass * stride_) {}

  // row(i) gives each row's floats. `within_one` promises that none is beyond -1 or 1.
  template <class Row>
  ECPE_INLINE Operand gather(Index rows, const Row& row, bool within_one = false) {
    for (Index r = 0; r < rows; ++r) {
      scales_[r] = Format::narrow(row(r), cols_, within_one, cells_ + r * stride_);
    }
    return {cells_, stride_, 1, scales_};
  }

  // Floats that lie evenly apart are read where they are.
  ECPE_INLINE Operand convert(In x, bool within_one = false) {
    if (Format::kGroup == 1) return {reinterpret_cast<const Cell*>(x.data), x.stride, 1, nullptr};
    return gather(x.rows, [x](Index r) { return x[r]; }, within_one);
  }

 private:
  const Index cols_, stride_;
  const Scratch<std::uint32_t> cells_;
  float scales_[kRowsPerPass];
};

template <class Format>
ECPE_INLINE void multiply_strip(Operand operand, Panels<Format> panels, Index panel, In addend,
                                Out out, bool as_sums, Prefetcher* prefetcher) {
  const Range vectors = panels.vectors(panel), cols = columns_of(vectors, panels.cols);
  Format::Tile::multiply(
      {operand, panels.start(vectors), Format::kIsScaled ? panels.scales() + cols.first : nullptr,
       Format::kIsScaled ? panels.initial_sums() + cols.first : nullptr, panels.depth,
       addend.data ? addend.col_range(cols.first, cols.count) : addend,
       out.col_range(cols.first, cols.count), as_sums, prefetcher});
}

// out = operand x panels + addend, in the columns of the panels in `chosen`.
template <class Format>
void multiply_panels(Operand operand, Panels<Format> panels, Range chosen, In addend, Out out,
                     Prefetcher* prefetcher) {
  Format::Tile::prepare();
  if (prefetcher) prefetcher->spread_over(ceil_div(out.rows, Format::Tile::kRows) * chosen.count);
  for (Index panel = chosen.first; panel < chosen.end(); ++panel) {
    multiply_strip(operand, panels, panel, addend, out, false, prefetcher);
  }
}

// A recurrence's product, left as the format's own sums. `out` must have room for a whole pass of
// rows, and whole vectors. Odd steps take the panels backwards, to start on those still in cache.
template <class Format>
void multiply_to_sums(Operand operand, Panels<Format> panels, Out out, Index step,
                      Prefetcher* prefetcher = nullptr) {
  const Index count = panel_count(panels.cols);
  Format::Tile::prepare();
  if (prefetcher) prefetcher->spread_over(ceil_div(out.rows, Format::Tile::kRows) * count);
  for (Index i = 0; i < count; ++i) {
    multiply_strip(operand, panels, step % 2 ? count - 1 - i : i, {}, out, true, prefetcher);
  }
}

// out = x weights + addend, on the calling thread.
inline void multiply(In x, Packed weights, Range chosen, In addend, Out out) {
  with_format(weights.precision, [&](auto format) {
    using Format = decltype(format);
    const Index passes = ceil_div(x.rows, kRowsPerPass);
    OperandBuffer<Format> operands(x.cols);
    Prefetcher next_pass(kRowsPerPass);
    for (Index pass = 0; pass < passes; ++pass) {
      const Range rows = part_of(x.rows, passes, pass);
      next_pass.clear();
      for (Index r = rows.end(); r < min(rows.end() + kRowsPerPass, x.rows); ++r) {
        next_pass.add(x[r], x.cols);
      }
      multiply_panels(operands.convert(x.row_range(rows.first, rows.count)),
                      Panels<Format>(weights), chosen,
                      addend.data ? addend.row_range(rows.first, rows.count) : addend,
                      out.row_range(rows.first, rows.count), &next_pass);
    }
  });
}

}  // namespace ecpe::ECPE_TARGET
