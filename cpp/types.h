// The plain data that passes between the bindings and the kernels.
#pragma once

#include <cstdint>

// Code in a header that all targets share must never be emitted as a function: the linker would
// keep one copy, perhaps the one with instructions that this CPU lacks.
#define ECPE_INLINE inline __attribute__((always_inline))

namespace ecpe {

using Index = std::int64_t;

// A matrix whose rows are `stride` elements apart. `data` is null where it is optional and absent.
template <class T>
struct View {
  T* data;
  Index rows, cols, stride;

  ECPE_INLINE T* operator[](Index row) const { return data + row * stride; }
  ECPE_INLINE View row_range(Index first, Index count) const {
    return {data + first * stride, count, cols, stride};
  }
  ECPE_INLINE View col_range(Index first, Index count) const {
    return {data + first, rows, count, stride};
  }
  ECPE_INLINE operator View<const T>() const { return {data, rows, cols, stride}; }
};
using In = View<const float>;
using Out = View<float>;

// Sequences laid end to end: sequence i owns rows offsets[i] up to offsets[i + 1].
struct Ragged {
  const Index* offsets;
  Index count;

  ECPE_INLINE Index length(Index i) const { return offsets[i + 1] - offsets[i]; }
  ECPE_INLINE Index rows() const { return offsets[count]; }
};

// Rows picked by `ids` from `table`, and past its end from `overflow`. Null ids pick all of
// `table`.
struct Lookup {
  In table, overflow;
  const Index* ids;

  ECPE_INLINE const float* operator[](Index row) const {
    const Index id = ids ? ids[row] : row;
    return id < table.rows ? table[id] : overflow[id - table.rows];
  }
};

enum class Precision { fp32, bf16, int8 };

// Weights [depth, cols] in the order and precision in which one target's GEMM reads them.
struct Packed {
  Precision precision;
  Index depth, cols;
  void* data;
};

// An LSTM's input: `rows` are x W + b, [rows, 8H]; or, if there are `weights`, x itself.
struct LstmInput {
  Lookup rows;
  const Packed* weights;  // one of [depth, 4H] for each direction, or null
  const float* bias;      // [8H]
};

// The windows of 2 * radius + 1 rows around each anchor, cut off at its sequence's ends.
struct Windows {
  const Index* anchors;
  Index count, radius;
  Ragged sequences;
};

struct AdamStep {
  float *weights, *gradients, *first_moments, *second_moments;
  float* average;  // of the weights over steps; may be null
  Index size, step;
  float learning_rate, clip_norm, weight_decay, average_decay;
};

}  // namespace ecpe
