// The kernels without weights that end in a softmax.
#include "module.h"

namespace ecpe::bindings {
namespace {

using py::handle;

Windows windows_of(handle offsets, handle anchors, Index radius, Index rows) {
  require(radius >= 0 && radius <= 10'000, "radius must be from 0 to 10,000");
  const auto centres = indices(anchors, "anchors", rows);
  return {centres.data, centres.size, radius, ragged(offsets, rows)};
}

py::tuple window(handle queries, handle keys, handle offsets, handle anchors, Index radius,
                 int threads) {
  const In asking = matrix(queries, "queries");
  const In asked = matrix(keys, "keys", asking.rows, asking.cols);
  const Windows windows = windows_of(offsets, anchors, radius, asked.rows);
  const Index size = 2 * radius + 1;
  const Result<> attended(windows.count * size, asked.cols), weights(windows.count, size);
  const Result<Index> places(windows.count, size);
  run(threads, kernels->window_forward, asking, asked, windows, attended, weights, places.data);
  return py::make_tuple(attended.array, weights.array, places.array);
}

py::tuple window_backward(handle d_attended, handle queries, handle keys, handle offsets,
                          handle anchors, Index radius, handle weights, int threads) {
  const In asking = matrix(queries, "queries");
  const In asked = matrix(keys, "keys", asking.rows, asking.cols);
  const Windows windows = windows_of(offsets, anchors, radius, asked.rows);
  const Index size = 2 * radius + 1;
  const Result<> d_queries(asked.rows, asked.cols), d_keys(asked.rows, asked.cols);
  run(threads, kernels->window_backward,
      matrix(d_attended, "the gradient", windows.count * size, asked.cols), asking, asked, windows,
      matrix(weights, "weights", windows.count, size), d_queries, d_keys);
  return py::make_tuple(d_queries.array, d_keys.array);
}

struct Questions {
  Questions(handle queries, handle keys, handle offsets)
      : asked(matrix(keys, "keys")),
        sequences(ragged(offsets, asked.rows)),
        asking(matrix(queries, "queries", sequences.count)),
        weight_count(asking.cols / asked.cols * asked.rows) {
    require(asking.cols % asked.cols == 0, "queries must be as wide as the keys times the heads");
  }
  const In asked;
  const Ragged sequences;
  const In asking;
  const Index weight_count;
};

py::tuple question(handle queries, handle keys, handle offsets, int threads) {
  const Questions q(queries, keys, offsets);
  const Result<> answers(q.asking.rows, q.asking.cols), weights(q.weight_count);
  run(threads, kernels->question_forward, q.asking, q.asked, q.sequences, answers, weights.data);
  return py::make_tuple(answers.array, weights.array);
}

py::tuple question_backward(handle d_answers, handle queries, handle keys, handle offsets,
                            handle weights, int threads) {
  const Questions q(queries, keys, offsets);
  const Result<> d_queries(q.asking.rows, q.asking.cols), d_keys(q.asked.rows, q.asked.cols);
  run(threads, kernels->question_backward,
      matrix(d_answers, "the gradient", q.asking.rows, q.asking.cols), q.asking, q.asked,
      q.sequences, vector(weights, "weights", q.weight_count).data, d_queries, d_keys);
  return py::make_tuple(d_queries.array, d_keys.array);
}

py::object softmax(handle logits, int threads) {
  const In input = matrix(logits, "logits");
  const Result<> probabilities(input.rows, input.cols);
  run(threads, kernels->softmax_forward, input, probabilities);
  return probabilities.array;
}

py::object softmax_backward(handle d_probabilities, handle probabilities, int threads) {
  const In output = matrix(probabilities, "probabilities");
  const Result<> d_logits(output.rows, output.cols);
  run(threads, kernels->softmax_backward,
      matrix(d_probabilities, "the gradient", output.rows, output.cols), output, d_logits);
  return d_logits.array;
}

}  // namespace

void bind_attention(py::module_& module) {
  module.def("window", window);
  module.def("window_backward", window_backward);
  module.def("question", question);
  module.def("question_backward", question_backward);
  module.def("softmax", softmax);
  module.def("softmax_backward", softmax_backward);
}

}  // namespace ecpe::bindings
