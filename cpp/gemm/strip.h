// The GEMM's unit of work: some rows of the left-hand side times one panel of the right.
#pragma once

#include "gemm/prefetch.h"

namespace ecpe::ECPE_TARGET {

// Neighbours along the summed dimension, in the 32 bits that a dot-product instruction takes:
// one fp32, two bf16 or four int8 values.
using Cell = std::uint32_t __attribute__((may_alias));

// A panel's width: 4 vectors where there are 32 registers, and 2 where there are 16.
constexpr int kPanelVectors = kRegisters / 8;

// The left-hand side, as cells: cell k of row r is cells[r * row_stride + k * depth_stride].
struct Operand {
  const Cell* cells;
  Index row_stride, depth_stride;
  const float* scales;  // one a row, in int8
};

// out = operand x one panel + addend
struct Strip {
  Operand operand;
  const Cell* panel;
  const Cell *scales, *initial_sums;  // one a column, in int8
  Index depth;
  In addend;  // absent, a bias (stride 0), or `out` itself
  Out out;
  bool as_sums;            // `out` takes whole tiles of sums, with no scale or addend
  Prefetcher* prefetcher;  // may be null
};

// Turns finished sums into rows of a strip's output. It holds copies of what it needs, which can
// stay in registers while it stores.
template <class Format, int kVectors>
class RowWriter {
 public:
  ECPE_INLINE explicit RowWriter(const Strip& strip)
      : row_scales_(strip.operand.scales),
        column_scales_(strip.scales),
        addend_(strip.addend),
        out_(strip.out) {}

  ECPE_INLINE void operator()(Index row, const typename Format::Sum* sums) const {
    const auto write = ECPE_STEP(v, lanes) {
      Vec value;
      if constexpr (Format::kIsScaled) {
        value = __builtin_convertvector(sums[v], Vec) *
                (load(column_scales_ + v * kLanes) * row_scales_[row]);
      } else {
        value = sums[v];
      }
      if (addend_.data) value += load(addend_[row] + v * kLanes, lanes);
      store(out_[row] + v * kLanes, value, lanes);
    };
    ECPE_UNROLL for (int v = 0; v < kVectors - 1; ++v) write(v, All{});
    write(kVectors - 1, static_cast<int>(out_.cols - (kVectors - 1) * kLanes));
  }

 private:
  const float* const row_scales_;
  const Cell* const column_scales_;
  const In addend_;
  const Out out_;
};

}  // namespace ecpe::ECPE_TARGET
