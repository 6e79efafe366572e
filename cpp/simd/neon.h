// 64-bit Arm, with int8 dot products where the target has them.
#pragma once

#include <arm_neon.h>

namespace ecpe::ECPE_TARGET {

constexpr int kRegisters = 32;

ECPE_INLINE Vec fma(Vec a, Vec b, Vec c) { return vfmaq_f32(c, a, b); }
ECPE_INLINE Vec maximum(Vec a, Vec b) { return vmaxq_f32(a, b); }
ECPE_INLINE Vec minimum(Vec a, Vec b) { return vminq_f32(a, b); }
ECPE_INLINE Vec round_down(Vec x) { return vrndmq_f32(x); }
ECPE_INLINE Vec square_root(Vec x) { return vsqrtq_f32(x); }
ECPE_INLINE float sum_lanes(Vec x) { return vaddvq_f32(x); }
ECPE_INLINE float max_lanes(Vec x) { return vmaxvq_f32(x); }

#ifdef ECPE_INT8
constexpr int kInt8Zero = 0;  // both operands are signed
constexpr int kLargestInt8Weight = 127, kInt8Temporaries = 0;
ECPE_INLINE Ints dot_int8(Ints sums, Bits inputs, Bits weights) {
  return (Ints)vdotq_s32((int32x4_t)sums, (int8x16_t)inputs, (int8x16_t)weights);
}
ECPE_INLINE void store_low_bytes(void* to, Bits x) {
  const uint16x4_t halves = vmovn_u32((uint32x4_t)x);
  store(to, vget_lane_u32((uint32x2_t)vmovn_u16(vcombine_u16(halves, halves)), 0));
}
#endif

}  // namespace ecpe::ECPE_TARGET

#include "simd/portable.h"
