// Picking rows from tables: with dropout, the gradient of that, and word vectors from pieces.
#pragma once

#include "gemm/prefetch.h"
#include "runtime/tasks.h"
#include "simd/rows.h"

namespace ecpe::ECPE_TARGET {

// A hash of the element's number, so that a mask depends on the key alone: not on threads or the
// instruction set, and the backward pass can draw it again.
ECPE_INLINE Bits random_bits(Bits counter, std::uint64_t key) {
  Bits x = counter + static_cast<std::uint32_t>(key);
  x = (x ^ x >> 16) * 0x7feb352du;
  x ^= static_cast<std::uint32_t>(key >> 32);
  x = (x ^ x >> 15) * 0x846ca68bu;
  return x ^ x >> 16;
}

// y = x with a share `rate` of it zeroed and the rest scaled up. It is its own backward pass.
inline void dropout(Lookup x, float rate, std::uint64_t key, Out y, int threads) {
  parallel_each(threads, y.rows, y.cols, [&](Index row) {
    const auto cutoff = static_cast<std::uint32_t>(rate * 0x1p32);
    const float scale = 1 / (1 - rate), *from = x[row];
    float* to = y[row];
    const Bits first = (Bits)lane_numbers() + static_cast<std::uint32_t>(row * y.cols);
    if (row + 4 < y.rows) prefetch(x[row + 4], y.cols);
    each_vector(
        y.cols, ECPE_STEP(i, lanes) {
          const Bits draw = random_bits(first + static_cast<std::uint32_t>(i), key);
          store(to + i, draw >= cutoff ? load(from + i, lanes) * scale : Vec{}, lanes);
        });
  });
}

// y[r] = the sum over the picks of table[ids[r]]. An id of -1 adds nothing.
inline void sum_rows(const Lookup* picks, Index count, Out y, int threads) {
  parallel_each(threads, y.rows, count * y.cols, [&](Index row) {
    constexpr Index kAtOnce = 4;  // rows summed in one pass over y's
    float* to = y[row];
    for (Index first = 0; first < count; first += kAtOnce) {
      const float* from[kAtOnce + 1];
      Index found = 0;
      if (first > 0) from[found++] = to;
      for (Index i = first; i < min(first + kAtOnce, count); ++i) {
        if (picks[i].ids[row] >= 0) from[found++] = picks[i][row];
      }
      each_vector(
          y.cols, ECPE_STEP(col, lanes) {
            Vec sum{};
            for (Index i = 0; i < found; ++i) sum += load(from[i] + col, lanes);
            store(to + col, sum, lanes);
          });
    }
  });
}

// sums[ids[r]] += rows[r], but for ids of -1. A task owns a range of the sums, so each has one
// writer.
inline void add_rows(In rows, const Index* ids, Out sums, int threads) {
  const int team = team_size(threads, 16 * rows.rows * rows.cols);
  parallel_for(team, team, [&](Index task) {
    const Range owned = part_of(sums.rows, team, task);
    for (Index r = 0; r < rows.rows; ++r) {
      if (ids[r] < owned.first || ids[r] >= owned.end()) continue;
      add_scaled(sums[ids[r]], rows[r], 1, rows.cols);
    }
  });
}

// Finite fp16 values as floats.
ECPE_INLINE Vec load_halves(const std::uint16_t* from, int lanes) {
  using Halves = std::uint16_t __attribute__((vector_size(2 * kLanes)));
  Halves halves{};
  __builtin_memcpy(&halves, from, 2 * lanes);
  const Bits bits = __builtin_convertvector(halves, Bits), size = bits & 0x7fff;
  const Vec normal = (Vec)((size << 13) + ((127 - 15) << 23));
  const Vec subnormal = __builtin_convertvector((Ints)size, Vec) * 0x1p-24f;
  return (Vec)((Bits)(size < 0x400 ? subnormal : normal) | (bits & 0x8000) << 16);
}

// rows[w] = the sum of the table's rows that word w's ids name, scaled to an RMS of `rms`.
// read(row, column, lanes) gives a part of the table.
template <class Read>
ECPE_INLINE void compose(const Read& read, const Index* ids, Ragged words, float rms, Out rows,
                         int threads) {
  parallel_each(threads, words.count, 8 * rows.cols, [&](Index w) {
    Vec squares{};
    each_vector(
        rows.cols, ECPE_STEP(i, lanes) {
          Vec sum{};
          for (Index k = words.offsets[w]; k < words.offsets[w + 1]; ++k) {
            sum += read(ids[k], i, lane_count(lanes));
          }
          store(rows[w] + i, sum, lanes);
          squares = fma(sum, sum, squares);
        });
    const float mean_square = sum_lanes(squares) / static_cast<float>(rows.cols);
    if (mean_square > 0)
      set_scaled(rows[w], rows[w], rms / __builtin_sqrtf(mean_square), rows.cols);
  });
}

inline void compose_rows(View<const std::uint16_t> table, const Index* ids, Ragged words, float rms,
                         Out rows, int threads) {
  const auto read = [&](Index row, Index i, int lanes) {
    return load_halves(table[row] + i, lanes);
  };
  compose(read, ids, words, rms, rows, threads);
}

// The same from int8 rows, each with a scale.
inline void compose_int8_rows(View<const std::int8_t> table, const float* scales, const Index* ids,
                              Ragged words, float rms, Out rows, int threads) {
  const auto read = [&](Index row, Index i, int lanes) {
    using Bytes = std::int8_t __attribute__((vector_size(kLanes)));
    Bytes bytes{};
    __builtin_memcpy(&bytes, table[row] + i, lanes);
    return __builtin_convertvector(__builtin_convertvector(bytes, Ints), Vec) * scales[row];
  };
  compose(read, ids, words, rms, rows, threads);
}

}  // namespace ecpe::ECPE_TARGET
