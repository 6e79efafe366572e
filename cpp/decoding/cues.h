// The phrase model's cues, from each token's probabilities, and the windows around them.
#pragma once

#include <algorithm>
#include <vector>

#include "types.h"

namespace ecpe {

// Bounds a window, and so the work on a text whose every token looks like a cue.
constexpr Index kLongestCue = 32;

struct Cues {
  std::vector<Index> tokens;      // [cues, 2]: the first, and one past the last
  std::vector<Index> categories;  // [cues]
  std::vector<float> scores;      // [cues, 2]: that it is a cue, and then of that category
};

// A run of tokens whose probability of being a cue passes `gate` scores its peak, and loses any
// ends under half of that. Runs that score `floor` or less are left out.
// tags: [tokens, 1 + categories], in which column 0 is "no cue"
inline Cues find_cues(In tags, Ragged texts, float gate, float floor) {
  const auto chance = [&](Index token) { return 1 - tags[token][0]; };
  Cues cues;
  std::vector<float> votes(tags.cols - 1);
  for (Index text = 0; text < texts.count; ++text) {
    const Index stop = texts.offsets[text + 1];
    for (Index next = texts.offsets[text]; next < stop;) {
      Index start = next, end = next;
      float peak = 0;
      for (; end < std::min(stop, start + kLongestCue) && chance(end) > gate; ++end) {
        peak = std::max(peak, chance(end));
      }
      next = std::max(end, start + 1);
      if (end == start || peak <= floor) continue;
      while (chance(start) < peak / 2) ++start;
      while (chance(end - 1) < peak / 2) --end;

      std::fill(votes.begin(), votes.end(), 0.0f);
      float total = 0;
      for (Index token = start; token < end; ++token) {
        for (Index c = 1; c < tags.cols; ++c)
          votes[c - 1] += tags[token][c], total += tags[token][c];
      }
      const auto best = std::max_element(votes.begin(), votes.end());
      cues.tokens.insert(cues.tokens.end(), {start, end});
      cues.categories.push_back(best - votes.begin());
      cues.scores.insert(cues.scores.end(), {peak, total > 0 ? std::min(*best / total, 1.0f) : 0});
    }
  }
  return cues;
}

struct CueWindows {
  std::vector<Index> tokens;     // [rows]: the token in each row
  std::vector<Index> cues;       // [rows]: the cue whose window it is in
  std::vector<Index> distances;  // [rows]: `radius` within the cue, less before it, more after it
  std::vector<Index> offsets{0};
  std::vector<Index> anchors;  // [cues]: the row of the cue's first token
};

// Each cue with up to `radius` tokens of its text on either side. cues: [cues, 2]
inline CueWindows cue_windows(View<const Index> cues, Ragged texts, Index radius) {
  CueWindows windows;
  for (Index cue = 0; cue < cues.rows; ++cue) {
    const Index start = cues[cue][0], end = cues[cue][1];
    const Index* text_end = std::upper_bound(texts.offsets, texts.offsets + texts.count, start);
    const Index first = std::max(text_end[-1], start - radius);
    windows.anchors.push_back(windows.offsets.back() + start - first);
    for (Index token = first; token < std::min(*text_end, end + radius); ++token) {
      windows.tokens.push_back(token);
      windows.cues.push_back(cue);
      windows.distances.push_back(radius + token - std::clamp(token, start, end - 1));
    }
    windows.offsets.push_back(std::ssize(windows.tokens));
  }
  return windows;
}

}  // namespace ecpe
