// Row lookups, the loss, the optimiser and the measure of the CPU's ceiling.
#include "module.h"

namespace ecpe::bindings {
namespace {

using py::handle;

py::object dropout(handle table, handle overflow, handle ids, float rate, std::uint64_t key,
                   int threads) {
  require(rate >= 0 && rate < 1, "the dropout rate must be at least 0 and below 1");
  const CheckedLookup x = lookup(table, overflow, ids, kAny);
  const Result<> y(x.rows, x.table.cols);
  run(threads, kernels->dropout, x, rate, key, y);
  return y.array;
}

py::object take_rows(const py::list& tables, const py::list& ids, int threads) {
  require(!tables.empty() && tables.size() == ids.size(), "each table needs its ids");
  std::vector<CheckedLookup> parts;
  Index cols = 0;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    parts.push_back(lookup(tables[i], py::none(), ids[i], kAny));
    require(parts[i].rows == parts[0].rows, "the ids must pick as many rows from each table");
    cols += parts[i].table.cols;
  }
  const Result<> y(parts[0].rows, cols);
  Index first = 0;
  for (const CheckedLookup& part : parts) {
    run(threads, kernels->dropout, part, 0.0f, 0u, y.col_range(first, part.table.cols));
    first += part.table.cols;
  }
  return y.array;
}

py::object sum_rows(const py::list& tables, const py::list& ids, int threads) {
  require(!tables.empty() && tables.size() == ids.size(), "each table needs its ids");
  const Result<> y(vector<const Index>(ids[0], "ids").size, matrix(tables[0], "the table").cols);
  std::vector<Lookup> picks;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const In table = matrix(tables[i], "the table", kAny, y.cols);
    picks.push_back({table, {}, indices(ids[i], "ids", table.rows, y.rows, -1).data});
  }
  run(threads, kernels->sum_rows, picks.data(), std::ssize(picks), y);
  return y.array;
}

void add_rows(handle rows, handle ids, handle sums, int threads) {
  const Out to = matrix<float>(sums, "sums");
  const In from = matrix(rows, "rows", kAny, to.cols);
  run(threads, kernels->add_rows, from, indices(ids, "ids", to.rows, from.rows, -1).data, to);
}

py::object compose_rows(handle table, handle ids, handle offsets, float rms, int threads) {
  const auto halves = matrix<const std::uint16_t>(table, "the table");
  const auto picked = indices(ids, "ids", halves.rows);
  const Ragged words = ragged(offsets, picked.size);
  const Result<> rows(words.count, halves.cols);
  run(threads, kernels->compose_rows, halves, picked.data, words, rms, rows);
  return rows.array;
}

py::object compose_int8_rows(handle table, handle scales, handle ids, handle offsets, float rms,
                             int threads) {
  const auto bytes = matrix<const std::int8_t>(table, "the table");
  const auto picked = indices(ids, "ids", bytes.rows);
  const Ragged words = ragged(offsets, picked.size);
  const Result<> rows(words.count, bytes.cols);
  run(threads, kernels->compose_int8_rows, bytes, vector(scales, "scales", bytes.rows).data,
      picked.data, words, rms, rows);
  return rows.array;
}

py::tuple cross_entropy(handle logits, handle labels, handle row_weights, int threads) {
  const In input = matrix(logits, "logits");
  const Result<> losses(input.rows), d_logits(input.rows, input.cols);
  run(threads, kernels->cross_entropy, input,
      indices(labels, "labels", input.cols, input.rows, -1).data,
      vector(row_weights, "row_weights", input.rows).data, losses.data, d_logits);
  return py::make_tuple(losses.array, d_logits.array);
}

double adam(handle weights, handle gradients, handle first_moments, handle second_moments,
            handle average, Index step, float learning_rate, float clip_norm, float weight_decay,
            float average_decay, int threads) {
  require(step >= 1, "steps count from 1");
  const auto [values, size] = vector<float>(weights, "weights");
  return run(threads, kernels->adam,
             AdamStep{values, vector<float>(gradients, "gradients", size).data,
                      vector<float>(first_moments, "first_moments", size).data,
                      vector<float>(second_moments, "second_moments", size).data,
                      optional_vector<float>(average, "average", size), size, step, learning_rate,
                      clip_norm, weight_decay, average_decay});
}

double run_at_peak(const std::string& precision, int rounds, int threads) {
  return run(threads, kernels->run_at_peak, precision_named(precision), rounds);
}

}  // namespace

void bind_training(py::module_& module) {
  module.def("dropout", dropout);
  module.def("take_rows", take_rows);
  module.def("sum_rows", sum_rows);
  module.def("add_rows", add_rows);
  module.def("compose_rows", compose_rows);
  module.def("compose_int8_rows", compose_int8_rows);
  module.def("cross_entropy", cross_entropy);
  module.def("adam", adam);
  module.def("run_at_peak", run_at_peak);
}

}  // namespace ecpe::bindings
