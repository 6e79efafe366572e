// Dot attention: over a window around an anchor (SLSN), and with several heads (DQAN).
#pragma once

#include "kernels/softmax.h"
#include "runtime/memory.h"

namespace ecpe::ECPE_TARGET {

// The rows of window `a` that lie inside its sequence, and the place of the first in the window.
struct Window {
  Range rows;
  Index place;
};

inline Window window_at(Windows windows, Index a) {
  const Index anchor = windows.anchors[a];
  const Index* bounds =
      windows.sequences.offsets + sequence_from(windows.sequences, anchor + 1) - 1;
  const Index first = max(anchor - windows.radius, bounds[0]);
  const Index end = min(anchor + windows.radius + 1, bounds[1]);
  return {{first, end - first}, first - (anchor - windows.radius)};
}

// For each anchor i and each j of its window of S places: weight = softmax over j of
// queries[i] . keys[j], and attended = weight * keys[j]. Places outside the sequence are zero.
// queries, keys: [rows, width]; attended: [anchors * S, width]; weights: [anchors, S];
// places: [anchors, S], the row at each place or -1.
inline void window_forward(In queries, In keys, Windows windows, Out attended, Out weights,
                           Index* places, int threads) {
  const Index S = weights.cols, width = keys.cols;
  parallel_each(threads, windows.count, 2 * S * width, [&](Index a) {
    const Window window = window_at(windows, a);
    const float* query = queries[windows.anchors[a]];
    float* inside = weights[a] + window.place;
    set_zero(weights[a], S);
    for (Index j = 0; j < window.rows.count; ++j) {
      inside[j] = dot(query, keys[window.rows.first + j], width);
    }
    softmax(inside, inside, window.rows.count);
    for (Index place = 0; place < S; ++place) {
      const Index j = place - window.place;
      const bool is_inside = j >= 0 && j < window.rows.count;
      places[a * S + place] = is_inside ? window.rows.first + j : -1;
      if (is_inside) {
        set_scaled(attended[a * S + place], keys[window.rows.first + j], inside[j], width);
      } else {
        set_zero(attended[a * S + place], width);
      }
    }
  });
}

// d_queries, d_keys: [rows, width]
inline void window_backward(In d_attended, In queries, In keys, Windows windows, In weights,
                            Out d_queries, Out d_keys, int threads) {
  const Index S = weights.cols, width = keys.cols;
  const Scratch<float> d_scores(windows.count * S);
  parallel_each(threads, windows.count, S * width, [&](Index a) {
    const Window window = window_at(windows, a);
    float* d_score = d_scores + a * S;
    for (Index j = 0; j < window.rows.count; ++j) {
      d_score[j] = dot(d_attended[a * S + window.place + j], keys[window.rows.first + j], width);
    }
    softmax_gradient(d_score, weights[a] + window.place, d_score, window.rows.count);
  });

  // Windows overlap, so a task owns a range of rows and takes from every window that reaches it.
  const int team = team_size(threads, 16 * (3 * windows.count * S + 2 * keys.rows) * width);
  parallel_for(team, team, [&](Index task) {
    const Range owned = part_of(keys.rows, team, task);
    for (Index row = owned.first; row < owned.end(); ++row) {
      set_zero(d_queries[row], width);
      set_zero(d_keys[row], width);
    }
    for (Index a = 0; a < windows.count; ++a) {
      const Index anchor = windows.anchors[a];
      if (anchor + windows.radius < owned.first || anchor - windows.radius >= owned.end()) continue;
      const Window window = window_at(windows, a);
      for (Index j = 0; j < window.rows.count; ++j) {
        const Index row = window.rows.first + j, place = window.place + j;
        const float d_score = d_scores[a * S + j];
        if (anchor >= owned.first && anchor < owned.end()) {
          add_scaled(d_queries[anchor], keys[row], d_score, width);
        }
        if (row >= owned.first && row < owned.end()) {
          add_scaled(d_keys[row], d_attended[a * S + place], weights[a][place], width);
          add_scaled(d_keys[row], queries[anchor], d_score, width);
        }
      }
    }
  });
}

// Question i asks, once a head, over the keys of sequence i: the answer is the sum of the keys,
// weighted by softmax(query . key / sqrt(width)).
// queries, answers: [questions, heads * width]; keys: [rows, width];
// weights: [rows * heads], a block of [heads, length] for each question.
inline void question_forward(In queries, In keys, Ragged sequences, Out answers, float* weights,
                             int threads) {
  const Index width = keys.cols, heads = queries.cols / width;
  const float scale = 1 / __builtin_sqrtf(static_cast<float>(width));
  const Index floats = keys.rows * queries.cols / max(sequences.count, 1);
  parallel_each(threads, sequences.count, floats, [&](Index i) {
    const In own = keys.row_range(sequences.offsets[i], sequences.length(i));
    for (Index head = 0; head < heads; ++head) {
      float* weight = weights + sequences.offsets[i] * heads + head * own.rows;
      for (Index t = 0; t < own.rows; ++t) {
        weight[t] = scale * dot(queries[i] + head * width, own[t], width);
      }
      softmax(weight, weight, own.rows);
      weighted_sum(answers[i] + head * width, own, weight);
    }
  });
}

inline void question_backward(In d_answers, In queries, In keys, Ragged sequences,
                              const float* weights, Out d_queries, Out d_keys, int threads) {
  const Index width = keys.cols, heads = queries.cols / width;
  const float scale = 1 / __builtin_sqrtf(static_cast<float>(width));
  const Index floats = 2 * keys.rows * queries.cols / max(sequences.count, 1);
  parallel_each(threads, sequences.count, floats, [&](Index i) {
    const Index first = sequences.offsets[i];
    const In own = keys.row_range(first, sequences.length(i));
    const Scratch<float> d_scores(own.rows);
    for (Index t = 0; t < own.rows; ++t) set_zero(d_keys[first + t], width);
    for (Index head = 0; head < heads; ++head) {
      const float* weight = weights + first * heads + head * own.rows;
      const float *query = queries[i] + head * width, *d_answer = d_answers[i] + head * width;
      for (Index t = 0; t < own.rows; ++t) d_scores[t] = scale * dot(d_answer, own[t], width);
      softmax_gradient(d_scores, weight, d_scores, own.rows);
      weighted_sum(d_queries[i] + head * width, own, d_scores);
      for (Index t = 0; t < own.rows; ++t) {
        add_scaled(d_keys[first + t], d_answer, weight[t], width);
        add_scaled(d_keys[first + t], query, d_scores[t], width);
      }
    }
  });
}

}  // namespace ecpe::ECPE_TARGET
