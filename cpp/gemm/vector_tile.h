// The inner loop that keeps a tile's sums in vector registers.
#pragma once

#include "gemm/strip.h"

namespace ecpe::ECPE_TARGET {

// `Format::dot(sums, a, b)` adds the dot product of a's and b's cells to the sums, lane by lane.
template <class Format, int kMaxRows>
struct VectorTile {
  using Sum = typename Format::Sum;
  static constexpr int kRows = kMaxRows;
  static constexpr int kDepthStep = 1;

  static ECPE_INLINE void prepare() {}

  static ECPE_INLINE void multiply(const Strip& strip) {
    // Rows are shared evenly among the tiles: 4 + 3 runs faster than 6 + 1.
    const Index rows = strip.out.rows, vectors = vectors_in(strip.out.cols);
    if (rows <= kRows) return multiply_tiles(strip, 0, 1, rows, vectors);
    const Index tiles = ceil_div(rows, kRows), height = rows / tiles, taller = rows % tiles;
    if (taller) multiply_tiles(strip, 0, taller, height + 1, vectors);
    multiply_tiles(strip, taller * (height + 1), tiles - taller, height, vectors);
  }

  // The loop's arithmetic with no memory traffic. Returns how many cells it multiplied.
  static Index run_at_peak(Index rounds) {
    constexpr int kChains = kRows * kPanelVectors;  // independent, to hide the latency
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
    return rounds * kChains * kLanes;
  }

 private:
  template <int kHeight, int kVectors>
  static ECPE_INLINE void multiply_tile(const Strip& strip, Index first_row) {
    Sum sums[kHeight][kVectors];
    ECPE_UNROLL for (int r = 0; r < kHeight; ++r) {
      ECPE_UNROLL for (int v = 0; v < kVectors; ++v) sums[r][v] =
          Format::kIsScaled ? load<Sum>(strip.initial_sums + v * kLanes) : Sum{};
    }

    const Index row_stride = strip.operand.row_stride, depth_stride = strip.operand.depth_stride;
    const Cell* inputs = strip.operand.cells + first_row * row_stride;
    const Cell* panel = strip.panel;
    const Cell* const end = panel + strip.depth * kVectors * kLanes;
    do {
      Bits weights[kVectors];
      ECPE_UNROLL for (int v = 0; v < kVectors; ++v) weights[v] = load<Bits>(panel + v * kLanes);
      ECPE_UNROLL for (int r = 0; r < kHeight; ++r) {
        const Bits input = Bits{} + inputs[r * row_stride];
        ECPE_UNROLL for (int v = 0; v < kVectors; ++v) {
          sums[r][v] = Format::dot(sums[r][v], input, weights[v]);
        }
      }
      inputs += depth_stride;
      panel += kVectors * kLanes;
    } while (panel != end);

    if (const Out out = strip.out; strip.as_sums) {
      ECPE_UNROLL for (int r = 0; r < kHeight; ++r) {
        ECPE_UNROLL for (int v = 0; v < kVectors; ++v)
            store(out[first_row + r] + v * kLanes, sums[r][v]);
      }
      return;
    }
    const RowWriter<Format, kVectors> write(strip);
    ECPE_UNROLL for (int r = 0; r < kHeight; ++r) write(first_row + r, sums[r]);
  }

  // Runs `tiles` tiles of `height` x `vectors`, by finding the instance compiled for that size.
  template <int kHeight = kRows, int kVectors = kPanelVectors>
  static __attribute__((noinline)) void multiply_tiles(const Strip& strip, Index first_row,
                                                       Index tiles, Index height, Index vectors) {
    if constexpr (kVectors > 1) {
      if (vectors < kVectors) {
        return multiply_tiles<kHeight, kVectors - 1>(strip, first_row, tiles, height, vectors);
      }
    }
    if constexpr (kHeight > 1) {
      if (height < kHeight) {
        return multiply_tiles<kHeight - 1, kVectors>(strip, first_row, tiles, height, vectors);
      }
    }
    for (Index tile = 0; tile < tiles; ++tile) {
      if (strip.prefetcher) strip.prefetcher->issue();
      multiply_tile<kHeight, kVectors>(strip, first_row + tile * kHeight);
    }
  }
};

}  // namespace ecpe::ECPE_TARGET
