// The spelling under which a model knows a word.
#pragma once

#include <utility>

#include "text/scanner.h"

namespace ecpe {

// A longer word is known by its start.
constexpr Index kLongestWord = 100;

// Words that people stretch at a letter that English could also double.
inline const Lexicon kOftenStretched(
    U"so no go oh love loved loves lovely loving long slow slowly very ever never forever yes "
    U"please way wow omg lol ugh bad mad sad hate cute nice more much super damn what hello "
    U"boring awesome amazing best worst hot cold old tired help me the and it is that");

class Spelling {
 public:
  // Calls take(word, first, end) for the one or more words of a word or contraction: in lower
  // case, with 1,000 as 1000, "can't" as "can" and "not", and "sooooo" as "so".
  template <class Take>
  ECPE_INLINE void each_word(const PlainText& text, const Lexeme& lexeme, const Take& take) {
    if (lexeme.kind == LexemeKind::word) {
      const Word word = spelled(text.slice(lexeme.first, lexeme.end));
      if (!contractions::is_unmistakable(word)) return take(word, lexeme.first, lexeme.end);
    }
    contractions::spell_out(
        text, lexeme.first, lexeme.end, scratch_,
        [&](Word word, Index first, Index end) { take(word.substr(0, kLongestWord), first, end); });
  }

 private:
  // `typed` lies in a PlainText, whose margins may be read.
  ECPE_INLINE Word spelled(Word typed) {
    if (typed.size() > 8) return spelled_slowly(typed);
    using Four = std::int32_t __attribute__((vector_size(16)));
    const auto load = [&](int at) {
      Four letters;
      std::memcpy(&letters, typed.data() + at, sizeof letters);
      return letters;
    };
    Four unusual{};
    for (int at = 0; at < 8; at += 4) {
      const Four letters = load(at) | 32;  // lowers ASCII letters, and leaves digits alone
      const Four inside = Four{0, 1, 2, 3} + at < static_cast<std::int32_t>(typed.size());
      const Four thrice = (letters == (load(at - 1) | 32)) & (letters == (load(at - 2) | 32));
      unusual |= inside & (thrice | (letters > 127) | (letters == ','));
      std::memcpy(letters_ + at, &letters, sizeof letters);
    }
    const bool plain = !(unusual[0] | unusual[1] | unusual[2] | unusual[3]);
    return plain ? Word(letters_, typed.size()) : spelled_slowly(typed);
  }

  Word spelled_slowly(Word typed) {
    const std::size_t size = std::min<std::size_t>(typed.size(), kLongestWord);
    bool unusual = false;
    char32_t last = 0, before_last = 0;
    for (std::size_t at = 0; at < size; ++at) {
      const char32_t letter = letters_[at] = lower(typed[at]);
      unusual |= (letter == U',') | ((letter == last) & (letter == before_last));
      before_last = std::exchange(last, letter);
    }
    if (!unusual) return {letters_, size};
    const Word single = shortened(typed, false);
    return kOftenStretched.has(single) ? single : shortened(typed, true);
  }

  // With each run of three or more of a letter cut to one, or to two if English doubles it.
  Word shortened(Word typed, bool doubles) {
    std::size_t size = 0;
    for (std::size_t at = 0, end; at < typed.size() && size < kLongestWord; at = end) {
      const char32_t letter = lower(typed[at]);
      for (end = at + 1; end < typed.size() && lower(typed[end]) == letter;) ++end;
      std::size_t count = letter == U',' ? 0 : end - at;
      if (count == typed.size() && is_ascii_letter(letter)) {
        count = 3;  // www, iii, zzz
      } else if (count > 2 && is_ascii_letter(letter)) {
        const Word doubled = end == typed.size() ? U"eflosz" : U"bcdefglmnoprstz";
        count = doubles && at > 0 && among(letter, doubled) ? 2 : 1;
      }
      while (count-- && size < kLongestWord) letters_[size++] = letter;
    }
    return {letters_, size};
  }

  char32_t letters_[kLongestWord];
  std::u32string scratch_;
};

}  // namespace ecpe
