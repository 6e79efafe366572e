// The kernels that take weights: dense, LSTM and pooling.
#include "module.h"

namespace ecpe::bindings {
namespace {

using py::handle;

// Packed weights that own their memory.
struct Weights {
  Weights(Precision precision, Index depth, Index cols)
      : memory(kernels->packed_bytes(precision, depth, cols)),
        packed{precision, depth, cols, memory.data()} {}
  const Block memory;
  const Packed packed;
};

std::unique_ptr<Weights> pack(handle weight, const std::string& precision, bool transposed,
                              int threads) {
  const In values = matrix(weight, "the weight");
  require(values.rows > 0, "the weight must have at least one row");
  require(!transposed || precision != "int8", "int8 has no backward pass");
  auto weights =
      std::make_unique<Weights>(precision_named(precision), transposed ? values.cols : values.rows,
                                transposed ? values.rows : values.cols);
  run(threads, kernels->pack, values, transposed, weights->packed);
  return weights;
}

py::object dense(handle x, const Weights& weights, handle bias, handle out, int threads) {
  const Packed packed = weights.packed;
  const In input = matrix(x, "x", kAny, packed.depth);
  const Result<> fresh = out.is_none() ? Result<>(input.rows, packed.cols) : Result<>();
  const Out y = out.is_none() ? Out(fresh) : matrix<float>(out, "out", input.rows, packed.cols);
  run(threads, kernels->dense_forward, input, packed, optional_vector(bias, "bias", packed.cols),
      y);
  return out.is_none() ? fresh.array : py::reinterpret_borrow<py::object>(out);
}

py::object scale_shift(handle x, handle scale, handle shift, int threads) {
  const In input = matrix(x, "x");
  const Result<> y(input.rows, input.cols);
  run(threads, kernels->scale_shift, input, vector(scale, "scale", input.cols).data,
      optional_vector(shift, "shift", input.cols), y);
  return y.array;
}

void dense_backward(handle x, handle d_y, handle d_weight, handle d_bias,
                    const std::string& precision, int threads) {
  const In input = matrix(x, "x"), gradient = matrix(d_y, "the gradient", input.rows);
  run(threads, kernels->dense_backward, input, gradient,
      matrix<float>(d_weight, "d_weight", input.cols, gradient.cols),
      optional_vector<float>(d_bias, "d_bias", gradient.cols), precision_named(precision));
}

void require_recurrent(const Packed (&both)[2], Index depth, Index cols) {
  for (const Packed& one : both) {
    require(one.depth == depth && one.cols == cols && one.precision == both[0].precision,
            "the recurrent weights must have shape (2, H, 4H)");
  }
}

py::tuple lstm(handle projected, handle overflow, handle ids, handle offsets,
               const Weights& forward, const Weights& backward, bool keep, int threads) {
  const Packed recurrent[] = {forward.packed, backward.packed};
  const Index H = forward.packed.depth;
  require_recurrent(recurrent, H, 4 * H);
  const CheckedLookup input = lookup(projected, overflow, ids, 8 * H);
  const Result<> states(input.rows, 2 * H);
  const Result<> cells = keep ? Result<>(input.rows, 2 * H) : Result<>();
  require(!keep || ids.is_none(), "a backward pass needs rows of its own, not a table's");
  require(!keep || forward.packed.precision != Precision::int8, "int8 has no backward pass");
  const Out gates = keep ? matrix<float>(projected, "projected") : Out{};
  run(threads, kernels->lstm_forward, LstmInput{input, nullptr, nullptr},
      ragged(offsets, input.rows), +recurrent, states, gates, cells);
  return py::make_tuple(states.array, cells.array);
}

py::object project_and_lstm(handle x, handle offsets, const Weights& forward_input,
                            const Weights& backward_input, handle bias, const Weights& forward,
                            const Weights& backward, int threads) {
  const Packed weights[] = {forward_input.packed, backward_input.packed};
  const Packed recurrent[] = {forward.packed, backward.packed};
  const Index H = forward.packed.depth;
  require_recurrent(recurrent, H, 4 * H);
  const CheckedLookup rows = lookup(x, py::none(), py::none(), kAny);
  for (const Packed& one : weights) {
    require(
        one.depth == rows.table.cols && one.cols == 4 * H && one.precision == recurrent->precision,
        "the input weights must have shape (D, 8H), and the recurrent ones' precision");
  }
  const Result<> states(rows.rows, 2 * H);
  run(threads, kernels->lstm_forward, LstmInput{rows, weights, vector(bias, "bias", 8 * H).data},
      ragged(offsets, rows.rows), +recurrent, states, Out{}, Out{});
  return states.array;
}

void lstm_backward(handle d_states, handle states, handle gates, handle cells, handle offsets,
                   const Weights& forward, const Weights& backward, handle d_recurrent,
                   int threads) {
  const Packed transposed[] = {forward.packed, backward.packed};
  const Index H = forward.packed.cols;
  require_recurrent(transposed, 4 * H, H);
  const In output = matrix(states, "states", kAny, 2 * H);
  const Index rows = output.rows;
  run(threads, kernels->lstm_backward, matrix(d_states, "the gradient", rows, 2 * H), output,
      matrix<float>(gates, "gates", rows, 8 * H), matrix(cells, "cells", rows, 2 * H),
      ragged(offsets, rows), +transposed, matrix<float>(d_recurrent, "d_recurrent", 2 * H, 4 * H));
}

py::tuple pool(handle x, handle offsets, const Weights& projection, handle bias, handle query,
               bool keep, int threads) {
  const Packed packed = projection.packed;
  const In input = matrix(x, "x", kAny, packed.depth);
  const Ragged sequences = ragged(offsets, input.rows);
  const Result<> pooled(sequences.count, input.cols), weights(input.rows);
  const Result<> keys = keep ? Result<>(input.rows, packed.cols) : Result<>();
  run(threads, kernels->pool_forward, input, sequences, packed,
      vector(bias, "bias", packed.cols).data, vector(query, "query", packed.cols).data, pooled,
      weights.data, keys);
  return py::make_tuple(pooled.array, weights.array, keys.array);
}

py::tuple pool_backward(handle d_pooled, handle x, handle offsets, const Weights& transposed,
                        handle query, handle weights, handle keys, int threads) {
  const Packed packed = transposed.packed;
  const In input = matrix(x, "x", kAny, packed.cols);
  const Ragged sequences = ragged(offsets, input.rows);
  const Result<> d_x(input.rows, input.cols), d_query(sequences.count, packed.depth);
  run(threads, kernels->pool_backward,
      matrix(d_pooled, "the gradient", sequences.count, input.cols), input, sequences, packed,
      vector(query, "query", packed.depth).data, vector(weights, "weights", input.rows).data,
      matrix<float>(keys, "keys", input.rows, packed.depth), d_x, d_query);
  return py::make_tuple(d_x.array, d_query.array);
}

}  // namespace

void bind_layers(py::module_& module) {
  py::class_<Weights>(module, "Packed", py::module_local()).def(py::init(&pack));
  module.def("dense", dense);
  module.def("scale_shift", scale_shift);
  module.def("dense_backward", dense_backward);
  module.def("lstm", lstm);
  module.def("project_and_lstm", project_and_lstm);
  module.def("lstm_backward", lstm_backward);
  module.def("pool", pool);
  module.def("pool_backward", pool_backward);
}

}  // namespace ecpe::bindings
