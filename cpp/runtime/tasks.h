// Cutting work into tasks. No kernel's result depends on where the cuts fall.
#pragma once

#include "runtime/parallel.h"
#include "simd/vector.h"

namespace ecpe::ECPE_TARGET {

struct Range {
  Index first, count;
  ECPE_INLINE Index end() const { return first + count; }
};

// Part `index` of `total` things cut into `parts` nearly equal parts.
ECPE_INLINE Range part_of(Index total, Index parts, Index index) {
  const Index first = total * index / parts;
  return {first, total * (index + 1) / parts - first};
}

// Enough parts that none is above `limit`, and that every thread gets the same number.
ECPE_INLINE Index parts_for(Index total, Index limit, Index team) {
  return max(1, ceil_div(ceil_div(total, limit), team)) * team;
}

// The first sequence that starts at `row` or later.
inline Index sequence_from(Ragged sequences, Index row) {
  Index low = 0, high = sequences.count;
  while (low < high) {
    const Index middle = (low + high) / 2;
    if (sequences.offsets[middle] < row) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Part `index` of the sequences, cut into `parts` with nearly equal numbers of rows.
inline Range part_of(Ragged sequences, Index parts, Index index) {
  const Range rows = part_of(sequences.rows(), parts, index);
  const Index first = sequence_from(sequences, rows.first);
  const Index end = index + 1 == parts ? sequences.count : sequence_from(sequences, rows.end());
  return {first, end - first};
}

ECPE_INLINE Range rows_of(Ragged sequences, Range block) {
  const Index first = sequences.offsets[block.first];
  return {first, sequences.offsets[block.end()] - first};
}

// Calls body(i) for each i below `count`. `floats` is how many floats one call goes through.
template <class Body>
ECPE_INLINE void parallel_each(int threads, Index count, Index floats, const Body& body) {
  // A float that is streamed takes as long as about 16 flops in a GEMM.
  const int team = team_size(threads, 16 * count * (floats + kLanes));
  const Index parts = team == 1 ? 1 : min(count, 4 * team);
  parallel_for(team, parts, [&](Index part) {
    const Range range = part_of(count, parts, part);
    for (Index i = range.first; i < range.end(); ++i) body(i);
  });
}

}  // namespace ecpe::ECPE_TARGET
