// The order in which an LSTM visits the rows of ragged sequences, with no padding.
#pragma once

#include "gemm/product.h"

namespace ecpe::ECPE_TARGET {

// Sequences that step together, and so share each recurrent product.
constexpr Index kMaxSlots = kRowsPerPass;

// One task: a group of sequences in one direction. They take their slots longest first, so the
// ones still live at any step are the first slots. Each step visits each live slot in turn.
class Sweep {
 public:
  // group: `slots` sequences, longest first, none of them empty.
  Sweep(Ragged sequences, const Index* group, Index slots, Index direction)
      : slots(slots),
        steps(sequences.length(group[0])),
        direction(direction),
        first_visits_(steps + 1),
        rows_(count_rows(sequences, group, slots)) {
    Index visit = 0;
    for (Index t = 0, live = slots; t < steps; ++t) {
      while (sequences.length(group[live - 1]) <= t) --live;
      first_visits_[t] = visit;
      for (Index slot = 0; slot < live; ++slot) {
        const Index* bounds = sequences.offsets + group[slot];
        rows_[visit++] = direction == 0 ? bounds[0] + t : bounds[1] - 1 - t;
      }
    }
    first_visits_[steps] = visit;
  }

  // Step t's visits: one for each live slot.
  ECPE_INLINE Range visits(Index t) const {
    return {first_visits_[t], first_visits_[t + 1] - first_visits_[t]};
  }
  ECPE_INLINE Index size() const { return first_visits_[steps]; }
  ECPE_INLINE Index row(Index visit) const { return rows_[visit]; }

  const Index slots, steps, direction;

 private:
  static Index count_rows(Ragged sequences, const Index* group, Index slots) {
    Index rows = 0;
    for (Index slot = 0; slot < slots; ++slot) rows += sequences.length(group[slot]);
    return rows;
  }

  const Scratch<Index> first_visits_, rows_;
};

// Writes the sequences that are not empty to `order`, longest first, and returns their number.
inline Index sort_by_length(Ragged sequences, Index* order) {
  Index longest = 0, count = 0;
  for (Index s = 0; s < sequences.count; ++s) longest = max(longest, sequences.length(s));
  const Scratch<Index> places(longest + 1);  // a counting sort
  for (Index length = 0; length <= longest; ++length) places[length] = 0;
  for (Index s = 0; s < sequences.count; ++s) ++places[sequences.length(s)];
  for (Index length = longest; length > 0; --length) {
    const Index equally_long = places[length];
    places[length] = count;
    count += equally_long;
  }
  for (Index s = 0; s < sequences.count; ++s) {
    if (const Index length = sequences.length(s)) order[places[length]++] = s;
  }
  return count;
}

// Calls body(sweep) for groups of sequences of like length, whose tiles therefore stay full. Time
// steps need no barrier.
template <class Body>
ECPE_INLINE void parallel_sweeps(Ragged sequences, Index hidden, int threads, const Body& body) {
  const Scratch<Index> order(sequences.count);
  const Index count = sort_by_length(sequences, order);
  if (count == 0) return;
  const int team = team_size(threads, 16 * sequences.rows() * hidden * hidden);
  const Index slots = min(kMaxSlots, ceil_div(count, ceil_div(team, 2)));
  parallel_for(team, 2 * ceil_div(count, slots), [&](Index task) {
    const Index first = task / 2 * slots;
    body(Sweep(sequences, order + first, min(slots, count - first), task % 2));
  });
}

}  // namespace ecpe::ECPE_TARGET
