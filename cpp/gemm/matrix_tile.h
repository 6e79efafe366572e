// The inner loop that keeps a tile's sums in AMX's matrix registers.
#pragma once

#include "gemm/strip.h"
#include "simd/amx.h"

namespace ecpe::ECPE_TARGET {

// Registers 0 to 3 hold 16 rows of sums, one for each vector of the panel; 4 holds the inputs, and
// 5 to 7 take the weights in turn. The operand's cells must be adjacent along the depth. Both sides
// are read in whole registers, so the depth is padded with zeros and the rows with anything.
template <class Format>
struct MatrixTile {
  static constexpr int kRows = kMatrixRows;
  static constexpr int kDepthStep = kLanes;

  static ECPE_INLINE void prepare() { prepare_matrices(); }

  template <int kVectors = kPanelVectors>
  static void multiply(const Strip& strip) {
    if constexpr (kVectors > 1) {
      if (vectors_in(strip.out.cols) < kVectors) return multiply<kVectors - 1>(strip);
    }
    constexpr Index kWidth = kVectors * kLanes;
    const Index rows = strip.out.rows, depth = strip.depth, stride = strip.operand.row_stride;
    typename Format::Sum sums[kRows][kVectors];
    for (Index first = 0; first < rows; first += kRows) {
      const Cell *inputs = strip.operand.cells + first * stride, *panel = strip.panel;
      each_register<kVectors>([&]<int v>() {
        Format::kIsScaled ? load_matrix<v>(strip.initial_sums + v * kLanes, 0) : zero_matrix<v>();
      });
      for (Index k = 0; k < depth; k += kDepthStep) {
        load_matrix<kInputs>(inputs + k, stride);
        each_register<kVectors>([&]<int v>() {
          load_matrix<kWeights + v % 3>(panel + k * kWidth + v * kLanes, kWidth);
          Format::template matrix_dot<v, kInputs, kWeights + v % 3>();
        });
      }
      if (strip.prefetcher) strip.prefetcher->issue();
      if (const Out out = strip.out; strip.as_sums) {
        each_register<kVectors>(
            [&]<int v>() { store_matrix<v>(out[first] + v * kLanes, out.stride); });
        continue;
      }
      each_register<kVectors>([&]<int v>() { store_matrix<v>(&sums[0][v], kWidth); });
      const RowWriter<Format, kVectors> write(strip);
      for (Index r = 0; r < min(kRows, rows - first); ++r) write(first + r, sums[r]);
    }
  }

  // The loop's arithmetic with no memory traffic. Returns how many cells it multiplied.
  static Index run_at_peak(Index rounds) {
    prepare();
    for (Index round = 0; round < rounds; ++round) {
      each_register<kPanelVectors>(
          [&]<int v>() { Format::template matrix_dot<v, kInputs, kWeights>(); });
    }
    return rounds * kPanelVectors * kRows * kDepthStep * kLanes;
  }

 private:
  static constexpr int kInputs = 4, kWeights = 5;

  // A register's number must be a constant, so this loop is unrolled by the templates.
  template <int kCount, class Body>
  static ECPE_INLINE void each_register(const Body& body) {
    if constexpr (kCount > 1) each_register<kCount - 1>(body);
    body.template operator()<kCount - 1>();
  }
};

}  // namespace ecpe::ECPE_TARGET
