// Whether a text is in a language that a model was trained on.
//
// The share of words met in training cannot tell: a small model has met few words of its own
// language, and a large one many stray words of others. So each word is weighed as evidence, by
// its script and by the lists of common words.
#pragma once

#include <map>

#include "text/languages.h"
#include "text/spelling.h"

namespace ecpe {

enum class Status : std::uint8_t { ok, empty, unfamiliar };

// What a word says about its text. It is worked out once, and kept in a few bits.
struct Evidence {
  static constexpr int kBits = 7;
  static constexpr int kUnseen = -16;  // as a weight: merely a word that training did not have

  bool lettered = false, seen = false;
  int weight = 0;  // up to 15: for the model's languages if positive, and against if negative

  std::int32_t packed() const { return (weight - kUnseen) << 2 | lettered << 1 | seen; }
  static Evidence unpacked(std::int32_t bits) {
    return {(bits & 2) != 0, (bits & 1) != 0, (bits >> 2 & 31) + kUnseen};
  }
};

// The evidence of one text's words.
struct Tally {
  Index words = 0, lettered = 0, seen = 0, unseen = 0, native = 0, foreign = 0;

  void add(Evidence word) {
    const bool is_unseen = word.weight == Evidence::kUnseen;
    ++words;
    lettered += word.lettered;
    seen += word.seen;
    unseen += is_unseen;
    native += std::max(word.weight, 0);
    foreign += is_unseen ? 0 : std::max(-word.weight, 0);
  }

  // The share of the words with letters that were met in training.
  double coverage() const { return lettered ? static_cast<double>(seen) / lettered : words > 0; }
};

class Familiarity {
 public:
  explicit Familiarity(const WordList& seen) {
    std::size_t lettered = 0, accented = 0;
    for (std::size_t at = 0; at < seen.size(); ++at) {
      const Word word = seen[at].substr(0, kLongestWord);
      seen_.set(word, 0);
      if (word.empty() || !is_letter(word[0])) continue;
      ++lettered;
      ++script_words_[script_of(word[0])];
      accented += script_of(word[0]) == kLatin && accent_weight(word);
    }
    const std::size_t latin = script_words_[kLatin];
    std::erase_if(script_words_, [&](const auto& script) {  // strays
      return script.second < 300 && 50 * script.second <= lettered;
    });
    knows_accents_ = 50 * accented > latin;
    is_large_ = latin >= 5000;
    find_languages(2 * latin > lettered);
  }

  Evidence evidence(Word word) const {
    if (std::ranges::none_of(word, is_letter)) return {};
    const bool seen = seen_.has(word);
    const bool plain = is_letter(word[0]) && std::ranges::all_of(word, [](char32_t code) {
                         return code > 127 || is_ascii_letter(code);
                       });
    return {true, seen, plain ? weight(word, seen) : 0};
  }

  Status status(const Tally& text) const {
    if (!text.words) return Status::empty;
    // Typos, slang and names are unseen too, so alone they count only where there are many.
    const bool foreign =
        text.foreign >= 2 &&
        2 * text.foreign + std::min(text.unseen, 3 * text.foreign) > 2 * text.native;
    const bool unknown =
        is_large_ ? text.unseen >= 6 + 2 * text.native : text.unseen >= 7 + 4 * text.native;
    return foreign || unknown ? Status::unfamiliar : Status::ok;
  }

 private:
  // A script goes by a character of it. Most have a block of 128 to themselves.
  static constexpr char32_t kLatin = U'a', kHan = U'中', kKana = U'あ', kHangul = U'가';

  static char32_t script_of(char32_t letter) {
    if (letter < 0x250 || CodeRange{0x1e00, 0x1eff}.has(letter)) return kLatin;
    if (is_han(letter)) return kHan;
    if (CodeRange{0x3040, 0x30ff}.has(letter)) return kKana;
    if (CodeRange{0xac00, 0xd7af}.has(letter)) return kHangul;
    return letter & ~127u;
  }

  // English borrows a few accents, as in café.
  static int accent_weight(Word word) {
    int weight = 0;
    for (const char32_t letter : word) {
      if (letter > 127) weight = std::max(weight, among(letter, U"éèûñï") ? 1 : 2);
    }
    return weight;
  }

  // A language is known if training had most of its common words. A small corpus has few of any
  // list, so it is taken to be in the likeliest language, and all its words are trusted.
  void find_languages(bool mostly_latin) {
    double best_share = 0;
    std::int32_t likeliest = 0;
    for (std::size_t at = 0; at < std::size(kCommonWords); ++at) {
      double met = 0, listed = 0;
      each_listed(kCommonWords[at], [&](Word word) {
        met += seen_.has(word);
        listed += word[0] != U'-';
      });
      if (met / listed >= 0.7) languages_ |= 1 << at;
      if (met / listed > best_share) best_share = met / listed, likeliest = 1 << at;
    }
    trusts_seen_ = mostly_latin && !languages_;
    if (trusts_seen_) languages_ = likeliest;
    if (best_share >= 0.4) languages_ |= likeliest;
  }

  int weight(Word word, bool seen) const {
    const char32_t script = script_of(word[0]);
    const int size = static_cast<int>(std::min<std::size_t>(word.size(), 6));
    if (!script_words_.contains(script)) {
      if (script == kHan) return -size;
      // Japanese has Han characters too, so its grammar words must outweigh several of them.
      if (script == kKana && word[0] < 0x30a0)
        return size == 1 && among(word[0], U"のつっ") ? 0 : -15;
      // Lone letters, and half-width kana, are parts of faces such as (ツ).
      if ((size == 1 && script != kHangul) || word[0] >= 0xff00) return 0;
      if (script != kLatin) return script == kKana ? -2 * size : -2;
    } else if (script != kLatin) {
      return script == kHan ? 2 * size : 2;
    }
    // Short words turn up in every language, in names and in abbreviations.
    const std::int32_t languages = std::max(kLanguagesOf.find(word), 0);
    const int common =
        (size > 2 && word != U"los" && word != U"las") || accent_weight(word) ? 2 : 1;
    if (languages & languages_) return common;
    if (languages && !(seen && trusts_seen_)) return -common;
    if (word.find_first_not_of(word[0]) == word.npos) return 0;  // a lone letter, or XXXX
    if (seen) return size > 3 || !is_large_;
    if (!script_words_.contains(kLatin)) return -1;
    // A large vocabulary has most loan words, such as "avocado", already.
    const std::int32_t by_ending = languages_by_ending(word);
    if (by_ending & languages_) return 0;
    const int ending = by_ending ? 1 + (is_large_ || word.size() > 8) : 0;
    const int against = std::max(ending, knows_accents_ ? 0 : accent_weight(word));
    return against ? -against : Evidence::kUnseen;
  }

  Lexicon seen_;
  std::map<char32_t, std::size_t> script_words_;  // of the scripts that the model knows
  std::int32_t languages_ = 0;                    // that it knows, as in kLanguagesOf
  bool knows_accents_ = false, is_large_ = false, trusts_seen_ = false;
};

}  // namespace ecpe
