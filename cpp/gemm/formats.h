// The number formats of the GEMM. Each has
//   kGroup            values in a cell
//   Sum, Tile         what it sums into, and its inner loop
//   interleave(rows)  one cell a lane, from that lane of kGroup rows
//   narrow(...)       one row of floats as cells, padded to whole vectors; returns the row's scale
#pragma once

#include "gemm/vector_tile.h"
#ifdef ECPE_AMX
#include "gemm/matrix_tile.h"
#endif

namespace ecpe::ECPE_TARGET {

// A tile's sums, one row of its panel, one broadcast input and `temporaries` must all stay in
// registers: 6 * 4 + 4 + 1 of 32, or 6 * 2 + 2 + 1 of 16.
constexpr int tile_rows(int temporaries) {
  return (kRegisters - kPanelVectors - 1 - temporaries) / kPanelVectors;
}
constexpr int kTileRows = tile_rows(0);

struct Fp32 {
  static constexpr int kGroup = 1;
  static constexpr bool kIsScaled = false;
  using Sum = Vec;
  using Tile = VectorTile<Fp32, kTileRows>;
  static ECPE_INLINE Sum dot(Sum sums, Bits a, Bits b) { return fma((Vec)a, (Vec)b, sums); }
  static ECPE_INLINE Bits interleave(const Vec* rows) { return (Bits)rows[0]; }

  static ECPE_INLINE float narrow(const float* row, Index count, bool, Cell* cells) {
    each_vector(count, ECPE_STEP(i, lanes) { store(cells + i, load(row + i, lanes)); });
    return 1;
  }
};

#ifdef ECPE_BF16
struct Bf16 {
  static constexpr int kGroup = 2;
  static constexpr bool kIsScaled = false;
  using Sum = Vec;
#ifdef ECPE_AMX
  // Even for one row: the vector instruction rounds differently, and the batch must not matter.
  using Tile = MatrixTile<Bf16>;
  template <int... kRegisterNumbers>
  static ECPE_INLINE void matrix_dot() {
    matrix_dot_bf16<kRegisterNumbers...>();
  }
#else
  using Tile = VectorTile<Bf16, kTileRows>;
  static ECPE_INLINE Sum dot(Sum sums, Bits a, Bits b) { return dot_bf16(sums, a, b); }
#endif
  static ECPE_INLINE Bits interleave(const Vec* rows) { return interleave_bf16(rows[0], rows[1]); }

  static ECPE_INLINE float narrow(const float* row, Index count, bool, Cell* cells) {
    Index i = 0;
    for (; i + 2 * kLanes <= count; i += 2 * kLanes) {
      store(cells + i / 2, concatenate_bf16(load(row + i), load(row + i + kLanes)));
    }
    if (const int left = static_cast<int>(count - i); left > kLanes) {
      store(cells + i / 2, concatenate_bf16(load(row + i), load(row + i + kLanes, left - kLanes)));
    } else if (left > 0) {
      store(cells + i / 2, concatenate_bf16(load(row + i, left), Vec{}));
    }
    return 1;
  }
};
#else
using Bf16 = Fp32;
#endif

#ifdef ECPE_INT8
// Inputs are scaled row by row to [-127, 127] around kInt8Zero, and weights column by column to
// [-kLargestWeight, kLargestWeight].
struct Int8 {
  static constexpr int kGroup = 4;
  static constexpr bool kIsScaled = true;
  using Sum = Ints;
  static constexpr float kLargestWeight = kLargestInt8Weight;
  static constexpr float kSmallest = 1e-30f;  // keeps the scale of an all-zero row finite

  static ECPE_INLINE Sum dot(Sum sums, Bits a, Bits b) { return dot_int8(sums, a, b); }
#ifdef ECPE_AMX
  template <int... kRegisterNumbers>
  static ECPE_INLINE void matrix_dot() {
    matrix_dot_int8<kRegisterNumbers...>();
  }
  // Integer sums are exact, so a few rows may take the vector loop, which is then the faster.
  struct Tile : MatrixTile<Int8> {
    static ECPE_INLINE void multiply(const Strip& strip) {
      if (strip.out.rows <= kTileRows) return VectorTile<Int8, kTileRows>::multiply(strip);
      MatrixTile::multiply(strip);
    }
  };
#else
  using Tile = VectorTile<Int8, tile_rows(kInt8Temporaries)>;
#endif

  // The rows are already scaled.
  static ECPE_INLINE Bits interleave(const Vec* rows) {
    Bits cells{};
    for (int k = 0; k < kGroup; ++k) cells |= ((Bits)(rows[k] + kRound) & 0xff) << 8 * k;
    return cells;
  }

  // The scale is the row's own, never the batch's. `within_one` saves looking for it.
  static ECPE_INLINE float narrow(const float* row, Index count, bool within_one, Cell* cells) {
    float largest = 1;
    if (!within_one) {
      Vec peak = splat(kSmallest);
      each_vector(
          count, ECPE_STEP(i, lanes) { peak = maximum(peak, absolute(load(row + i, lanes))); });
      largest = max_lanes(peak);
    }
    const Vec scale = splat(127 / largest), zero = splat(kRound + kInt8Zero);
    each_vector(
        count, ECPE_STEP(i, lanes) {
          store_low_bytes(cells + i / kGroup, (Bits)fma(load(row + i, lanes), scale, zero));
        });
    return largest * (1.0f / 127);
  }
};
#else
using Int8 = Fp32;
#endif

// Calls body(Format{}). A precision that this target has no instructions for runs as fp32.
template <class Body>
ECPE_INLINE void with_format(Precision precision, const Body& body) {
  if (precision == Precision::bf16) return body(Bf16{});
  if (precision == Precision::int8) return body(Int8{});
  body(Fp32{});
}

}  // namespace ecpe::ECPE_TARGET
