// The phrase model's cues and spans.
#include "decoding/cues.h"
#include "decoding/spans.h"
#include "module.h"

namespace ecpe::bindings {
namespace {

using py::handle;

template <class Work>
auto without_gil(const Work& work) {
  const WithoutGil unlocked;
  return work();
}

template <class T>
py::object two_columns(const std::vector<T>& values) {
  const Result<T> result(std::ssize(values) / 2, 2);
  std::copy(values.begin(), values.end(), result.data);
  return result.array;
}

// (start, end) rows, each within one of the sequences, and in their order.
View<const Index> extents(handle object, const char* name, Ragged sequences) {
  const auto view = matrix<const Index>(object, name, kAny, 2);
  for (Index i = 0, at = 0; i < view.rows; ++i) {
    const Index start = view[i][0], end = view[i][1];
    while (at < sequences.count && sequences.offsets[at + 1] <= start) ++at;
    require(at < sequences.count && sequences.offsets[at] <= start && start < end &&
                end <= sequences.offsets[at + 1],
            "each span must lie within one sequence, in the sequences' order");
  }
  return view;
}

struct SpanLogits {
  SpanLogits(handle logits, handle offsets, handle anchor_rows)
      : values(matrix(logits, "logits", kAny, SpanSoftmax::kColumns)),
        sequences(ragged(offsets, values.rows)),
        anchors(vector<const Index>(anchor_rows, "anchors", sequences.count).data) {
    for (Index i = 0; i < sequences.count; ++i) {
      require(sequences.offsets[i] <= anchors[i] && anchors[i] < sequences.offsets[i + 1],
              "each anchor must lie within its sequence");
    }
  }
  const In values;
  const Ragged sequences;
  const Index* const anchors;
};

py::tuple cues(handle tags, handle offsets, float gate, float floor) {
  const In probabilities = matrix(tags, "tags");
  require(probabilities.cols > 1 && gate >= 0, "cues need a category, and a gate from 0");
  const Ragged texts = ragged(offsets, probabilities.rows);
  const Cues found = without_gil([&] { return find_cues(probabilities, texts, gate, floor); });
  return py::make_tuple(two_columns(found.tokens), array_of(found.categories),
                        two_columns(found.scores));
}

py::tuple windows(handle cues, handle offsets, Index tokens, Index radius) {
  require(radius >= 0 && radius <= 10'000, "radius must be from 0 to 10,000");
  const Ragged texts = ragged(offsets, tokens);
  const auto checked = extents(cues, "cues", texts);
  const CueWindows found = without_gil([&] { return cue_windows(checked, texts, radius); });
  return py::make_tuple(array_of(found.tokens), array_of(found.cues), array_of(found.distances),
                        array_of(found.offsets), array_of(found.anchors));
}

py::tuple loss(handle logits, handle offsets, handle anchors, handle gold, float scale) {
  const SpanLogits in(logits, offsets, anchors);
  const auto spans = extents(gold, "gold", in.sequences);
  const Result<> d_logits(in.values.rows, in.values.cols);
  const double value = without_gil([&] {
    return span_cross_entropy(in.values, in.sequences, in.anchors, spans, scale, d_logits);
  });
  return py::make_tuple(value, d_logits.array);
}

py::tuple best(handle logits, handle offsets, handle anchors, handle tokens, handle characters) {
  const SpanLogits in(logits, offsets, anchors);
  const auto places = matrix<const Index>(characters, "characters", kAny, 2);
  const Index* rows = indices(tokens, "tokens", places.rows, in.values.rows).data;
  const Result<Index> chosen(in.sequences.count, 2);
  const Result<> chances(in.sequences.count);
  without_gil(
      [&] { best_spans(in.values, in.sequences, in.anchors, rows, places, chosen, chances.data); });
  return py::make_tuple(chosen.array, chances.array);
}

}  // namespace

void bind_phrases(py::module_& module) {
  module.def("find_cues", cues);
  module.def("cue_windows", windows);
  module.def("span_cross_entropy", loss);
  module.def("best_spans", best);
}

}  // namespace ecpe::bindings
