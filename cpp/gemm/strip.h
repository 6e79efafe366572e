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
  const Cell *scales, *zero_sums;  // one a column, in int8
  Index depth;
  In addend;  // absent, a bias (stride 0), or `out` itself
  Out out;
  Prefetcher* ahead;  // may be null
};

// Turns finished sums into rows of a strip's output. It holds copies of what it needs, which can
// stay in registers while it stores.
template <class Format, int kVectors>
class RowWriter {
 public:
  ECPE_INLINE explicit RowWriter(const Strip& strip) : strip_(strip) {}

  ECPE_INLINE void operator()(Index row, const typename Format::Sum* sums) const {
    const auto write = ECPE_STEP(v, lanes) {
      Vec value;
      if constexpr (Format::kIsScaled) {
        const Ints centred = sums[v] - load<Ints>(strip_.zero_sums + v * kLanes);
        value = __builtin_convertvector(centred, Vec) *
                (load(strip_.scales + v * kLanes) * strip_.operand.scales[row]);
      } else {
        value = sums[v];
      }
      if (strip_.addend.data) value += load(strip_.addend[row] + v * kLanes, lanes);
      store(strip_.out[row] + v * kLanes, value, lanes);
    };
    ECPE_UNROLL for (int v = 0; v < kVectors - 1; ++v) write(v, All{});
    write(kVectors - 1, static_cast<int>(strip_.out.cols - (kVectors - 1) * kLanes));
  }

 private:
  const Strip strip_;
};

}  // namespace ecpe::ECPE_TARGET
