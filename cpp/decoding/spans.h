// One softmax over all the spans of a sequence and "no span": its loss, and its best answer.
// ecpe_fast/layers/spans.py says how a span scores.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "types.h"

namespace ecpe {

// Rows, or characters, from `start` up to `end`.
struct Extent {
  Index start, end;
};

// The share of two extents that they have in common (Dice's coefficient).
inline double overlap(Extent a, Extent b) {
  const Index shared = std::min(a.end, b.end) - std::max(a.start, b.start);
  return shared <= 0 ? 0 : 2.0 * shared / (a.end - a.start + b.end - b.start);
}

// Works on one sequence at a time, and keeps its memory for the next. Rows count from 0.
class SpanSoftmax {
 public:
  enum Column { kStart, kEnd, kInside, kNone, kColumns };

  // Running sums fold `inside` into the other two, so a span scores starts_[s] + ends_[e].
  void read(In logits, Index anchor) {
    starts_.resize(logits.rows);
    ends_.resize(logits.rows);
    double inside = 0;
    for (Index t = 0; t < logits.rows; ++t) {
      starts_[t] = logits[t][kStart] - inside;
      inside += logits[t][kInside];
      ends_[t] = logits[t][kEnd] + inside;
    }
    anchor_ = anchor;
    none_ = logits[anchor][kNone];
  }

  // -log P(any of `gold`, or no span if it is empty), and `scale` times its gradient.
  double cross_entropy(std::span<const Extent> gold, float scale, Out d_logits) {
    const Index rows = d_logits.rows;
    // The log of the summed weights of the starts up to each row, and of the ends from it on.
    before_.resize(rows);
    after_.resize(rows);
    double before = kNever, after = kNever, all = none_;
    for (Index t = 0, u = rows - 1; t < rows; ++t, --u) {
      before_[t] = before = log_add(before, starts_[t]);
      after_[u] = after = log_add(after, ends_[u]);
      all = log_add(all, before + ends_[t]);
    }
    double right = gold.empty() ? none_ : kNever;
    for (const Extent span : gold) right = log_add(right, score(span));

    // The gradient is each event's probability, less its probability given that gold is right.
    for (Index t = 0; t < rows; ++t) {
      d_logits[t][kStart] = scale * std::exp(starts_[t] + after_[t] - all);
      d_logits[t][kEnd] = scale * std::exp(before_[t] + ends_[t] - all);
      d_logits[t][kNone] = 0;
    }
    d_logits[anchor_][kNone] = scale * (std::exp(none_ - all) - gold.empty());
    for (const Extent span : gold) {
      const double share = scale * std::exp(score(span) - right);
      d_logits[span.start][kStart] -= share;
      d_logits[span.end - 1][kEnd] -= share;
    }
    double open = 0;  // a row is inside the spans that have started and not yet ended
    for (Index t = 0; t < rows; ++t) {
      d_logits[t][kInside] = open += d_logits[t][kStart];
      open -= d_logits[t][kEnd];
    }
    return all - right;
  }

  struct Choice {
    Extent characters;
    double probability;  // that it shares at least half its characters with the true span
  };

  // Likely spans often differ by a word or two and split their probability, so this picks the one
  // with the best expected overlap. characters(row) gives a row's place in the text.
  template <class Characters>
  Choice best(const Characters& characters) {
    const Index rows = std::ssize(starts_);
    before_.resize(rows);  // here the best start up to each row
    double before = kNever, peak = kNever;
    for (Index t = 0; t < rows; ++t) {
      before_[t] = before = std::max(before, starts_[t]);
      peak = std::max(peak, before + ends_[t]);
    }
    likely_.clear();
    double total = std::exp(none_ - peak);
    for (Index e = 0; e < rows; ++e) {
      const double lowest = peak - kNegligible - ends_[e];
      for (Index s = e; s >= 0 && before_[s] > lowest; --s) {
        if (!(starts_[s] > lowest)) continue;
        const double weight = std::exp(starts_[s] + ends_[e] - peak);
        likely_.push_back({{characters(s).start, characters(e).end}, weight});
        total += weight;
      }
    }
    const auto kept = likely_.begin() + std::min(std::ssize(likely_), kCompared);
    std::partial_sort(likely_.begin(), kept, likely_.end(), [](const Choice& a, const Choice& b) {
      return a.probability > b.probability;
    });
    likely_.erase(kept, likely_.end());

    Choice best{characters(anchor_), 0};
    double best_gain = 0;
    for (const Choice& one : likely_) {
      double hits = 0, gain = 0;
      for (const Choice& truth : likely_) {
        const double shared = overlap(one.characters, truth.characters);
        if (shared < 0.5) continue;
        hits += truth.probability;
        gain += truth.probability * (1 + shared);
      }
      if (gain > best_gain) best_gain = gain, best = {one.characters, std::min(hits / total, 1.0)};
    }
    return best;
  }

 private:
  static constexpr double kNever = -std::numeric_limits<double>::infinity();
  static constexpr double kNegligible = 6;  // a span e^6 times less likely than the best
  static constexpr std::ptrdiff_t kCompared = 32;

  static double log_add(double a, double b) {
    return std::max(a, b) + std::log1p(std::exp(-std::abs(static_cast<float>(a - b))));
  }
  double score(Extent span) const { return starts_[span.start] + ends_[span.end - 1]; }

  std::vector<double> starts_, ends_, before_, after_;
  std::vector<Choice> likely_;
  double none_ = 0;
  Index anchor_ = 0;
};

// Each sequence has an anchor row; `gold` holds rows of `logits`, sequence by sequence.
inline double span_cross_entropy(In logits, Ragged sequences, const Index* anchors,
                                 View<const Index> gold, float scale, Out d_logits) {
  SpanSoftmax softmax;
  std::vector<Extent> own;
  double loss = 0;
  for (Index i = 0, next = 0; i < sequences.count; ++i) {
    const Index first = sequences.offsets[i], rows = sequences.length(i);
    for (own.clear(); next < gold.rows && gold[next][0] < first + rows; ++next) {
      own.push_back({gold[next][0] - first, gold[next][1] - first});
    }
    softmax.read(logits.row_range(first, rows), anchors[i] - first);
    loss += softmax.cross_entropy(own, scale, d_logits.row_range(first, rows));
  }
  return scale * loss;
}

// Row r of `logits` is token tokens[r], which stands at characters[token] in its text.
// chosen: [sequences, 2], in characters; probabilities: [sequences]
inline void best_spans(In logits, Ragged sequences, const Index* anchors, const Index* tokens,
                       View<const Index> characters, View<Index> chosen, float* probabilities) {
  SpanSoftmax softmax;
  for (Index i = 0; i < sequences.count; ++i) {
    const Index first = sequences.offsets[i];
    softmax.read(logits.row_range(first, sequences.length(i)), anchors[i] - first);
    const auto [span, probability] = softmax.best([&](Index row) {
      const Index* place = characters[tokens[first + row]];
      return Extent{place[0], place[1]};
    });
    chosen[i][0] = span.start;
    chosen[i][1] = span.end;
    probabilities[i] = static_cast<float>(probability);
  }
}

}  // namespace ecpe
