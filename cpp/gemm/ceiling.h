// The most arithmetic that the CPU can do: the GEMM's instruction, with no memory traffic.
#pragma once

#include "gemm/formats.h"
#include "runtime/parallel.h"

namespace ecpe::ECPE_TARGET {

// Keeps every thread busy for `rounds` rounds, and returns how many flops that took.
inline double run_at_peak(Precision precision, Index rounds, int threads) {
  const int team = team_size(threads, 1000 * rounds);
  double flops = 0;
  with_format(precision, [&](auto format) {
    using Format = decltype(format);
    parallel_for(team, team, [&](Index task) {
      const Index cells = Format::Tile::run_at_peak(rounds);
      if (task == 0) flops = 2.0 * Format::kGroup * static_cast<double>(cells) * team;
    });
  });
  return flops;
}

}  // namespace ecpe::ECPE_TARGET
