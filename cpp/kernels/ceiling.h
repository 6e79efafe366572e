// The most arithmetic that the CPU can do: the GEMM's instruction, with no memory traffic.
#pragma once

#include "kernels/packing.h"

namespace ecpe::ECPE_TARGET {

// Keeps every thread busy for `rounds` rounds, and returns how many flops that took.
inline double burn(Precision precision, Index rounds, int threads) {
  constexpr int kChains = kTileRows * kTileVectors;  // independent, to hide the latency
  const int team = team_size(threads, rounds * kChains * kLanes);
  double flops = 0;
  with_format(precision, [&](auto format) {
    using Format = decltype(format);
    using Sum = typename Format::Sum;
    parallel_for(team, team, [&](Index) {
      volatile std::uint32_t unknown = 0;  // the compiler may neither fold nor drop the loop
      const Bits factor = Bits{} + unknown;
      Sum sums[kChains];
      ECPE_UNROLL for (int c = 0; c < kChains; ++c) sums[c] = (Sum)(Bits{} + unknown);
      for (Index round = 0; round < rounds; ++round) {
        ECPE_UNROLL for (int c = 0; c < kChains; ++c) {
          sums[c] = Format::dot(sums[c], (Bits)sums[c], factor);
        }
      }
      ECPE_UNROLL for (int c = 0; c < kChains; ++c) unknown = ((Bits)sums[c])[0];
    });
    flops = 2.0 * Format::kGroup * kLanes * kChains * static_cast<double>(rounds) * team;
  });
  return flops;
}

}  // namespace ecpe::ECPE_TARGET
