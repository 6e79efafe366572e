// Stand-ins for the instructions that only AVX-512 has. Included by the other targets' headers.
#pragma once

namespace ecpe::ECPE_TARGET {

// Splits 2^x into 2^floor(x), exactly zero far below, and the fraction still to be raised.
class PowerOfTwo {
 public:
  ECPE_INLINE explicit PowerOfTwo(Vec x) {
    x = minimum(splat(127), maximum(splat(-127), x));
    const Vec whole = round_down(x);
    fraction = x - whole;
    // Adding 2^23 leaves an integer in the low bits, from where it moves into the exponent.
    power_ = (Vec)((Bits)(whole + (0x1p23f + 127)) << 23);
  }
  ECPE_INLINE Vec times(Vec factor) const { return factor * power_; }
  Vec fraction;

 private:
  Vec power_;
};

#if ECPE_LANES == 4
ECPE_INLINE Vec load(const float* from, int lanes) {
  return Vec{from[0], lanes > 1 ? from[1] : 0, lanes > 2 ? from[2] : 0, lanes > 3 ? from[3] : 0};
}

ECPE_INLINE void store(float* to, Vec value, int lanes) {
  to[0] = value[0];
  if (lanes > 1) to[1] = value[1];
  if (lanes > 2) to[2] = value[2];
  if (lanes > 3) to[3] = value[3];
}

// The lanes of a and b in turn, as two vectors.
ECPE_INLINE void zip(Vec a, Vec b, Vec* to) {
  to[0] = Vec{a[0], b[0], a[1], b[1]};
  to[1] = Vec{a[2], b[2], a[3], b[3]};
}
#endif

}  // namespace ecpe::ECPE_TARGET
