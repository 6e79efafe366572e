// AVX2 with FMA, and AVX-VNNI where the target has it.
#pragma once

#include <immintrin.h>

namespace ecpe::ECPE_TARGET {

constexpr int kRegisters = 16;

ECPE_INLINE Ints first_lanes(int lanes) { return Ints{0, 1, 2, 3, 4, 5, 6, 7} < lanes; }
ECPE_INLINE Vec load(const float* from, int lanes) {
  return _mm256_maskload_ps(from, (__m256i)first_lanes(lanes));
}
// In pieces, because a masked store is microcoded on AMD.
ECPE_INLINE void store(float* to, Vec value, int lanes) {
  if (lanes == kLanes) return store(to, value);
  __m128 part = _mm256_castps256_ps128(value);
  if (lanes & 4) store(to, part), to += 4, part = _mm256_extractf128_ps(value, 1);
  if (lanes & 2) store(to, ((__m128d)part)[0]), to += 2, part = _mm_movehl_ps(part, part);
  if (lanes & 1) *to = part[0];
}

ECPE_INLINE Vec fma(Vec a, Vec b, Vec c) { return _mm256_fmadd_ps(a, b, c); }
ECPE_INLINE Vec maximum(Vec a, Vec b) { return _mm256_max_ps(a, b); }
ECPE_INLINE Vec minimum(Vec a, Vec b) { return _mm256_min_ps(a, b); }
ECPE_INLINE Vec round_down(Vec x) { return _mm256_floor_ps(x); }
ECPE_INLINE Vec square_root(Vec x) { return _mm256_sqrt_ps(x); }

ECPE_INLINE float sum_lanes(Vec x) {
  x += (Vec)_mm256_permute2f128_ps(x, x, 1);
  x += (Vec)_mm256_permute_ps(x, 0x4e);
  return x[0] + x[1];
}
ECPE_INLINE float max_lanes(Vec x) {
  x = maximum(x, _mm256_permute2f128_ps(x, x, 1));
  x = maximum(x, _mm256_permute_ps(x, 0x4e));
  return maximum(x, _mm256_permute_ps(x, 0xb1))[0];
}

ECPE_INLINE void zip(Vec a, Vec b, Vec* to) {
  const Vec low = _mm256_unpacklo_ps(a, b), high = _mm256_unpackhi_ps(a, b);
  to[0] = _mm256_permute2f128_ps(low, high, 0x20);
  to[1] = _mm256_permute2f128_ps(low, high, 0x31);
}

constexpr int kInt8Zero = 128;  // inputs are unsigned, weights signed
#ifdef ECPE_VNNI
constexpr int kLargestInt8Weight = 127, kInt8Temporaries = 0;
ECPE_INLINE Ints dot_int8(Ints sums, Bits inputs, Bits weights) {
  return (Ints)_mm256_dpbusd_avx_epi32((__m256i)sums, (__m256i)inputs, (__m256i)weights);
}
#else
// Pairs of products are summed in 16 bits, where 2 * 255 * 64 cannot saturate.
constexpr int kLargestInt8Weight = 64, kInt8Temporaries = 2;
ECPE_INLINE Ints dot_int8(Ints sums, Bits inputs, Bits weights) {
  const __m256i pairs = _mm256_maddubs_epi16((__m256i)inputs, (__m256i)weights);
  return sums + (Ints)_mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
}
#endif
ECPE_INLINE void store_low_bytes(void* to, Bits x) {
  const __m256i halves = _mm256_shuffle_epi8((__m256i)x, _mm256_set1_epi32(0x0c080400));
  store(to,
        _mm_unpacklo_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1))[0]);
}

}  // namespace ecpe::ECPE_TARGET

#include "simd/portable.h"
