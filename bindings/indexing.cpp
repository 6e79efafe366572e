// Picking and placing values. Each of these is five or more NumPy calls, which for one document
// take longer than a layer does.
#include <algorithm>

#include "decoding/pairs.h"
#include "module.h"

namespace ecpe::bindings {
namespace {

using py::handle;

// A matrix as it is, or a vector of any stride as one column.
In columns(handle object, const char* name, Index rows = kAny) {
  if (!py::isinstance<py::array_t<float>>(object)) return matrix(object, name);  // raises
  const auto array = py::reinterpret_borrow<py::array>(object);
  if (array.ndim() != 1) return matrix(object, name, rows);
  require(rows == kAny || array.shape(0) == rows, "the probabilities do not match the anchors");
  require((reinterpret_cast<std::uintptr_t>(array.data()) | array.strides(0)) % 4 == 0,
          "the values must be aligned");
  return {data_of<const float>(array), array.shape(0), 1, array.strides(0) / 4};
}

py::object rows_above(handle values, float threshold) {
  const In column = columns(values, "values");
  std::vector<Index> rows;
  for (Index row = 0; row < column.rows; ++row) {
    if (*column[row] > threshold) rows.push_back(row);
  }
  return array_of(rows);
}

py::list cells_above(handle values, double threshold) {
  const In grid = columns(values, "values");
  py::list cells;
  for (Index row = 0; row < grid.rows; ++row) {
    for (Index col = 0; col < grid.cols; ++col) {
      if (grid[row][col] > threshold) cells.append(py::make_tuple(row, col, grid[row][col]));
    }
  }
  return cells;
}

py::tuple take_sequences(handle values, handle offsets, handle chosen) {
  const auto from = vector<const Index>(values, "values");
  const auto bounds = vector<const Index>(offsets, "offsets");
  const auto picks = indices(chosen, "the sequences", bounds.size - 1);
  const Result<Index> starts(picks.size + 1);
  starts.data[0] = 0;
  for (Index i = 0; i < picks.size; ++i) {
    const Index first = bounds.data[picks.data[i]], end = bounds.data[picks.data[i] + 1];
    require(0 <= first && first <= end && end <= from.size, "the offsets do not match the values");
    starts.data[i + 1] = starts.data[i] + (end - first);
  }
  const Result<Index> taken(starts.data[picks.size]);
  for (Index i = 0; i < picks.size; ++i) {
    std::copy_n(from.data + bounds.data[picks.data[i]], starts.data[i + 1] - starts.data[i],
                taken.data + starts.data[i]);
  }
  return py::make_tuple(taken.array, starts.array);
}

py::object window_band(handle anchor_scores, handle partner_scores, handle places, bool product,
                       bool mirrored) {
  const In anchors = columns(anchor_scores, "the anchors' scores");
  const auto rows = matrix<const Index>(places, "places");
  const Index size = rows.cols;
  const In partners = columns(partner_scores, "the partners' scores", rows.rows * size);
  const Result<> band(anchors.rows, size);
  for (Index a = 0; a < rows.rows; ++a) {
    require(rows[a][size / 2] >= 0 && *std::max_element(rows[a], rows[a] + size) < band.rows,
            "a place is out of range");
  }
  score_pairs(anchors, partners, rows, product, mirrored, band);
  return band.array;
}

}  // namespace

void bind_indexing(py::module_& module) {
  module.def("rows_above", rows_above);
  module.def("cells_above", cells_above);
  module.def("take_sequences", take_sequences);
  module.def("window_band", window_band);
}

}  // namespace ecpe::bindings
