// Whether a text is like those that a model was trained on.
#pragma once

#include "text/han_words.h"
#include "types.h"

namespace ecpe {

enum class Status : std::uint8_t { ok, empty, unfamiliar };

// What a word says about its text, in a few bits that are worked out once.
enum Trait : std::int32_t { kLettered = 1, kSeen = 2, kFamiliar = 4 };
constexpr int kTraitBits = 3;

class Familiarity {
 public:
  explicit Familiarity(const WordList& seen) : seen_(seen) {
    for (std::size_t at = 0; at < seen.size(); ++at) {
      for (const char32_t& code : seen[at]) {
        if (is_han(code)) han_.set(Word(&code, 1), 0);
      }
    }
  }

  std::int32_t traits(Word word) const {
    if (std::ranges::none_of(word, is_letter)) return 0;
    if (seen_.has(word)) return kLettered | kSeen | kFamiliar;
    return han_.has(word.substr(0, 1)) ? kLettered | kFamiliar : kLettered;
  }

 private:
  Lexicon seen_, han_;
};

// The traits of one text's words.
class Tally {
 public:
  void add(std::int32_t traits) {
    ++words_;
    lettered_ += (traits & kLettered) != 0;
    seen_ += (traits & kSeen) != 0;
    familiar_ += (traits & kFamiliar) != 0;
  }

  // The share of the words with letters that were met in training.
  double coverage() const {
    return lettered_ ? static_cast<double>(seen_) / lettered_ : words_ > 0;
  }

  Status status() const {
    if (!words_) return Status::empty;
    return 5 * familiar_ < lettered_ ? Status::unfamiliar : Status::ok;
  }

 private:
  Index words_ = 0, lettered_ = 0, seen_ = 0, familiar_ = 0;
};

}  // namespace ecpe
