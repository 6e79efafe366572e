// Cutting a word into pieces: FastText's n-grams, and BERT's WordPiece.
#pragma once

#include <string>

#include "text/lexicon.h"
#include "types.h"

namespace ecpe {

// Calls take(ngram) for each run of `shortest` to `longest` letters of <word>.
template <class Take>
void each_ngram(Word word, std::size_t shortest, std::size_t longest, const Take& take) {
  const std::u32string marked = U'<' + std::u32string(word) + U'>';
  for (std::size_t size = shortest; size <= std::min(longest, marked.size()); ++size) {
    const Word whole = size == 1 ? word : Word(marked);  // a mark alone is no n-gram
    for (std::size_t at = 0; at + size <= whole.size(); ++at) take(whole.substr(at, size));
  }
}

// Appends the numbers of the longest pieces that spell `chunk`, or nothing if none do.
// Every piece but the first is listed with ## before it.
inline void match_pieces(Word chunk, const Lexicon& pieces, std::vector<Index>& numbers) {
  const std::size_t before = numbers.size();
  std::u32string continued;
  for (std::size_t marks = 0; chunk.size() > marks; marks = 2) {
    std::size_t end = chunk.size();
    std::int32_t number = Lexicon::kAbsent;
    while (end > marks && (number = pieces.find(chunk.substr(0, end))) == Lexicon::kAbsent) --end;
    if (end == marks) return numbers.resize(before);
    numbers.push_back(number);
    if (end == chunk.size()) return;
    continued = U"##" + std::u32string(chunk.substr(end));
    chunk = continued;
  }
}

}  // namespace ecpe
