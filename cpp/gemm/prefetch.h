// Fetching rows from memory while a product keeps the arithmetic units busy.
#pragma once

#include "runtime/memory.h"
#include "simd/vector.h"

namespace ecpe::ECPE_TARGET {

constexpr int kLineFloats = 16;  // in a cache line

ECPE_INLINE void prefetch_line(const float* at) { __builtin_prefetch(at, 0, 2); }

ECPE_INLINE void prefetch(const float* row, Index count) {
  for (Index i = 0; i < count; i += kLineFloats) prefetch_line(row + i);
  prefetch_line(row + count - 1);
}

// The rows that will be read after a product. The GEMM asks for a few before each tile: all at
// once, they would overrun the CPU's queue of cache misses and stall it.
class Prefetcher {
 public:
  ECPE_INLINE explicit Prefetcher(Index max_rows) : rows_(max_rows) {}

  ECPE_INLINE void clear() { next_ = end_ = 0; }
  ECPE_INLINE void add(const float* row, Index count) { rows_[end_++] = {row, count}; }
  ECPE_INLINE void spread_over(Index tiles) { quota_ = ceil_div(end_ - next_, tiles); }
  ECPE_INLINE void issue() {
    for (const Index last = min(next_ + quota_, end_); next_ < last; ++next_) {
      prefetch(rows_[next_].data, rows_[next_].count);
    }
  }

 private:
  struct Row {
    const float* data;
    Index count;
  };
  const Scratch<Row> rows_;
  Index next_ = 0, end_ = 0, quota_ = 0;
};

}  // namespace ecpe::ECPE_TARGET
