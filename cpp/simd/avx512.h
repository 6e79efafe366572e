// AVX-512, with VNNI and bf16 dot products where the target has them.
#pragma once

// GCC 12 warns about the deliberately undefined operands inside its own intrinsics.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

namespace ecpe::ECPE_TARGET {

constexpr int kRegisters = 32;

ECPE_INLINE __mmask16 first_lanes(int lanes) { return static_cast<__mmask16>((1u << lanes) - 1); }
ECPE_INLINE Vec load(const float* from, int lanes) {
  return _mm512_maskz_loadu_ps(first_lanes(lanes), from);
}
ECPE_INLINE void store(float* to, Vec value, int lanes) {
  _mm512_mask_storeu_ps(to, first_lanes(lanes), value);
}

ECPE_INLINE Vec fma(Vec a, Vec b, Vec c) { return _mm512_fmadd_ps(a, b, c); }
ECPE_INLINE Vec maximum(Vec a, Vec b) { return _mm512_max_ps(a, b); }
ECPE_INLINE Vec square_root(Vec x) { return _mm512_sqrt_ps(x); }
ECPE_INLINE float sum_lanes(Vec x) { return _mm512_reduce_add_ps(x); }
ECPE_INLINE float max_lanes(Vec x) { return _mm512_reduce_max_ps(x); }

// x, or `limit` with x's sign if that is nearer zero.
ECPE_INLINE Vec clamp_size(Vec x, Vec limit) { return _mm512_range_ps(x, limit, 2); }

// table[index % 32], lane by lane.
ECPE_INLINE Vec look_up(const float* table, Bits index) {
  return _mm512_permutex2var_ps(load(table), (__m512i)index, load(table + kLanes));
}

ECPE_INLINE void zip(Vec a, Vec b, Vec* to) {
  const Ints order{0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
  to[0] = _mm512_permutex2var_ps(a, (__m512i)order, b);
  to[1] = _mm512_permutex2var_ps(a, (__m512i)(order + 8), b);
}

// Splits 2^x into 2^floor(x) and the fraction still to be raised.
class PowerOfTwo {
 public:
  ECPE_INLINE explicit PowerOfTwo(Vec x)
      : fraction(_mm512_reduce_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC)), x_(x) {}
  ECPE_INLINE Vec times(Vec factor) const { return _mm512_scalef_ps(factor, x_); }
  Vec fraction;

 private:
  Vec x_;
};

constexpr int kInt8Zero = 128;  // inputs are unsigned, weights signed
#ifdef ECPE_VNNI
constexpr int kLargestInt8Weight = 127, kInt8Temporaries = 0;
ECPE_INLINE Ints dot_int8(Ints sums, Bits inputs, Bits weights) {
  return (Ints)_mm512_dpbusd_epi32((__m512i)sums, (__m512i)inputs, (__m512i)weights);
}
#else
// Pairs of products are summed in 16 bits, where 2 * 255 * 64 cannot saturate.
constexpr int kLargestInt8Weight = 64, kInt8Temporaries = 2;
ECPE_INLINE Ints dot_int8(Ints sums, Bits inputs, Bits weights) {
  const __m512i pairs = _mm512_maddubs_epi16((__m512i)inputs, (__m512i)weights);
  return sums + (Ints)_mm512_madd_epi16(pairs, _mm512_set1_epi16(1));
}
#endif
ECPE_INLINE void store_low_bytes(void* to, Bits x) { store(to, _mm512_cvtepi32_epi8((__m512i)x)); }

#ifdef ECPE_BF16
ECPE_INLINE Vec dot_bf16(Vec sums, Bits a, Bits b) {
  return _mm512_dpbf16_ps(sums, (__m512bh)a, (__m512bh)b);
}
// The 32 values of `low` and then `high`.
ECPE_INLINE Bits concatenate_bf16(Vec low, Vec high) {
  return (Bits)_mm512_cvtne2ps_pbh(high, low);
}
// Lane i holds low[i] and high[i].
ECPE_INLINE Bits interleave_bf16(Vec low, Vec high) {
  const Bits order =
      Bits{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} * 0x10001 + 0x100000;
  return (Bits)_mm512_permutexvar_epi16((__m512i)order, (__m512i)concatenate_bf16(low, high));
}
#endif

}  // namespace ecpe::ECPE_TARGET
