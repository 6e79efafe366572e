// The number formats of the GEMM. Each puts kGroup neighbours along the summed dimension into
// one 32-bit cell, which is what the CPU's dot-product instructions take. So one GEMM serves all.
#pragma once

#include "simd/vector.h"

namespace ecpe::ECPE_TARGET {

using Cell = std::uint32_t __attribute__((may_alias));

// Each format has
//   dot(sums, a, b)   sums + the dot product of a's and b's cells, lane by lane
//   interleave(rows)  one cell a lane, from that lane of kGroup rows
//   narrow(...)       one row of floats as cells, padded to whole vectors; returns the row's scale

struct Fp32 {
  static constexpr int kGroup = 1;
  using Sum = Vec;
  static ECPE_INLINE Sum dot(Sum sums, Bits a, Bits b) { return fma((Vec)a, (Vec)b, sums); }
  static ECPE_INLINE Bits interleave(const Vec* rows) { return (Bits)rows[0]; }
};

#ifdef ECPE_BF16
struct Bf16 {
  static constexpr int kGroup = 2;
  using Sum = Vec;
  static ECPE_INLINE Sum dot(Sum sums, Bits a, Bits b) { return dot_bf16(sums, a, b); }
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
struct Int8 {
  static constexpr int kGroup = 4;
  using Sum = Ints;
  static constexpr float kSmallest = 1e-30f;  // keeps the scale of an all-zero row finite
  static constexpr float kRound =
      0x1.8p23f;  // adding it leaves the nearest integer in the low bits
  static ECPE_INLINE Sum dot(Sum sums, Bits a, Bits b) { return dot_int8(sums, a, b); }

  // The rows are already scaled to [-127, 127].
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

template <class Format>
constexpr bool kIsScaled = Format::kGroup == 4;

// Calls body(Format{}). A precision that this target has no instructions for runs as fp32.
template <class Body>
ECPE_INLINE void with_format(Precision precision, const Body& body) {
  if (precision == Precision::bf16) return body(Bf16{});
  if (precision == Precision::int8) return body(Int8{});
  body(Fp32{});
}

}  // namespace ecpe::ECPE_TARGET
