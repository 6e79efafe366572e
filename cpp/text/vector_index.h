// Which rows of the vectors' table make each word: its own, or else those of its pieces.
#pragma once

#include "text/han_words.h"
#include "text/pieces.h"

namespace ecpe {

class VectorIndex {
 public:
  // The pieces are n-grams of `shortest` to `longest` letters, or WordPieces if `longest` is 0.
  // Alias i shares the row of target i, a word or else a piece, unless it has its own.
  VectorIndex(const WordList& pieces, const WordList& words, const WordList& aliases,
              const WordList& targets, std::size_t shortest, std::size_t longest)
      : pieces_(pieces), words_(words, pieces.size()), shortest_(shortest), longest_(longest) {
    std::vector<std::size_t> han_aliases;
    for (std::size_t i = 0; i < aliases.size(); ++i) {
      const Word alias = aliases[i], target = targets[i];
      const std::int32_t row = words_.has(target) ? words_.find(target) : pieces_.find(target);
      if (row == Lexicon::kAbsent) throw std::invalid_argument("an alias's target has no row");
      if (words_.has(alias)) continue;
      words_.set(alias, row);
      if (!is_all_han(alias) || !is_all_han(target)) continue;
      han_aliases.push_back(i);
      if (alias.size() == 1 && target.size() == 1) han_words_.add_variant(alias[0], target[0]);
    }
    for (std::size_t i = 0; i < words.size(); ++i) han_words_.add(words[i], words[i]);
    for (const std::size_t i : han_aliases) han_words_.add(aliases[i], targets[i]);
  }

  const HanWords& han_words() const { return han_words_; }

  // Appends the word's rows. Returns false if it must first be cut up for `add_pieces`.
  bool add_rows(Word word, std::vector<Index>& rows) const {
    std::int32_t own = words_.find(word);
    std::u32string usual;
    if (own == Lexicon::kAbsent && is_all_han(word)) {
      for (const char32_t code : word) usual += han_words_.usual(code);
      own = words_.find(word = usual);
    }
    if (own != Lexicon::kAbsent) {
      rows.push_back(own);
    } else if (longest_) {
      each_ngram(word, shortest_, longest_, [&](Word ngram) {
        if (const std::int32_t row = pieces_.find(ngram); row != Lexicon::kAbsent) {
          rows.push_back(row);
        }
      });
    } else if (std::ranges::all_of(word, [](char32_t code) { return kHanRanges[0].has(code); })) {
      for (std::size_t at = 0; at < word.size(); ++at) add_pieces(word.substr(at, 1), rows);
    } else if (std::ranges::all_of(word, is_ascii_alphanumeric)) {
      add_pieces(word, rows);
    } else {
      return pieces_.empty();
    }
    return true;
  }

  void add_pieces(Word chunk, std::vector<Index>& rows) const {
    match_pieces(chunk, pieces_, rows);
  }

 private:
  Lexicon pieces_, words_;
  HanWords han_words_;
  std::size_t shortest_, longest_;
};

}  // namespace ecpe
