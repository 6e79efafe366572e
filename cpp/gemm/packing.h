// Laying out the right-hand side of a product as panels: strips a few vectors wide, each stored
// whole, top to bottom, so that the GEMM reads it as one stream.
#pragma once

#include "gemm/formats.h"
#include "runtime/memory.h"
#include "runtime/tasks.h"

namespace ecpe::ECPE_TARGET {

// The panels share the columns evenly, so that none is too narrow to hide the FMA's latency.
ECPE_INLINE Index panel_count(Index cols) { return ceil_div(vectors_in(cols), kPanelVectors); }

template <class Format>
struct Panels {
  Cell* cells;
  Index depth, cols;  // the depth is in cells

  ECPE_INLINE Panels(void* data, Index rows, Index cols)
      : cells(static_cast<Cell*>(data)), depth(ceil_div(rows, Format::kGroup)), cols(cols) {}
  ECPE_INLINE explicit Panels(Packed packed) : Panels(packed.data, packed.depth, packed.cols) {}

  // The inner loop reads whole steps of the depth, so zeros follow each panel's last cells.
  ECPE_INLINE Index padded_depth() const { return round_up(depth, Format::Tile::kDepthStep); }
  ECPE_INLINE void pad(Range vectors) const {
    const Index width = vectors.count * kLanes;
    for (Index i = depth * width; i < padded_depth() * width; i += kLanes) {
      store(start(vectors) + i, Bits{});
    }
  }

  ECPE_INLINE Range vectors(Index panel) const {
    return part_of(vectors_in(cols), panel_count(cols), panel);
  }
  ECPE_INLINE Cell* start(Range vectors) const {
    return cells + vectors.first * kLanes * padded_depth();
  }

  // After the panels, int8 keeps each column's scale, and the sum that cancels the inputs' zero.
  ECPE_INLINE Cell* scales() const { return cells + padded(cols) * padded_depth(); }
  ECPE_INLINE Cell* initial_sums() const { return scales() + padded(cols); }
  ECPE_INLINE Index size() const { return padded(cols) * (padded_depth() + 2 * Format::kIsScaled); }
};

inline Index packed_bytes(Precision precision, Index depth, Index cols) {
  Index cells = 0;
  with_format(precision,
              [&](auto format) { cells = Panels<decltype(format)>(nullptr, depth, cols).size(); });
  return cells * 4;
}

// Writes the cells of rows k * kGroup onwards to to[v] for each vector v of `cols` columns.
// row(i) gives a row's floats, and adjust(value, column) may scale or observe them.
template <class Format, class Row, class Adjust, class To>
ECPE_INLINE void interleave_rows(Index k, Index rows, Index cols, const Row& row,
                                 const Adjust& adjust, const To& to) {
  const float* from[Format::kGroup];
  for (int g = 0; g < Format::kGroup; ++g) {
    const Index i = k * Format::kGroup + g;
    from[g] = i < rows ? row(i) : nullptr;
  }
  each_vector(
      cols, ECPE_STEP(col, lanes) {
        Vec values[Format::kGroup];
        for (int g = 0; g < Format::kGroup; ++g) {
          values[g] = g == 0 || from[g] ? adjust(load(from[g] + col, lanes), col) : Vec{};
        }
        store(to(col), Format::interleave(values));
      });
}

ECPE_INLINE Vec unchanged(Vec value, Index) { return value; }

// The columns of `cols` that a panel's vectors cover.
ECPE_INLINE Range columns_of(Range vectors, Index cols) {
  return {vectors.first * kLanes, min(vectors.count * kLanes, cols - vectors.first * kLanes)};
}

template <class Format>
void pack_panel(In weights, Panels<Format> panels, Range vectors) {
  const Range cols = columns_of(vectors, panels.cols);
  const In strip = weights.col_range(cols.first, cols.count);
  const Index width = vectors.count * kLanes;
  Cell* const cells = panels.start(vectors);
  const auto fill = [&](const auto& adjust) {
    for (Index k = 0; k < panels.depth; ++k) {
      interleave_rows<Format>(
          k, strip.rows, strip.cols, [&](Index i) { return strip[i]; }, adjust,
          [&](Index col) { return cells + k * width + col; });
    }
  };
  if constexpr (!Format::kIsScaled) {
    fill(unchanged);
  } else {
#ifdef ECPE_INT8
    Vec inverse[kPanelVectors];
    each_vector(
        strip.cols, ECPE_STEP(col, lanes) {
          Vec peak = splat(Format::kSmallest);
          for (Index i = 0; i < strip.rows; ++i) {
            peak = maximum(peak, absolute(load(strip[i] + col, lanes)));
          }
          inverse[col / kLanes] = Format::kLargestWeight / peak;
          store(panels.scales() + cols.first + col, peak / Format::kLargestWeight);
        });
    fill([&](Vec value, Index col) { return value * inverse[col / kLanes]; });
    for (Index col = 0; col < width; col += kLanes) {
      Ints sums{};
      for (Index k = 0; k < panels.depth; ++k) {
        sums = Format::dot(sums, Bits{} + 0x01010101, load<Bits>(cells + k * width + col));
      }
      store(panels.initial_sums() + cols.first + col, sums * -kInt8Zero);
    }
#endif
  }
}

// The same from the matrix's transpose, whose rows are the panel's columns. Not for int8, which
// has no backward pass.
template <class Format>
void pack_transposed_panel(In transposed, Panels<Format> panels, Range vectors) {
  const Range cols = columns_of(vectors, panels.cols);
  const Index width = vectors.count * kLanes, stride = padded(panels.depth);
  const Scratch<std::uint32_t> narrowed(kLanes * stride);
  for (Index col = 0; col < width; col += kLanes) {
    const Cell* from[kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
      // Lanes past the last column repeat it; their sums are never stored.
      const float* row = transposed[min(cols.first + col + lane, panels.cols - 1)];
      if constexpr (Format::kGroup == 1) {
        from[lane] = reinterpret_cast<const Cell*>(row);
      } else {
        Format::narrow(row, transposed.cols, false, narrowed + lane * stride);
        from[lane] = narrowed + lane * stride;
      }
    }
    Cell* const to = panels.start(vectors) + col;
    each_vector(
        panels.depth, ECPE_STEP(k, lanes) {
          Vec square[kLanes];
          for (int lane = 0; lane < kLanes; ++lane) {
            square[lane] = load(reinterpret_cast<const float*>(from[lane] + k), lanes);
          }
          transpose(square);
          for (int i = 0; i < lane_count(lanes); ++i) store(to + (k + i) * width, square[i]);
        });
  }
}

// weights: [depth, cols], or [cols, depth] if `transposed`.
inline void pack(In weights, bool transposed, Packed packed, int threads) {
  with_format(packed.precision, [&](auto format) {
    using Format = decltype(format);
    const Panels<Format> panels(packed);
    const Index floats = packed.depth * kPanelVectors * kLanes;
    parallel_each(threads, panel_count(packed.cols), floats, [&](Index panel) {
      panels.pad(panels.vectors(panel));
      if (!transposed) {
        pack_panel(weights, panels, panels.vectors(panel));
      } else if constexpr (!Format::kIsScaled) {
        pack_transposed_panel(weights, panels, panels.vectors(panel));
      }
    });
  });
}

}  // namespace ecpe::ECPE_TARGET
