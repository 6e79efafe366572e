// The Chinese words that have vectors, for joining characters into them.
#pragma once

#include <string>

#include "text/characters.h"
#include "text/lexicon.h"

namespace ecpe {

inline bool is_all_han(Word word) { return !word.empty() && std::ranges::all_of(word, is_han); }

class HanWords {
 public:
  static constexpr std::size_t kLongest = 16;

  // Makes one character stand for another, as a Traditional one for its Simplified form. These
  // come before any word is added.
  void add_variant(char32_t variant, char32_t usual) {
    const std::size_t at = variant - kFirst;
    if (at >= usual_.size()) usual_.resize(at + 1);
    usual_[at] = usual;
  }

  char32_t usual(char32_t code) const {
    const std::size_t at = code - kFirst;
    return at < usual_.size() && usual_[at] ? usual_[at] : code;
  }

  // `typed` is to be read as `word`. Of two that differ only in variants, the first is kept.
  void add(Word typed, Word word) {
    if (typed.size() < 2 || typed.size() > kLongest || !is_all_han(typed)) return;
    char32_t key[kLongest];
    std::ranges::transform(typed, key, [this](char32_t code) { return usual(code); });
    for (std::size_t size = 2; size <= typed.size(); ++size) {
      const Word start(key, size);
      std::int32_t entry = std::max(starts_.find(start), 0);
      if (size < typed.size()) {
        entry |= kGoesOn;
      } else if (!(entry & kIsWord)) {
        entry |= kIsWord;
        if (start != word) {
          respelled_.push_back(word);
          entry |= static_cast<std::int32_t>(respelled_.size()) << 2;
        }
      }
      starts_.set(start, entry);
    }
  }

  // Starts to fetch what `longest` will first read, for each of these characters.
  void prefetch(Word characters) const {
    for (std::size_t at = 0; !starts_.empty() && at + 1 < characters.size(); ++at) {
      starts_.prefetch_slot(Lexicon::hash(characters.substr(at, 2)));
    }
  }

  struct Match {
    Word word;
    std::size_t size;  // of the characters that it stands for
  };

  // The longest word that these usual characters start with, or else the first of them.
  Match longest(Word characters) const {
    Match match{characters.substr(0, 1), 1};
    for (std::size_t size = 2; !starts_.empty() && size <= characters.size(); ++size) {
      const Word start = characters.substr(0, size);
      const std::int32_t entry = starts_.find(start);
      if (entry == Lexicon::kAbsent) break;
      if (entry & kIsWord) match = {entry >> 2 ? respelled_[(entry >> 2) - 1] : start, size};
      if (!(entry & kGoesOn)) break;
    }
    return match;
  }

 private:
  static constexpr char32_t kFirst = 0x3400;
  static constexpr std::int32_t kIsWord = 1, kGoesOn = 2;

  std::vector<char32_t> usual_;  // from kFirst on; 0 for a character that is no variant
  Lexicon starts_;               // each word and start of one: its number in respelled_, two flags
  WordList respelled_;
};

}  // namespace ecpe
