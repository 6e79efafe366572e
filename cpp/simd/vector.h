// The vector types of the target being compiled, and what they share across instruction sets.
// Arithmetic uses the compiler's vector extensions; one header a target wraps the rest.
#pragma once

#include "types.h"

namespace ecpe::ECPE_TARGET {

constexpr int kLanes = ECPE_LANES;
using Vec = float __attribute__((vector_size(4 * kLanes)));
using Ints = std::int32_t __attribute__((vector_size(4 * kLanes)));
using Bits = std::uint32_t __attribute__((vector_size(4 * kLanes)));

ECPE_INLINE Vec splat(float value) { return value - Vec{}; }

// How many lanes a load or store touches: a number from 1 to kLanes, or All.
struct All {};
ECPE_INLINE int lane_count(All) { return kLanes; }
ECPE_INLINE int lane_count(int lanes) { return lanes; }

template <class V = Vec>
ECPE_INLINE V load(const void* from, All = {}) {
  V value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <class V>
ECPE_INLINE void store(void* to, V value, All = {}) {
  __builtin_memcpy(to, &value, sizeof value);
}

}  // namespace ecpe::ECPE_TARGET

#if ECPE_LANES == 16
#include "simd/avx512.h"
#elif ECPE_LANES == 8
#include "simd/avx2.h"
#elif defined(ECPE_NEON)
#include "simd/neon.h"
#else
#include "simd/generic.h"
#endif

namespace ecpe::ECPE_TARGET {

ECPE_INLINE Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }
ECPE_INLINE Index min(Index a, Index b) { return a < b ? a : b; }
ECPE_INLINE Index max(Index a, Index b) { return a > b ? a : b; }
ECPE_INLINE Index round_up(Index count, Index step) { return ceil_div(count, step) * step; }
ECPE_INLINE Index vectors_in(Index count) { return ceil_div(count, kLanes); }
ECPE_INLINE Index padded(Index count) { return round_up(count, kLanes); }

// An odd number of vectors, so that rows this far apart fall in different sets of the cache.
ECPE_INLINE Index odd_stride(Index count) { return (vectors_in(count) | 1) * kLanes; }

// Calls step(i, lanes) for each vector of `count` floats. The tail runs the same arithmetic.
template <class Step>
ECPE_INLINE void each_vector(Index count, const Step& step) {
  Index i = 0;
  for (; i + kLanes <= count; i += kLanes) step(i, All{});
  if (i < count) step(i, static_cast<int>(count - i));
}
#define ECPE_STEP(i, lanes) [&](Index i, auto lanes) __attribute__((always_inline))

// For loops over arrays of vectors, which stay in registers only if every index is a constant.
#define ECPE_UNROLL _Pragma("GCC unroll 32")

ECPE_INLINE Ints lane_numbers() {
  static constexpr std::int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load<Ints>(numbers);
}

// `value` in the lanes that are in use, `filler` in the rest.
ECPE_INLINE Vec fill_unused(Vec value, All, float) { return value; }
ECPE_INLINE Vec fill_unused(Vec value, int lanes, float filler) {
  return lane_numbers() < lanes ? value : splat(filler);
}

// Each round zips row i with row i + kLanes / 2; log2(kLanes) rounds transpose the square.
ECPE_INLINE void transpose(Vec* square) {
  ECPE_UNROLL for (int round = 1; round < kLanes; round *= 2) {
    Vec zipped[kLanes];
    ECPE_UNROLL for (int i = 0; i < kLanes / 2; ++i) {
      zip(square[i], square[i + kLanes / 2], zipped + 2 * i);
    }
    ECPE_UNROLL for (int i = 0; i < kLanes; ++i) square[i] = zipped[i];
  }
}

// Adding this to a float leaves the nearest integer in its low bits.
constexpr float kRound = 0x1.8p23f;

ECPE_INLINE Vec absolute(Vec value) { return (Vec)((Bits)value & 0x7fffffffu); }

}  // namespace ecpe::ECPE_TARGET
