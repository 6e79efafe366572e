// Intel's AMX: eight matrix registers, each of 16 rows of 16 cells. These are written in assembly
// because GCC's intrinsics take no template arguments and do not say that they touch memory.
#pragma once

namespace ecpe::ECPE_TARGET {

constexpr int kMatrixRows = 16;

// The registers' shape belongs to the thread, and another library may have changed it. Setting it
// takes 85 ns, and checking it 8.
ECPE_INLINE void prepare_matrices() {
  // Palette 1; from byte 16, each register's 64 bytes a row; from byte 48, its 16 rows.
  constexpr std::uint32_t kBytes = 0x00400040, kRows = 0x10101010;
  static constexpr Bits kShape{1,      0, 0, 0, kBytes, kBytes, kBytes,
                               kBytes, 0, 0, 0, 0,      kRows,  kRows};
  Bits current;
  asm volatile("sttilecfg %0" : "=m"(current));
  if (_mm512_cmpneq_epi32_mask((__m512i)current, (__m512i)kShape)) {
    asm volatile("ldtilecfg %0" : : "m"(kShape));
  }
}

template <int kTo>
ECPE_INLINE void zero_matrix() {
  asm volatile("tilezero %%tmm%c0" : : "i"(kTo));
}

// Strides are in cells.
template <int kTo>
ECPE_INLINE void load_matrix(const void* from, Index stride) {
  asm volatile("tileloadd (%0,%1,4), %%tmm%c2" : : "r"(from), "r"(stride), "i"(kTo) : "memory");
}

template <int kFrom>
ECPE_INLINE void store_matrix(void* to, Index stride) {
  asm volatile("tilestored %%tmm%c2, (%0,%1,4)" : : "r"(to), "r"(stride), "i"(kFrom) : "memory");
}

// sums += inputs x weights
template <int kSums, int kInputs, int kWeights>
ECPE_INLINE void matrix_dot_bf16() {
  asm volatile("tdpbf16ps %%tmm%c2, %%tmm%c1, %%tmm%c0"
               :
               : "i"(kSums), "i"(kInputs), "i"(kWeights));
}

// Unsigned inputs and signed weights, as in dot_int8.
template <int kSums, int kInputs, int kWeights>
ECPE_INLINE void matrix_dot_int8() {
  asm volatile("tdpbusd %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "i"(kSums), "i"(kInputs), "i"(kWeights));
}

}  // namespace ecpe::ECPE_TARGET
