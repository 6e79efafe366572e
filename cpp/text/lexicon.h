// A map from words to numbers. The kernels push a Python dict of this size out of the cache, so
// that a lookup there costs as much as the word's LSTM step. This one is compact and prefetches.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <random>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace ecpe {

using Word = std::u32string_view;

// Calls take(word) for each word of a list that has a space between them.
template <class Take>
void each_listed(Word list, const Take& take) {
  for (std::size_t at = 0, end; at < list.size(); at = end + 1) {
    end = std::min(list.find(U' ', at), list.size());
    take(list.substr(at, end - at));
  }
}

// Words laid end to end.
class WordList {
 public:
  std::size_t size() const { return ends_.size() - 1; }
  Word operator[](std::size_t at) const {
    return {letters_.data() + ends_[at], ends_[at + 1] - ends_[at]};
  }
  void push_back(Word word) { push_back(word.data(), word.size()); }
  template <class Code>
  void push_back(const Code* letters, std::size_t size) {
    letters_.insert(letters_.end(), letters, letters + size);
    ends_.push_back(letters_.size());
  }

 private:
  std::vector<char32_t> letters_;
  std::vector<std::size_t> ends_ = {0};
};

class Lexicon {
 public:
  static constexpr std::int32_t kAbsent = -1;

  Lexicon() = default;

  // Numbers the words in turn.
  explicit Lexicon(const WordList& words, std::size_t first = 0) {
    while (2 * words.size() >= slots_.size()) slots_.resize(2 * slots_.size());
    for (std::size_t at = 0; at < words.size(); ++at) {
      set(words[at], static_cast<std::int32_t>(first + at));
    }
  }

  // The same for words with a space between them.
  explicit Lexicon(Word list, std::int32_t first = 0) {
    each_listed(list, [&](Word word) { set(word, first++); });
  }

  // Takes eight letters a step and repeats the last: a loop over each letter would cost most words
  // a mispredicted branch.
  static std::uint32_t hash(Word word) {
    const auto mix = [](std::uint64_t a, std::uint64_t b) {
      const auto product = static_cast<unsigned __int128>(a) * b;
      return static_cast<std::uint64_t>(product ^ product >> 64);
    };
    std::uint64_t state = kSeed + word.size();
    for (std::size_t at = 0; at < word.size(); at += 8) {
      const auto letter = [&](std::size_t i) -> std::uint64_t {
        return word[std::min(at + i, word.size() - 1)];
      };
      state = mix(state ^ (letter(0) | letter(1) << 21 | letter(2) << 42),
                  kSeed ^ (letter(3) | letter(4) << 21 | letter(5) << 42));
      state = mix(state ^ (letter(6) | letter(7) << 21), 0x9e3779b97f4a7c15);
    }
    return static_cast<std::uint32_t>(state);
  }

  // The two memory reads of `find`, to be started early and in this order.
  void prefetch_slot(std::uint32_t code) const { __builtin_prefetch(&slots_[code & mask()]); }
  void prefetch_entry(std::uint32_t code) const {
    __builtin_prefetch(entries_.data() + slots_[code & mask()].entry);
  }

  bool empty() const { return size_ == 0; }
  bool has(Word word) const { return find(word) != kAbsent; }
  std::int32_t find(Word word) const { return find(word, hash(word)); }
  std::int32_t find(Word word, std::uint32_t code) const {
    const Slot slot = slots_[place(word, code)];
    return slot.entry ? static_cast<std::int32_t>(entries_[slot.entry]) : kAbsent;
  }

  void set(Word word, std::int32_t number) {
    if (2 * size_ >= slots_.size()) grow();
    const std::uint32_t code = hash(word);
    Slot& slot = slots_[place(word, code)];
    if (!slot.entry) {
      const std::size_t entry = entries_.size();
      if ((entry + word.size()) >> 31) throw std::length_error("too many words");
      entries_.resize(entry + 2 + word.size());
      entries_[entry + 1] = static_cast<char32_t>(word.size());
      std::copy(word.begin(), word.end(), entries_.data() + entry + 2);
      slot = {code, static_cast<std::uint32_t>(entry)};
      ++size_;
    }
    entries_[slot.entry] = static_cast<char32_t>(number);
  }

 private:
  // So that no text can be made to collide. Nothing else depends on it.
  static inline const std::uint64_t kSeed = std::mt19937_64(std::random_device{}())() | 1ull << 63;

  struct Slot {
    std::uint32_t code, entry;  // entry 0 marks a free slot
  };

  std::size_t mask() const { return slots_.size() - 1; }

  // The word's slot, or the free one where it would go.
  std::size_t place(Word word, std::uint32_t code) const {
    for (std::size_t at = code & mask();; at = (at + 1) & mask()) {
      const Slot slot = slots_[at];
      if (!slot.entry) return at;
      const char32_t* entry = entries_.data() + slot.entry;
      if (slot.code == code && entry[1] == word.size() &&
          (word.empty() || !std::memcmp(entry + 2, word.data(), 4 * word.size()))) {
        return at;
      }
    }
  }

  void grow() {
    std::vector<Slot> old(2 * slots_.size());
    old.swap(slots_);
    for (const Slot slot : old) {
      if (!slot.entry) continue;
      std::size_t at = slot.code & mask();
      while (slots_[at].entry) at = (at + 1) & mask();
      slots_[at] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(32);
  std::vector<char32_t> entries_ = {0};  // each word's number, length and letters
  std::size_t size_ = 0;
};

}  // namespace ecpe
